#include "worker/journal.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "payload/outgoing.h"

#include <QFile>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace qs {

struct Journal::Record {
    enum class Type : std::uint32_t { Claim = 1, Renewal, Close, Confirm, Withdraw, Start, Finish };

    Type type;
    /// Of the text that follows.
    std::uint32_t length = 0;
    JobId id = 0;
    std::int64_t first = 0;
    std::int64_t second = 0;
};

namespace {

constexpr std::string_view journalHeader = "queuescope journal 1\n";

std::string journalStem(std::string_view sourceLocation) {
    return hashedName(sourceLocation) + '-';
}

int openLocked(const std::string& path, int flags) {
    const int descriptor = open(path.c_str(), flags | O_RDWR | O_APPEND | O_CLOEXEC, 0600);
    struct stat status{};
    // Its owner may have replaced or removed the file between the open and the lock.
    if (descriptor >= 0 &&
        (flock(descriptor, LOCK_EX | LOCK_NB) != 0 || fstat(descriptor, &status) != 0 || status.st_nlink == 0)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

} // namespace

std::unique_ptr<Journal> Journal::create(std::string_view sourceLocation) {
    const std::string folder = stateFolder("journals");
    std::unique_ptr<Journal> journal(
        new Journal(cat(folder, '/', journalStem(sourceLocation), randomUuid(), ".journal"), -1));
    journal->compact();
    if (!journal->m_sound) {
        throw Error(cat("The worker cannot write its journal in ", folder, '.'),
                    "Free some space, or set XDG_STATE_HOME.");
    }
    return journal;
}

std::vector<std::unique_ptr<Journal>> Journal::adoptOrphans(std::string_view sourceLocation) {
    std::vector<std::unique_ptr<Journal>> orphans;
    const std::string stem = journalStem(sourceLocation);
    for (const auto& file : std::filesystem::directory_iterator(stateFolder("journals"))) {
        const std::string name = file.path().filename();
        const int descriptor = name.starts_with(stem) && name.ends_with(".journal") ? openLocked(file.path(), 0) : -1;
        if (descriptor >= 0) {
            std::unique_ptr<Journal> journal(new Journal(file.path(), descriptor));
            if (journal->replay()) {
                orphans.push_back(std::move(journal));
            }
        }
    }
    return orphans;
}

Journal::~Journal() {
    if (m_entries.empty() && m_fileBytes > 0) {
        unlink(m_path.c_str());
    }
    close(m_descriptor);
}

std::vector<Journal::Entry> Journal::entries() const {
    const std::scoped_lock lock(m_mutex);
    std::vector<Entry> held;
    held.reserve(m_entries.size());
    for (const auto& [id, entry] : m_entries) {
        held.push_back(entry);
    }
    std::ranges::sort(held, {}, [](const Entry& entry) { return entry.claim.id; });
    return held;
}

bool Journal::holds(JobId id) const {
    const std::scoped_lock lock(m_mutex);
    return m_entries.contains(id);
}

bool Journal::isSound() const {
    const std::scoped_lock lock(m_mutex);
    return m_sound;
}

void Journal::noteClaim(const Claim& claim) {
    const std::scoped_lock lock(m_mutex);
    add({.type = Record::Type::Claim, .id = claim.id, .first = claim.attempts, .second = claim.reservedAt});
}

void Journal::noteRenewal(JobId id, UnixTime reservedAt) {
    const std::scoped_lock lock(m_mutex);
    add({.type = Record::Type::Renewal, .id = id, .second = reservedAt});
}

void Journal::noteClose(JobId id) {
    const std::scoped_lock lock(m_mutex);
    add({.type = Record::Type::Close, .id = id});
}

void Journal::flush() {
    const std::scoped_lock lock(m_mutex);
    write();
}

void Journal::confirm() {
    constexpr std::size_t compactAtBytes = 4'000'000;
    const std::scoped_lock lock(m_mutex);
    add({.type = Record::Type::Confirm});
    write();
    if (m_fileBytes > compactAtBytes) {
        compact();
    }
}

void Journal::withdraw() {
    const std::scoped_lock lock(m_mutex);
    add({.type = Record::Type::Withdraw});
    write();
}

void Journal::started(JobId id) {
    const std::scoped_lock lock(m_mutex);
    add({.type = Record::Type::Start, .id = id});
    write();
}

void Journal::finished(JobId id, const Outcome& outcome) {
    const std::scoped_lock lock(m_mutex);
    add({.type = Record::Type::Finish,
         .id = id,
         .first = static_cast<std::int64_t>(outcome.kind),
         .second = outcome.delay},
        outcome.exception);
    write();
}

/// False for a file of another format, which is left as it is.
bool Journal::replay() {
    QFile file;
    const std::string bytes = file.open(m_descriptor, QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
    if (!bytes.starts_with(journalHeader)) {
        return false;
    }
    m_fileBytes = journalHeader.size();
    for (Record record{}; bytes.size() - m_fileBytes >= sizeof record; m_fileBytes += sizeof record + record.length) {
        std::memcpy(&record, bytes.data() + m_fileBytes, sizeof record);
        if (bytes.size() - m_fileBytes - sizeof record < record.length) {
            break;
        }
        apply(record, std::string_view(bytes).substr(m_fileBytes + sizeof record, record.length));
    }
    // A crash can cut the last record short.
    return ftruncate(m_descriptor, static_cast<off_t>(m_fileBytes)) == 0;
}

void Journal::apply(const Record& record, std::string_view text) {
    if (record.type == Record::Type::Confirm || record.type == Record::Type::Withdraw) {
        const auto undone = record.type == Record::Type::Confirm ? &Entry::closePending : &Entry::claimPending;
        std::erase_if(m_entries, [&](const auto& item) { return item.second.*undone; });
        for (auto& [id, entry] : m_entries) {
            entry.claimPending = entry.closePending = false;
        }
        return;
    }
    if (record.type == Record::Type::Claim) {
        m_entries[record.id] = {.claim = {record.id, record.first, record.second}, .claimPending = true};
        return;
    }
    const auto found = m_entries.find(record.id);
    if (found == m_entries.end()) {
        return;
    }
    Entry& entry = found->second;
    if (record.type == Record::Type::Renewal) {
        entry.claim.renewedAt = record.second;
    } else if (record.type == Record::Type::Close) {
        entry.closePending = true;
    } else if (record.type == Record::Type::Start) {
        entry.phase = Phase::Started;
    } else if (record.type == Record::Type::Finish) {
        entry.phase = Phase::Finished;
        entry.outcome = {static_cast<Outcome::Kind>(record.first), record.second, std::string(text)};
    }
}

void Journal::add(const Record& record, std::string_view text) {
    Record stored = record;
    stored.length = static_cast<std::uint32_t>(text.size());
    m_unwritten.append(reinterpret_cast<const char*>(&stored), sizeof stored).append(text);
    apply(stored, text);
}

void Journal::write() {
    m_sound = m_sound && ::write(m_descriptor, m_unwritten.data(), m_unwritten.size()) == std::ssize(m_unwritten);
    m_fileBytes += m_unwritten.size();
    m_unwritten.clear();
}

/// Starts a new file with only what is held now. It takes the journal's name once it is whole and locked.
void Journal::compact() {
    const std::string draft = m_path + ".new";
    const int earlier = std::exchange(m_descriptor, openLocked(draft, O_CREAT | O_TRUNC));
    m_fileBytes = 0;
    m_unwritten = journalHeader;
    for (const auto& [id, entry] : std::exchange(m_entries, {})) {
        add({.type = Record::Type::Claim, .id = id, .first = entry.claim.attempts, .second = entry.claim.reservedAt});
        add({.type = Record::Type::Renewal, .id = id, .second = entry.claim.renewedAt});
        if (entry.phase != Phase::Claimed) {
            add({.type = entry.phase == Phase::Started ? Record::Type::Start : Record::Type::Finish,
                 .id = id,
                 .first = static_cast<std::int64_t>(entry.outcome.kind),
                 .second = entry.outcome.delay},
                entry.outcome.exception);
        }
    }
    add({.type = Record::Type::Confirm});
    write();
    m_sound = m_sound && rename(draft.c_str(), m_path.c_str()) == 0;
    if (!m_sound) {
        unlink(draft.c_str());
    }
    close(earlier);
}

} // namespace qs
