#include "worker/program.h"

#include "base/error.h"
#include "base/os.h"
#include "base/text.h"
#include "queue/job_json.h"

#include <unistd.h>

namespace qs {
namespace {

/// Replies have a descriptor of their own, so that nothing a program prints can be taken for one.
class ReplyFile {
public:
    ReplyFile() : m_descriptor(os::openAnonymousFile()) {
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

Outcome outcomeOfProgram(const std::string& path, const ChildProcess::Exit& exit, std::string_view reply,
                         std::string_view errors) {
    const auto failure = [&](Outcome::Kind kind, std::string_view className, std::string_view message) {
        return Outcome{.kind = kind,
                       .exception = formatException({cat("Queuescope\\", className), std::string(message), path})};
    };
    if (exit.signalled || reply.empty()) {
        const bool succeeded = !exit.signalled && exit.code == 0;
        return succeeded ? Outcome()
                         : failure(Outcome::Kind::Threw, "HandlerFailed",
                                   errors.empty() ? cat("The handler ", exit.text(), '.') : errors);
    }
    const std::string_view verb = reply.substr(0, reply.find_first_of(" \t\n"));
    const std::string_view rest = trimmed(reply.substr(verb.size()));
    if (verb == "fail") {
        return failure(Outcome::Kind::Failed, "HandlerGaveUp", rest);
    }
    if (const auto delay = parseInteger(rest.empty() ? "0" : rest); verb == "release" && delay >= 0) {
        return {.kind = Outcome::Kind::Released, .delay = std::min(*delay, longestSpan)};
    }
    return failure(Outcome::Kind::Threw, "HandlerFailed",
                   cat("The reply \"", shortened(reply, 200), R"(" is neither "release SECONDS" nor "fail REASON".)"));
}

} // namespace

Outcome runProgram(ChildProcess::Launch program, const HandlerCall& call) {
    const ReplyFile reply;
    program.extraDescriptor = reply.descriptor();
    ChildProcess process(program);
    process.send(jobDetailJson(call.job, call.modelRows) + '\n');
    process.closeInput();
    std::optional<Outcome> interruption;
    while (!process.exit()) {
        interruption = interruption ? interruption : call.interruption();
        if (interruption) {
            process.killGroup();
        }
        process.pump(std::chrono::milliseconds(20));
        keepTail(process.output);
        keepTail(process.errors);
    }
    Outcome outcome = interruption.value_or(
        outcomeOfProgram(program.command.front(), *process.exit(), reply.read(), trimmed(process.errors)));
    outcome.note = trimmed(outcome.exception.empty() ? process.output + process.errors : process.output);
    return outcome;
}

} // namespace qs
