#include "queue/filter.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <array>

namespace qs {
namespace {

using Field = Filter::Field;
using Term = Filter::Term;

struct Qualifier {
    std::string_view name;
    Field field;
};

constexpr auto qualifiers = std::to_array<Qualifier>({{"queue", Field::Queue},
                                                      {"state", Field::State},
                                                      {"id", Field::Id},
                                                      {"attempts", Field::Attempts},
                                                      {"since", Field::Since},
                                                      {"class", Field::Class},
                                                      {"batch", Field::Batch},
                                                      {"uuid", Field::Uuid},
                                                      {"model", Field::Model},
                                                      {"exception", Field::Exception},
                                                      {"cause", Field::Cause},
                                                      {"kind", Field::Kind}});

[[noreturn]] void reject(const Term& term, const std::string& cause, const std::string& advice = {}) {
    throw Error(cat("The filter is wrong at column ", term.column, ": ", cause, '.'), advice);
}

/// The longest run of characters that JSON and PHP store as they are.
std::string markerOf(std::string_view value) {
    const auto isStoredAsIs = [](char byte) { return byte >= ' ' && byte <= '~' && !contains("\"\\/", {&byte, 1}); };
    std::string_view longest;
    for (const char* at = value.begin(); at != value.end();) {
        const char* end = std::find_if_not(at, value.end(), isStoredAsIs);
        if (end - at > std::ssize(longest)) {
            longest = {at, end};
        }
        at = std::find_if(end, value.end(), isStoredAsIs);
    }
    return std::string(longest);
}

void readRange(Term& term) {
    const std::size_t digits = std::min(term.value.find_first_not_of("<>="), term.value.size());
    const std::string comparison = term.value.substr(0, digits);
    const auto number = parseInteger(term.value.substr(digits));
    if (!number || *number < 0 || *number == std::numeric_limits<std::int64_t>::max() ||
        !contains(" <= >= = < >  ", cat(' ', comparison, ' '))) {
        reject(term, cat('"', term.value, "\" is not a number or a comparison"), "Write 3, >2 or <=5.");
    }
    const std::int64_t step = comparison.ends_with('=') ? 0 : 1;
    term.least = term.most = *number;
    if (comparison.starts_with('<')) {
        term.least = std::numeric_limits<std::int64_t>::min();
        term.most -= step;
    } else if (comparison.starts_with('>')) {
        term.least += step;
        term.most = std::numeric_limits<std::int64_t>::max();
    }
}

void readAge(Term& term) {
    constexpr std::array<Seconds, 4> lengths{1, 60, 3600, 86'400};
    const std::size_t unit = std::string_view("smhd").find(term.value.back());
    const auto amount = parseInteger(term.value.substr(0, term.value.size() - 1));
    if (unit == std::string_view::npos || !amount || *amount < 0 || *amount > longestSpan) {
        reject(term, cat('"', term.value, "\" is not a length of time"), "Write 90s, 15m, 2h or 7d.");
    }
    term.most = *amount * lengths.at(unit);
}

class QueryReader {
public:
    explicit QueryReader(std::string_view query) : m_query(query) {}

    std::optional<Term> next() {
        m_at = std::min(m_query.find_first_not_of(" \t\r\n", m_at), m_query.size());
        if (m_at == m_query.size()) {
            return std::nullopt;
        }
        Term term{.negated = m_query[m_at] == '-', .column = m_at + 1};
        m_at += term.negated ? 1 : 0;
        readQualifier(term);
        readValue(term);
        if (term.field == Field::Id || term.field == Field::Attempts) {
            readRange(term);
        } else if (term.field == Field::Since) {
            readAge(term);
        } else if (term.field == Field::Model) {
            term.marker = markerOf(term.value.substr(0, term.value.find('#')));
        } else if (term.field != Field::Argument && term.field != Field::Cause) {
            // A callable's name is put together from two stored parts.
            term.marker =
                markerOf(term.value.substr(0, term.field == Field::Class ? term.value.find('@') : std::string::npos));
        }
        return term;
    }

private:
    void readQualifier(Term& term) {
        const std::string_view rest = m_query.substr(m_at);
        const std::size_t colon = rest.find_first_of(": \t\r\n\"");
        if (colon == std::string_view::npos || rest[colon] != ':') {
            return;
        }
        const std::string_view name = rest.substr(0, colon);
        if (const auto* known = std::ranges::find(qualifiers, name, &Qualifier::name); known != qualifiers.end()) {
            term.field = known->field;
        } else if (name.starts_with("arg.")) {
            term.field = Field::Argument;
            term.path = name.substr(4);
        } else if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos ||
                   rest.substr(colon).starts_with("://")) {
            return;
        } else {
            reject(
                term, cat("there is no qualifier \"", name, ":\""),
                "Use queue:, class:, state:, model:, arg.NAME:, exception:, batch:, uuid:, id:, attempts: or since:, "
                "or put the text in quotes.");
        }
        m_at += colon + 1;
    }

    /// Inside quotes, two quotes stand for one.
    void readValue(Term& term) {
        if (!m_query.substr(m_at).starts_with('"')) {
            const std::size_t end = std::min(m_query.find_first_of(" \t\r\n", m_at), m_query.size());
            term.value = m_query.substr(m_at, end - m_at);
            m_at = end;
        } else {
            while (m_query.substr(m_at).starts_with('"')) {
                const std::size_t close = m_query.find('"', m_at + 1);
                if (close == std::string_view::npos) {
                    reject(term, "the quote is never closed");
                }
                term.value += m_query.substr(m_at + 1, close - m_at - 1);
                m_at = close + 1;
                term.value += m_query.substr(m_at).starts_with('"') ? "\"" : "";
            }
            if (term.field == Field::Queue || term.field == Field::Argument) {
                return;
            }
        }
        if (term.value.empty()) {
            reject(term, "a value is missing");
        }
    }

    std::string_view m_query;
    std::size_t m_at = 0;
};

} // namespace

Filter::Filter(std::string_view query) {
    QueryReader reader(query);
    while (auto term = reader.next()) {
        m_terms.push_back(std::move(*term));
    }
    // Terms on columns come first, so that a payload is decoded only when they pass.
    std::ranges::stable_partition(
        m_terms, [](const Term& term) { return term.field != Field::Text && term.field < Field::Class; });
}

std::string Filter::term(std::string_view qualifier, std::string_view value) {
    if (!value.empty() && value.find_first_of(" \t\r\n\"") == std::string_view::npos) {
        return cat(qualifier, ':', value);
    }
    std::string quoted;
    for (const char byte : value) {
        quoted.append(byte == '"' ? 2 : 1, byte);
    }
    return cat(qualifier, ":\"", quoted, '"');
}

void Filter::requireSuitedTo(Rows rows) const {
    struct Vocabulary {
        std::string_view noun;
        std::vector<Field> fields;
        std::string_view states;
    };
    static const std::array<Vocabulary, 4> vocabularies{{
        {"jobs",
         {Field::Text, Field::Queue, Field::State, Field::Id, Field::Attempts, Field::Since, Field::Class, Field::Batch,
          Field::Uuid, Field::Model, Field::Argument, Field::Exception, Field::Cause},
         "ready, delayed, reserved, expired, failed"},
        {"batches",
         {Field::Text, Field::State, Field::Batch},
         "running, finished, cancelled, failed, stranded, missing-jobs, empty"},
        {"locks", {Field::Text, Field::State, Field::Class, Field::Kind}, "held, expired, orphan"},
        {"this list", {Field::Text}, ""},
    }};
    const Vocabulary& vocabulary = vocabularies.at(static_cast<std::size_t>(rows));
    const auto requireOneOf = [](const Term& term, std::string_view choices) {
        if (const auto names = split(choices, ','); std::ranges::find(names, term.value) == names.end()) {
            reject(term, cat('"', term.value, "\" is not one of ", choices));
        }
    };
    for (const Term& term : m_terms) {
        if (std::ranges::find(vocabulary.fields, term.field) == vocabulary.fields.end()) {
            reject(term, cat("this qualifier does not apply to ", vocabulary.noun));
        }
        if (term.field == Field::State) {
            requireOneOf(term, vocabulary.states);
        } else if (term.field == Field::Kind) {
            requireOneOf(term, "unique, overlap, other");
        }
    }
}

} // namespace qs
