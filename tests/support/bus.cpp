#include "support/bus.h"

#include "base/error.h"
#include "base/text.h"

#include <QTest>

namespace qs::test {

PrivateBus::PrivateBus() : m_usualBus(qgetenv("DBUS_SESSION_BUS_ADDRESS")) {
    const std::string folder = m_folder.path().toStdString();
    const std::string address = cat("unix:path=", folder, "/bus");
    // It names no services, so the bus starts nothing of the user's.
    writeFile(folder + "/bus.conf", cat("<busconfig><type>session</type><listen>", address, R"(</listen>
        <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
        </busconfig>)"));
    m_daemon = std::make_unique<Process>(
        "setpriv", Words{"--pdeathsig=KILL", "dbus-daemon", "--nofork", cat("--config-file=", folder, "/bus.conf")});
    if (!QTest::qWaitFor([&] { return QFile::exists(m_folder.filePath(u"bus"_qs)); }, 20000)) {
        throw Error("dbus-daemon did not start; ./run test installs what the tests need. " + m_daemon->errorsSoFar());
    }
    qputenv("DBUS_SESSION_BUS_ADDRESS", address.c_str());
}

PrivateBus::~PrivateBus() {
    qputenv("DBUS_SESSION_BUS_ADDRESS", m_usualBus);
}

} // namespace qs::test
