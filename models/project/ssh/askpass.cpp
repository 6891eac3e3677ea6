#include "project/ssh/askpass.h"

#include "base/error.h"
#include "base/text.h"

#include <QCoreApplication>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>

namespace qs::ssh {
namespace {

constexpr const char* askpassVariable = "QUEUESCOPE_ASKPASS";
/// Within PIPE_BUF, so that a message is written whole. ssh itself reads 1,023 bytes of an answer.
constexpr std::size_t longestMessage = 4000;

/// Opening never waits for the other end; reading and writing wait only if `blocking`.
bool openPipe(QFile& pipe, const std::string& path, int access, bool blocking) {
    const int descriptor = open(path.c_str(), access | O_NONBLOCK | O_CLOEXEC);
    return descriptor >= 0 && (!blocking || fcntl(descriptor, F_SETFL, 0) == 0) &&
           pipe.open(descriptor, QIODevice::ReadWrite | QIODevice::Unbuffered, QFile::AutoCloseHandle);
}

bool sendMessage(const QFile& pipe, std::string_view text) {
    const std::string message = cat(text.substr(0, longestMessage), '\0');
    return write(pipe.handle(), message.data(), message.size()) == std::ssize(message);
}

std::optional<std::string> receiveMessage(const QFile& pipe) {
    std::array<char, longestMessage + 2> bytes{};
    return read(pipe.handle(), bytes.data(), bytes.size() - 1) > 0 ? std::optional<std::string>(bytes.data())
                                                                   : std::nullopt;
}

} // namespace

AskpassLine::AskpassLine(std::string folder) : m_folder(std::move(folder)) {
    for (const auto& [pipe, path] :
         {std::pair{&m_questions, m_folder + "/questions"}, {&m_answers, m_folder + "/answers"}}) {
        // One left by an earlier ssh may hold an answer that was never read.
        unlink(path.c_str());
        if (mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0 || !openPipe(*pipe, path, O_RDWR, false)) {
            throw Error(cat("No pipe for ssh's questions can be made in ", m_folder, '.'));
        }
    }
}

std::vector<std::string> AskpassLine::variables() const {
    return {"SSH_ASKPASS=" + QCoreApplication::applicationFilePath().toStdString(), "SSH_ASKPASS_REQUIRE=force",
            cat(askpassVariable, '=', m_folder)};
}

std::optional<std::string> AskpassLine::takeQuestion() {
    return receiveMessage(m_questions);
}

void AskpassLine::answer(const std::optional<std::string>& text) {
    sendMessage(m_answers, text ? '+' + *text : "-");
}

std::optional<int> runAsAskpass(int argc, char** argv) {
    const std::string folder = qgetenv(askpassVariable).toStdString();
    if (folder.empty() || argc != 2) {
        return std::nullopt;
    }
    // A notice, such as to touch a security key, needs no answer.
    if (qgetenv("SSH_ASKPASS_PROMPT") == "none") {
        return 0;
    }
    QFile questions;
    QFile answers;
    const bool asked = openPipe(answers, folder + "/answers", O_RDONLY, true) &&
                       openPipe(questions, folder + "/questions", O_WRONLY, true) && sendMessage(questions, argv[1]);
    const std::string answer = asked ? receiveMessage(answers).value_or("") : "";
    return answer.starts_with('+') && std::puts(answer.c_str() + 1) >= 0 ? 0 : 1;
}

} // namespace qs::ssh
