#pragma once

#include <QLockFile>
#include <QTemporaryDir>

namespace qs::ssh {

/// A temporary folder for a tunnel's sockets, which only the user can enter.
class SocketFolder {
public:
    /// Also removes those of programs that were killed. Throws Error.
    SocketFolder();

    std::string path() const { return m_folder.path().toStdString(); }
    std::string file(const std::string& name) const { return path() + '/' + name; }

private:
    QTemporaryDir m_folder;
    QLockFile m_inUse;
};

} // namespace qs::ssh
