#include "worker/intake.h"

namespace qs {

bool Intake::receive(std::size_t wanted, const WorkerSignals& workerSignals, bool isIdle) {
    const bool waits = isIdle && m_sign != Sign::Jobs;
    const bool isDueAtOnce = m_sign == Sign::Jobs || (waits && m_sign == Sign::Empty);
    if (!isDueAtOnce && Steady::now() - m_askedAt < std::chrono::seconds(1)) {
        return false;
    }
    m_askedAt = Steady::now();
    std::size_t received = 0;
    for (const std::string& queue : m_queues) {
        if (received < wanted && !workerSignals.isPaused(queue)) {
            received += m_broker.receive(queue, wanted - received, waits && received == 0 ? m_longPoll : 0);
        }
    }
    m_sign = received > 0 ? Sign::Jobs : waits ? Sign::EmptyAfterWait : Sign::Empty;
    return received > 0;
}

} // namespace qs
