#include "app/spelling.h"

#include "base/text.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace qs {

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> last = row;
    std::vector<std::size_t> beforeLast = row;
    for (std::size_t down = 1; down <= from.size(); ++down) {
        beforeLast = std::exchange(last, row);
        row[0] = down;
        for (std::size_t across = 1; across <= to.size(); ++across) {
            row[across] = std::min(
                {row[across - 1] + 1, last[across] + 1, last[across - 1] + (from[down - 1] == to[across - 1] ? 0 : 1)});
            if (down > 1 && across > 1 && from[down - 1] == to[across - 2] && from[down - 2] == to[across - 1]) {
                row[across] = std::min(row[across], beforeLast[across - 2] + 1);
            }
        }
    }
    return row.back();
}

std::optional<std::string> likelyMeant(std::string_view typed, const std::vector<std::string>& known) {
    const std::string word = toQString(typed).toLower().toStdString();
    const auto distanceTo = [&](const std::string& other) { return editDistance(word, other); };
    if (const auto nearest = std::ranges::min_element(known, {}, distanceTo);
        nearest != known.end() && distanceTo(*nearest) <= std::min<std::size_t>(2, word.size() / 3)) {
        return *nearest;
    }
    const auto begun = std::ranges::find_if(
        known, [&](const std::string& other) { return word.size() >= 3 && other.starts_with(word); });
    return begun == known.end() ? std::nullopt : std::optional(*begun);
}

} // namespace qs
