#include "actions/bulk.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace qs {

std::vector<JobId> BulkReport::withoutSkipped(std::vector<JobId> ids) const {
    std::set<JobId> left;
    std::ranges::transform(skipped, std::inserter(left, left.end()), &Skip::id);
    std::erase_if(ids, [&](JobId id) { return left.contains(id); });
    return ids;
}

std::vector<JobId> BulkReport::skippedFor(std::string_view reason) const {
    std::vector<JobId> ids;
    for (const Skip& skip : skipped) {
        if (skip.reason == reason) {
            ids.push_back(skip.id);
        }
    }
    return ids;
}

std::vector<std::string> BulkReport::skipSummary() const {
    std::map<std::string_view, std::int64_t> counts;
    for (const Skip& skip : skipped) {
        ++counts[skip.reason];
    }
    std::vector<std::string> lines;
    lines.reserve(counts.size());
    for (const auto& [reason, count] : counts) {
        lines.push_back(cat(words::number(count), " skipped: ", reason));
    }
    return lines;
}

BulkReport forEachRow(Workspace& workspace, JobKind kind, std::span<const JobId> ids, const BulkRun& run,
                      const RowAction& action) {
    constexpr std::chrono::milliseconds longestWork(30);
    JobList& list = workspace.requireList(kind);
    BulkReport report;
    for (std::size_t next = 0; next < ids.size();) {
        std::size_t end = next;
        std::vector<BulkReport::Skip> skipped;
        const auto work = [&] {
            for (const auto deadline = Steady::now() + longestWork;
                 end < ids.size() && (end == next || Steady::now() < deadline); ++end) {
                const auto row = list.find(ids[end]);
                if (auto reason = row ? action(*row) : "It is no longer there.") {
                    skipped.push_back({ids[end], std::move(*reason)});
                }
            }
        };
        try {
            run.dryRun ? work() : workspace.transaction(work);
        } catch (const StoreError& error) {
            if (next == 0 || run.dryRun) {
                throw;
            }
            report.interruption = error.withAdvice();
            break;
        }
        report.done += static_cast<std::int64_t>(end - next - skipped.size());
        std::ranges::move(skipped, std::back_inserter(report.skipped));
        next = end;
        if (next < ids.size() && run.progress && !run.progress(next)) {
            report.interruption = "The rest was cancelled.";
            break;
        }
    }
    return report;
}

} // namespace qs
