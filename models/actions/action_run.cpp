#include "actions/action_run.h"

#include "base/error.h"
#include "base/text.h"
#include "queue/glance.h"

#include <algorithm>

namespace qs {
namespace {

/// As many rows as keep a transaction short. On a distant server each is slow whatever its size, so there is a floor.
std::size_t nextChunkSize(std::size_t rows, std::size_t bytes, Steady::duration took) {
    constexpr double aimSeconds = 0.04;
    constexpr std::size_t mostRows = 2000;
    constexpr std::size_t mostBytes = 12'000'000;
    const auto byTime = static_cast<std::size_t>(static_cast<double>(rows) *
                                                 std::min(4.0, aimSeconds / std::max(toSeconds(took), 1e-6)));
    const std::size_t byBytes = mostBytes / std::max<std::size_t>(bytes / rows, 1);
    return std::clamp<std::size_t>(std::clamp(byTime, std::min<std::size_t>(byBytes / 10, 100), byBytes), 1, mostRows);
}

} // namespace

void ActionRun::step(std::size_t size, const std::function<std::size_t()>& work) {
    std::size_t done = 0;
    m_staged.clear();
    const auto counted = [&] { done = size == 0 ? 0 : work(); };
    isPreview() ? counted() : workspace.transaction(counted);
    report.done += static_cast<std::int64_t>(done);
    std::ranges::move(m_staged, std::back_inserter(report.skipped));
    if (log && log->hasOpenStep()) {
        log->mark(log->size() - 1, ChangeLog::State::Committed);
    }
    const std::size_t dealtWith = static_cast<std::size_t>(report.done) + report.skipped.size();
    if ((action.size() == 0 || dealtWith < action.size()) && m_progress && !m_progress(dealtWith)) {
        report.interruption = "The rest was cancelled.";
    }
}

void ActionRun::forEachChunk(JobKind kind, std::span<const JobId> ids,
                             const std::function<void(std::vector<Job>&)>& change,
                             const std::function<void(std::span<const JobId>)>& prepare) {
    constexpr std::size_t mostClasses = 100;
    JobList& list = workspace.requireList(kind);
    for (std::size_t size = 16; !ids.empty() && !hasEnded();) {
        const auto chunk = ids.first(std::min(size, ids.size()));
        ids = ids.subspan(chunk.size());
        m_nextId = ids.empty() ? std::nullopt : std::optional(ids.front());
        if (prepare) {
            prepare(chunk);
        }
        std::vector<Job> rows;
        std::size_t bytes = 0;
        Steady::time_point started;
        step(chunk.size(), [&] {
            started = Steady::now();
            rows = list.findAll(chunk);
            auto row = rows.begin();
            for (const JobId id : chunk) {
                if (row == rows.end() || row->id != id) {
                    skip({.id = id, .reason = std::string(goneReason)});
                    continue;
                }
                bytes += row->payload.size() + (row->failure ? row->failure->exception.size() : 0);
                ++row;
            }
            change(rows);
            return rows.size();
        });
        size = nextChunkSize(chunk.size(), bytes, Steady::now() - started);
        for (Job& row : m_classes.size() < mostClasses ? std::span(rows) : std::span<Job>()) {
            ++m_classes[std::string(php::shortClass(glance::commandClass({std::move(row), workspace.settings(), 0})))];
        }
    }
}

void ActionRun::forEachName(const std::function<Objection(const std::string&, Change&)>& change,
                            const std::function<void(const Change&)>& apply) {
    constexpr std::size_t namesAtOnce = 100;
    for (std::span<const std::string> names = action.names; !names.empty() && !hasEnded();) {
        const auto chunk = names.first(std::min(namesAtOnce, names.size()));
        names = names.subspan(chunk.size());
        step(chunk.size(), [&] {
            Change whole;
            for (const std::string& name : chunk) {
                if (Objection objection = change(name, whole)) {
                    skip({.name = name, .reason = std::move(*objection)});
                }
            }
            if (!isPreview() && whole.isUndoable()) {
                save(whole);
                apply(whole);
            }
            return chunk.size() - m_staged.size();
        });
    }
}

void ActionRun::skipWhere(std::vector<Job>& rows, const std::function<Objection(const Job&)>& objection) {
    std::erase_if(rows, [&](const Job& row) {
        const Objection reason = objection(row);
        if (reason) {
            skip({.id = row.id, .reason = *reason});
        }
        return reason.has_value();
    });
}

std::vector<JobId> ActionRun::skipMissed(std::vector<Job>& rows, const Misses& misses) {
    std::map<JobId, std::string> reasons;
    std::vector<JobId> ids;
    for (const auto& [index, reason] : misses) {
        reasons.emplace(ids.emplace_back(rows.at(index).id), reason);
    }
    skipWhere(rows,
              [&](const Job& row) { return reasons.contains(row.id) ? Objection(reasons.at(row.id)) : std::nullopt; });
    return ids;
}

void ActionRun::save(const Change& change) const {
    if (!log) {
        throw Error("This needs the history, which cannot be written.",
                    "Set XDG_STATE_HOME to a folder you can write to.");
    }
    log->save(change);
}

std::string ActionRun::classSummary() const {
    return listNames(m_classes);
}

std::string listNames(const std::map<std::string, std::int64_t>& counts) {
    constexpr std::size_t shown = 3;
    std::vector<std::pair<std::string, std::int64_t>> ranked(counts.begin(), counts.end());
    std::erase_if(ranked, [](const auto& entry) { return entry.first.empty(); });
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
    std::vector<std::string> names;
    for (const auto& [name, count] : std::span(ranked).first(std::min(shown, ranked.size()))) {
        names.push_back(shortened(name, 80));
    }
    return join(names, ", ") + (ranked.size() > shown ? cat(" and ", ranked.size() - shown, " more") : "");
}

} // namespace qs
