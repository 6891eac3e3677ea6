#include "project/ssh/socket_folder.h"

#include "base/error.h"

#include <unistd.h>

namespace qs::ssh {
namespace {

/// Short, because the path of a socket may have about 100 bytes.
QDir socketRoot() {
    const QString runtime = qEnvironmentVariable("XDG_RUNTIME_DIR");
    return !runtime.isEmpty() && runtime.size() < 50 && QFileInfo(runtime).isWritable() ? runtime : u"/tmp"_qs;
}

void removeIfAbandoned(const QFileInfo& folder) {
    const QString path = folder.filePath() + u"/in-use"_qs;
    QLockFile inUse(path);
    inUse.setStaleLockTime(0);
    if (folder.ownerId() == geteuid() && QFile::exists(path) && inUse.tryLock()) {
        inUse.unlock();
        QDir(folder.filePath()).removeRecursively();
    }
}

} // namespace

SocketFolder::SocketFolder()
    : m_folder(socketRoot().filePath(u"queuescope-ssh-XXXXXX"_qs)), m_inUse(m_folder.filePath(u"in-use"_qs)) {
    if (!m_folder.isValid()) {
        throw Error("The tunnel needs a temporary folder, and none can be made.",
                    "Set XDG_RUNTIME_DIR to a folder you can write to.");
    }
    for (const QFileInfo& other : socketRoot().entryInfoList({u"queuescope-ssh-*"_qs}, QDir::Dirs | QDir::NoSymLinks)) {
        removeIfAbandoned(other);
    }
    m_inUse.tryLock();
}

} // namespace qs::ssh
