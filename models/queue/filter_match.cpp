#include "queue/filter.h"

#include "base/text.h"
#include "payload/arguments.h"
#include "payload/command.h"
#include "queue/cause.h"

#include <algorithm>
#include <cstring>

namespace qs {
namespace {

bool containsAnyCase(std::string_view text, const std::string& part) {
    return toQString(text).contains(toQString(part), Qt::CaseInsensitive);
}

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

/// Every ciphertext starts with the base64 of {"iv":, and may hide anything.
bool payloadMayMatch(const Job& row, const Filter::Term& term) {
    return hasMarker(row.payload, term.marker) || contains(row.payload, "eyJpdiI6");
}

bool exceptionMatches(const DecodedJob& job, const Filter::Term& term) {
    return job.row().failure && hasMarker(job.row().failure->exception, term.marker) &&
           std::ranges::any_of(job.exceptions(), [&](const Exception& exception) {
               return containsAnyCase(cat(exception.className, ": ", exception.message), term.value);
           });
}

bool valueContains(const php::Value& value, const std::string& part) {
    if (value.isInstanceOf(modelIdentifierClass)) {
        return valueContains(value["class"], part) || valueContains(value["id"], part);
    }
    return containsAnyCase(value.type == php::Type::Bool ? "" : value.toText().value_or(value.text), part) ||
           std::ranges::any_of(value.entries,
                               [&](const php::Entry& entry) { return valueContains(entry.value, part); });
}

/// A whole class name, or its last parts.
bool namesClass(std::string_view className, std::string_view wanted) {
    const QString name = toQString(cat('\\', className));
    return name.endsWith(toQString(wanted.starts_with('\\') ? std::string(wanted) : cat('\\', wanted)),
                         Qt::CaseInsensitive);
}

bool classMatches(const Payload& payload, const std::string& wanted) {
    const std::string handler = payload.handlerName();
    return namesClass(payload.displayName(), wanted) || namesClass(payload.commandClass(), wanted) ||
           namesClass(handler, wanted) || namesClass(handler.substr(0, handler.find('@')), wanted);
}

bool modelMatches(const Payload& payload, std::string_view wanted) {
    const std::size_t hash = wanted.find('#');
    return std::ranges::any_of(modelsOf(payload.data()), [&](const ModelReference& model) {
        return namesClass(model.className, wanted.substr(0, hash)) &&
               (hash == std::string_view::npos || std::ranges::count(model.ids(), wanted.substr(hash + 1)) > 0);
    });
}

bool argumentMatches(const Payload& payload, const Filter::Term& term) {
    const php::Value* argument = argumentsOf(payload.data()).findPath(term.path);
    return argument && (argument->isString() ? argument->text : describeValue(*argument)) == term.value;
}

bool payloadMatches(const Payload& payload, const Filter::Term& term) {
    switch (term.field) {
    case Filter::Field::Class:
        return classMatches(payload, term.value);
    case Filter::Field::Batch:
        return payload.batchId() == term.value;
    case Filter::Field::Model:
        return modelMatches(payload, term.value);
    case Filter::Field::Argument:
        return argumentMatches(payload, term);
    default:
        return containsAnyCase(payload.displayName(), term.value) || containsAnyCase(payload.uuid(), term.value) ||
               valueContains(payload.data(), term.value);
    }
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
