#include "items/row_shift.h"

#include <algorithm>
#include <numeric>

namespace qs {

RowShift::RowShift(std::span<const RowKey> before, std::span<const RowKey> after) {
    const auto keyAt = [&](int row) { return after[static_cast<std::size_t>(row)]; };
    std::vector<int> rowsByKey;
    const auto rowOf = [&](RowKey key) -> std::optional<int> {
        if (rowsByKey.empty()) {
            rowsByKey.resize(after.size());
            std::iota(rowsByKey.begin(), rowsByKey.end(), 0);
            std::ranges::sort(rowsByKey, {}, keyAt);
        }
        const auto found = std::ranges::lower_bound(rowsByKey, key, {}, keyAt);
        return found != rowsByKey.end() && keyAt(*found) == key ? std::optional(*found) : std::nullopt;
    };

    int expected = 0;
    for (int row = 0; row < std::ssize(before); ++row) {
        const RowKey key = before[static_cast<std::size_t>(row)];
        const auto place = expected < std::ssize(after) && keyAt(expected) == key ? expected : rowOf(key);
        if (!place) {
            continue;
        }
        if (!m_runs.empty() && *place == expected && m_runs.back().before + m_runs.back().count == row) {
            ++m_runs.back().count;
        } else {
            m_runs.push_back({row, *place, 1});
        }
        expected = *place + 1;
    }
}

std::vector<RowShift::Range> RowShift::follow(Range rows) const {
    std::vector<Range> moved;
    const int end = rows.first + rows.count;
    for (auto run = firstRunReaching(rows.first); run != m_runs.end() && run->before < end; ++run) {
        const int first = std::max(rows.first, run->before);
        const Range part{run->after + first - run->before, std::min(end, run->before + run->count) - first};
        if (!moved.empty() && moved.back().first + moved.back().count == part.first) {
            moved.back().count += part.count;
        } else {
            moved.push_back(part);
        }
    }
    return moved;
}

std::optional<int> RowShift::nearest(int row) const {
    const auto run = firstRunReaching(row);
    return run == m_runs.end() ? std::nullopt : std::optional(run->after + std::max(0, row - run->before));
}

std::vector<RowShift::Run>::const_iterator RowShift::firstRunReaching(int row) const {
    return std::ranges::upper_bound(m_runs, row, {}, [](const Run& run) { return run.before + run.count; });
}

} // namespace qs
