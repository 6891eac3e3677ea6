#include "stores/beanstalk/client.h"

#include "base/error.h"
#include "base/text.h"

namespace qs::beanstalk {
namespace {

/// The answers that the protocol allows to a command, between spaces.
std::string_view answersTo(std::string_view command) {
    static const std::map<std::string_view, std::string_view> answers{
        {"use", " USING "},
        {"put", " INSERTED BURIED JOB_TOO_BIG DRAINING OUT_OF_MEMORY "},
        {"delete", " DELETED NOT_FOUND "},
        {"release", " RELEASED BURIED NOT_FOUND "},
        {"bury", " BURIED NOT_FOUND "},
        {"touch", " TOUCHED NOT_FOUND "},
        {"reserve-job", " RESERVED NOT_FOUND UNKNOWN_COMMAND "},
        {"kick", " KICKED "},
        {"kick-job", " KICKED NOT_FOUND "},
        {"pause-tube", " PAUSED NOT_FOUND "}};
    const auto found = answers.find(command.substr(0, command.find(' ')));
    return found != answers.end()        ? found->second
           : command.starts_with("peek") ? " FOUND NOT_FOUND "
                                         : " OK NOT_FOUND ";
}

Reply readAnswer(net::Socket& socket, std::string_view command) {
    const std::vector<std::string> words = split(socket.readLine(), ' ');
    if (words.empty() || !contains(answersTo(command), cat(' ', words.front(), ' '))) {
        socket.failOnNonsense();
    }
    Reply reply{words.front(), words.size() > 1 ? parseInteger(words[1]).value_or(0) : 0};
    if (reply.word == "UNKNOWN_COMMAND") {
        socket.fail("The server cannot reserve a job by its id", "That needs Beanstalkd 1.12 or later.");
    }
    if (reply.word == "OK" || reply.word == "FOUND" || reply.word == "RESERVED") {
        reply.body = socket.readBlock(parseInteger(words.back()).value_or(-1));
    }
    return reply;
}

} // namespace

std::string_view Reply::text(std::string_view name) const {
    const std::string label = cat('\n', name, ": ");
    const std::size_t found = body.find(label);
    if (found == notFound) {
        return {};
    }
    const std::string_view rest = std::string_view(body).substr(found + label.size());
    const std::string_view value = trimmed(rest.substr(0, rest.find('\n')));
    // Beanstalkd 1.13 quotes names.
    return value.size() > 1 && value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
}

std::int64_t Reply::figure(std::string_view name) const {
    constexpr std::int64_t highest = (std::int64_t{1} << 47) - 1;
    return std::clamp<std::int64_t>(parseInteger(text(name)).value_or(0), 0, highest);
}

std::vector<Reply> Client::readAll(const std::vector<std::string>& commands) {
    // The server reads no more while its answers wait, so it is never sent more than a socket holds.
    constexpr std::size_t commandsAtOnce = 500;
    if (commands.empty()) {
        return {};
    }
    // It is kept again only after a whole exchange, so that a late answer never meets the next question.
    std::unique_ptr<net::Socket> socket = std::move(m_socket);
    if (!socket || socket->isStale()) {
        socket = std::make_unique<net::Socket>(m_endpoint, locationOf(m_endpoint), m_stop);
    }
    std::vector<Reply> replies;
    while (replies.size() < commands.size()) {
        const auto share =
            std::span(commands).subspan(replies.size(), std::min(commandsAtOnce, commands.size() - replies.size()));
        socket->send(join({share.begin(), share.end()}, "\r\n") + "\r\n");
        std::ranges::for_each(share, [&](const auto& command) { replies.push_back(readAnswer(*socket, command)); });
    }
    m_socket = std::move(socket);
    return replies;
}

std::vector<Reply> Client::changeAll(const std::vector<std::string>& commands) {
    if (m_access == Access::Read) {
        throw StoreError(locationOf(m_endpoint) + " is open read-only.");
    }
    return readAll(commands);
}

std::string locationOf(const net::Endpoint& endpoint) {
    return "beanstalkd://" + endpoint.text();
}

bool isTubeName(std::string_view name) {
    constexpr std::size_t longestName = 200;
    constexpr std::string_view allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-+/;.$_()";
    return !name.empty() && name.size() <= longestName && name[0] != '-' && name.find_first_not_of(allowed) == notFound;
}

std::string checkedTube(const std::string& name) {
    if (!isTubeName(name)) {
        throw Error(cat('"', name, "\" cannot be the name of a Beanstalkd tube."),
                    "Use up to 200 letters, digits and -+/;.$_(), and do not start with a hyphen.");
    }
    return name;
}

} // namespace qs::beanstalk
