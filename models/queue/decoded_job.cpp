#include "queue/decoded_job.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/command.h"

namespace qs {

const Payload& DecodedJob::payload() const {
    if (!m_payload) {
        m_payload = readPayload(m_row.payload, m_settings->keys);
    }
    return *m_payload;
}

const std::vector<Exception>& DecodedJob::exceptions() const {
    if (!m_exceptions) {
        m_exceptions = parseExceptions(m_row.failure ? std::string_view(m_row.failure->exception) : "");
    }
    return *m_exceptions;
}

std::string_view DecodedJob::uuid() const {
    return payload().uuid().empty() && m_row.failure ? m_row.failure->uuid : payload().uuid();
}

std::string DecodedJob::attemptsText() const {
    const JobOptions options = readJobOptions(payload().envelope, "maxTries");
    return options.tries > 0 && !options.retryUntil ? cat(m_row.attempts, " of ", *options.tries) : cat(m_row.attempts);
}

std::string shortNameOf(const Payload& payload) {
    if (payload.envelope.isNull()) {
        return "(unreadable)";
    }
    const bool callable = payload.command && callableOf(*payload.command);
    return shortened(php::shortClass(callable ? payload.handlerName() : std::string(payload.displayName())), 200);
}

std::optional<std::vector<std::string>> chainNamesOf(const Payload& payload) {
    if (!payload.isReadable()) {
        return std::nullopt;
    }
    std::vector<std::string> names;
    try {
        for (const php::Value& link : payload.command ? chainOf(*payload.command) : std::vector<php::Value>()) {
            names.push_back(handlerNameOf(link));
        }
    } catch (const Error&) {
        return std::nullopt;
    }
    return names;
}

} // namespace qs
