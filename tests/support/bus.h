#pragma once

#include "support/process.h"

#include <QTemporaryDir>

namespace qs::test {

/// A D-Bus of the test's own, which is the session bus while it lives.
class PrivateBus {
public:
    PrivateBus();
    ~PrivateBus();

private:
    QTemporaryDir m_folder;
    QByteArray m_usualBus;
    std::unique_ptr<Process> m_daemon;
};

} // namespace qs::test
