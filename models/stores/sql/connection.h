#pragma once

#include "php/value.h"
#include "stores/sql/address.h"

#include <functional>
#include <map>
#include <span>
#include <stop_token>
#include <variant>

namespace qs::sql {

/// A bound value. Text is borrowed for the call.
struct Param {
    Param(std::int64_t number) : value(number) {}
    Param(std::optional<std::int64_t> number) {
        if (number) {
            value = *number;
        }
    }
    Param(std::nullopt_t /*null*/) {}
    Param(std::string_view text) : value(text) {}
    Param(const std::string& text) : value(std::string_view(text)) {}
    Param(const char* text) : value(std::string_view(text)) {}

    std::variant<std::monostate, std::int64_t, std::string_view> value;
};

/// Borrowed for the call.
struct Params : std::span<const Param> {
    Params() = default;
    Params(std::initializer_list<Param> list) : span(std::data(list), list.size()) {}
    Params(std::span<const Param> list) : span(list) {}
};

/// The current row of a result. Its text lasts until the next row.
class Row {
public:
    virtual ~Row() = default;

    virtual std::optional<std::int64_t> optionalInteger(int column) const = 0;
    virtual std::string_view text(int column) const = 0;
    /// All columns by name, each with its own type.
    virtual php::Value toArray() const = 0;

    std::int64_t integer(int column) const { return optionalInteger(column).value_or(0); }
    std::string string(int column) const { return std::string(text(column)); }
};

/// Returns false to stop reading.
using RowVisitor = std::function<bool(const Row&)>;
/// The type of each, by name.
using Columns = std::map<std::string, std::string, std::less<>>;
/// Stands for the type of a column that the database computes.
constexpr std::string_view generatedType = "generated";
using ColumnsByTable = std::map<std::string, Columns, std::less<>>;

/// The little that differs between SQL databases. For one thread; every call may throw Error.
class Connection {
public:
    virtual ~Connection() = default;

    virtual void query(const std::string& statement, Params params, const RowVisitor& visit) = 0;
    /// Returns the number of rows changed.
    virtual std::int64_t execute(const std::string& statement, Params params = {}) = 0;
    /// Returns the new row's id.
    virtual std::int64_t insert(const std::string& statement, Params params) = 0;
    virtual void transaction(const std::function<void()>& work) = 0;

    virtual std::string quoted(std::string_view identifier) const = 0;
    virtual Driver driver() const = 0;
    /// "MariaDB"; known once a statement has run.
    virtual std::string productName() const = 0;
    /// Each statement is a round trip, and brings its whole result.
    virtual bool isServer() const = 0;
    /// What makes a SELECT lock its rows until the transaction ends. Empty outside one, and where that locks all.
    virtual std::string_view lockClause(bool skipLocked = false) const = 0;
    virtual ColumnsByTable tables() = 0;
    /// Whether rows with one value in the column can be read in id order without sorting.
    virtual bool hasIndexOn(const std::string& table, std::string_view column) = 0;
    /// The last id that the table gave out, when the database remembers it.
    virtual std::optional<std::int64_t> lastSequenceValue(const std::string& table) = 0;

    virtual std::int64_t changeToken() = 0;
    virtual void cancelOn(std::stop_token stop) = 0;

    /// The first column of the first row.
    std::optional<std::int64_t> scalar(const std::string& statement, Params params = {}) {
        std::optional<std::int64_t> result;
        query(statement, params, [&](const Row& row) {
            result = row.optionalInteger(0);
            return false;
        });
        return result;
    }

    /// What `read` makes of each row.
    template <typename Read>
    auto collect(const std::string& statement, Params params, Read read) {
        std::vector<std::invoke_result_t<Read, const Row&>> results;
        query(statement, params, [&](const Row& row) {
            results.push_back(read(row));
            return true;
        });
        return results;
    }

    /// What `read` makes of the first row.
    template <typename Read>
    auto first(const std::string& statement, Params params, Read read) {
        std::optional<std::invoke_result_t<Read, const Row&>> result;
        query(statement, params, [&](const Row& row) {
            result = read(row);
            return false;
        });
        return result;
    }

protected:
    /// From rows of table, column and type.
    ColumnsByTable readTables(const std::string& statement) {
        ColumnsByTable found;
        query(statement, {}, [&](const Row& row) {
            found[row.string(0)].emplace(row.string(1), row.string(2));
            return true;
        });
        return found;
    }
};

} // namespace qs::sql
