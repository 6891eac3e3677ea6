#pragma once

#include "base/error.h"
#include "queue/decoded_job.h"
#include "queue/stores.h"

namespace qs {

/// A mistake in a query, and the term that has it, in bytes.
class FilterError : public Error {
public:
    FilterError(const std::string& message, const std::string& advice, std::size_t termStart, std::size_t termEnd)
        : Error(message, advice), start(termStart), end(termEnd) {}

    std::size_t start;
    std::size_t end;
};

/// The query of the search box and of `--filter`. docs/search.md has the language.
class Filter {
public:
    Filter() = default;
    /// Throws FilterError.
    explicit Filter(std::string_view query);

    /// A term that matches exactly this value, whatever it contains.
    static std::string term(std::string_view qualifier, std::string_view value);
    /// The same for free text.
    static std::string quoted(std::string_view value);

    const std::string& query() const { return m_query; }
    bool isEmpty() const { return m_terms.empty(); }
    bool matches(const DecodedJob& job) const;
    bool matches(const Batch& batch) const;
    bool matches(const Lock& lock, const LockSubject& subject, UnixTime now) const;
    /// For rows that are only words, such as findings.
    bool matchesText(std::string_view text) const;

    /// Throws Error when a term has no meaning for these rows.
    enum class Rows { Jobs, Batches, Locks, Text };
    void requireSuitedTo(Rows rows) const;

    /// The one queue that all matches are in, if there is one.
    std::optional<std::string> queue() const;
    /// False when the terms rule out the whole list.
    bool canMatch(JobKind kind) const;
    /// What a store may use to pass over rows that cannot match.
    std::optional<Narrowing> narrowing() const;
    /// How much of a row matches() reads.
    Detail detail() const;
    /// The matches can change while neither the rows nor their states do.
    bool driftsWithTime() const;

    enum class Field {
        Text,
        Queue,
        State,
        Id,
        Attempts,
        Since,
        Class,
        Batch,
        Uuid,
        Model,
        Argument,
        Exception,
        Cause,
        Kind
    };

    struct Term {
        Field field = Field::Text;
        bool negated = false;
        std::string value;
        /// Of `arg.PATH:`.
        std::string path;
        /// The range that a numeric term accepts.
        std::int64_t least = 0;
        std::int64_t most = 0;
        /// Text that every matching row has in its stored bytes, which rules most rows out without decoding.
        std::string marker;
        /// In the query, in bytes.
        std::size_t start = 0;
    };

private:
    std::string m_query;
    std::vector<Term> m_terms;
};

} // namespace qs
