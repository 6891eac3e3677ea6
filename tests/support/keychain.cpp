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

Keychain::Keychain() {
    const std::string folder = m_folder.path().toStdString();
    m_daemon = std::make_unique<Process>(
        "setpriv",
        Words{"--pdeathsig=KILL", "env", "-u", "GNOME_KEYRING_CONTROL", "HOME=" + folder, "XDG_DATA_HOME=" + folder,
              "XDG_RUNTIME_DIR=" + folder, "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"},
        folder, "the keyring's password");
    if (!QTest::qWaitFor([] { return itemsOfLoginKeyring().status == 0; }, 20000)) {
        throw Error("gnome-keyring-daemon did not start. " + m_daemon->errorsSoFar());
    }
}

int Keychain::size() const {
    return static_cast<int>(toQString(itemsOfLoginKeyring().out).count(u"object path"_qs));
}

} // namespace qs::test
