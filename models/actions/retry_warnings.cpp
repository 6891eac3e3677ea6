#include "actions/retry_warnings.h"

#include "base/text.h"
#include "base/words.h"
#include "queue/glance.h"
#include "queue/survey.h"

#include <algorithm>

namespace qs {
namespace {

/// Each costs a query.
constexpr std::size_t mostModelsChecked = 2000;

} // namespace

MissingModels missingModelsOf(Workspace& workspace, ModelLookup& lookup, const std::vector<ModelReference>& models) {
    MissingModels missing{.allFound = !models.empty()};
    for (const ModelReference& model : models) {
        // A collection does without its missing members.
        if (model.id.isArray()) {
            continue;
        }
        const Presence presence = lookup.fetch(workspace, model).presence;
        missing.allFound = missing.allFound && presence == Presence::Present;
        missing.guessed = missing.guessed || presence == Presence::NotFound;
        if (presence == Presence::Gone || presence == Presence::NotFound) {
            missing.labels.push_back(model.label());
        }
    }
    return missing;
}

RetryWarnings::RetryWarnings(Workspace& workspace) : m_workspace(workspace) {
    surveyJobs(workspace, JobKind::Waiting, [&](const DecodedJob& job) {
        m_queuedUuids.push_back(std::hash<std::string_view>()(glance::uuid(job)));
    });
    std::ranges::sort(m_queuedUuids);
}

void RetryWarnings::see(const Payload& payload) {
    m_alreadyQueued += !payload.uuid().empty() &&
                               std::ranges::binary_search(m_queuedUuids, std::hash<std::string_view>()(payload.uuid()))
                           ? 1
                           : 0;
    if (!payload.batchId().empty()) {
        ++m_jobsByBatch[std::string(payload.batchId())];
    }
    for (ModelReference& model :
         m_models.size() > mostModelsChecked ? std::vector<ModelReference>() : modelsOf(payload.data())) {
        m_models.emplace(cat(model.connection, '\n', model.className, '\n', model.label()), std::move(model));
    }
}

std::vector<std::string> RetryWarnings::lines() {
    std::vector<std::string> found;
    std::int64_t cancelled = 0;
    for (const auto& [id, jobs] : m_jobsByBatch) {
        const auto batch = m_workspace.batches() ? m_workspace.batches()->find(id) : std::nullopt;
        cancelled += batch && batch->cancelledAt ? jobs : 0;
    }
    if (cancelled > 0) {
        found.push_back(
            cat(words::count(cancelled, "job belongs", "jobs belong"),
                " to a cancelled batch. A retry does not revive that, and a job that checks for it does nothing."));
    }
    if (m_alreadyQueued > 0) {
        found.push_back(cat(words::count(m_alreadyQueued, "job is", "jobs are"),
                            " already queued under the same uuid, and will run twice."));
    }
    std::vector<ModelReference> models;
    models.reserve(m_models.size());
    for (auto& [key, model] : m_models) {
        models.push_back(std::move(model));
    }
    ModelLookup lookup;
    if (MissingModels missing = missingModelsOf(m_workspace, lookup, models); !missing.labels.empty()) {
        const std::int64_t count = std::ssize(missing.labels);
        missing.labels.resize(std::min<std::size_t>(missing.labels.size(), 3));
        found.push_back(
            cat(words::count(count, "model is", "models are"),
                missing.guessed ? " missing from the table that Laravel's convention names: " : " missing: ",
                join(missing.labels, ", "), count > 3 ? " and more" : "",
                ". A job without its model fails again at once."));
    }
    if (models.size() > mostModelsChecked) {
        found.push_back(cat("Only the first ", words::number(mostModelsChecked), " models were looked for."));
    }
    return found;
}

} // namespace qs
