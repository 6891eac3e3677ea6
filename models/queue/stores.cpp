#include "queue/stores.h"

namespace qs {

std::optional<Job> JobList::find(JobId id) {
    std::vector<Job> found = findAll({&id, 1});
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

bool JobList::remove(JobId id) {
    const std::vector<Job> found = findAll({&id, 1});
    return !found.empty() && removeAll(found).empty();
}

std::vector<Job> inOrderOf(std::span<const JobId> ids, std::unordered_map<JobId, Job> found) {
    std::vector<Job> rows;
    for (const JobId id : ids) {
        if (auto node = found.extract(id)) {
            rows.push_back(std::move(node.mapped()));
        }
    }
    return rows;
}

Misses JobStore::pushAll(std::span<const NewJob> jobs) {
    for (const NewJob& job : jobs) {
        push(job);
    }
    return {};
}

} // namespace qs
