#pragma once

#include <QDir>
#include <QStandardPaths>

namespace qs {

/// Ours under XDG_CONFIG_HOME. It may not exist.
inline std::string configFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() + "/queuescope";
}

/// Only the user can enter it.
inline QString makeConfigFolder() {
    QString folder = QString::fromStdString(configFolder());
    QDir().mkpath(folder);
    QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return folder;
}

} // namespace qs
