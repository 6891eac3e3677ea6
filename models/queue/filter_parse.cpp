#include "queue/filter.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"
#include "queue/qualifiers.h"

#include <QList>

#include <algorithm>
#include <array>

namespace qs {
namespace {

using Field = Filter::Field;
using Term = Filter::Term;

[[noreturn]] void reject(std::string_view query, const Term& term, const std::string& cause,
                         const std::string& advice = {}) {
    throw FilterError(cat("The filter is wrong at column ", toQString(query.substr(0, term.start)).toUcs4().size() + 1,
                          ": ", cause, '.'),
                      advice, term.start, std::min(query.find(' ', term.start), query.size()));
}

/// The longest run of characters that PHP and every JSON writer store as they are.
std::string markerOf(std::string_view typed) {
    const std::string composed = toQString(typed).normalized(QString::NormalizationForm_C).toStdString();
    const std::string_view value = composed;
    const auto isStoredAsIs = [](char byte) {
        return byte > 0 && (std::isalnum(byte) != 0 || contains(" -_.,:@#", {&byte, 1}));
    };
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

void readRange(std::string_view query, Term& term) {
    const std::size_t digits = std::min(term.value.find_first_not_of("<>="), term.value.size());
    const std::string comparison = term.value.substr(0, digits);
    const auto number = parseInteger(term.value.substr(digits));
    if (!number || *number < 0 || *number == std::numeric_limits<std::int64_t>::max() ||
        !contains(" <= >= = < >  ", cat(' ', comparison, ' '))) {
        reject(query, term, cat('"', term.value, "\" is not a number or a comparison"), "Write 3, >2 or <=5.");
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

void readAge(std::string_view query, Term& term) {
    const auto age = parseDuration(term.value);
    if (!age || parseInteger(term.value)) {
        reject(query, term, cat('"', term.value, "\" is not a length of time"), "Write 90s, 15m, 2h or 7d.");
    }
    term.most = *age;
}

class QueryReader {
public:
    explicit QueryReader(std::string_view query) : m_query(query) {}

    std::optional<Term> next() {
        m_at = std::min(m_query.find_first_not_of(" \t\r\n", m_at), m_query.size());
        if (m_at == m_query.size()) {
            return std::nullopt;
        }
        Term term{.negated = m_query[m_at] == '-', .start = m_at};
        m_at += term.negated ? 1 : 0;
        readQualifier(term);
        readValue(term);
        if (term.field == Field::Id || term.field == Field::Attempts) {
            readRange(m_query, term);
        } else if (term.field == Field::Since) {
            readAge(m_query, term);
        } else if (term.field == Field::Model) {
            term.marker = markerOf(term.value.substr(0, term.value.find('#')));
        } else if (term.field == Field::Argument) {
            // A position in a JSON list is not written down; a name always is.
            const std::string name = term.path.substr(0, term.path.find('.'));
            term.marker = parseInteger(name) ? "" : markerOf(name);
        } else if (term.field == Field::Text || (term.field >= Field::Class && term.field < Field::Cause)) {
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
        if (name == "arg" || name == "arg.") {
            reject(m_query, term, "the argument's name is missing", "Write arg.order.id:7.");
        }
        if (const auto known = std::ranges::find(allQualifiers(), name, &Qualifier::name);
            known != allQualifiers().end()) {
            term.field = known->field;
        } else if (name.starts_with("arg.")) {
            term.field = Field::Argument;
            term.path = name.substr(4);
        } else if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos ||
                   rest.substr(colon).starts_with("://") || rest.substr(colon).starts_with("::")) {
            return;
        } else {
            reject(
                m_query, term, cat("there is no qualifier \"", name, ":\""),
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
                    reject(m_query, term, "the quote is never closed");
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
            reject(m_query, term, "a value is missing");
        }
    }

    std::string_view m_query;
    std::size_t m_at = 0;
};

} // namespace

Filter::Filter(std::string_view query) : m_query(query) {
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
    return cat(qualifier, ':', quoted(value));
}

std::string Filter::quoted(std::string_view value) {
    std::string text = "\"";
    for (const char byte : value) {
        text.append(byte == '"' ? 2 : 1, byte);
    }
    return text + '"';
}

void Filter::requireSuitedTo(Rows rows) const {
    constexpr std::array nouns{"jobs", "batches", "locks", "this list"};
    const std::vector<Qualifier> suited = qualifiersFor(rows);
    for (const Term& term : m_terms) {
        const auto qualifier = std::ranges::find(suited, term.field, &Qualifier::field);
        if (term.field != Field::Text && qualifier == suited.end()) {
            reject(m_query, term, cat("this qualifier does not apply to ", nouns.at(static_cast<std::size_t>(rows))));
        }
        if (term.field == Field::State || term.field == Field::Kind) {
            if (const auto choices = choicesFor(qualifier->name, rows); std::ranges::count(choices, term.value) == 0) {
                reject(m_query, term, cat('"', term.value, "\" is not one of ", join(choices, ", ")));
            }
        }
    }
}

} // namespace qs
