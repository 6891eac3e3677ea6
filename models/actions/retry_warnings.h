#pragma once

#include "payload/command.h"
#include "payload/payload.h"
#include "queue/model_lookup.h"

namespace qs {

/// The models that a job needs in order to start, and that are not in their tables.
struct MissingModels {
    /// "Author #42"
    std::vector<std::string> labels;
    /// For one of them the table is only a guess.
    bool guessed = false;
    /// It has models, and each was found.
    bool allFound = false;
};

MissingModels missingModelsOf(Workspace& workspace, ModelLookup& lookup, const std::vector<ModelReference>& models);

/// Why retrying the failures that it is shown may not do what the user expects.
class RetryWarnings {
public:
    /// Notes which uuids are queued now.
    explicit RetryWarnings(Workspace& workspace);

    /// Quick enough for a transaction; the look-ups are left to lines().
    void see(const Payload& payload);
    std::vector<std::string> lines();

private:
    Workspace& m_workspace;
    std::vector<std::size_t> m_queuedUuids;
    std::int64_t m_alreadyQueued = 0;
    std::map<std::string, std::int64_t, std::less<>> m_jobsByBatch;
    /// By connection, class and id.
    std::map<std::string, ModelReference> m_models;
};

} // namespace qs
