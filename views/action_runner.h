#pragma once

#include "actions/action.h"
#include "actions/retry.h"
#include "items/session.h"

namespace qs {

class Banner;

/// An action as the window does it: the preview as a question, progress with Cancel, and the report.
class ActionRunner : public QObject {
    Q_OBJECT

public:
    ActionRunner(Session& session, Banner& banner);

    /// `IfNotable` is for an action whose count the user has already seen: it asks only about warnings and skips.
    enum class Ask { Always, IfNotable };

    void start(Action action, Ask ask = Ask::Always);
    /// `choose` runs in the background.
    void start(std::function<Action(Workspace&)> choose, Ask ask = Ask::Always);
    /// Offers a new deadline to the jobs that need one.
    void retry(std::vector<JobId> ids, const RetryOptions& options, Ask ask);
    /// With no id, the newest action that can be undone.
    void undo(const std::string& id = {}, Ask ask = Ask::Always, bool evenDoubtful = false);

    /// For what goes wrong on the way to an action.
    void complain(const Error& error);

Q_SIGNALS:
    void changed();

private:
    using FollowUp = std::function<void(const ActionReport&)>;
    using Work = std::function<void(Workspace&, const OnProgress&)>;

    void begin(std::function<Action(Workspace&)> choose, Ask ask, const FollowUp& followUp);
    void confirm(const std::shared_ptr<Action>& action, const ActionReport& foreseen, Ask ask,
                 const FollowUp& followUp);
    void carryOut(const std::shared_ptr<Action>& action, std::vector<ActionReport::Skip> skippedBefore,
                  const FollowUp& followUp);
    void inBackground(const std::string& doing, const std::shared_ptr<Action>& action, Work work,
                      const std::function<void()>& then);
    void report(const Action& action, const ActionReport& result, const FollowUp& followUp);
    void finishInterrupted();

    Session& m_session;
    Banner& m_banner;
    bool m_busy = false;
    Ticket m_ticket;
    Ticket m_tidying;
};

} // namespace qs
