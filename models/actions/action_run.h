#pragma once

#include "actions/action.h"

namespace qs {

/// The reason to skip a row, or nothing.
using Objection = std::optional<std::string>;

constexpr std::string_view runningReason = "A worker is running it.";

/// What an action's work has at hand: short transactions, the report, and the saving of its changes.
class ActionRun {
public:
    ActionRun(const Action& performed, Workspace& open, OnProgress progress)
        : action(performed), workspace(open), m_progress(std::move(progress)) {}

    bool isPreview() const { return history == nullptr; }
    bool hasEnded() const { return !report.interruption.empty(); }

    /// Calls `change` with the rows as they are then, a transaction for each chunk. Those that it leaves in the list
    /// count as done. `prepare` gets each chunk's ids beforehand, for work that is too slow for a transaction.
    void forEachChunk(JobKind kind, std::span<const JobId> ids, const std::function<void(std::vector<Job>&)>& change,
                      const std::function<void(std::span<const JobId>)>& prepare = {});
    /// The same for the action's names. `change` adds to the Change, and `apply` carries that out once it is saved.
    void forEachName(const std::function<Objection(const std::string&, Change&)>& change,
                     const std::function<void(const Change&)>& apply);
    /// One transaction, whose skips count once it has committed. `work` returns how many rows it has done.
    void step(std::size_t size, const std::function<std::size_t()>& work);

    void skip(ActionReport::Skip skipped) { m_staged.push_back(std::move(skipped)); }
    /// These take the rows that they skip out of the list. The second returns their ids.
    void skipWhere(std::vector<Job>& rows, const std::function<Objection(const Job&)>& objection);
    std::vector<JobId> skipMissed(std::vector<Job>& rows, const Misses& misses);

    /// Returns once the change is on the disk. Throws Error.
    void save(const Change& change) const;
    /// The id that the next chunk starts with.
    std::optional<JobId> nextId() const { return m_nextId; }
    /// "SendInvoice, Resize and 2 more"
    std::string classSummary() const;

    const Action& action;
    Workspace& workspace;
    ActionReport report;
    /// Null in a preview.
    const History* history = nullptr;
    std::unique_ptr<ChangeLog> log;

private:
    OnProgress m_progress;
    std::vector<ActionReport::Skip> m_staged;
    std::optional<JobId> m_nextId;
    std::map<std::string, std::int64_t> m_classes;
};

/// "SendInvoice, Resize and 2 more", most frequent first.
std::string listNames(const std::map<std::string, std::int64_t>& counts);

} // namespace qs
