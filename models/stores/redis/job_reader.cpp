#include "stores/redis/job_reader.h"

#include <absl/container/btree_set.h>

#include <algorithm>
#include <unordered_set>

namespace qs::redis {

void Sightings::note(JobId id, const std::string& queue, Part part, std::int64_t turn) {
    const std::scoped_lock lock(m_mutex);
    const std::string* name = &*m_queues.insert(queue).first;
    m_byId[id] = {name, turn, m_scanNumber, part};
    if (part == Part::Ready) {
        m_lastTurns[name] = std::max(m_lastTurns[name], turn);
    }
}

void Sightings::noteArrival(JobId id, const std::string& queue, Part part, std::int64_t index) {
    std::unique_lock lock(m_mutex);
    // Nobody is looking for jobs, so a worker's chains would only fill the memory.
    if (m_scanNumber == 0) {
        return;
    }
    const std::int64_t turn =
        part == Part::Ready ? std::max(index, m_lastTurns[&*m_queues.insert(queue).first] + 1) : index;
    lock.unlock();
    note(id, queue, part, turn);
}

std::optional<Sightings::Sighting> Sightings::of(JobId id) {
    const std::scoped_lock lock(m_mutex);
    const auto found = m_byId.find(id);
    return found == m_byId.end() ? std::nullopt : std::optional(found->second);
}

bool Sightings::isWholeScanDue() {
    const std::scoped_lock lock(m_mutex);
    return m_pace.isDue();
}

std::uint32_t Sightings::startScan() {
    const std::scoped_lock lock(m_mutex);
    return ++m_scanNumber;
}

void Sightings::endWholeScan(std::uint32_t number, Steady::time_point start) {
    const std::scoped_lock lock(m_mutex);
    absl::erase_if(m_byId, [&](const auto& item) { return item.second.scanNumber < number; });
    m_pace.noteSearchSince(start);
}

/// Visits each job once, however the members shift between two pages.
class JobReader::Walk {
public:
    Walk(JobReader& reader, const SliceVisitor& visit)
        : m_keys(reader.m_keys), m_sightings(reader.m_sightings), m_visit(visit) {}

    /// These return false once the visitor has.
    bool throughQueue(const std::string& queue, bool backwards) {
        constexpr std::int64_t recentRows = 500;
        auto parts = allParts;
        if (backwards) {
            std::ranges::reverse(parts);
        }
        // A job can pass from a part that is still to come into one that was read, where it is among the last.
        return std::ranges::all_of(parts, [&](Part part) { return through(queue, part, backwards); }) &&
               std::ranges::all_of(allParts, [&](Part part) { return through(queue, part, true, recentRows); });
    }

    bool through(const std::string& queue, Part part, bool backwards, std::optional<std::int64_t> most = {}) {
        const std::int64_t size = m_keys.sizeOf(queue, part);
        // Producers can be as quick as this walk.
        std::int64_t left = most.value_or(size * 2 + 1000);
        std::int64_t turn = size == 0 ? 0 : turnOfFirst(queue, part) + (backwards ? size - 1 : 0);
        std::int64_t start = 0;
        std::int64_t overlap = 1;
        for (std::int64_t count = 16; size > 0 && left > 0;) {
            std::vector<Job> rows = m_keys.page(queue, part, start, count, backwards);
            if (start > 0 && (rows.empty() || !m_seen.contains(rows.front().id))) {
                // Members have left, so this page may start beyond some that were not read.
                overlap *= 2;
                start = std::max<std::int64_t>(0, start - overlap);
                continue;
            }
            const std::int64_t read = std::ssize(rows);
            const bool isLast = read < count;
            count = std::min(count * 4, pageSizeAfter(rows));
            overlap = std::clamp<std::int64_t>(read / 2, 1, overlap);
            start += read - overlap;
            left = isLast ? 0 : left - (read - overlap);
            std::erase_if(rows, [&](const Job& row) { return !m_seen.insert(row.id).second; });
            for (const Job& row : rows) {
                m_sightings.note(row.id, queue, part, backwards ? turn-- : turn++);
            }
            if (!rows.empty() && !m_visit(rows)) {
                return false;
            }
        }
        return true;
    }

private:
    /// Numbering on from here keeps this walk's turns in line with those of the last.
    std::int64_t turnOfFirst(const std::string& queue, Part part) {
        const std::vector<Job> first = m_keys.page(queue, part, 0, 1);
        const auto seen = first.empty() ? std::nullopt : m_sightings.of(first.front().id);
        return seen && seen->part == part ? seen->turn : 0;
    }

