#pragma once

#include "stores/net/endpoint.h"

#include <optional>

namespace qs::sqs {

struct Credentials {
    std::string key;
    std::string secret;
    std::string token;
};

/// An account's queues, as config/queue.php names them.
struct Address {
    /// "https://sqs.eu-west-1.amazonaws.com". No request goes anywhere else.
    std::string endpoint;
    std::string region;
    /// What stands before and after a queue's name in its URL. The prefix has no slash at its end.
    std::string prefix;
    std::string suffix;
    /// Those that the project or the URL gives, if any.
    Credentials credentials;
    std::string profile;
    std::chrono::milliseconds patience = net::usualPatience * 2;
    /// The cache store that holds payloads too large for a message; empty for the default one.
    std::optional<std::string> overflowStore;
    bool forgetsOverflow = false;

    /// As Laravel builds it. Throws Error for a URL that is not at this endpoint.
    std::string urlOf(std::string_view queue) const;
    /// The shortest name that urlOf() turns into this URL; the URL itself when there is none.
    std::string nameOf(std::string_view url) const;
};

/// "https://host:port", in lower case; empty for anything but an HTTP URL.
std::string originOf(std::string_view url);

/// The address's own, else its profile's, else those of the environment, else the default profile's. No service is
/// ever asked for them. Throws Error.
Credentials credentialsFor(const Address& address);

/// Whether cloud machines serve their credentials there. `bytes` is an IPv4 or IPv6 address in network order.
bool isMetadataAddress(std::string_view bytes);

} // namespace qs::sqs
