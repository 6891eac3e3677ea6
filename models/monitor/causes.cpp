#include "monitor/causes.h"

#include "actions/action_run.h"
#include "queue/glance.h"

#include <algorithm>
#include <ranges>

namespace qs {

std::string CauseGroup::jobNames() const {
    std::map<std::string, std::int64_t> byShortName;
    for (const auto& [name, failures] : jobs) {
        byShortName[std::string(php::shortClass(name))] += failures;
    }
    return listNames(byShortName);
}

std::vector<CauseTally::Member> CauseTally::readAfter(Workspace& workspace, JobId after) {
    const auto numberOf = [](auto& numbers, std::string key) {
        return numbers.try_emplace(std::move(key), numbers.size()).first;
    };
    const UnixTime now = workspace.settings().now();
    std::vector<Member> found;
    workspace.requireFailures().scan({.newestFirst = true, .queue = m_filter.queue()}, [&](std::vector<Job>& slice) {
        for (Job& row : slice) {
            if (row.id <= after) {
                return false;
            }
            const DecodedJob job(std::move(row), workspace.settings(), now);
            if (!m_filter.matches(job)) {
                continue;
            }
            Cause cause = Cause::of(job.row().failure->exception);
            const auto causeNumber = numberOf(m_causeNumbers, cause.id());
            const auto jobNumber = numberOf(m_jobNumbers, glance::displayName(job));
            if (m_causes.size() < m_causeNumbers.size()) {
                m_causes.push_back({std::move(cause)});
            }
            if (m_jobNames.size() < m_jobNumbers.size()) {
                m_jobNames.push_back(jobNumber->first);
            }
            found.push_back({job.row().id, job.row().failure->failedAt, causeNumber->second, jobNumber->second});
        }
        return true;
    });
    std::ranges::sort(found, {}, &Member::id);
    return found;
}

bool CauseTally::dropGoneRows(Workspace& workspace) {
    std::vector<Member> kept;
    bool complete = true;
    const JobId highest = m_members.back().id;
    workspace.requireFailures().scan({.detail = Detail::Columns}, [&](const std::vector<Job>& slice) {
        for (const Job& row : slice) {
            if (const auto member = std::ranges::lower_bound(m_members, row.id, {}, &Member::id);
                member != m_members.end() && member->id == row.id) {
                kept.push_back(*member);
            } else {
                complete = complete && row.id > highest;
            }
        }
        return complete;
    });
    m_members = std::move(kept);
    return complete;
}

std::vector<CauseGroup> CauseTally::look(Workspace& workspace, std::optional<std::int64_t> expectedCount) {
    constexpr std::size_t examplesRead = 20;
    constexpr JobId beforeAll = std::numeric_limits<JobId>::min();
    if (!workspace.failures()) {
        return {};
    }
    const bool continues = m_filter.isEmpty() && !m_members.empty();
    if (continues) {
        std::ranges::move(readAfter(workspace, m_members.back().id), std::back_inserter(m_members));
    }
    if (!continues || (expectedCount != std::ssize(m_members) && !dropGoneRows(workspace))) {
        m_members = readAfter(workspace, beforeAll);
    }
    const UnixTime now = workspace.settings().now();
    UnixTime earliest = now;
    std::ranges::for_each(m_members,
                          [&](const Member& member) { earliest = std::min(earliest, member.failedAt.value_or(now)); });
    const Seconds step =
        (std::clamp<Seconds>(now - earliest, 600, Seconds{7} * 86'400) / static_cast<Seconds>(CauseGroup::trendSteps)) +
        1;

    std::vector<CauseGroup> groups(m_causes.size());
    std::vector<std::vector<JobId>> examples(m_causes.size());
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::int64_t> byJob;
    for (const Member& member : m_members | std::views::reverse) {
        CauseGroup& group = groups[member.cause];
        group.trend.resize(CauseGroup::trendSteps);
        ++byJob[{member.cause, member.job}];
        if (static_cast<std::size_t>(group.count++) < examplesRead) {
            examples[member.cause].push_back(member.id);
        }
        if (const auto time = member.failedAt) {
            group.firstSeen = std::min(group.firstSeen.value_or(*time), *time);
            group.lastSeen = std::max(group.lastSeen, time);
            if (const auto back = static_cast<std::size_t>(std::max<Seconds>(0, now - *time) / step);
                back < CauseGroup::trendSteps) {
                ++group.trend[CauseGroup::trendSteps - 1 - back];
            }
        }
    }
    for (const auto& [numbers, failures] : byJob) {
        groups[numbers.first].jobs.emplace(m_jobNames[numbers.second], failures);
    }
    for (const auto& [id, number] : m_causeNumbers) {
        Known& known = m_causes[number];
        if (const auto& ids = examples[number]; !ids.empty() && known.explainedThrough != ids.front()) {
            known.explanation = explainCause(workspace, known.cause, ids);
            known.explainedThrough = ids.front();
        }
        CauseGroup& group = groups[number];
        group.cause = known.cause;
        group.id = id;
        group.explanation = known.explanation;
        group.trendSpan = step * static_cast<Seconds>(CauseGroup::trendSteps);
    }
    std::erase_if(groups, [](const CauseGroup& group) { return group.count == 0; });
    std::ranges::sort(groups, std::greater(),
                      [](const CauseGroup& group) { return std::tie(group.count, group.lastSeen, group.id); });
    return groups;
}

} // namespace qs
