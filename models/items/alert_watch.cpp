#include "items/alert_watch.h"

namespace qs {

AlertWatch::AlertWatch(Session& session, AlertOptions options) : m_session(session), m_options(options) {
    connect(&session, &Session::updated, this, &AlertWatch::lookAtSnapshot);
    connect(&session.diagnostician(), &Diagnostician::updated, this, &AlertWatch::lookAtDiagnosis);
}

void AlertWatch::lookAtSnapshot() {
    if (!m_session.snapshot()) {
        return;
    }
    lookAtSilence();
    if (!m_session.trouble()) {
        raise(m_waits.look(*m_session.snapshot(), m_options.longWait));
        readWhatIsNew();
    }
    if (const auto notice = m_digest.take(Steady::now())) {
        Q_EMIT noticed(*notice);
    }
}

/// Without this, a source that has gone away would look like one in which all is well.
void AlertWatch::lookAtSilence() {
    const bool silent = m_session.trouble() && m_session.snapshotAge() > std::chrono::seconds(30);
    if (!std::exchange(m_toldOfSilence, silent) && silent) {
        raise({{AlertKind::Problem, {}, "The source cannot be read", m_session.trouble()->what()}});
    }
}

void AlertWatch::lookAtDiagnosis() {
    if (const auto& diagnosis = m_session.diagnostician().latest()) {
        raise(m_problems.look(*diagnosis, m_session.now()));
    }
}

void AlertWatch::readWhatIsNew() {
    const Snapshot& snapshot = *m_session.snapshot();
    const auto failures = CauseRule::Mark::of(snapshot);
    if (!m_causes || !m_options.wants(AlertKind::Cause)) {
        m_causes = std::make_shared<CauseRule>(m_failures = failures);
    }
    if (!m_options.wants(AlertKind::Batch)) {
        m_batches = std::make_shared<BatchRule>();
    }
    if (m_isReading) {
        return;
    }
    const std::int64_t unfinished = snapshot.unfinishedBatches.value_or(0);
    const auto& latest = m_session.diagnostician().latest();
    const bool followsBatches = m_options.wants(AlertKind::Batch) && (unfinished > 0 || m_unfinishedBatches > 0);
    const auto diagnosis = followsBatches && latest != m_diagnosis.lock() ? latest : nullptr;
    const bool batchEnded = followsBatches && unfinished < m_unfinishedBatches;
    if (failures == m_failures && !diagnosis && !batchEnded) {
        m_unfinishedBatches = unfinished;
        return;
    }
    m_isReading = true;
    m_reading = m_session.analyst().run(
        [causes = m_causes, batches = m_batches, failures, diagnosis, batchEnded](Background::Context& context) {
            std::vector<Alert> alerts = causes->look(context.workspace(), failures);
            if (diagnosis) {
                std::ranges::move(batches->follow(context.workspace(), *diagnosis), std::back_inserter(alerts));
            }
            if (batchEnded) {
                std::ranges::move(batches->look(context.workspace()), std::back_inserter(alerts));
            }
            return alerts;
        },
        [this, failures, unfinished, seen = std::weak_ptr(latest)](std::vector<Alert> alerts) {
            m_isReading = false;
            m_failures = failures;
            m_unfinishedBatches = unfinished;
            m_diagnosis = seen;
            raise(std::move(alerts));
        },
        // The next snapshot tries again, and the session reports a source in trouble.
        [this](const Error& /*error*/) { m_isReading = false; });
}

void AlertWatch::raise(std::vector<Alert> alerts) {
    for (Alert& alert : alerts) {
        if (m_options.wants(alert.kind)) {
            m_digest.add(std::move(alert), Steady::now());
        }
    }
}

} // namespace qs
