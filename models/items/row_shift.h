#pragma once

#include "items/cell.h"

#include <span>

namespace qs {

/// Where the rows of a list went when it was read again. It stays small when most rows move together.
class RowShift {
public:
    struct Range {
        int first = 0;
        int count = 0;

        bool operator==(const Range&) const = default;
    };

    RowShift() = default;
    RowShift(std::span<const RowKey> before, std::span<const RowKey> after);

    /// Where those of these rows are that still exist.
    std::vector<Range> follow(Range rows) const;
    /// The new place of the row, or, if it is gone, of the next one that is not.
    std::optional<int> nearest(int row) const;

private:
    struct Run {
        int before;
        int after;
        int count;
    };

    std::vector<Run>::const_iterator firstRunReaching(int row) const;

    std::vector<Run> m_runs;
};

} // namespace qs
