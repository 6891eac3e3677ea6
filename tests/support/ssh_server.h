#pragma once

#include "support/brokers.h"

namespace qs::test {

/// Debian's sshd, with keys of its own. While it lives, `ssh` on the PATH is the system's with a config that knows
/// this server as "web1", and reads nothing of the user's.
class SshServer : public Daemon {
public:
    static constexpr std::string_view passphrase = "open sesame";

    /// `settings` are further lines of sshd_config.
    explicit SshServer(std::string_view settings = {});
    ~SshServer() override;

    /// `settings` come first in the client's config, and so win.
    void configureClient(std::string_view settings) const;
    /// "user" and "locked", which has the passphrase, may log in; "stranger" may not.
    std::string key(std::string_view name) const { return file(name); }
    std::string knownHosts() const { return file("known_hosts"); }
    /// Makes that key the known one of this server. Its real one is "host".
    void trust(std::string_view keyName) const;
    std::string hostFingerprint() const;

    /// The ssh processes that have logged in through the config and still live.
    std::vector<int> masters() const;
    int logins() const;

private:
    QByteArray m_usualPath;
};

} // namespace qs::test
