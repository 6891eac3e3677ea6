#include "worker/program.h"

#include "base/error.h"
#include "base/text.h"
#include "queue/job_json.h"

#include <QProcess>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace qs {
namespace {

/// Replies have a descriptor of their own, so that nothing a program prints can be taken for one.
constexpr int replyDescriptor = 3;
constexpr qsizetype keptOutputBytes = 16'000;

class ReplyFile {
public:
    ReplyFile() : m_descriptor(memfd_create("queuescope-reply", MFD_CLOEXEC)) {
        if (m_descriptor < 0) {
            throw Error("The handler cannot be started: too many files are open.");
        }
    }
    ~ReplyFile() { close(m_descriptor); }
    ReplyFile(const ReplyFile&) = delete;
    ReplyFile& operator=(const ReplyFile&) = delete;

    int descriptor() const { return m_descriptor; }

    std::string read() const {
        std::array<char, 4096> buffer{};
        const ssize_t length = std::max<ssize_t>(0, pread(m_descriptor, buffer.data(), buffer.size(), 0));
        return std::string(trimmed({buffer.data(), static_cast<std::size_t>(length)}));
    }

private:
    int m_descriptor;
};

void keepTail(QByteArray& kept, const QByteArray& more) {
    kept = (kept + more.right(keptOutputBytes)).right(keptOutputBytes);
}

Outcome programError(Outcome::Kind kind, const Program& program, std::string_view className, std::string_view message) {
    return {.kind = kind,
            .exception = formatException({cat("Queuescope\\", className), std::string(message), program.path})};
}

Outcome outcomeOfReply(const Program& program, std::string_view reply) {
    const std::string_view verb = reply.substr(0, reply.find_first_of(" \t\n"));
    const std::string_view rest = trimmed(reply.substr(verb.size()));
    if (verb == "fail") {
        return programError(Outcome::Kind::Failed, program, "HandlerGaveUp", rest);
    }
    if (const auto delay = parseInteger(rest.empty() ? "0" : rest); verb == "release" && delay >= 0) {
        return {.kind = Outcome::Kind::Released, .delay = std::min(*delay, longestSpan)};
    }
    return programError(
        Outcome::Kind::Threw, program, "HandlerFailed",
        cat("The reply \"", shortened(reply, 200), R"(" is neither "release SECONDS" nor "fail REASON".)"));
}

Outcome outcomeOfExit(const Program& program, const QProcess& process, std::string_view reply,
                      std::string_view errors) {
    const bool exited = process.exitStatus() == QProcess::NormalExit;
    if (exited && !reply.empty()) {
        return outcomeOfReply(program, reply);
    }
    if (exited && process.exitCode() == 0) {
        return {};
    }
    const std::string ending =
        cat("The handler ", exited ? "exited with status " : "was killed by signal ", process.exitCode(), '.');
    return programError(Outcome::Kind::Threw, program, "HandlerFailed", errors.empty() ? ending : errors);
}

} // namespace

Outcome runProgram(const Program& program, const HandlerCall& call) {
    const ReplyFile reply;
    QProcess process;
    QStringList arguments;
    for (const std::string& argument : program.arguments) {
        arguments << toQString(argument);
    }
    process.setWorkingDirectory(toQString(program.folder));
    process.setChildProcessModifier([&reply] {
        // Its own session keeps Ctrl+C from it, and makes a group that a timeout can end.
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(reply.descriptor(), replyDescriptor);
        fcntl(replyDescriptor, F_SETFD, 0);
    });
    process.start(toQString(program.path), arguments);
    if (!process.waitForStarted()) {
        return programError(Outcome::Kind::Threw, program, "HandlerFailed",
                            cat("The handler did not start: ", process.errorString().toStdString()));
    }
    const auto group = static_cast<pid_t>(process.processId());
    process.write(QByteArray::fromStdString(jobDetailJson(call.job, call.modelRows) + '\n'));
    process.closeWriteChannel();

    QByteArray output;
    QByteArray errors;
    std::optional<Outcome> interruption;
    while (process.state() != QProcess::NotRunning) {
        interruption = interruption ? interruption : call.interruption();
        if (interruption) {
            kill(-group, SIGKILL);
        }
        process.waitForFinished(20);
        keepTail(output, process.readAllStandardOutput());
        keepTail(errors, process.readAllStandardError());
    }
    Outcome outcome =
        interruption.value_or(outcomeOfExit(program, process, reply.read(), errors.trimmed().toStdString()));
    outcome.note = (outcome.exception.empty() ? output + errors : output).trimmed().toStdString();
    return outcome;
}

} // namespace qs
