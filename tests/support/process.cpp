#include "support/process.h"

#include "base/error.h"
#include "base/text.h"
#include "php/json.h"

#include <QFile>

#include <csignal>

namespace qs::test {

std::vector<php::Value> Finished::rows() const {
    std::vector<php::Value> decoded;
    for (const std::string& line : split(out, '\n')) {
        decoded.push_back(php::decodeJson(line));
    }
    return decoded;
}

Process::Process(const std::string& program, const Words& arguments, const std::string& folder,
                 const std::string& input) {
    QStringList words;
    for (const std::string& argument : arguments) {
        words << toQString(argument);
    }
    m_process.setWorkingDirectory(toQString(folder));
    m_process.start(toQString(program), words);
    if (!m_process.waitForStarted()) {
        throw Error(cat(program, " did not start. ./run test installs what the tests need."));
    }
    m_process.write(QByteArray::fromStdString(input));
    m_process.closeWriteChannel();
}

Process::~Process() {
    m_process.kill();
    m_process.waitForFinished();
}

void Process::signal(int number) {
    if (m_process.processId() > 0) {
        kill(static_cast<pid_t>(m_process.processId()), number);
    }
}

const std::string& Process::outputSoFar() {
    return m_output += m_process.readAllStandardOutput().toStdString();
}

const std::string& Process::errorsSoFar() {
    return m_errors += m_process.readAllStandardError().toStdString();
}

Finished Process::finish() {
    m_process.waitForFinished(280'000);
    const bool exited = m_process.state() == QProcess::NotRunning && m_process.exitStatus() == QProcess::NormalExit;
    return {exited ? m_process.exitCode() : -1, outputSoFar(), errorsSoFar()};
}

std::string programPath() {
    return PROGRAM;
}

Finished queuescope(const Words& arguments, const std::string& input) {
    return Process(programPath(), arguments, {}, input).finish();
}

std::string sourceFile(std::string_view relativePath) {
    return cat(SOURCE_FOLDER "/", relativePath);
}

std::string corpusFile(std::string_view name) {
    const QString path =
        qEnvironmentVariable("QUEUESCOPE_CORPUS", toQString(sourceFile("../shared/corpus"))) + u'/' + toQString(name);
    return QFile::exists(path) ? path.toStdString() : "";
}

void writeFile(const std::string& path, std::string_view bytes) {
    QFile file(toQString(path));
    if (!file.open(QIODevice::WriteOnly) || file.write(QByteArrayView(bytes).toByteArray()) != std::ssize(bytes)) {
        throw Error(cat(path, " cannot be written."));
    }
}

std::string readFile(const std::string& path) {
    QFile file(toQString(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
}

} // namespace qs::test
