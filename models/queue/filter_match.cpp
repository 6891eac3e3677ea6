#include "queue/filter.h"

#include "base/text.h"
#include "queue/cause.h"
#include "queue/filter_payload.h"
#include "queue/glance.h"

#include <algorithm>
#include <cstring>

namespace qs {
namespace {

/// Sets the bit that tells ASCII's cases apart, eight bytes at a time. That lets a little too much through, never too
/// little.
std::string_view folded(const std::string& text, std::vector<std::uint64_t>& words) {
    words.resize((text.size() / 8) + 1);
    std::memcpy(words.data(), text.data(), text.size());
    for (std::uint64_t& word : words) {
        word |= 0x2020202020202020U;
    }
    return {reinterpret_cast<const char*>(words.data()), text.size()};
}

bool hasMarker(const std::string& stored, const std::string& marker) {
    thread_local std::vector<std::uint64_t> storedWords;
    thread_local std::vector<std::uint64_t> markerWords;
    return contains(folded(stored, storedWords), folded(marker, markerWords));
}

/// A model's key is written whole, as a number or a string. A number before a colon is a length.
bool mayHoldKey(std::string_view payload, std::string_view model) {
    const std::string_view key = contains(model, "#") ? model.substr(model.find('#') + 1) : "";
    const auto isDigit = [](char byte) { return byte >= '0' && byte <= '9'; };
    if (key.empty() || !std::ranges::all_of(key, isDigit)) {
        return true;
    }
    for (std::size_t at = payload.find(key, 1); at != notFound; at = payload.find(key, at + 1)) {
        if (const std::string_view after = payload.substr(at + key.size(), 1);
            contains(":\"[, \t\n", payload.substr(at - 1, 1)) && contains(";\\\",]}. \r\n", after)) {
            return true;
        }
    }
    return false;
}

bool payloadMayMatch(const Job& row, const Filter::Term& term) {
    return (hasMarker(row.payload, term.marker) &&
            (term.field != Filter::Field::Model || mayHoldKey(row.payload, term.value))) ||
           glance::mayBeEncrypted(row);
}

bool exceptionMatches(const DecodedJob& job, const Filter::Term& term) {
    return job.row().failure && hasMarker(job.row().failure->exception, term.marker) &&
           std::ranges::any_of(job.exceptions(), [&](const Exception& exception) {
               return containsAnyCase(cat(exception.className, ": ", exception.message), term.value);
           });
}

bool jobMatches(const DecodedJob& job, const Filter::Term& term) {
    const Job& row = job.row();
    const auto inRange = [&](std::int64_t number) { return number >= term.least && number <= term.most; };
    switch (term.field) {
    case Filter::Field::Queue:
        return row.queue == term.value;
    case Filter::Field::State:
        return nameOf(job.state()) == term.value;
    case Filter::Field::Id:
        return inRange(row.id);
    case Filter::Field::Attempts:
        return !row.failure && inRange(row.attempts);
    case Filter::Field::Since:
        return (row.failure ? row.failure->failedAt : row.createdAt) >= job.now() - term.most;
    case Filter::Field::Exception:
        return exceptionMatches(job, term);
    case Filter::Field::Cause:
        return row.failure && Cause::of(row.failure->exception).id() == term.value;
    case Filter::Field::Uuid:
        return (row.failure && row.failure->uuid == term.value) ||
               (hasMarker(row.payload, term.marker) && job.uuid() == term.value);
    case Filter::Field::Text:
        if (exceptionMatches(job, term) ||
            (hasMarker(row.queue, term.marker) && containsAnyCase(row.queue, term.value))) {
            return true;
        }
        [[fallthrough]];
    default:
        return payloadMayMatch(row, term) && payloadMatches(job.payload(), term);
    }
}

/// Of a payload that cannot be read, it cannot be said that it lacks something either.
bool canJudge(const DecodedJob& job, const Filter::Term& term) {
    using Field = Filter::Field;
    if (term.field == Field::Class || term.field == Field::Uuid) {
        return !job.payload().envelope.isNull();
    }
    const bool readsCommand = term.field == Field::Text || term.field == Field::Batch || term.field == Field::Model ||
                              term.field == Field::Argument;
    return !readsCommand || job.payload().isReadable();
}

bool allHold(const std::vector<Filter::Term>& terms, const auto& holds) {
    return std::ranges::all_of(terms, [&](const Filter::Term& term) { return holds(term) != term.negated; });
}

} // namespace

bool Filter::matches(const DecodedJob& job) const {
    return allHold(m_terms,
                   [&](const Term& term) { return jobMatches(job, term) || (term.negated && !canJudge(job, term)); });
}

bool Filter::matches(const Batch& batch) const {
    return allHold(m_terms, [&](const Term& term) {
        if (term.field == Field::Text) {
            return containsAnyCase(batch.name, term.value) || containsAnyCase(batch.id, term.value);
        }
        return term.value == (term.field == Field::State ? nameOf(batch.state()) : std::string_view(batch.id));
    });
}

bool Filter::matches(const Lock& lock, const LockSubject& subject, UnixTime now) const {
    return allHold(m_terms, [&](const Term& term) {
        switch (term.field) {
        case Field::State:
            return term.value == "orphan" ? subject.orphan : lock.isExpired(now) == (term.value == "expired");
        case Field::Kind:
            return nameOf(subject.kind) == term.value;
        case Field::Class:
            return namesClass(subject.className, term.value);
        default:
            return containsAnyCase(lock.key, term.value);
        }
    });
}

bool Filter::matchesText(std::string_view text) const {
    return allHold(m_terms, [&](const Term& term) { return containsAnyCase(text, term.value); });
}

std::optional<std::string> Filter::queue() const {
    const auto found =
        std::ranges::find_if(m_terms, [](const Term& term) { return term.field == Field::Queue && !term.negated; });
    return found == m_terms.end() ? std::nullopt : std::optional(found->value);
}

bool Filter::canMatch(JobKind kind) const {
    return std::ranges::none_of(m_terms, [failed = kind == JobKind::Failed](const Term& term) {
        const bool needsFailure = term.field == Field::Exception || term.field == Field::Cause ||
                                  (term.field == Field::State && term.value == "failed");
        const bool needsWaiting = term.field == Field::Attempts || (term.field == Field::State && !needsFailure);
        return !term.negated && (failed ? needsWaiting : needsFailure);
    });
}

std::optional<Narrowing> Filter::narrowing() const {
    std::optional<Narrowing> best;
    for (const Term& term : m_terms) {
        // A failure's uuid may be in its column alone.
        if (!term.negated && term.field != Field::Uuid && term.marker.size() > (best ? best->marker.size() : 0)) {
            best = {.marker = term.marker,
                    .inPayload = term.field != Field::Exception,
                    .inException = term.field == Field::Text || term.field == Field::Exception,
                    .inQueue = term.field == Field::Text};
        }
    }
    return best;
}

Detail Filter::detail() const {
    Detail needed = Detail::Columns;
    for (const Term& term : m_terms) {
        if (term.field == Field::Text || term.field == Field::Exception || term.field == Field::Cause) {
            return Detail::Everything;
        }
        needed = term.field >= Field::Class ? Detail::Payload : needed;
    }
    return needed;
}

bool Filter::driftsWithTime() const {
    return std::ranges::any_of(m_terms, [](const Term& term) { return term.field == Field::Since; });
}

} // namespace qs
