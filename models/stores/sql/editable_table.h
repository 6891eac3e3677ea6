#pragma once

#include "php/serialization.h"
#include "stores/sql/job_table.h"
#include "stores/sql/many_rows.h"

#include <deque>

namespace qs::sql {

/// Takes rows out of `jobs` or `failed_jobs`, and puts them back whole.
template <typename Interface>
class EditableTable : public JobTable<Interface> {
public:
    /// `exact` are the columns, beside `id`, that a Job holds without loss. The others travel as its `storeData`.
    EditableTable(const Table& described, const std::vector<std::string>& exact)
        : JobTable<Interface>(described), m_columns(exact) {
        for (const auto& [column, type] : described.columns) {
            if (column != "id" && std::ranges::count(exact, column) == 0 && type != generatedType) {
                m_others.push_back(column);
            }
        }
    }

    bool joinsTransaction() const override { return true; }

    std::vector<Job> findAll(std::span<const JobId> ids) override {
        const std::string known = this->columnsFor(Detail::Everything);
        std::string statement = "SELECT id, " + known;
        for (const std::string& column : m_others) {
            statement += ", " + this->database().quoted(column);
        }
        std::unordered_map<JobId, Job> found;
        if (!ids.empty()) {
            const int firstOther = static_cast<int>(std::ranges::count(known, ',')) + 2;
            statement += cat(" FROM ", this->name(), whereIdIn(ids), this->database().lockClause());
            this->database().query(statement, {}, [&](const Row& row) {
                found.emplace(row.integer(0), this->toJob(row)).first->second.storeData = otherColumns(row, firstOther);
                return true;
            });
        }
        return inOrderOf(ids, std::move(found));
    }

    Misses removeAll(std::span<const Job> rows) override {
        if (!rows.empty()) {
            this->database().execute(cat("DELETE FROM ", this->name(), whereIdIn(idsOf(rows))));
        }
        return {};
    }

    Misses restore(std::span<const Job> rows) override {
        std::map<JobId, std::string> present;
        for (Job& row : findAll(idsOf(rows))) {
            present.emplace(row.id, std::move(row.payload));
        }
        Misses misses = conflictsOf(rows);
        std::deque<php::Value> others;
        std::vector<Param> withOldId;
        std::vector<Param> withNewId;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const Job& row = rows[index];
            const auto occupant = present.find(row.id);
            if (occupant != present.end() && occupant->second == row.payload) {
                misses.insert_or_assign(index, std::string(presentReason));
            }
            if (misses.contains(index)) {
                continue;
            }
            std::vector<Param>& values = occupant == present.end() ? withOldId : withNewId;
            appendExact(row, values);
            const php::Value& saved =
                others.emplace_back(row.storeData.empty() ? php::Value() : php::unserialize(row.storeData));
            for (const std::string& column : m_others) {
                values.push_back(saved[column].isString() ? Param(saved[column].text) : Param(std::nullopt));
            }
            if (occupant == present.end()) {
                values.emplace_back(row.id);
            }
        }
        std::vector<std::string> columns = m_columns;
        columns.insert(columns.end(), m_others.begin(), m_others.end());
        columns.emplace_back("id");
        insertRows(this->database(), this->name(), columns, withOldId);
        columns.pop_back();
        insertRows(this->database(), this->name(), columns, withNewId);
        return misses;
    }

protected:
    /// The values of the exact columns, in their order.
    virtual void appendExact(const Job& row, std::vector<Param>& values) const = 0;
    /// The rows that a unique index would refuse.
    virtual Misses conflictsOf(std::span<const Job> /*rows*/) { return {}; }

private:
    static std::vector<JobId> idsOf(std::span<const Job> rows) {
        std::vector<JobId> ids(rows.size());
        std::ranges::transform(rows, ids.begin(), &Job::id);
        return ids;
    }

    std::string otherColumns(const Row& row, int column) const {
        php::Value values = php::Value::array();
        for (const std::string& other : m_others) {
            const bool isNull = !row.optionalInteger(column);
            values.add(other, isNull ? php::Value() : php::Value::string(row.string(column)));
            ++column;
        }
        return m_others.empty() ? "" : php::serialize(values);
    }

    std::vector<std::string> m_columns;
    std::vector<std::string> m_others;
};

} // namespace qs::sql
