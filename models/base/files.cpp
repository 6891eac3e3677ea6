#include "base/files.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QSaveFile>

#include <filesystem>

namespace qs {

std::string readInput(const std::string& path) {
    const std::string name = path == "-" ? "Standard input" : path;
    QFile file(toQString(path));
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly))) {
        throw Error(cat(name, " cannot be read: ", file.errorString().toStdString(), '.'));
    }
    std::string bytes;
    for (QByteArray chunk = file.read(1 << 16); !chunk.isEmpty(); chunk = file.read(1 << 16)) {
        bytes.append(chunk.constData(), static_cast<std::size_t>(chunk.size()));
        if (bytes.size() > maxInputBytes) {
            throw Error(cat(name, " is larger than the limit of ", words::size(maxInputBytes), '.'));
        }
    }
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        throw Error(cat(name, " is saved as UTF-16."), "Save it as UTF-8.");
    }
    return bytes.starts_with("\xef\xbb\xbf") ? bytes.substr(3) : bytes;
}

void writeOutput(const std::string& path,
                 const std::function<void(const std::function<void(std::string_view)>&)>& fill) {
    QSaveFile file(toQString(path));
    const auto require = [&](bool done) {
        if (!done) {
            throw Error(cat(path, " cannot be written: ", file.errorString().toStdString(), '.'));
        }
    };
    require(file.open(QIODevice::WriteOnly));
    file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
    fill(
        [&](std::string_view bytes) { require(file.write(QByteArrayView(bytes).toByteArray()) == std::ssize(bytes)); });
    require(file.commit());
}

std::string stateFolder(std::string_view name) {
    QString root = qEnvironmentVariable("XDG_STATE_HOME");
    if (root.isEmpty()) {
        root = QDir::homePath() + "/.local/state";
    }
    root += "/queuescope";
    const QString folder = root + '/' + toQString(name);
    if (!QDir().mkpath(folder) ||
        !QFile::setPermissions(root, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner)) {
        throw Error(cat("The folder ", folder.toStdString(), " cannot be created."),
                    "Set XDG_STATE_HOME to a folder you can write to.");
    }
    return folder.toStdString();
}

void removeOldState(std::string_view name, std::chrono::seconds age) {
    const auto oldest = std::filesystem::file_time_type::clock::now() - age;
    std::error_code ignored;
    for (const auto& file : std::filesystem::directory_iterator(stateFolder(name), ignored)) {
        if (const auto written = file.last_write_time(ignored); !ignored && written < oldest) {
            std::filesystem::remove(file, ignored);
        }
    }
}

std::string hashedName(std::string_view identity) {
    return QCryptographicHash::hash(QByteArrayView(identity), QCryptographicHash::Sha256)
        .toHex()
        .left(24)
        .toStdString();
}

} // namespace qs
