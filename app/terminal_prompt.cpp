#include "app/terminal_prompt.h"

#include "base/text.h"

#include <QFile>

#include <termios.h>
#include <unistd.h>

namespace qs::terminal {
namespace {

std::optional<std::string> askOnTerminal(const Inquiry& inquiry, const std::stop_token& /*stop*/) {
    QFile device(u"/dev/tty"_qs);
    termios usual{};
    if (!device.open(QIODevice::ReadWrite | QIODevice::Unbuffered) || tcgetattr(device.handle(), &usual) != 0) {
        return std::nullopt;
    }
    const bool isSecret = inquiry.kind == Inquiry::Kind::Secret;
    termios quiet = usual;
    quiet.c_lflag = (quiet.c_lflag & ~tcflag_t{ECHO}) | tcflag_t{ECHONL};
    tcsetattr(device.handle(), TCSANOW, isSecret ? &quiet : &usual);
    // ssh's own questions end in a colon.
    const std::string question = inquiry.text.ends_with(':') ? inquiry.text + ' '
                                                             : cat(inquiry.text, inquiry.text.empty() ? "" : "\n",
                                                                   inquiry.title, isSecret ? ": " : " [y/N] ");
    device.write(printable(question, Lines::Keep).c_str());
    std::string line = device.readLine().toStdString();
    tcsetattr(device.handle(), TCSANOW, &usual);
    if (!line.ends_with('\n')) {
        return std::nullopt;
    }
    line.pop_back();
    return isSecret || line == "y" || line == "Y" || line == "yes" ? std::optional(line) : std::nullopt;
}

} // namespace

Prompter prompter() {
    return isatty(STDERR_FILENO) == 1 ? Prompter(askOnTerminal) : Prompter();
}

} // namespace qs::terminal
