#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qs::ssh {

/// Whom to log in as, and where. What is left out comes from the user's ssh config.
struct Destination {
    std::string user;
    std::string host;
    int port = 0;

    /// From "[user@]host[:port]". Throws Error, also for anything that ssh or a shell could act on.
    static Destination parse(std::string_view text);

    std::string text() const;
    /// For the end of ssh's options.
    std::vector<std::string> arguments() const;
};

} // namespace qs::ssh
