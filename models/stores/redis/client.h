#pragma once

#include "queue/workspace.h"
#include "stores/net/socket.h"
#include "stores/redis/address.h"

namespace qs::redis {

using Command = std::vector<std::string>;

struct Reply {
    enum class Type { Nil, Integer, Text, List, Refusal };

    Type type = Type::Nil;
    std::int64_t number = 0;
    std::string text;
    std::vector<Reply> items;

    bool isNil() const { return type == Type::Nil; }
    /// Nil when there is no such item.
    const Reply& operator[](std::size_t index) const;
};

/// Talks to a server, or to whichever node of a cluster has a command's key. It connects on first use, and again
/// after an error. Every call may throw StoreError.
class Client {
public:
    /// `stop` must outlive it.
    Client(Address address, Access access, const std::stop_token& stop);

    const Address& address() const { return m_address; }
    bool isCluster();

    /// Each in one exchange with each node.
    std::vector<Reply> readAll(std::span<const Command> commands);
    std::vector<Reply> changeAll(std::span<const Command> commands);
    Reply read(const Command& command) { return std::move(readAll({&command, 1}).front()); }
    Reply change(const Command& command) { return std::move(changeAll({&command, 1}).front()); }

    /// With SCAN, on every primary.
    std::set<std::string> findKeys(const std::string& pattern);

private:
    using Node = std::pair<std::string, int>;

    void learnSlots();
    Node nodeFor(const Command& command) const;
    /// Refusals come back as replies.
    std::vector<Reply> exchange(const Node& node, const std::vector<const Command*>& commands);
    std::unique_ptr<net::Socket> connect(const Node& node) const;
    Reply followRedirections(const Command& command, Reply reply);
    [[noreturn]] void refuse(std::string_view cause) const;

    Address m_address;
    Access m_access;
    const std::stop_token& m_stop;
    std::map<Node, std::unique_ptr<net::Socket>> m_sockets;
    /// By the last slot of each range. A single server has all of them. Empty until it is known.
    std::map<int, Node> m_owners;
};

/// The text as a pattern that matches nothing else.
std::string literalPattern(std::string_view text);
/// What stands between the first braces, which alone decides a key's slot; empty when there is none.
std::string_view hashTagOf(std::string_view key);
int slotOf(std::string_view key);

} // namespace qs::redis
