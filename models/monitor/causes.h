#pragma once

#include "queue/cause.h"
#include "queue/filter.h"
#include "queue/workspace.h"

namespace qs {

/// The failures of one cause.
struct CauseGroup {
    static constexpr std::size_t trendSteps = 24;

    Cause cause;
    std::string id;
    std::int64_t count = 0;
    std::optional<UnixTime> firstSeen;
    std::optional<UnixTime> lastSeen;
    /// Failures in equal steps of `trendSpan` up to now, which is the same for all causes.
    std::vector<std::int64_t> trend;
    Seconds trendSpan = 0;
    /// By display name.
    std::map<std::string, std::int64_t> jobs;
    /// For Laravel's own failures; empty for the application's.
    std::string explanation;

    /// "SendInvoice, Resize and 2 more"
    std::string jobNames() const;
};

/// Groups the failures that match a filter. Without a filter, each look after the first reads only the new rows.
class CauseTally {
public:
    explicit CauseTally(Filter filter) : m_filter(std::move(filter)) {}

    /// The largest first. `expectedCount`, the table's size if it is known, saves looking for rows that have gone.
    std::vector<CauseGroup> look(Workspace& workspace, std::optional<std::int64_t> expectedCount = {});

private:
    struct Member {
        JobId id;
        std::optional<UnixTime> failedAt;
        std::uint32_t cause;
        std::uint32_t job;
    };

    struct Known {
        Cause cause;
        /// Its explanation, and the newest failure that this has taken in.
        std::string explanation;
        JobId explainedThrough = 0;
    };

    std::vector<Member> readAfter(Workspace& workspace, JobId after);
    /// False when there are old rows that it does not know, as after an undo.
    bool dropGoneRows(Workspace& workspace);

    Filter m_filter;
    /// By id.
    std::vector<Member> m_members;
    std::vector<Known> m_causes;
    std::map<std::string, std::uint32_t> m_causeNumbers;
    std::vector<std::string> m_jobNames;
    std::map<std::string, std::uint32_t> m_jobNumbers;
};

/// Why Laravel itself failed these jobs, in plain words. Empty when the application's code threw.
std::string explainCause(Workspace& workspace, const Cause& cause, std::span<const JobId> examples);

} // namespace qs
