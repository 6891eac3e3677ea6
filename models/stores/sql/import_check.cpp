#include "stores/sql/import_check.h"

#include "base/error.h"
#include "base/text.h"

namespace qs::sql {
namespace {

bool isTextType(const std::string& type) {
    const std::string name = toQString(type).toLower().toStdString();
    return contains(name, "char") || contains(name, "text") || contains(name, "clob");
}

[[noreturn]] void refuseTextColumn(const std::string& table, const std::string& column) {
    throw Error(cat("The column ", table, '.', column,
                    " holds its numbers as text, as after an import from CSV, so they cannot be compared."),
                "Create the tables with Laravel's migrations, and import the rows into those.");
}

} // namespace

std::string checkImport(const Table& described, Role role) {
    Connection& connection = described.connection;
    const std::string& table = described.name;
    static const ByRole<std::string_view> numbers{
        {"id", "id,attempts,reserved_at,available_at", "total_jobs", "expiration", "expiration"}};
    static const ByRole<std::string_view> optionalTimes{{"", "reserved_at", "cancelled_at,finished_at", "", ""}};
    // Rows are paged by their ids. SQLite and MySQL convert the other numbers as they go.
    for (const std::string& column : split(numbers[role], ',')) {
        if ((column == "id" || connection.driver() == Driver::Postgres) && isTextType(described.columns.at(column))) {
            refuseTextColumn(table, column);
        }
    }
    if (connection.isServer()) {
        return {};
    }
    // In SQLite any column can hold text, whatever its type.
    const auto firstRowsHave = [&](const std::string& column, const std::function<bool(const Row&)>& isOdd) {
        const std::vector<bool> rows = connection.collect(
            cat("SELECT ", column, ", typeof(", column, ") FROM ", described.quotedName(), " LIMIT 200"), {}, isOdd);
        return std::ranges::count(rows, true) > 0;
    };
    if (numbers[role].starts_with("id") && firstRowsHave("id", [](const Row& row) { return row.text(1) == "text"; })) {
        refuseTextColumn(table, "id");
    }
    std::vector<std::string> odd = split(optionalTimes[role], ',');
    std::erase_if(odd, [&](const std::string& column) {
        return !firstRowsHave(column, [](const Row& row) { return row.text(1) == "text" && !timeAt(row, 0); });
    });
    return odd.empty()
               ? ""
               : cat("In ", table, ", an import has left text in place of NULL in ", join(odd, " and "),
                     ". Queuescope reads it as NULL; Laravel does not, and ",
                     role == Role::Jobs ? "its workers never take such a job." : "may take such a batch for ended.");
}

} // namespace qs::sql