    QueueKeys& m_keys;
    Sightings& m_sightings;
    const SliceVisitor& m_visit;
    absl::btree_set<JobId> m_seen;
};

void JobReader::scan(const Scan& scan, const SliceVisitor& visit) {
    const auto start = Steady::now();
    const std::uint32_t number = m_sightings.startScan();
    std::vector<std::string> queues;
    std::ranges::copy(scan.queue ? std::set{*scan.queue} : m_keys.names(Freshness::Exact), std::back_inserter(queues));
    if (scan.newestFirst) {
        std::ranges::reverse(queues);
    }
    Walk walk(*this, visit);
    if (std::ranges::all_of(queues, [&](const auto& queue) { return walk.throughQueue(queue, scan.newestFirst); }) &&
        !scan.queue) {
        m_sightings.endWholeScan(number, start);
    }
}

std::vector<Job> JobReader::findAll(std::span<const JobId> ids) {
    Found found;
    std::unordered_set<JobId> missing;
    for (const JobId id : ids) {
        if (const auto sighting = found.contains(id) ? std::nullopt : m_sightings.of(id)) {
            seek(id, *sighting, found);
        }
    }
    std::ranges::copy_if(ids, std::inserter(missing, missing.end()), [&](JobId id) { return !found.contains(id); });
    const SliceVisitor keepMissing = [&](std::vector<Job>& rows) {
        for (Job& row : rows) {
            if (missing.erase(row.id) > 0) {
                found.emplace(row.id, std::move(row));
            }
        }
        return !missing.empty();
    };
    if (!missing.empty() && m_sightings.isWholeScanDue()) {
        scan({}, keepMissing);
    } else if (!missing.empty()) {
        // Large queues were read whole a moment ago, and a job that has left its place is running or done.
        std::vector<Job> running = reserved();
        keepMissing(running);
    }
    return inOrderOf(ids, std::move(found));
}

std::vector<Job> JobReader::reserved() {
    std::vector<Job> all;
    const SliceVisitor keep = [&](std::vector<Job>& rows) {
        std::ranges::move(rows, std::back_inserter(all));
        return true;
    };
    Walk walk(*this, keep);
    for (const std::string& queue : m_keys.names(Freshness::Recent)) {
        walk.through(queue, Part::Reserved, false);
    }
    return all;
}

void JobReader::seek(JobId id, const Sightings::Sighting& sighting, Found& found) {
    constexpr int mostPages = 30;
    const std::string& queue = *sighting.queue;
    std::int64_t low = 0;
    std::int64_t high = m_keys.sizeOf(queue, sighting.part);
    std::int64_t guess = sighting.turn - m_drift;
    for (int pages = 0; pages < mostPages && low < high && !found.contains(id); ++pages) {
        const std::int64_t start = std::max(low, std::min(guess - (m_seekPageSize / 8), high - m_seekPageSize));
        std::vector<Job> rows = m_keys.page(queue, sighting.part, start, m_seekPageSize);
        m_seekPageSize = std::min<std::int64_t>(pageSizeAfter(rows), 64);
        bool hasEarlier = false;
        bool hasLater = false;
        std::int64_t index = start;
        for (Job& row : rows) {
            if (const auto seen = m_sightings.of(row.id);
                seen && seen->queue == &queue && seen->part == sighting.part) {
                (seen->turn < sighting.turn ? hasEarlier : hasLater) = true;
                m_drift = seen->turn - index;
            }
            ++index;
            found.try_emplace(row.id, std::move(row));
        }
        // Jobs that were never seen have come since, and so stand behind it.
        low = hasEarlier ? index : low;
        high = hasLater || !hasEarlier ? start : high;
        guess = hasEarlier || hasLater ? sighting.turn - m_drift : (low + high) / 2;
    }
}

} // namespace qs::redis
