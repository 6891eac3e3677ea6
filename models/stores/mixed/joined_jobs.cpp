#include "stores/mixed/joined_stores.h"

#include "base/error.h"
#include "base/text.h"

#include <deque>
#include <numeric>

namespace qs::mixed {
namespace {

class JoinedJobStore final : public JobStore {
public:
    explicit JoinedJobStore(std::vector<Member> members) : m_members(std::move(members)) {}

    bool joinsTransaction() const override {
        return std::ranges::all_of(m_members, [](const Member& member) { return member.store->joinsTransaction(); });
    }

    void scan(const Scan& scan, const SliceVisitor& visit) override {
        if (isAlone()) {
            own().scan(scan, visit);
            return;
        }
        bool wanted = true;
        for (std::size_t index = 0; wanted && index < m_members.size(); ++index) {
            const Member& member = m_members[scan.newestFirst ? m_members.size() - 1 - index : index];
            if (scan.queue && &memberOf(*scan.queue) != &member) {
                continue;
            }
            Scan share = scan;
            share.queue = scan.queue ? std::optional(std::string(ownName(member, *scan.queue))) : std::nullopt;
            member.store->scan(share, [&](std::vector<Job>& rows) {
                std::ranges::for_each(rows, [&](Job& row) { row = shown(member, std::move(row)); });
                return wanted = visit(rows);
            });
        }
    }

    std::optional<Job> find(JobId id) override {
        const Member& member = memberOf(id);
        auto row = member.store->find(id - member.firstId);
        return row ? std::optional(shown(member, std::move(*row))) : std::nullopt;
    }

    std::vector<Job> findAll(std::span<const JobId> ids) override {
        if (isAlone()) {
            return own().findAll(ids);
        }
        std::map<const Member*, std::vector<JobId>> shares;
        for (const JobId id : ids) {
            shares[&memberOf(id)].push_back(id - memberOf(id).firstId);
        }
        std::unordered_map<JobId, Job> found;
        for (const auto& [member, share] : shares) {
            for (Job& row : member->store->findAll(share)) {
                const JobId id = row.id + member->firstId;
                found.emplace(id, shown(*member, std::move(row)));
            }
        }
        return inOrderOf(ids, std::move(found));
    }

    void count(const Moment& moment, CountsByQueue& counts) override {
        for (const Member& member : m_members) {
            CountsByQueue share;
            member.store->count({moment.now, member.retryAfter}, share);
            for (auto& [queue, found] : share) {
                found.failed = counts[member.queuePrefix + queue].failed;
                counts[member.queuePrefix + queue] = found;
            }
        }
    }

    JobId lastId() override {
        return std::accumulate(m_members.begin(), m_members.end(), JobId{0},
                               [](JobId sum, const Member& member) { return sum + member.store->lastId(); });
    }

    bool remove(JobId id) override { return memberOf(id).store->remove(id - memberOf(id).firstId); }
    Misses removeAll(std::span<const Job> rows) override {
        return isAlone() ? own().removeAll(rows) : changeRows(rows, &JobStore::removeAll);
    }
    Misses restore(std::span<const Job> rows) override { return changeRows(rows, &JobStore::restore); }

    JobId push(const NewJob& job) override {
        const Member& member = memberOf(job.queue);
        const JobId id = member.store->push(stored(member, job));
        return id == 0 ? 0 : id + member.firstId;
    }

    Misses pushAll(std::span<const NewJob> jobs) override {
        Shares<NewJob> shares;
        for (std::size_t index = 0; index < jobs.size(); ++index) {
            const Member& member = memberOf(jobs[index].queue);
            shares[&member].add(index, stored(member, jobs[index]));
        }
        return apply(shares, &JobStore::pushAll, {});
    }

    Misses place(std::span<const Placement> placements) override {
        Shares<Placement> shares;
        std::deque<Job> rows;
        Misses misses;
        for (std::size_t index = 0; index < placements.size(); ++index) {
            const auto& [row, queue, availableAt] = placements[index];
            const Member& member = memberOf(row->id);
            // A name without a prefix stays within the job's connection.
            if (&memberOf(queue) != &member && &memberOf(queue) != &m_members.front()) {
                misses.emplace(index, "A job cannot move to another connection.");
            } else {
                shares[&member].add(index,
                                    {&rows.emplace_back(stored(member, *row)), ownName(member, queue), availableAt});
            }
        }
        return apply(shares, &JobStore::place, std::move(misses));
    }

