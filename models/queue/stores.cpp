#include "queue/stores.h"

namespace qs {

std::vector<Job> JobList::findAll(std::span<const JobId> ids) {
    std::vector<Job> rows;
    for (const JobId id : ids) {
        if (auto row = find(id)) {
            rows.push_back(std::move(*row));
        }
    }
    return rows;
}

Misses JobList::removeAll(std::span<const Job> rows) {
    Misses misses;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (!remove(rows[index].id)) {
            misses.emplace(index, goneReason);
        }
    }
    return misses;
}

Misses JobStore::pushAll(std::span<const NewJob> jobs) {
    for (const NewJob& job : jobs) {
        push(job);
    }
    return {};
}

} // namespace qs
