#include "queue/batch_census.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "queue/glance.h"
#include "queue/survey.h"

#include <algorithm>

namespace qs {

std::int64_t linksInBatch(const Payload& payload) {
    // A link that a running job adds to its chain has no batch.
    return std::ranges::count_if(payload.data()["chained"].entries,
                                 [&](const php::Entry& link) { return contains(link.value.text, payload.batchId()); });
}

BatchCensus::BatchCensus(std::vector<Batch> batches) : m_firstClass(batches.size()) {
    for (Batch& batch : batches) {
        m_byId.emplace(batch.id, m_batches.size());
        std::ranges::sort(m_batches.emplace_back(CountedBatch{std::move(batch)}).batch.failedUuids);
    }
}

CountedBatch* BatchCensus::batchOf(const DecodedJob& job) {
    const auto found = m_byId.find(std::string(job.payload().batchId()));
    return found == m_byId.end() ? nullptr : &m_batches[found->second];
}

void BatchCensus::see(const DecodedJob& job) {
    if (!needsJobs() || !glance::mayBeInBatch(job.row())) {
        return;
    }
    const Payload& payload = job.payload();
    CountedBatch* counted = batchOf(job);
    if (!payload.isReadable() && !payload.envelope.isNull() && (counted || !payload.envelope["data"].find("batchId"))) {
        m_unreadable[job.row().queue] =
            std::max(m_unreadable[job.row().queue], job.row().createdAt > 0 ? job.row().createdAt : job.now());
    }
    if (!counted) {
        return;
    }
    const std::int64_t members = 1 + linksInBatch(payload);
    counted->queued += members;
    counted->running += job.row().reservedAt ? members : 0;
    if (std::ranges::binary_search(counted->batch.failedUuids, job.uuid())) {
        counted->retriedUuids.emplace(job.uuid());
    }
    std::string& firstClass = m_firstClass[static_cast<std::size_t>(counted - m_batches.data())];
    firstClass = firstClass.empty() ? payload.displayName() : firstClass;
    counted->mixed = counted->mixed || firstClass != payload.displayName();
}

std::string BatchCensus::whyUnknown(Workspace& workspace, const CountedBatch& counted) const {
    php::Value options;
    try {
        options = workspace.requireBatches().find(counted.batch.id).value_or(Batch()).readOptions();
    } catch (const StoreError&) {
        throw;
    } catch (const Error&) {
        // Laravel reads damaged options as none, too.
        options = {};
    }
    if (const std::string& connection = options["connection"].text;
        !connection.empty() && !workspace.jobsOf(connection)) {
        return cat("Its jobs go to the queue connection \"", connection, "\", which is not open.");
    }
    const auto unreadable =
        m_unreadable.find(options["queue"].isString() ? options["queue"].text : workspace.settings().defaultQueue);
    return unreadable != m_unreadable.end() && unreadable->second >= counted.batch.createdAt
               ? "Its queue has jobs that cannot be read, which may be its own."
               : "";
}

std::vector<CountedBatch> BatchCensus::finish(Workspace& workspace, bool alwaysReadFailures) {
    const auto isShort = [](const CountedBatch& counted) { return counted.queued < counted.batch.pending; };
    if (alwaysReadFailures || std::ranges::any_of(m_batches, isShort)) {
        surveyJobs(workspace, JobKind::Failed, [&](const DecodedJob& job) {
            CountedBatch* counted = glance::mayBeInBatch(job.row()) ? batchOf(job) : nullptr;
            if (counted && !counted->retriedUuids.contains(std::string(job.uuid()))) {
                counted->failures.push_back({job.row().id, std::string(job.uuid()), linksInBatch(job.payload())});
            }
        });
    }
    const std::string unseen = needsJobs() ? whyJobsMayBeUnseen(workspace) : "";
    for (CountedBatch& counted : m_batches) {
        counted.unknown = unseen.empty() && counted.missing() > 0 ? whyUnknown(workspace, counted) : unseen;
    }
    return std::move(m_batches);
}

std::vector<CountedBatch> countMembers(Workspace& workspace, std::vector<Batch> batches) {
    BatchCensus census(std::move(batches));
    if (!census.needsJobs()) {
        return {};
    }
    surveyJobs(workspace, JobKind::Waiting, [&](const DecodedJob& job) { census.see(job); });
    return census.finish(workspace, true);
}

} // namespace qs
