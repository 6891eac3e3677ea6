#include "actions/deletion.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/payload.h"

namespace qs {
namespace {

struct LeftBehind {
    /// Unique locks, without their prefix.
    std::set<std::string> heldLocks;
    std::int64_t batchMembers = 0;
    std::int64_t chainLinks = 0;
    std::int64_t uniqueLocks = 0;

    void add(const Job& row, const php::Keyring& keys) {
        const Payload payload = readPayload(row.payload, keys);
        batchMembers += payload.batchId().empty() ? 0 : 1;
        chainLinks += payload.command ? std::ssize(payload.data()["chained"].entries) : 0;
        for (const std::string& name :
             row.failure || heldLocks.empty() ? std::vector<std::string>() : likelyLockNames(payload)) {
            uniqueLocks += static_cast<std::int64_t>(heldLocks.erase(name));
        }
    }

    std::vector<std::string> warnings() const {
        std::vector<std::string> lines;
        if (batchMembers > 0) {
            lines.push_back(cat(words::count(batchMembers, "of these belongs", "of these belong"),
                                " to a batch, which will then never finish."));
        }
        if (chainLinks > 0) {
            lines.push_back(cat(words::count(chainLinks, "chained job"), " will never run."));
        }
        if (uniqueLocks > 0) {
            lines.push_back(cat(words::count(uniqueLocks, "unique lock"),
                                " will stay until expiry, and drop new dispatches till then."));
        }
        return lines;
    }
};

} // namespace

BulkReport deleteJobs(Workspace& workspace, JobKind kind, std::span<const JobId> ids, const BulkRun& run) {
    JobList& list = workspace.requireList(kind);
    LeftBehind leftBehind;
    for (const Lock& lock : run.dryRun&& workspace.locks() ? workspace.locks()->list({}) : std::vector<Lock>()) {
        if (!lock.isExpired(workspace.settings().now()) &&
            parseLockKey(lock.key, workspace.settings()).kind == LockKind::Unique) {
            leftBehind.heldLocks.insert(lock.key.substr(cachePrefixOf(lock.key)->size()));
        }
    }
    BulkReport report = forEachRow(workspace, kind, ids, run, [&](const Job& row) -> std::optional<std::string> {
        if (workspace.moment().stateOf(row) == JobState::Reserved) {
            return "A worker is running it.";
        }
        if (run.dryRun) {
            leftBehind.add(row, workspace.settings().keys);
        } else {
            list.remove(row.id);
        }
        return std::nullopt;
    });
    report.warnings = leftBehind.warnings();
    return report;
}

} // namespace qs
