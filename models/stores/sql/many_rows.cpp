#include "stores/sql/many_rows.h"

#include "base/text.h"

namespace qs::sql {

std::string whereIdIn(std::span<const JobId> ids) {
    std::string text = " WHERE id IN (";
    for (const JobId id : ids) {
        text.append(std::to_string(id)) += ',';
    }
    text.back() = ')';
    return text;
}

void insertRows(Connection& database, const std::string& quotedTable, const std::vector<std::string>& columns,
                std::span<const Param> values) {
    // Well below MySQL's smallest max_allowed_packet, and PostgreSQL's 65,535 parameters.
    constexpr std::size_t mostBytes = 1'000'000;
    const std::size_t mostValues = columns.size() * (database.isServer() ? 500 : 1);
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), [&](const std::string& column) { return database.quoted(column); });
    const std::string start = cat("INSERT INTO ", quotedTable, " (", join(names, ", "), ") VALUES ");
    const std::string tuple = cat('(', join(std::vector<std::string>(columns.size(), "?"), ","), "),");
    while (!values.empty()) {
        std::string statement = start;
        std::size_t count = 0;
        for (std::size_t bytes = 0; count < std::min(values.size(), mostValues) && bytes < mostBytes;
             count += columns.size()) {
            for (const Param& value : values.subspan(count, columns.size())) {
                const auto* text = std::get_if<std::string_view>(&value.value);
                bytes += text ? text->size() : 0;
            }
            statement += tuple;
        }
        statement.pop_back();
        database.execute(statement, values.first(count));
        values = values.subspan(count);
    }
}

} // namespace qs::sql
