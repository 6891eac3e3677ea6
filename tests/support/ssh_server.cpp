#include "support/ssh_server.h"

#include "base/child_process.h"
#include "base/error.h"

#include <QDir>

#include <unistd.h>

namespace qs::test {

SshServer::SshServer(std::string_view settings) : m_usualPath(qgetenv("PATH")) {
    for (const std::string name : {"host", "user", "locked", "stranger"}) {
        Process("ssh-keygen", {"-q", "-t", "ed25519", "-a", "1", "-N", std::string(name == "locked" ? passphrase : ""),
                               "-f", file(name)})
            .finish();
    }
    writeFile(file("authorized"), readFile(file("user.pub")) + readFile(file("locked.pub")));
    writeFile(file("sshd_config"),
              cat(settings, "\nListenAddress 127.0.0.1:", port(), "\nHostKey ", file("host"), "\nAuthorizedKeysFile ",
                  file("authorized"), "\nPidFile none\nStrictModes no\nUsePAM no\nPermitUserRC no\n",
                  "AuthenticationMethods publickey\nSetEnv HOME=", file(""), '\n'));
    trust("host");
    configureClient({});

    QDir().mkpath(toQString(file("bin")));
    writeFile(file("bin/ssh"),
              cat("#!/bin/sh\nexec ", ChildProcess::locate("ssh", "/"), " -F ", file("config"), " \"$@\"\n"));
    QFile::setPermissions(toQString(file("bin/ssh")), QFile::ReadOwner | QFile::ExeOwner);
    if (geteuid() == 0) {
        // Run by root, sshd needs the empty folder that its service would make.
        QDir().mkpath(u"/run/sshd"_qs);
    }
    m_command = {"/usr/sbin/sshd", "-D", "-f", file("sshd_config"), "-E", file("log")};
    start();
    qputenv("PATH", QByteArray::fromStdString(file("bin")) + ':' + m_usualPath);
}

SshServer::~SshServer() {
    qputenv("PATH", m_usualPath);
}

void SshServer::configureClient(std::string_view settings) const {
    writeFile(file("config"),
              cat(settings, "\nHost *\nHostName 127.0.0.1\nPort ", port(), "\nUserKnownHostsFile ", knownHosts(),
                  "\nGlobalKnownHostsFile none\nIdentityAgent none\nIdentitiesOnly yes\nIdentityFile ",
                  contains(settings, "Identity") ? "none" : key("user"), '\n'));
}

void SshServer::trust(std::string_view keyName) const {
    writeFile(knownHosts(), cat("[127.0.0.1]:", port(), ' ', readFile(key(keyName) + ".pub")));
}

std::string SshServer::hostFingerprint() const {
    return split(Process("ssh-keygen", {"-l", "-f", key("host")}).finish().out, ' ').at(1);
}

std::vector<int> SshServer::masters() const {
    std::vector<int> found;
    for (const QString& id : QDir(u"/proc"_qs).entryList({u"[0-9]*"_qs}, QDir::Dirs)) {
        const std::string command = readFile(cat("/proc/", id.toStdString(), "/cmdline"));
        if (contains(command, file("config")) && contains(command, "ControlMaster=yes")) {
            found.push_back(id.toInt());
        }
    }
    return found;
}

int SshServer::logins() const {
    return static_cast<int>(toQString(readFile(file("log"))).count(u"Accepted publickey"_qs));
}

} // namespace qs::test
