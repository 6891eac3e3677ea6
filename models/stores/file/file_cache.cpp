#include "stores/file/file_cache.h"

#include "base/error.h"
#include "base/text.h"

#include <QCryptographicHash>
#include <QFile>

namespace qs::file {
namespace {

/// Ten digits of expiry, then the serialized value.
std::optional<CacheStore::Item> readEntry(const std::string& folder, std::string_view key) {
    const std::string hash =
        QCryptographicHash::hash(QByteArrayView(key), QCryptographicHash::Sha1).toHex().toStdString();
    QFile file(toQString(cat(folder, '/', hash.substr(0, 2), '/', hash.substr(2, 2), '/', hash)));
    const std::string bytes = file.open(QIODevice::ReadOnly) ? file.read(1000).toStdString() : "";
    const auto expiration = bytes.size() > 10 ? parseInteger(bytes.substr(0, 10)) : std::nullopt;
    return expiration ? std::optional(CacheStore::Item{bytes.substr(10), *expiration}) : std::nullopt;
}

[[noreturn]] void refuseWrite() {
    throw Error("Queuescope only reads the file cache store.");
}

class FileLockStore final : public LockStore {
public:
    explicit FileLockStore(std::string folder) : m_folder(std::move(folder)) {}

    bool canList() const override { return false; }

    std::vector<Lock> list(std::span<const std::string> likelyNames) override {
        std::vector<Lock> locks;
        for (const std::string& name : likelyNames) {
            // Laravel puts these words in front from 12.36.
            auto item = readEntry(m_folder, "file-store-lock:" + name);
            item = item ? item : readEntry(m_folder, name);
            if (const std::vector<std::string> parts = split(item ? item->value : "", '"'); item) {
                locks.push_back({name, parts.size() > 1 ? parts[1] : "", item->expiration});
            }
        }
        return locks;
    }

    std::int64_t countHeld(UnixTime /*now*/) override { return 0; }
    bool acquire(const Lock& /*lock*/, UnixTime /*now*/) override { refuseWrite(); }
    void release(std::string_view /*key*/, std::optional<std::string_view> /*owner*/) override { refuseWrite(); }

private:
    std::string m_folder;
};

class FileCacheStore final : public CacheStore {
public:
    explicit FileCacheStore(std::string folder) : m_folder(std::move(folder)) {}

    std::map<std::string, Item> entries(const Search& search, UnixTime now) override {
        std::map<std::string, Item> found;
        for (const std::string& name : search.likelyNames) {
            if (const auto item = readEntry(m_folder, name); item && item->expiration > now) {
                found.emplace(name, *item);
            }
        }
        return found;
    }

    void put(std::string_view /*key*/, const Item& /*item*/) override { refuseWrite(); }
    void forget(std::string_view /*key*/) override { refuseWrite(); }

private:
    std::string m_folder;
};

} // namespace

std::unique_ptr<LockStore> makeLockStore(std::string folder) {
    return std::make_unique<FileLockStore>(std::move(folder));
}

std::unique_ptr<CacheStore> makeCacheStore(std::string folder) {
    return std::make_unique<FileCacheStore>(std::move(folder));
}

} // namespace qs::file
