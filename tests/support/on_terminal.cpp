#include "support/on_terminal.h"

#include "base/error.h"
#include "base/text.h"

namespace qs::test {

Finished queuescopeOnTerminal(const Words& arguments, const std::vector<TypedAnswer>& answers) {
    std::string command = shellQuoted(programPath());
    for (const std::string& argument : arguments) {
        command += ' ' + shellQuoted(argument);
    }
    QProcess terminal;
    terminal.start(u"script"_qs, {u"--quiet"_qs, u"--return"_qs, u"--command"_qs, toQString(command), u"/dev/null"_qs});
    std::string screen;
    for (const TypedAnswer& answer : answers) {
        for (const std::size_t seen = screen.size(); !contains(screen.substr(seen), answer.question);) {
            if (!terminal.waitForReadyRead()) {
                throw Error(cat('"', answer.question, "\" was never asked: ", screen));
            }
            screen += terminal.readAll().toStdString();
        }
        terminal.write((answer.line + '\n').c_str());
    }
    const bool finished = terminal.waitForFinished();
    return {finished ? terminal.exitCode() : -1, screen + terminal.readAll().toStdString()};
}

} // namespace qs::test
