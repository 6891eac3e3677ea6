#pragma once

#include "payload/payload.h"
#include "queue/exception.h"
#include "queue/job.h"
#include "queue/settings.h"

namespace qs {

/// A row whose payload and exception are decoded when first asked for.
class DecodedJob {
public:
    /// The settings must outlive it.
    DecodedJob(Job row, const Settings& settings, UnixTime now)
        : m_row(std::move(row)), m_settings(&settings), m_now(now) {}

    const Job& row() const { return m_row; }
    UnixTime now() const { return m_now; }
    JobState state() const { return Moment{m_now, m_settings->retryAfter}.stateOf(m_row); }
    const Payload& payload() const;
    /// Outermost first; empty for a job that has not failed.
    const std::vector<Exception>& exceptions() const;

    /// The payload's, or the column's when the payload is broken.
    std::string_view uuid() const;
    /// "2 of 3"
    std::string attemptsText() const;

private:
    Job m_row;
    const Settings* m_settings;
    UnixTime m_now;
    mutable std::optional<Payload> m_payload;
    mutable std::optional<std::vector<Exception>> m_exceptions;
};

/// For lists: the display name without its namespace.
std::string shortNameOf(const Payload& payload);
/// The classes still to run; empty when the chain cannot be read.
std::optional<std::vector<std::string>> chainNamesOf(const Payload& payload);

} // namespace qs
