#include "queue/lock_links.h"

#include "base/text.h"
#include "base/words.h"
#include "queue/glance.h"
#include "queue/survey.h"

#include <algorithm>

namespace qs {
namespace {

bool hasStarted(JobState state) {
    return state == JobState::Reserved || state == JobState::Expired;
}

} // namespace

std::vector<Lock> readLocks(Workspace& workspace) {
    constexpr std::size_t jobsToTry = 1000;
    LockStore* store = workspace.locks();
    std::set<std::string> names;
    if (store && !store->canList() && workspace.jobs()) {
        std::size_t tried = 0;
        workspace.jobs()->scan({.detail = Detail::Payload}, [&](const std::vector<Job>& slice) {
            for (const Job& row : slice) {
                std::ranges::move(likelyLockNames(readPayload(row.payload, workspace.settings().keys)),
                                  std::inserter(names, names.end()));
            }
            tried += slice.size();
            return tried < jobsToTry;
        });
        names.erase("");
    }
    return store ? store->list(std::vector(names.begin(), names.end())) : std::vector<Lock>();
}

LockLinker::LockLinker(const Settings& settings, std::vector<Lock> locks) : m_settings(settings) {
    for (Lock& lock : locks) {
        LockSubject subject = parseLockKey(lock.key, settings);
        LinkedLock& linked = m_locks.emplace_back(LinkedLock{std::move(lock), std::move(subject)});
        if (linked.subject.kind == LockKind::Other) {
            continue;
        }
        // The file store's keys have no prefix.
        const std::string prefix = cachePrefixOf(linked.lock.key).value_or("");
        if (!prefix.empty() && settings.cachePrefix && prefix != settings.cachePrefix) {
            linked.unknown = "Its cache prefix is not this application's.";
            continue;
        }
        m_byName.emplace(linked.lock.key.substr(prefix.size()), m_locks.size() - 1);
        if (linked.subject.kind == LockKind::Overlap && linked.subject.className.empty()) {
            m_shared.locksById.emplace(linked.subject.id, m_locks.size() - 1);
        }
    }
}

void LockLinker::see(const DecodedJob& job) {
    if (!needsJobs()) {
        return;
    }
    for (Family* family : familiesOf(glance::commandClass(job), glance::displayName(job))) {
        seeIn(*family, job);
    }
}

const std::vector<LockLinker::Family*>& LockLinker::familiesOf(const std::string& className,
                                                               const std::string& displayName) {
    // A display name can hold an id, and so differ for every job.
    constexpr std::size_t mostRemembered = 10'000;
    if (m_familiesByJob.size() > mostRemembered) {
        m_familiesByJob.clear();
    }
    const auto [entry, isNew] = m_familiesByJob.try_emplace(cat(className, '\n', displayName));
    std::vector<Family*>& families = entry->second;
    if (isNew && !className.empty()) {
        for (const LockKind kind : {LockKind::Unique, LockKind::Overlap}) {
            for (const std::string& name : std::set{className, displayName, hashedLockName(displayName)}) {
                families.push_back(
                    familyNamed(kind, name, className.starts_with("Illuminate\\") ? displayName : className));
            }
        }
        families.push_back(m_shared.locksById.empty() ? nullptr : &m_shared);
        std::erase(families, nullptr);
    }
    return families;
}

LockLinker::Family* LockLinker::familyNamed(LockKind kind, const std::string& name, const std::string& className) {
    if (const auto known = m_families.find({kind, name}); known != m_families.end()) {
        return &known->second;
    }
    const bool mayBeJoined =
        kind == LockKind::Unique && m_settings.lockKeyFormat.value_or(LockKeyFormat::Joined) == LockKeyFormat::Joined;
    Family family{.kind = kind};
    for (const std::string_view mark : lockKeyMarks(kind)) {
        const std::string start = cat(mark, name);
        for (auto found = m_byName.lower_bound(start); found != m_byName.end() && found->first.starts_with(start);
             ++found) {
            const std::string_view rest = std::string_view(found->first).substr(start.size());
            // Upgraded applications keep locks in the older form for a while, so one that goes on with a digit counts.
            const bool joined = !rest.starts_with(':');
            if (joined && !mayBeJoined &&
                (kind == LockKind::Overlap ||
                 (!rest.empty() && std::isdigit(static_cast<unsigned char>(rest.front())) == 0))) {
                continue;
            }
            family.locksById.emplace(rest.substr(joined ? 0 : 1), found->second);
            // App\Send is also how the key of App\SendMail starts.
            if (LockSubject& subject = m_locks[found->second].subject;
                !joined || rest.empty() || std::isupper(static_cast<unsigned char>(rest.front())) == 0) {
                subject.className = className;
                subject.id = rest.substr(joined ? 0 : 1);
            }
        }
    }
    return family.locksById.empty() ? nullptr
                                    : &m_families.emplace(std::pair(kind, name), std::move(family)).first->second;
}

void LockLinker::seeIn(Family& family, const DecodedJob& job) {
    const Payload& payload = job.payload();
    const JobId id = job.row().id;
    const StatedLock stated = family.kind == LockKind::Unique ? statedUniqueLock(payload) : StatedLock();
    const auto own = m_byName.find(stated.name);
    if (!stated.name.empty() && own == m_byName.end()) {
        return;
    }
    if (stated.name.empty() && (family.kind == LockKind::Unique || hasStarted(job.state()))) {
        family.candidates.push_back(id);
        family.hasUnreadable = family.hasUnreadable || !payload.isReadable();
    }
    if (!stated.name.empty() && (stated.owner.empty() || stated.owner == m_locks[own->second].lock.owner)) {
        family.sightings.push_back({id, job.state(), own->second});
    }
    for (const auto& [path, value] : possibleLockIds(payload)) {
        for (auto [match, end] = family.locksById.equal_range(value); match != end; ++match) {
            if (stated.name.empty()) {
                family.sightings.push_back({id, job.state(), match->second, path});
            }
            if (path != noLockId && (stated.name.empty() || match->second == own->second)) {
                family.locksByPath[path].insert(match->second);
            }
        }
    }
}

void LockLinker::resolve(Family& family, std::vector<std::vector<Sighting>>& byLock) {
    // One short id, such as 1, can equal an argument by chance.
    constexpr std::size_t convincingId = 4;
    const auto& locksByPath = family.locksByPath;
    std::size_t best = 0;
    bool learned = false;
    for (const auto& [path, locks] : locksByPath) {
        best = std::max(best, locks.size());
        learned = learned || locks.size() > 1 || m_locks[*locks.begin()].subject.id.size() >= convincingId;
    }
    const bool shared = &family == &m_shared;
    std::erase_if(family.sightings, [&](const Sighting& sighting) {
        const auto locks = locksByPath.find(sighting.path);
        return !shared && locks != locksByPath.end() && locks->second.size() < best;
    });
    // A job whose arguments fit several locks equally well is linked to none. Its sightings are adjacent.
    std::set<JobId> linked;
    std::set<std::size_t> contested;
    for (auto first = family.sightings.begin(); first != family.sightings.end();) {
        const auto last =
            std::find_if(first, family.sightings.end(), [&](const Sighting& other) { return other.job != first->job; });
        if (std::all_of(first, last, [&](const Sighting& other) { return other.lock == first->lock; })) {
            byLock[first->lock].push_back(*first);
            linked.insert(first->job);
        } else {
            std::for_each(first, last, [&](const Sighting& other) { contested.insert(other.lock); });
        }
        first = last;
    }
    std::erase_if(family.candidates, [&](JobId id) { return linked.contains(id); });
    const bool othersAreRuledOut = learned && !shared && !family.hasUnreadable;
    const auto possible = std::make_shared<const std::vector<JobId>>(std::move(family.candidates));
    for (const auto& [id, lock] : family.locksById) {
        if (!possible->empty() && (!othersAreRuledOut || contested.contains(lock))) {
            m_locks[lock].possibleHolders = possible;
        }
    }
}

void LockLinker::assign(LinkedLock& linked, std::vector<Sighting> sightings) const {
    // Where a running and a waiting job share a unique key, the first has given the lock up as it started.
    const bool unique = linked.subject.kind == LockKind::Unique;
    const auto rank = [&](const Sighting& sighting) {
        const int unlikeliness = unique
                                     ? (sighting.state == JobState::Reserved ? 2 : 0) + (sighting.path.empty() ? 0 : 1)
                                 : sighting.state == JobState::Reserved ? 0
                                 : sighting.state == JobState::Expired  ? 1
                                                                        : 2;
        return std::pair(unlikeliness, sighting.job);
    };
    std::ranges::sort(sightings, {}, rank);
    sightings.erase(std::ranges::unique(sightings, {}, &Sighting::job).begin(), sightings.end());
    for (const Sighting& sighting : sightings) {
        if (!linked.holder && (unique || hasStarted(sighting.state))) {
            linked.holder = sighting.job;
        } else if (sighting.state != JobState::Reserved && sighting.job != linked.holder) {
            linked.waiters.push_back(sighting.job);
        }
    }
    if (linked.holder) {
        linked.possibleHolders.reset();
    } else if (linked.possibleHolders) {
        linked.unknown = cat(words::count(std::ssize(*linked.possibleHolders), unique ? "queued job" : "running job"),
                             " could hold it, under an id that only the application's code can work out.");
    }
}

std::vector<LinkedLock> LockLinker::finish(const std::string& unseenJobs) {
    std::vector<std::vector<Sighting>> byLock(m_locks.size());
    // What looks like a shared key may turn out to start with a job's display name.
    std::erase_if(m_shared.locksById,
                  [&](const auto& entry) { return !m_locks[entry.second].subject.className.empty(); });
    resolve(m_shared, byLock);
    for (auto& [name, family] : m_families) {
        resolve(family, byLock);
    }
    for (const auto& [name, index] : m_byName) {
        LinkedLock& linked = m_locks[index];
        assign(linked, std::move(byLock[index]));
        if (!linked.holder && linked.unknown.empty()) {
            linked.unknown = unseenJobs;
            linked.subject.orphan = unseenJobs.empty();
        }
    }
    return std::move(m_locks);
}

std::vector<LinkedLock> linkLocks(Workspace& workspace, std::vector<Lock> locks) {
    LockLinker linker(workspace.settings(), std::move(locks));
    if (linker.needsJobs()) {
        surveyJobs(workspace, JobKind::Waiting, [&](const DecodedJob& job) { linker.see(job); });
    }
    return linker.finish(whyJobsMayBeUnseen(workspace));
}

std::string LinkedLock::holderText() const {
    return holder ? cat("job ", *holder) : subject.orphan ? "orphan" : "unknown";
}

std::string LinkedLock::effect(UnixTime now) const {
    if (lock.isExpired(now)) {
        return "Expired, so it blocks nothing";
    }
    if (subject.kind == LockKind::Overlap) {
        return waiters.empty() ? "Sends back jobs with its key"
                               : cat("Sends back ", words::count(std::ssize(waiters), "waiting job"));
    }
    return subject.kind == LockKind::Unique ? "Drops new dispatches" : "Not a job's lock";
}

std::string LinkedLock::explanation(UnixTime now) const {
    if (lock.isExpired(now)) {
        return "It has expired and blocks nothing. Laravel clears such rows away now and then.";
    }
    if (subject.kind == LockKind::Other) {
        return "The application, a package or the scheduler took it. No job is known to hold it.";
    }
    const std::string_view does =
        subject.kind == LockKind::Unique
            ? "While it is held, each new dispatch of this job with this id is dropped without an error."
            : "While it is held, each job with this key goes back to the queue unrun, and spends an attempt.";
    if (holder) {
        return cat(does, " Job ", *holder, " holds it, and frees it when it ends.");
    }
    return subject.orphan ? cat(does, " No job holds it, so nothing frees it before it expires.")
                          : cat(does, " Its holder is not known. ", unknown);
}

} // namespace qs
