#pragma once

#include "support/bus.h"

namespace qs::test {

/// GNOME Keyring, unlocked, on a bus of its own. Programs that are started while it lives use it.
class Keychain {
public:
    Keychain();

    /// How many secrets it holds.
    int size() const;

private:
    QTemporaryDir m_folder;
    PrivateBus m_bus;
    std::unique_ptr<Process> m_daemon;
};

} // namespace qs::test
