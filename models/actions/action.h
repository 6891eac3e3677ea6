#pragma once

#include "actions/history.h"

namespace qs {

/// What an action did, or would do.
struct ActionReport {
    struct Skip {
        JobId id = 0;
        /// In place of the id, for a batch, a lock or a queue.
        std::string name;
        std::string reason;
    };

    std::int64_t done = 0;
    std::vector<Skip> skipped;
    /// Consequences that the user should know of beforehand.
    std::vector<std::string> warnings;
    /// Why it ended early. What it had done by then stands.
    std::string interruption;
    /// Its entry in the history, when it can be undone.
    std::string undoId;

    std::vector<JobId> skippedFor(std::string_view reason) const;
    /// "3 skipped: A worker is running it. (#4, #9, …)", one for each reason.
    std::vector<std::string> skipSummary(std::size_t mostNamed = 0) const;
};

/// How an action is spoken of.
struct Wording {
    /// "move", "Moving", "Moved"
    std::string verb;
    std::string doing;
    std::string did;
    std::string noun;
    /// Empty when it is the noun with an s.
    std::string plural;
    /// " to mail"
    std::string tail;

    /// "3 jobs to mail"
    std::string object(std::int64_t count) const;
};

class ActionRun;

/// Something to do to jobs, batches, locks or queues that were chosen beforehand. A button and a command each make
/// one, show its preview, and perform it.
struct Action {
    /// The command's name.
    std::string name;
    Wording wording;
    /// For the question: what it does, in a sentence.
    std::string explanation;
    bool destructive = false;
    bool undoable = false;
    std::vector<JobId> ids;
    std::vector<std::string> names;
    std::function<void(ActionRun&)> work;
    /// Its preview has been seen, so warnings that are dear to find need not be found again.
    bool previewed = false;

    std::size_t size() const { return ids.size() + names.size(); }
    /// Drops what a preview skipped, which its confirmation does not cover.
    void narrowTo(const ActionReport& preview);
};

/// Gets the number of rows dealt with, after each commit. Returns false to cancel the rest.
using OnProgress = std::function<bool(std::size_t)>;

/// Changes nothing.
ActionReport preview(const Action& action, Workspace& workspace, const OnProgress& progress = {});
/// Records it in the history. Throws only when nothing was done yet.
ActionReport perform(const Action& action, Workspace& workspace, const History& history,
                     const OnProgress& progress = {});

} // namespace qs