    Broker* broker() override { return own().broker(); }
    void offer(const std::optional<std::string>& queue, JobId afterId, const Moment& moment,
               const CandidateVisitor& visit) override {
        own().offer(queue, afterId, moment, visit);
    }
    std::int64_t mostAttempts() const override { return own().mostAttempts(); }
    std::set<JobId> stillHeld(std::span<const Claim> claims) override { return own().stillHeld(claims); }
    void reserve(std::span<const JobId> ids, UnixTime now) override { own().reserve(ids, now); }
    void renew(std::span<const JobId> ids, UnixTime now) override { own().renew(ids, now); }
    void refund(std::span<const JobId> ids, bool endReservation) override { own().refund(ids, endReservation); }
    void finish(std::span<const JobId> ids) override { own().finish(ids); }

private:
    /// One member's part of a change.
    template <typename Item>
    struct Share {
        std::vector<Item> items;
        std::vector<std::size_t> positions;

        void add(std::size_t position, Item item) {
            positions.push_back(position);
            items.push_back(std::move(item));
        }
    };
    template <typename Item>
    using Shares = std::map<const Member*, Share<Item>>;

    /// Once one member has made its changes, an error in the next must not hide them.
    template <typename Item>
    static Misses apply(const Shares<Item>& shares, Misses (JobStore::*change)(std::span<const Item>), Misses misses) {
        for (const auto& [member, share] : shares) {
            Misses missed;
            try {
                missed = (member->store->*change)(share.items);
            } catch (const StoreError& error) {
                if (member == shares.begin()->first) {
                    throw;
                }
                missed = missAll(share.items.size(), error.withAdvice());
            }
            for (auto& [index, reason] : missed) {
                misses.emplace(share.positions.at(index), std::move(reason));
            }
        }
        return misses;
    }

    Misses changeRows(std::span<const Job> rows, Misses (JobStore::*change)(std::span<const Job>)) const {
        Shares<Job> shares;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            // An undo can come while the source is open without that connection. A miss would use it up.
            const Member& member = memberOf(rows[index].id);
            if (rows[index].id - member.firstId >= idsPerConnection && contains(rows[index].queue, ":")) {
                throw Error(cat("The connection of the queue \"", rows[index].queue, "\" is not open."),
                            "Name it with --connection.");
            }
            shares[&member].add(index, stored(member, rows[index]));
        }
        return apply(shares, change, {});
    }

    /// Its rows then need no translation.
    bool isAlone() const { return m_members.size() == 1 && m_members.front().firstId == 0; }
    JobStore& own() const { return *m_members.front().store; }

    const Member& memberOf(JobId id) const {
        const auto found = std::ranges::find(m_members, id - (id % idsPerConnection), &Member::firstId);
        return found == m_members.end() ? m_members.front() : *found;
    }

    const Member& memberOf(std::string_view queue) const {
        const auto found = std::find_if(m_members.begin() + 1, m_members.end(),
                                        [&](const Member& member) { return queue.starts_with(member.queuePrefix); });
        return found == m_members.end() ? m_members.front() : *found;
    }

    static std::string_view ownName(const Member& member, std::string_view queue) {
        return queue.substr(queue.starts_with(member.queuePrefix) ? member.queuePrefix.size() : 0);
    }

    static Job shown(const Member& member, Job row) {
        row.id += member.firstId;
        row.queue.insert(0, member.queuePrefix);
        if (row.reservedAt && !row.reservedUntil) {
            row.reservedUntil = *row.reservedAt + member.retryAfter;
        }
        return row;
    }

    static Job stored(const Member& member, Job row) {
        row.id -= member.firstId;
        row.queue = std::string(ownName(member, row.queue));
        return row;
    }

    static NewJob stored(const Member& member, NewJob job) {
        job.queue = ownName(member, job.queue);
        return job;
    }

    std::vector<Member> m_members;
};

} // namespace

std::unique_ptr<JobStore> joinJobs(std::vector<Member> members) {
    return std::make_unique<JoinedJobStore>(std::move(members));
}

} // namespace qs::mixed
