#include "stores/file/file_cache.h"

#include "base/error.h"
#include "base/text.h"
#include "php/serialization.h"

#include <QCryptographicHash>
#include <QDir>

#include <sys/file.h>

namespace qs::file {
namespace {

/// Each file has ten digits of expiry, then the serialized value.
class CacheFolder {
public:
    using Item = CacheStore::Item;

    CacheFolder(std::string path, Access access) : m_path(std::move(path)), m_access(access) {}

    std::optional<Item> read(std::string_view key) const {
        QFile file(pathOf(key));
        return file.open(QIODevice::ReadOnly) ? itemIn(file) : std::nullopt;
    }

    /// Under the lock that Laravel takes on the file, and only if `mayReplace` agrees to what is in it.
    bool write(std::string_view key, const Item& item, const std::function<bool(const Item&)>& mayReplace) const {
        constexpr UnixTime forever = 9'999'999'999;
        QFile file(writablePathOf(key));
        QDir().mkpath(QFileInfo(file).path());
        require(file.open(QIODevice::ReadWrite) && flock(file.handle(), LOCK_EX) == 0, file);
        if (const auto present = itemIn(file); present && !mayReplace(*present)) {
            return false;
        }
        const QByteArray bytes =
            QByteArray::number(qint64{std::clamp<UnixTime>(item.expiration, 0, forever)}).rightJustified(10, '0') +
            QByteArray::fromStdString(item.value);
        require(file.resize(0) && file.seek(0) && file.write(bytes) == bytes.size() && file.flush(), file);
        return true;
    }

    void remove(std::string_view key) const {
        QFile file(writablePathOf(key));
        require(file.remove() || !file.exists(), file);
    }

private:
    static std::optional<Item> itemIn(QFile& file) {
        const std::string bytes = file.read(1000).toStdString();
        const auto expiration = bytes.size() > 10 ? parseInteger(bytes.substr(0, 10)) : std::nullopt;
        return expiration ? std::optional(Item{bytes.substr(10), *expiration}) : std::nullopt;
    }

    static void require(bool done, const QFile& file) {
        if (!done) {
            throw Error(cat("The cache file ", file.fileName().toStdString(),
                            " cannot be changed: ", file.errorString().toStdString(), '.'),
                        "Run Queuescope as the user that the application runs as.");
        }
    }

    QString pathOf(std::string_view key) const {
        const std::string hash =
            QCryptographicHash::hash(QByteArrayView(key), QCryptographicHash::Sha1).toHex().toStdString();
        return toQString(cat(m_path, '/', hash.substr(0, 2), '/', hash.substr(2, 2), '/', hash));
    }

    QString writablePathOf(std::string_view key) const {
        if (m_access == Access::Read) {
            throw StoreError(m_path + " is open read-only.");
        }
        return pathOf(key);
    }

    std::string m_path;
    Access m_access;
};

class FileLockStore final : public LockStore {
public:
    FileLockStore(CacheFolder folder, std::optional<LaravelVersion> version)
        : m_folder(std::move(folder)), m_version(version) {}

    bool canList() const override { return false; }

    std::vector<Lock> list(std::span<const std::string> likelyNames) override {
        std::vector<Lock> locks;
        for (const std::string& name : likelyNames) {
            auto item = m_folder.read(cat(newerStart, name));
            if (item = item ? item : m_folder.read(name); item) {
                locks.push_back({name, ownerIn(*item), item->expiration});
            }
        }
        return locks;
    }

    std::int64_t countHeld(UnixTime /*now*/) override { return 0; }

    bool acquire(const Lock& lock, UnixTime now) override {
        if (!m_version) {
            throw Error("The name of a lock's file depends on the version of Laravel, which is not known.",
                        "Give it with --laravel.");
        }
        return m_folder.write(
            cat(m_version >= LaravelVersion{12, 36} ? newerStart : "", lock.key),
            {php::serialize(php::Value::string(lock.owner)), lock.expiration},
            [&](const CacheStore::Item& held) { return held.expiration <= now || ownerIn(held) == lock.owner; });
    }

    void release(std::string_view key, std::optional<std::string_view> owner) override {
        for (const std::string& name : {cat(newerStart, key), std::string(key)}) {
            if (const auto item = m_folder.read(name); item && (!owner || ownerIn(*item) == owner)) {
                m_folder.remove(name);
            }
        }
    }

private:
    /// Laravel puts these words in front from 12.36.
    static constexpr std::string_view newerStart = "file-store-lock:";

    static std::string ownerIn(const CacheStore::Item& item) {
        const std::vector<std::string> parts = split(item.value, '"');
        return parts.size() > 2 ? parts[1] : "";
    }

    CacheFolder m_folder;
    std::optional<LaravelVersion> m_version;
};

class FileCacheStore final : public CacheStore {
public:
    explicit FileCacheStore(CacheFolder folder) : m_folder(std::move(folder)) {}

    std::map<std::string, Item> entries(const Search& search, UnixTime now) override {
        std::vector<std::string> names = search.likelyNames;
        names.emplace_back(search.start);
        std::map<std::string, Item> found;
        for (const std::string& name : names) {
            if (const auto item = m_folder.read(name); item && item->expiration > now) {
                found.emplace(name, *item);
            }
        }
        return found;
    }

    void put(std::string_view key, const Item& item) override {
        m_folder.write(key, item, [](const Item&) { return true; });
    }
    void forget(std::string_view key) override { m_folder.remove(key); }

private:
    CacheFolder m_folder;
};

} // namespace

std::unique_ptr<LockStore> makeLockStore(std::string folder, std::optional<LaravelVersion> version, Access access) {
    return std::make_unique<FileLockStore>(CacheFolder(std::move(folder), access), version);
}

std::unique_ptr<CacheStore> makeCacheStore(std::string folder, Access access) {
    return std::make_unique<FileCacheStore>(CacheFolder(std::move(folder), access));
}

} // namespace qs::file
