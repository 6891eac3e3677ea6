#pragma once

#include "items/session.h"
#include "monitor/alert_digest.h"
#include "monitor/alert_rules.h"

namespace qs {

struct AlertOptions {
    /// By AlertKind.
    std::array<bool, alertKindCount> wanted{true, true, true, true};
    Seconds longWait = 300;

    bool wants(AlertKind kind) const { return wanted.at(static_cast<std::size_t>(kind)); }
};

/// Shows a session's snapshots and diagnoses to the alert rules. While nothing happens, it reads nothing.
class AlertWatch : public QObject {
    Q_OBJECT

public:
    AlertWatch(Session& session, AlertOptions options);

    void setOptions(AlertOptions options) { m_options = options; }
    void acknowledge() { m_digest.acknowledge(); }

Q_SIGNALS:
    void noticed(const qs::Notice& notice);

private:
    void lookAtSnapshot();
    void lookAtSilence();
    void lookAtDiagnosis();
    void readWhatIsNew();
    void raise(std::vector<Alert> alerts);

    Session& m_session;
    AlertOptions m_options;
    AlertDigest m_digest;
    WaitRule m_waits;
    ProblemRule m_problems;
    /// These two are used on the analyst's thread, where a read may outlast this object.
    std::shared_ptr<CauseRule> m_causes;
    std::shared_ptr<BatchRule> m_batches = std::make_shared<BatchRule>();
    /// What they were last shown.
    CauseRule::Mark m_failures;
    std::int64_t m_unfinishedBatches = 0;
    std::weak_ptr<const Diagnosis> m_diagnosis;
    bool m_toldOfSilence = false;
    bool m_isReading = false;
    Ticket m_reading;
};

} // namespace qs
