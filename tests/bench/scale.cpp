#include "scale.h"

#include "base/text.h"
#include "base/words.h"
#include "support/server.h"

#include <algorithm>

namespace qs::bench {

std::string nameOf(Store store) {
    return store == Store::Redis ? "Redis" : test::nameOf(static_cast<sql::Driver>(store));
}

void timeAtScale(const Size& size, const std::vector<Store>& stores) {
    std::vector<std::vector<std::string>> table{
        {cat(words::count(size.jobs, "job"), ", ", words::count(size.failures, "failure"))}, {"---"}};
    for (const Store store : stores) {
        const std::size_t column = table.front().size();
        table[0].push_back(nameOf(store));
        table[1].emplace_back("---");
        const Record record = [&](const std::string& name, const std::string& figure) {
            std::fputs(cat(table[0].back(), ": ", name, ": ", figure, '\n').c_str(), stderr);
            auto row = std::ranges::find(table, name, [](const auto& fields) { return fields.front(); });
            row = row == table.end() ? table.insert(row, {name}) : row;
            row->resize(column);
            row->push_back(figure);
        };
        {
            const BusyApp busy(store, size);
            timeReading(busy, record);
            timeWindow(busy, record);
            timeActions(busy, record);
        }
        test::Server::stopAll();
    }
    for (std::vector<std::string>& row : table) {
        row.resize(stores.size() + 1);
        printRow(row);
    }
    std::puts("");
}

} // namespace qs::bench
