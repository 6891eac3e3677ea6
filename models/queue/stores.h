#pragma once

#include "php/value.h"
#include "queue/batch.h"
#include "queue/job.h"
#include "queue/lock.h"
#include "queue/scan.h"

#include <functional>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

/// What the monitor, the actions and the worker need from a back end. Every call may throw Error.
namespace qs {

struct QueueCounts {
    std::int64_t ready = 0;
    std::int64_t delayed = 0;
    std::int64_t reserved = 0;
    std::int64_t expired = 0;
    std::int64_t failed = 0;
    /// Since when the longest-waiting ready or expired job could have been taken.
    std::optional<UnixTime> waitingSince;
    /// When time alone will next change these counts.
    UnixTime changesAt = std::numeric_limits<UnixTime>::max();

    std::int64_t waiting() const { return ready + delayed + reserved + expired; }
};

using CountsByQueue = std::map<std::string, QueueCounts, std::less<>>;

/// The rows that a change did not reach, by their position in its input, each with the reason.
using Misses = std::map<std::size_t, std::string>;

constexpr std::string_view goneReason = "It is no longer there.";
constexpr std::string_view presentReason = "It is there already.";

/// What waiting and failed jobs have in common.
class JobList {
public:
    virtual ~JobList() = default;

    /// Visits the rows that exist when the scan starts: by id, or in a broker by queue and turn.
    virtual void scan(const Scan& scan, const SliceVisitor& visit) = 0;
    /// In a transaction the row then stays as it is.
    virtual std::optional<Job> find(JobId id);
    /// Adds this list's share to the counts of each queue.
    virtual void count(const Moment& moment, CountsByQueue& counts) = 0;
    /// Its growth is the number of rows added, where that is counted. In a table it is the highest id ever given out.
    virtual JobId lastId() = 0;
    /// False when the row is gone.
    virtual bool remove(JobId id);

    /// Its changes are part of the workspace's transaction. Otherwise each holds at once.
    virtual bool joinsTransaction() const { return false; }
    /// As find(), in the order of `ids` and without those that are gone. These rows have their `storeData`.
    virtual std::vector<Job> findAll(std::span<const JobId> ids) = 0;
    /// For rows from findAll(). A store that cannot lock them misses those that have changed since.
    virtual Misses removeAll(std::span<const Job> rows) = 0;
    /// Puts removed rows back as they were, under their old ids where it can. It misses one that is there already.
    virtual Misses restore(std::span<const Job> rows) = 0;
};

/// What findAll() returns, from rows that were found in any order.
std::vector<Job> inOrderOf(std::span<const JobId> ids, std::unordered_map<JobId, Job> found);

/// A row offered to a worker. The views last only for the call.
struct Candidate {
    JobId id;
    std::string_view queue;
    bool claimable;
    /// Reads a claimable row whole, and in a transaction locks it. Empty when another worker was quicker.
    const std::function<std::optional<Job>()>& load;
};

/// Returns false to stop.
using CandidateVisitor = std::function<bool(const Candidate&)>;

/// Where a waiting job is to be, and from when. A reservation ends; the attempts stay.
struct Placement {
    /// From findAll().
    const Job* row = nullptr;
    std::string_view queue;
    UnixTime availableAt = 0;
};

class Broker;

class JobStore : public JobList {
public:
    /// Null for a table.
    virtual Broker* broker() { return nullptr; }

    /// Returns 0 where the id is not known before the commit.
    virtual JobId push(const NewJob& job) = 0;
    /// In order. Outside the workspace's transaction, those that it does not miss are confirmed when it returns.
    virtual Misses pushAll(std::span<const NewJob> jobs);
    virtual Misses place(std::span<const Placement> placements) = 0;

    /// Offers rows after `afterId` in Laravel's order. With a queue given, rows of other queues may still be offered.
    /// A read is open meanwhile, so `visit` must be quick and must not write.
    virtual void offer(const std::optional<std::string>& queue, JobId afterId, const Moment& moment,
                       const CandidateVisitor& visit) = 0;
    /// What the `attempts` column can hold.
    virtual std::int64_t mostAttempts() const = 0;
    /// Which of these claims are still ours. In a transaction they then stay so.
    virtual std::set<JobId> stillHeld(std::span<const Claim> claims) = 0;

    /// These are for rows that this transaction has loaded, or found still held.
    virtual void reserve(std::span<const JobId> ids, UnixTime now) = 0;
    virtual void renew(std::span<const JobId> ids, UnixTime now) = 0;
    /// Takes the attempt back.
    virtual void refund(std::span<const JobId> ids, bool endReservation) = 0;
    virtual void finish(std::span<const JobId> ids) = 0;
};

class FailureStore : public JobList {
public:
    /// An older failure with the same uuid is replaced.
    virtual void record(const Job& failed) = 0;
    /// Empty when the table has no such column; the payloads must then be searched.
    virtual std::optional<std::vector<JobId>> idsOfUuid(std::string_view uuid) = 0;
};

class BatchStore {
public:
    virtual ~BatchStore() = default;

    /// Newest first, without their options.
    virtual std::vector<Batch> all() = 0;
    virtual std::int64_t countUnfinished() = 0;
    virtual std::optional<Batch> find(std::string_view id) = 0;
    virtual void create(const Batch& batch) = 0;
    /// Writes the counters and the times.
    virtual void update(const Batch& batch) = 0;
    virtual void remove(std::string_view id) = 0;
    /// Puts back a removed batch as find() gave it.
    virtual void restore(const Batch& batch) = 0;
};

class LockStore {
public:
    virtual ~LockStore() = default;

    /// False when locks can only be looked up by name.
    virtual bool canList() const = 0;
    /// All locks; or, if they cannot be listed, those among `likelyNames`.
    virtual std::vector<Lock> list(std::span<const std::string> likelyNames) = 0;
    virtual std::int64_t countHeld(UnixTime now) = 0;
    /// False when another owner holds it.
    virtual bool acquire(const Lock& lock, UnixTime now) = 0;
    /// With no owner, whoever holds it.
    virtual void release(std::string_view key, std::optional<std::string_view> owner) = 0;
};

/// Cache entries, in which Laravel keeps its signals to workers and its exception counters. Values are serialized.
class CacheStore {
public:
    virtual ~CacheStore() = default;

    struct Item {
        std::string value;
        UnixTime expiration = 0;
    };

    struct Search {
        /// Empty for any.
        std::optional<std::string> prefix;
        /// What follows the prefix.
        std::string_view start;
        /// For a store that cannot be listed.
        std::vector<std::string> likelyNames;
    };

    /// The live entries that match, keyed without the prefix.
    virtual std::map<std::string, Item> entries(const Search& search, UnixTime now) = 0;
    virtual void put(std::string_view key, const Item& item) = 0;
    virtual void forget(std::string_view key) = 0;
};

/// The application's own tables, read only.
class RecordStore {
public:
    virtual ~RecordStore() = default;

    /// Whether models of this database connection, empty for the default one, are here.
    virtual bool servesConnection(std::string_view connection) = 0;
    virtual bool hasColumn(const std::string& table, const std::string& column) = 0;
    /// An array of the row's columns.
    virtual std::optional<php::Value> find(const std::string& table, const std::string& keyColumn,
                                           const php::Value& key) = 0;
};

} // namespace qs
