#pragma once

#include "worker/runner.h"

#include <mutex>
#include <unordered_map>

namespace qs {

/// A worker's local record of the jobs it holds, from which the next worker tidies up after a crash.
/// It outlasts the process but is not synced, so not a power cut. Its file is locked while its worker lives.
/// Any thread may write. docs/files.md has the format.
class Journal {
public:
    enum class Phase : std::uint8_t { Claimed, Started, Finished };

    struct Entry {
        Claim claim;
        Phase phase = Phase::Claimed;
        Outcome outcome;
        /// The transaction that claims it, or that gives it up, is not known to have committed.
        bool claimPending = false;
        bool closePending = false;
    };

    /// A new journal for the source. Throws Error.
    static std::unique_ptr<Journal> create(std::string_view sourceLocation);
    /// The journals of the source's dead workers, now locked by us.
    static std::vector<std::unique_ptr<Journal>> adoptOrphans(std::string_view sourceLocation);

    /// Removes the file, unless it still holds a job.
    ~Journal();
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    std::vector<Entry> entries() const;
    bool holds(JobId id) const;
    /// False once a write has failed.
    bool isSound() const;

    /// A transaction's changes are noted, then written just before its commit, then confirmed or withdrawn.
    void noteClaim(const Claim& claim);
    void noteRenewal(JobId id, UnixTime reservedAt);
    void noteClose(JobId id);
    void flush();
    void confirm();
    void withdraw();

    void started(JobId id);
    void finished(JobId id, const Outcome& outcome);

private:
    struct Record;

    Journal(std::string path, int descriptor) : m_path(std::move(path)), m_descriptor(descriptor) {}

    bool replay();
    void apply(const Record& record, std::string_view text);
    void add(const Record& record, std::string_view text = {});
    void write();
    void compact();

    mutable std::mutex m_mutex;
    std::string m_path;
    int m_descriptor;
    std::string m_unwritten;
    std::size_t m_fileBytes = 0;
    bool m_sound = true;
    std::unordered_map<JobId, Entry> m_entries;
};

} // namespace qs
