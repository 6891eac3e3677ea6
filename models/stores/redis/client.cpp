#include "stores/redis/client.h"

#include "base/error.h"
#include "base/text.h"

#include <thread>

namespace qs::redis {
namespace {

constexpr int slotCount = 16'384;

void appendCommand(std::string& bytes, const Command& command) {
    bytes += cat('*', command.size(), "\r\n");
    for (const std::string& word : command) {
        bytes.append(cat('$', word.size(), "\r\n")).append(word).append("\r\n");
    }
}

Reply readReply(net::Socket& socket, int depth = 0) {
    constexpr int deepest = 8;
    const std::string line = socket.readLine();
    if (line.starts_with('+') || line.starts_with('-')) {
        return {.type = line[0] == '+' ? Reply::Type::Text : Reply::Type::Refusal, .text = line.substr(1)};
    }
    const auto number = line.empty() ? std::nullopt : parseInteger(std::string_view(line).substr(1));
    if (!number || depth > deepest || !contains(":$*", line.substr(0, 1))) {
        socket.failOnNonsense();
    }
    if (line[0] == ':') {
        return {.type = Reply::Type::Integer, .number = *number};
    }
    if (number == -1) {
        return {};
    }
    if (line[0] == '$') {
        return {.type = Reply::Type::Text, .text = socket.readBlock(*number)};
    }
    Reply list{.type = Reply::Type::List};
    while (std::ssize(list.items) < *number) {
        list.items.push_back(readReply(socket, depth + 1));
    }
    return list;
}

/// A well-formed answer of the wrong kind must not pass for an empty queue or a confirmed push.
bool fits(const Command& command, const Reply& reply) {
    using Type = Reply::Type;
    const std::string name = cat(' ', command.front(), ' ');
    if (reply.type == Type::Refusal) {
        return true;
    }
    if (contains(" EVAL SCAN LRANGE ZRANGE ZRANGEBYSCORE HMGET CLUSTER ", name)) {
        return reply.type == Type::List;
    }
    if (contains(" GET SET HGET LINDEX ZSCORE TYPE PING ASKING ", name)) {
        return reply.type == Type::Text || reply.isNil();
    }
    return reply.type == Type::Integer;
}

} // namespace

std::string Address::text() const {
    return cat(nodes.front().tls.on ? "rediss://" : "redis://", nodes.front().text(), '/', database);
}

const Reply& Reply::operator[](std::size_t index) const {
    static const Reply nil;
    return index < items.size() ? items[index] : nil;
}

std::string literalPattern(std::string_view text) {
    std::string pattern;
    for (const char character : text) {
        pattern += contains("*?[]\\", {&character, 1}) ? cat('\\', character) : cat(character);
    }
    return pattern;
}

std::string_view hashTagOf(std::string_view key) {
    const std::size_t open = key.find('{');
    const std::size_t close = key.find('}', open);
    return close == notFound ? std::string_view() : key.substr(open + 1, close - open - 1);
}

int slotOf(std::string_view key) {
    // CRC-16/XMODEM, which Qt lacks.
    unsigned sum = 0;
    for (const char byte : hashTagOf(key).empty() ? key : hashTagOf(key)) {
        sum ^= unsigned{static_cast<unsigned char>(byte)} << 8U;
        for (int bit = 0; bit < 8; ++bit) {
            sum = (sum & 0x8000U) != 0 ? (sum << 1U) ^ 0x1021U : sum << 1U;
        }
    }
    return static_cast<int>(sum % slotCount);
}

Client::Client(Address address, Access access, const std::stop_token& stop)
    : m_address(std::move(address)), m_access(access), m_stop(stop) {}

bool Client::isCluster() {
    learnSlots();
    return *m_address.cluster;
}

std::vector<Reply> Client::readAll(std::span<const Command> commands) {
    learnSlots();
    std::map<Node, std::vector<const Command*>> byNode;
    for (const Command& command : commands) {
        byNode[nodeFor(command)].push_back(&command);
    }
    std::vector<Reply> replies(commands.size());
    for (const auto& [node, share] : byNode) {
        std::vector<Reply> answers = exchange(node, share);
        for (std::size_t index = 0; index < share.size(); ++index) {
            replies[static_cast<std::size_t>(share[index] - commands.data())] =
                followRedirections(*share[index], std::move(answers[index]));
        }
    }
    return replies;
}

std::vector<Reply> Client::changeAll(std::span<const Command> commands) {
    if (m_access == Access::Read) {
        throw StoreError(cat(m_address.text(), " is open read-only."));
    }
    return readAll(commands);
}

std::set<std::string> Client::findKeys(const std::string& pattern) {
    if (isCluster()) {
        // SCAN is never redirected, so a node that has joined would go unnoticed.
        m_owners.clear();
        learnSlots();
    }
    std::set<Node> primaries;
    for (const auto& [lastSlot, node] : m_owners) {
        primaries.insert(node);
    }
    std::set<std::string> keys;
    for (const Node& node : primaries) {
        Command scan{"SCAN", "0", "MATCH", pattern, "COUNT", "1000"};
        do {
            const Reply page = followRedirections(scan, std::move(exchange(node, {&scan}).front()));
            std::ranges::transform(page[1].items, std::inserter(keys, keys.end()), &Reply::text);
            if (scan[1] = page[0].text; scan[1].empty()) {
                refuse("The answer makes no sense");
            }
        } while (scan[1] != "0");
    }
    return keys;
}

void Client::learnSlots() {
    for (auto seed = m_address.nodes.begin(); m_owners.empty(); ++seed) {
        const Node asked{seed->host, seed->port};
        const Command question{"CLUSTER", "SLOTS"};
        Reply ranges;
        try {
            ranges = m_address.cluster == false ? Reply() : std::move(exchange(asked, {&question}).front());
        } catch (const StoreError&) {
            if (seed + 1 == m_address.nodes.end()) {
                throw;
            }
            continue;
        }
        for (const Reply& range : ranges.items) {
            const Reply& primary = range[2];
            m_owners[static_cast<int>(range[1].number)] = {primary[0].text.empty() ? seed->host : primary[0].text,
                                                           static_cast<int>(primary[1].number)};
        }
        if (m_owners.empty() && (m_address.cluster == true || ranges.type == Reply::Type::List)) {
            refuse(ranges.text.empty() ? "No node of the cluster has any slots" : ranges.text);
        }
        m_address.cluster = !m_owners.empty();
        m_owners.try_emplace(slotCount - 1, m_owners.empty() ? asked : m_owners.rbegin()->second);
    }
}

Client::Node Client::nodeFor(const Command& command) const {
    const std::size_t position = command.front() == "EVAL" ? 3 : 1;
    const bool routed = m_owners.size() > 1 && position < command.size();
    return m_owners.lower_bound(routed ? slotOf(command[position]) : 0)->second;
}

std::vector<Reply> Client::exchange(const Node& node, const std::vector<const Command*>& commands) {
    // It is kept again only after a whole exchange, so that a late answer never meets the next question.
    std::unique_ptr<net::Socket> socket = std::move(m_sockets[node]);
    try {
        if (!socket || socket->isStale()) {
            socket = connect(node);
        }
        std::string bytes;
        std::ranges::for_each(commands, [&](const Command* command) { appendCommand(bytes, *command); });
        socket->send(bytes);
        std::vector<Reply> replies;
        for (const Command* command : commands) {
            if (!fits(*command, replies.emplace_back(readReply(*socket)))) {
                socket->failOnNonsense();
            }
        }
        // After a failover, only a new connection finds the new primary.
        if (!replies.back().text.starts_with("READONLY ")) {
            m_sockets[node] = std::move(socket);
        }
        return replies;
    } catch (const StoreError&) {
        m_owners.clear();
        throw;
    }
}

std::unique_ptr<net::Socket> Client::connect(const Node& node) const {
    net::Endpoint endpoint = m_address.nodes.front();
    std::tie(endpoint.host, endpoint.port) = node;
    auto socket =
        std::make_unique<net::Socket>(endpoint, Address{{endpoint}, {}, {}, m_address.database}.text(), m_stop);
    const auto ask = [&](const Command& command) {
        std::string bytes;
        appendCommand(bytes, command);
        socket->send(bytes);
        return readReply(*socket).text;
    };
    if (!m_address.password.empty() || !m_address.user.empty()) {
        // The server's own words could repeat the password.
        if (ask({"AUTH", m_address.user.empty() ? "default" : m_address.user, m_address.password}) != "OK") {
            socket->fail("The user or the password was refused", "Check REDIS_USERNAME and REDIS_PASSWORD.");
        }
    }
    if (m_address.database != 0) {
        if (const std::string answer = ask({"SELECT", cat(m_address.database)}); answer != "OK") {
            refuse(answer);
        }
    }
    return socket;
}

Reply Client::followRedirections(const Command& command, Reply reply) {
    constexpr int mostHops = 8;
    for (int hop = 0; reply.type == Reply::Type::Refusal; ++hop) {
        const std::vector<std::string> words = split(reply.text, ' ');
        const bool elsewhere = words.size() == 3 && (words[0] == "MOVED" || words[0] == "ASK");
        if (hop == mostHops || !isCluster() || !(elsewhere || reply.text.starts_with("TRYAGAIN"))) {
            refuse(reply.text);
        }
        Node node = nodeFor(command);
        if (elsewhere) {
            const std::size_t colon = words[2].rfind(':');
            node = {colon == 0 ? node.first : words[2].substr(0, colon),
                    static_cast<int>(parseInteger(words[2].substr(colon + 1)).value_or(0))};
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        if (words[0] == "MOVED") {
            m_owners.clear();
        }
        const Command asking{"ASKING"};
        reply = std::move(exchange(node, {&asking, &command}).back());
    }
    return reply;
}

void Client::refuse(std::string_view cause) const {
    const char* advice = cause.starts_with("NOAUTH")   ? "Set REDIS_PASSWORD."
                         : cause.starts_with("NOPERM") ? "The user's ACL must allow it."
                         : cause.starts_with("MOVED")  ? "The server is a node of a cluster."
                                                       : "";
    throw StoreError(cat(m_address.text(), ": ", shortened(cause, 300), cause.ends_with('.') ? "" : "."), advice);
}

} // namespace qs::redis
