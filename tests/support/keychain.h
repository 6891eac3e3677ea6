#pragma once

#include "support/process.h"

#include <QTemporaryDir>

namespace qs::test {

/// GNOME Keyring, unlocked, on a bus of its own. Programs that are started while it lives use it.
class Keychain {
public:
    Keychain();
    ~Keychain();

    /// How many secrets it holds.
    int size() const;

private:
    QTemporaryDir m_folder;
    QByteArray m_usualBus;
    std::unique_ptr<Process> m_bus;
    std::unique_ptr<Process> m_daemon;
};

} // namespace qs::test
