#include "actions/aftermath.h"

#include "actions/action_run.h"
#include "actions/ask_jobs.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "queue/batch_census.h"

#include <algorithm>

namespace qs {

Aftermath::Aftermath(Workspace& workspace, JobKind kind, std::span<const JobId> ids, bool preview)
    : m_workspace(workspace), m_kind(kind), m_preview(preview) {
    if (kind == JobKind::Waiting && !ids.empty()) {
        findLocks(ids);
    }
}

void Aftermath::findLocks(std::span<const JobId> ids) {
    std::vector<Lock> locks = readLocks(m_workspace);
    std::erase_if(locks, [&](const Lock& lock) {
        return parseLockKey(lock.key, m_workspace.settings()).kind != LockKind::Unique;
    });
    std::vector<JobId> chosen(locks.empty() ? ids.end() : ids.begin(), ids.end());
    std::ranges::sort(chosen);
    const auto isChosen = [&](JobId id) { return std::ranges::binary_search(chosen, id); };
    std::map<std::shared_ptr<const std::vector<JobId>>, std::vector<Lock>> uncertain;
    for (LinkedLock& linked : linkLocks(m_workspace, std::move(locks))) {
        if (linked.lock.isExpired(m_workspace.settings().now())) {
            continue;
        }
        if (linked.holder) {
            linked.waiters.push_back(*linked.holder);
            addGroup({linked.lock}, linked.waiters);
        } else if (linked.possibleHolders) {
            uncertain[linked.possibleHolders].push_back(linked.lock);
        }
    }
    for (auto& [jobs, candidates] : uncertain) {
        std::vector<JobId> going;
        std::ranges::copy_if(*jobs, std::back_inserter(going), isChosen);
        if (going.size() == jobs->size()) {
            // Whichever holds which, none is left to free them.
            addGroup(std::move(candidates), going);
        } else if (m_workspace.settings().application) {
            std::map<std::string, Lock> byName;
            for (const Lock& lock : candidates) {
                byName.emplace(lock.key.substr(cachePrefixOf(lock.key).value_or("").size()), lock);
            }
            askForLocks(byName, going);
        } else {
            m_uncertainJobs += std::ssize(going);
        }
    }
}

void Aftermath::askForLocks(const std::map<std::string, Lock>& byName, const std::vector<JobId>& ids) {
    const std::map<JobId, php::Value> answers = askAboutJobs(m_workspace, JobKind::Waiting, ids, "uniqueKeys");
    for (const JobId id : ids) {
        const auto answer = answers.find(id);
        m_uncertainJobs += answer == answers.end() ? 1 : 0;
        for (const php::Entry& name :
             answer == answers.end() ? std::span<const php::Entry>() : answer->second.entries) {
            if (const auto lock = byName.find(name.value.text); lock != byName.end()) {
                addGroup({lock->second}, std::array{id});
            }
        }
    }
}

void Aftermath::addGroup(std::vector<Lock> locks, std::span<const JobId> jobs) {
    for (const JobId id : jobs) {
        m_groupsByJob.emplace(id, m_groups.size());
    }
    m_groups.push_back({std::move(locks), jobs.size()});
}

Change Aftermath::plan(const std::vector<Job>& rows) {
    Change change;
    std::map<std::string, std::pair<std::int64_t, std::set<std::string>>> members;
    for (const Job& row : rows) {
        const Payload payload = readPayload(row.payload, m_workspace.settings().keys);
        m_unreadable += payload.encrypted && !payload.isReadable() ? 1 : 0;
        noteChain(payload);
        if (!payload.batchId().empty() && m_workspace.batches()) {
            auto& [jobs, uuids] = members[std::string(payload.batchId())];
            jobs += 1 + linksInBatch(payload);
            uuids.emplace(payload.uuid());
        }
        for (auto [entry, end] = m_groupsByJob.equal_range(row.id); entry != end; ++entry) {
            if (LockGroup& group = m_groups[entry->second]; --group.jobsLeft == 0) {
                std::ranges::copy(group.locks, std::back_inserter(change.releasedLocks));
            }
        }
    }
    m_freedLocks += std::ssize(change.releasedLocks);
    for (const auto& [batchId, member] : members) {
        settle(batchId, member.first, member.second, change);
    }
    return change;
}

void Aftermath::noteChain(const Payload& payload) {
    if (!payload.data()["chained"].entries.empty()) {
        for (const std::string& name : chainNamesOf(payload).value_or(std::vector<std::string>{"an unreadable link"})) {
            ++m_links[std::string(php::shortClass(name))];
        }
    }
}

void Aftermath::settle(const std::string& batchId, std::int64_t jobs, const std::set<std::string>& uuids,
                       Change& change) {
    auto before =
        m_preview && m_batches.contains(batchId) ? m_batches.at(batchId) : m_workspace.requireBatches().find(batchId);
    if (!before || (m_kind == JobKind::Failed && before->finishedAt)) {
        return;
    }
    m_batchMembers += std::ssize(uuids);
    Batch after = *before;
    if (m_kind == JobKind::Waiting) {
        after.pending = std::min(after.pending, std::max<std::int64_t>(0, after.pending - jobs));
        std::erase_if(after.failedUuids, [&](const std::string& uuid) { return uuids.contains(uuid); });
        after.settleFinish(m_workspace.settings().now());
        if (std::string lost = callbacksPassedOver(*before, after); !lost.empty()) {
            m_lostCallbacks.push_back(std::move(lost));
        }
        Change::AlteredBatch& altered = change.alteredBatches.emplace_back(Change::AlteredBatch{*before, after});
        altered.before.options = altered.after.options = {};
    }
    m_batches.insert_or_assign(batchId, m_preview ? std::move(after) : Batch());
}

std::vector<std::string> Aftermath::warnings() const {
    constexpr std::size_t mostNamed = 5;
    std::vector<std::string> lines;
    if (m_freedLocks > 0) {
        lines.push_back(cat("This frees ", words::count(m_freedLocks, "unique lock"), '.'));
    }
    if (m_uncertainJobs > 0) {
        lines.push_back(cat(words::count(m_uncertainJobs, "job"),
                            " may hold a unique lock whose id only the application's code knows. "
                            "Such a lock stays; open the project's folder to have it freed."));
    }
    const std::string batches = words::count(std::ssize(m_batches), "batch", "batches");
    if (m_batchMembers > 0) {
        lines.push_back(m_kind == JobKind::Waiting
                            ? cat("This settles ", batches, ", where ",
                                  words::count(m_batchMembers, "job counts", "jobs count"), " as done.")
                            : cat("Without ", words::count(m_batchMembers, "failure"), " to retry, ", batches,
                                  " can finish only through a repair."));
    }
    lines.insert(lines.end(), m_lostCallbacks.begin(),
                 m_lostCallbacks.begin() + static_cast<std::ptrdiff_t>(std::min(mostNamed, m_lostCallbacks.size())));
    if (m_lostCallbacks.size() > mostNamed) {
        lines.push_back(cat(
            "Nor will those of ",
            words::count(static_cast<std::int64_t>(m_lostCallbacks.size() - mostNamed), "more batch", "more batches"),
            '.'));
    }
    std::int64_t links = 0;
    std::ranges::for_each(m_links, [&](const auto& entry) { links += entry.second; });
    if (links > 0) {
        lines.push_back(cat(words::count(links, "chained job"), " will not run: ", listNames(m_links), '.'));
    }
    if (m_unreadable > 0 && m_kind == JobKind::Waiting) {
        lines.push_back(
            cat(words::count(m_unreadable, "job"), " cannot be decrypted, so a batch or a chain may be left waiting."));
    }
    return lines;
}

void applyEffects(Workspace& workspace, const Change& change) {
    for (const Lock& lock : change.releasedLocks) {
        workspace.requireLocks().release(lock.key, lock.owner);
    }
    for (const Change::AlteredBatch& altered : change.alteredBatches) {
        workspace.requireBatches().update(altered.after);
    }
    for (const Batch& batch : change.removedBatches) {
        workspace.requireBatches().remove(batch.id);
    }
}

std::string callbacksPassedOver(const Batch& before, const Batch& after) {
    std::vector<std::string> lists;
    try {
        const php::Value options = before.readOptions();
        if (before.pending > 0 && after.pending <= 0 && !options["then"].entries.empty()) {
            lists.emplace_back("then");
        }
        if (before.pending > before.failed && after.pending <= after.failed && !options["finally"].entries.empty()) {
            lists.emplace_back("finally");
        }
    } catch (const Error&) {
        // Laravel runs no callback from damaged options either.
        return {};
    }
    return lists.empty() ? ""
                         : cat("The ", join(lists, " and "), lists.size() > 1 ? " callbacks" : " callback",
                               " of the batch ", before.title(), " will not run.");
}

} // namespace qs
