#include "support/suite.h"

#include "support/server.h"

namespace qs::test {

std::map<QString, std::function<std::unique_ptr<QObject>()>>& suites() {
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

Sandbox::Sandbox() {
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(variable, m_folder.path().toUtf8());
    }
    // The user's keychain is on the session bus.
    qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + m_folder.filePath(u"no-bus"_qs).toUtf8());
    qputenv("QT_QPA_PLATFORM", qEnvironmentVariable("QUEUESCOPE_TEST_PLATFORM", u"offscreen"_qs).toUtf8());
}

Sandbox::~Sandbox() {
    Server::stopAll();
}

std::string errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.withAdvice();
    }
    return {};
}

} // namespace qs::test
