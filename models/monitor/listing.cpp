#include "monitor/listing.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/arguments.h"
#include "queue/glance.h"
#include "queue/read_ahead.h"

#include <algorithm>
#include <deque>
#include <ranges>

namespace qs {
namespace {

/// Sorts by numbers, or by texts of which it keeps one copy each.
class RowSorter {
public:
    void add(JobId id, std::int64_t number) { m_rows.emplace_back(number, id); }

    void add(JobId id, std::string_view text) {
        constexpr std::size_t comparedBytes = 80;
        text = text.substr(0, comparedBytes);
        const auto known = m_texts.find(text);
        add(id, (known == m_texts.end() ? m_texts.emplace(text, std::ssize(m_texts)).first : known)->second);
    }

    std::vector<JobId> sorted(bool descending) {
        if (!m_texts.empty()) {
            std::vector<std::int64_t> ranks(m_texts.size());
            std::int64_t rank = 0;
            for (const auto& [text, number] : m_texts) {
                ranks[static_cast<std::size_t>(number)] = rank++;
            }
            for (auto& [number, id] : m_rows) {
                number = ranks[static_cast<std::size_t>(number)];
            }
        }
        descending ? std::ranges::sort(m_rows, std::greater()) : std::ranges::sort(m_rows);
        std::vector<JobId> ids(m_rows.size());
        std::ranges::transform(m_rows, ids.begin(), [](const auto& row) { return row.second; });
        return ids;
    }

private:
    std::deque<std::pair<std::int64_t, JobId>> m_rows;
    std::map<std::string, std::int64_t, std::less<>> m_texts;
};

void addSortValue(RowSorter& sorter, const DecodedJob& job, SortKey key) {
    const Job& row = job.row();
    switch (key) {
    case SortKey::Name:
        if (const std::string name = glance::displayName(job); !name.empty() && !name.starts_with("Illuminate\\")) {
            return sorter.add(row.id, php::shortClass(name));
        }
        // A callable is listed under its own name, not its wrapper's.
        return sorter.add(row.id, shortNameOf(job.payload()));
    case SortKey::Arguments:
        return sorter.add(row.id, summarizeArguments(job.payload()));
    case SortKey::Exception:
        return sorter.add(row.id, job.exceptions().empty() ? "" : job.exceptions().front().headline());
    case SortKey::Queue:
        return sorter.add(row.id, row.queue);
    case SortKey::State:
        return sorter.add(row.id, static_cast<std::int64_t>(job.state()));
    case SortKey::Attempts:
        return sorter.add(row.id, row.attempts);
    default:
        return sorter.add(row.id, stateTime(row).value_or(0));
    }
}

Detail detailFor(SortKey key) {
    if (key == SortKey::Exception) {
        return Detail::Everything;
    }
    return key == SortKey::Name || key == SortKey::Arguments ? Detail::Payload : Detail::Columns;
}

} // namespace

void forEachMatch(Workspace& workspace, JobKind kind, const Filter& filter, Scan scan,
                  const std::function<bool(const DecodedJob&)>& visit) {
    filter.requireSuitedTo(Filter::Rows::Jobs);
    JobList* list = workspace.list(kind);
    if (!list || !filter.canMatch(kind)) {
        return;
    }
    scan.queue = filter.queue();
    scan.narrowing = filter.narrowing();
    scan.detail = std::max(scan.detail, filter.detail());
    const UnixTime now = workspace.settings().now();
    const Settings& settings = workspace.settings();
    // With no filter there is nothing to digest, and the rows are best used while they are in the processor's cache.
    if (filter.isEmpty()) {
        list->scan(scan, [&](std::vector<Job>& slice) {
            return std::ranges::all_of(slice, [&](Job& row) { return visit({std::move(row), settings, now}); });
        });
        return;
    }
    scanAhead(*list, scan, [&](std::vector<Job>& slice) -> SliceEnding {
        std::vector<DecodedJob> matches;
        for (Job& row : slice) {
            if (DecodedJob job(std::move(row), settings, now); filter.matches(job)) {
                matches.push_back(std::move(job));
            }
        }
        return [&visit, hits = std::move(matches)] { return std::ranges::all_of(hits, std::cref(visit)); };
    });
}

std::vector<JobId> listIds(Workspace& workspace, const ListQuery& query,
                           const std::function<void(const std::vector<JobId>&)>& partial) {
    if (query.sortKey != SortKey::Id) {
        RowSorter sorter;
        forEachMatch(workspace, query.kind, query.filter,
                     {.detail = detailFor(query.sortKey), .progress = query.progress}, [&](const DecodedJob& job) {
                         addSortValue(sorter, job, query.sortKey);
                         return true;
                     });
        return sorter.sorted(query.descending);
    }
    std::vector<JobId> ids;
    const auto started = Steady::now();
    Steady::duration reportAfter = std::chrono::milliseconds(15);
    std::size_t reported = 0;
    const auto reportIfDue = [&] {
        if (partial && ids.size() > reported && Steady::now() - started > reportAfter) {
            partial(ids);
            reported = ids.size();
            // Each report copies the list, so a long one is reported ever more seldom.
            const Steady::duration spent = Steady::now() - started;
            reportAfter =
                spent + (ids.size() < 100'000 ? std::min<Steady::duration>(spent * 2, std::chrono::milliseconds(250))
                                              : spent * 2);
        }
    };
    // A rare hit must not wait for the next one.
    const auto progress = [&](double share) {
        reportIfDue();
        if (query.progress) {
            query.progress(share);
        }
    };
    forEachMatch(workspace, query.kind, query.filter,
                 {.newestFirst = query.descending, .detail = Detail::Columns, .progress = progress},
                 [&](const DecodedJob& job) {
                     ids.push_back(job.row().id);
                     if (ids.size() < 1024 || ids.size() % 1024 == 0) {
                         reportIfDue();
                     }
                     return true;
                 });
    return ids;
}

std::int64_t exportJobs(Workspace& workspace, JobKind kind, const Filter& filter, ExportFormat format,
                        const std::function<void(std::string_view)>& write,
                        const std::function<void(double)>& progress) {
    workspace.requireList(kind);
    write(exportHeading(format));
    std::int64_t rows = 0;
    forEachMatch(workspace, kind, filter, {.newestFirst = kind == JobKind::Failed, .progress = progress},
                 [&](const DecodedJob& job) {
                     write(exportLine(format, job));
                     ++rows;
                     return true;
                 });
    return rows;
}

std::vector<JobId> idsNamed(Workspace& workspace, JobKind kind, const std::string& idOrUuid) {
    JobList& list = workspace.requireList(kind);
    std::optional<std::vector<JobId>> ids;
    if (const auto id = parseInteger(idOrUuid); id || idOrUuid.empty()) {
        ids = id && list.find(*id) ? std::vector{*id} : std::vector<JobId>();
    } else if (kind == JobKind::Failed) {
        ids = workspace.requireFailures().idsOfUuid(idOrUuid);
    }
    if (!ids) {
        ids = listIds(workspace, {.kind = kind, .filter = Filter(Filter::term("uuid", idOrUuid))});
    }
    if (ids->empty()) {
        throw Error(cat("There is no ", nounOf(kind), ' ', idOrUuid, '.'));
    }
    return *ids;
}

std::optional<std::vector<JobId>> withFreshEnds(Workspace& workspace, const ListQuery& query,
                                                std::span<const JobId> ids) {
    JobList* list = workspace.list(query.kind);
    if (query.sortKey != SortKey::Id || !query.filter.isEmpty() || ids.empty() || !list || !list->joinsTransaction()) {
        return std::nullopt;
    }
    const JobId highest = std::max(ids.front(), ids.back());
    std::vector<JobId> added;
    std::vector<JobId> oldest;
    list->scan({.newestFirst = true, .detail = Detail::Columns}, [&](const std::vector<Job>& slice) {
        for (const Job& row : slice | std::views::take_while([&](const Job& job) { return job.id > highest; })) {
            added.push_back(row.id);
        }
        return slice.back().id > highest;
    });
    list->scan({.detail = Detail::Columns}, [&](const std::vector<Job>& slice) {
        for (const Job& row : slice | std::views::take_while([&](const Job& job) { return job.id <= highest; })) {
            oldest.push_back(row.id);
        }
        return false;
    });
    const auto atAge = [&](std::size_t age) { return ids[query.descending ? ids.size() - 1 - age : age]; };
    const auto ages = std::views::iota(std::size_t{0}, ids.size());
    const auto unread =
        ages | std::views::drop_while([&](std::size_t age) { return oldest.empty() || atAge(age) <= oldest.back(); });
    const auto read =
        ages | std::views::take_while([&](std::size_t age) { return oldest.empty() || atAge(age) <= oldest.back(); });
    if (added.empty() && std::ranges::equal(read, oldest, {}, atAge)) {
        return std::nullopt;
    }
    std::vector<JobId> fresh = oldest;
    fresh.reserve(ids.size() + oldest.size() + added.size());
    for (auto rest = unread; const std::size_t age : rest) {
        fresh.push_back(atAge(age));
    }
    fresh.insert(fresh.end(), added.rbegin(), added.rend());
    if (query.descending) {
        std::ranges::reverse(fresh);
    }
    return fresh;
}

} // namespace qs
