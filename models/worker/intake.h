#pragma once

#include "queue/broker.h"
#include "queue/worker_signals.h"

namespace qs {

/// Receives jobs from a broker that does not let them be looked at first. Each receive spends an attempt and is paid
/// for, so it asks only for what can start at once, and waits in long polls while the worker is idle.
class Intake {
public:
    /// The engine can do nothing else during a poll, not even stop. `isPatient` allows longer ones.
    Intake(Broker& broker, std::vector<std::string> queues, bool isPatient)
        : m_broker(broker), m_queues(std::move(queues)), m_longPoll(isPatient && m_queues.size() == 1 ? 5 : 1) {}

    /// Returns whether jobs now wait to be claimed. `isIdle` says that no reservation needs renewing meanwhile.
    bool receive(std::size_t wanted, const WorkerSignals& workerSignals, bool isIdle);
    /// A job has ended, which may have queued another or freed its message group.
    void expectMore() { m_sign = Sign::Jobs; }

    bool seesJobs() const { return m_sign == Sign::Jobs; }
    /// Only a long poll asks all of the broker's servers.
    bool isSurelyEmpty() const { return m_sign == Sign::EmptyAfterWait; }

private:
    enum class Sign { Jobs, Empty, EmptyAfterWait };

    Broker& m_broker;
    std::vector<std::string> m_queues;
    Seconds m_longPoll;
    Sign m_sign = Sign::Jobs;
    Steady::time_point m_askedAt;
};

} // namespace qs
