#pragma once

#include "stores/net/endpoint.h"

namespace qs::net {

/// A way to servers that only another machine can reach. Safe to use from any thread.
class Route {
public:
    /// A socket can be closed to this machine's other users, and a port cannot.
    enum class Entrance { Socket, Port };

    virtual ~Route() = default;

    /// The other machine.
    virtual std::string name() const = 0;
    /// The place on this machine that leads to `target` now. Throws StoreError while the way is closed.
    virtual Endpoint entranceTo(const Endpoint& target, Entrance kind) = 0;
};

/// What follows an address in messages and names: " via web1", or nothing.
inline std::string viaText(const std::shared_ptr<Route>& route) {
    return route ? " via " + route->name() : "";
}

} // namespace qs::net
