#include "queue/attempt_rules.h"

#include <algorithm>

namespace qs {

AttemptRules::AttemptRules(const Payload& payload, std::int64_t attempts, const JobOptions& declared,
                           const JobOptions& worker)
    : m_options(readJobOptions(payload.envelope, "maxTries").over(declared)), m_attempts(attempts) {
    if (m_options.backoff.empty()) {
        m_options.backoff = readBackoff(payload.envelope["delay"]);
    }
    // The envelope always states these two, so "false" there cannot overrule the class.
    m_options.failOnTimeout = m_options.failOnTimeout == true || declared.failOnTimeout == true;
    m_options.deleteWhenMissingModels = m_options.deleteWhenMissingModels == true ||
                                        declared.deleteWhenMissingModels == true ||
                                        (payload.command && payload.data()["deleteWhenMissingModels"].isTrue());
    m_options = m_options.over(worker);
}

bool AttemptRules::isUsedUp(UnixTime now) const {
    if (m_options.retryUntil) {
        return now > *m_options.retryUntil;
    }
    return m_options.tries.value_or(0) != 0 && m_attempts > m_options.tries;
}

bool AttemptRules::isLast(UnixTime now) const {
    if (m_options.retryUntil) {
        return now >= *m_options.retryUntil;
    }
    return m_options.tries > 0 && m_attempts >= m_options.tries;
}

Seconds AttemptRules::backoff() const {
    const std::vector<Seconds>& steps = m_options.backoff;
    return steps.empty()
               ? 0
               : steps[static_cast<std::size_t>(std::clamp<std::int64_t>(m_attempts, 1, std::ssize(steps)) - 1)];
}

Seconds AttemptRules::timeout() const {
    return std::clamp<Seconds>(m_options.timeout.value_or(0), 0, longestSpan);
}

} // namespace qs
