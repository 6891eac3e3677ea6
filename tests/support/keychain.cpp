#include "support/keychain.h"

#include "base/error.h"
#include "base/text.h"

#include <QTest>

namespace qs::test {
namespace {

Finished itemsOfLoginKeyring() {
    return Process("dbus-send", {"--session", "--print-reply", "--dest=org.freedesktop.secrets",
                                 "/org/freedesktop/secrets/collection/login", "org.freedesktop.DBus.Properties.Get",
                                 "string:org.freedesktop.Secret.Collection", "string:Items"})
        .finish();
}

} // namespace

Keychain::Keychain() : m_usualBus(qgetenv("DBUS_SESSION_BUS_ADDRESS")) {
    const std::string folder = m_folder.path().toStdString();
    const std::string address = cat("unix:path=", folder, "/bus");
    // It names no services, so the bus starts nothing of the user's.
    writeFile(folder + "/bus.conf", cat("<busconfig><type>session</type><listen>", address, R"(</listen>
        <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
        </busconfig>)"));
    m_bus = std::make_unique<Process>(
        "setpriv", Words{"--pdeathsig=KILL", "dbus-daemon", "--nofork", cat("--config-file=", folder, "/bus.conf")});
    if (!QTest::qWaitFor([&] { return QFile::exists(m_folder.filePath(u"bus"_qs)); }, 20000)) {
        throw Error("dbus-daemon did not start; ./run test installs what the tests need. " + m_bus->errorsSoFar());
    }
    qputenv("DBUS_SESSION_BUS_ADDRESS", address.c_str());
    m_daemon = std::make_unique<Process>(
        "setpriv",
        Words{"--pdeathsig=KILL", "env", "-u", "GNOME_KEYRING_CONTROL", "HOME=" + folder, "XDG_DATA_HOME=" + folder,
              "XDG_RUNTIME_DIR=" + folder, "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"},
        folder, "the keyring's password");
    if (!QTest::qWaitFor([] { return itemsOfLoginKeyring().status == 0; }, 20000)) {
        throw Error("gnome-keyring-daemon did not start. " + m_daemon->errorsSoFar());
    }
}

Keychain::~Keychain() {
    qputenv("DBUS_SESSION_BUS_ADDRESS", m_usualBus);
}

int Keychain::size() const {
    return static_cast<int>(toQString(itemsOfLoginKeyring().out).count(u"object path"_qs));
}

} // namespace qs::test
