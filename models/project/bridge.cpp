#include "project/bridge.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "payload/outgoing.h"
#include "php/json.h"
#include "project/ssh/tunnel.h"

#include <utility>

namespace qs {
namespace {

ChildProcess::Launch loaderFor(const PhpCommand& command) {
    std::vector<std::string> words = command.words;
    words.insert(words.end(), {"-r", "while ($n = (int) fgets(STDIN)) eval(stream_get_contents(STDIN, $n));"});
    return command.tunnel ? command.tunnel->launch(words, command.folder)
                          : ChildProcess::Launch{std::move(words), command.folder};
}

std::string codePiece(std::string_view code) {
    return cat(code.size(), '\n', code);
}

std::string bridgeClass(std::string_view name) {
    return codePiece(readInput(cat(":/bridge/", name, ".php")).substr(std::string_view("<?php").size()));
}

} // namespace

Bridge::Bridge(const PhpCommand& command, php::Value orders) : m_token(randomUuid()), m_process(loaderFor(command)) {
    const std::string mode = orders["mode"].text;
    orders.set("token", php::Value::string(m_token));
    send(cat(bridgeClass("Channel"), codePiece("Queuescope\\Channel::open();"), php::encodeJson(orders), '\n'));
    send(bridgeClass("Project") + codePiece("$app = Queuescope\\Project::boot();"));
    if (mode == "work") {
        // These extend the framework's classes, so they come once that is loaded.
        send(bridgeClass("PipedJob") + bridgeClass("PipedWorker"));
        send(codePiece("Queuescope\\PipedWorker::serve($app); exit;"));
    } else if (const std::string& question = orders["question"].text; mode == "answer") {
        send(bridgeClass(question));
        send(codePiece(cat("Queuescope\\Channel::answer(fn ($input) => Queuescope\\", question,
                           "::answer($app, $input)); exit;")));
    } else {
        send(codePiece("Queuescope\\Project::describe($app); exit;"));
    }
}

std::optional<php::Value> Bridge::receive(std::chrono::milliseconds patience) {
    auto message = nextMessage();
    if (!message) {
        m_process.pump(patience);
        message = nextMessage();
    }
    m_ended = !message && m_process.exit();
    return message;
}

std::string Bridge::causeOfEnd() const {
    if (!m_fatalError.empty()) {
        return m_fatalError + '.';
    }
    return m_process.exit() ? cat("PHP ", m_process.exit()->text(), '.') : "PHP does not answer.";
}

std::string Bridge::takeOutput() {
    if (m_ended) {
        m_printed += std::exchange(m_process.output, {});
    }
    return std::string(trimmed(std::exchange(m_printed, {}) + std::exchange(m_process.errors, {})));
}

std::optional<php::Value> Bridge::nextMessage() {
    std::string& stream = m_process.output;
    keepTail(m_process.errors);
    while (true) {
        // The end of the stream may be the start of a token.
        const std::size_t start = stream.find(m_token);
        const std::size_t printed =
            start != std::string::npos ? start : stream.size() - std::min(stream.size(), m_token.size());
        m_printed.append(stream, 0, printed);
        keepTail(m_printed);
        stream.erase(0, printed);
        const std::size_t end = start == std::string::npos ? start : stream.find('\n');
        if (end == std::string::npos) {
            return std::nullopt;
        }
        const std::string json = stream.substr(m_token.size(), end - m_token.size());
        stream.erase(0, end + 1);
        php::Value message;
        try {
            message = php::decodeJson(json);
        } catch (const Error&) {
            // Only a job's own child, writing in the middle of a long message, can do this.
            m_process.killGroup();
            m_fatalError = "What it reported cannot be read";
            continue;
        }
        m_wrapped = m_wrapped || message["process"].toInteger().value_or(m_process.id()) != m_process.id();
        if (message["type"].text != "fatal") {
            return message;
        }
        m_fatalError = m_fatalError.empty() ? message["message"].text : m_fatalError;
    }
}

php::Value awaitMessage(Bridge& bridge, const std::stop_token& stop) {
    for (const auto deadline = Steady::now() + bootPatience; !bridge.hasEnded() && Steady::now() < deadline;) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        if (auto message = bridge.receive(std::chrono::milliseconds(50))) {
            return std::move(*message);
        }
    }
    failToBoot(bridge);
}

void failToBoot(Bridge& bridge) {
    const std::string cause = bridge.causeOfEnd();
    // When PHP itself gave no reason, the application or the command around PHP may have printed one.
    const std::string printed = cause.starts_with("PHP ") ? shortened(bridge.takeOutput(), 1200) : "";
    throw Error(cat("The application does not boot. ", cause, printed.empty() ? "" : "\n", printed));
}

} // namespace qs
