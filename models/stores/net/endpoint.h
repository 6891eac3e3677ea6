#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace qs::net {

class Route;

/// How long a server may stay silent, unless its address says otherwise.
constexpr std::chrono::milliseconds usualPatience(5000);

/// Where a server listens.
struct Endpoint {
    std::string host;
    int port = 0;
    /// The path of a Unix socket, in place of host and port.
    std::string socket;

    struct Tls {
        bool on = false;
        /// Empty for the system's authorities.
        std::string authority;
        std::string certificate;
        std::string key;
        /// The name that the server's certificate must have, if that is not the host's.
        std::string peerName;

        bool operator==(const Tls&) const = default;
    };
    Tls tls;
    std::chrono::milliseconds patience = usualPatience;
    /// Set when the address is as another machine sees it.
    std::shared_ptr<Route> route;

    /// "host:port"
    std::string text() const;
    bool isOnThisMachine() const;

    bool operator==(const Endpoint&) const = default;
};

bool isLoopback(std::string_view host);

} // namespace qs::net
