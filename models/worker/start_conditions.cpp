#include "worker/start_conditions.h"

#include "base/error.h"
#include "base/text.h"

#include <QCryptographicHash>

#include <algorithm>

namespace qs {

ModelFetch::ModelFetch(Workspace& workspace, const JobClass& declared, const Payload& payload) {
    for (ModelReference& model : modelsOf(payload.data())) {
        const auto stated = declared.models.find(model.className);
        const bool guessed = stated == declared.models.end();
        ModelTable place = guessed ? ModelTable{conventionalTable(model.className)} : stated->second;
        RecordStore* records = workspace.records();
        const bool needsTable = !model.ids().empty();
        if (needsTable && guessed && records && !records->servesConnection(model.connection)) {
            throw Error(cat(model.className, " is on the database connection \"", model.connection, "\"."),
                        "If that is this database, declare the model in the handlers file.");
        }
        if (needsTable && (!records || !records->hasColumn(place.table, place.key))) {
            throw Error(
                cat("There is no table ", place.table, " with a column ", place.key, " for ", model.className, '.'),
                "Declare the model's table and key in the handlers file.");
        }
        m_models.emplace_back(std::move(model), std::move(place));
    }
}

std::optional<std::string> ModelFetch::fetch(Workspace& workspace) {
    m_rows.clear();
    for (const auto& [model, place] : m_models) {
        if (!model.id.isArray()) {
            auto row = workspace.records()->find(place.table, place.key, model.id);
            if (!row) {
                return model.className;
            }
            m_rows.push_back(std::move(*row));
            continue;
        }
        php::Value& rows = m_rows.emplace_back(php::Value::array());
        for (const php::Entry& id : model.id.entries) {
            if (auto row = workspace.records()->find(place.table, place.key, id.value)) {
                rows.append(std::move(*row));
            }
        }
    }
    return std::nullopt;
}

Middleware::Middleware(Workspace& workspace, const JobClass& declared, const DecodedJob& job)
    : m_job(job), m_skipIfBatchCancelled(declared.skipIfBatchCancelled) {
    const Payload& payload = job.payload();
    if (declared.overlap) {
        addLock(workspace, *declared.overlap, declared.overlap->key.fill(payload.data()), overlapKeyPrefix);
    }
    for (const php::Entry& entry :
         payload.command ? std::span(payload.data()["middleware"].entries) : std::span<const php::Entry>()) {
        const php::Value& stored = entry.value;
        if (stored.isInstanceOf("Illuminate\\Queue\\Middleware\\SkipIfBatchCancelled")) {
            m_skipIfBatchCancelled = true;
            continue;
        }
        const auto id = stored["key"].toText();
        const bool timesAreNumbers = !stored["releaseAfter"].isObject() && !stored["expiresAfter"].isObject();
        if (!stored.isInstanceOf("Illuminate\\Queue\\Middleware\\WithoutOverlapping") || !id || !timesAreNumbers) {
            throw Error(cat("PHP is needed for its middleware ", stored.text, '.'));
        }
        const Overlap overlap{.releaseAfter = stored["releaseAfter"].toInteger(),
                              .expireAfter = stored["expiresAfter"].toInteger().value_or(0),
                              .shared = stored["shareKey"].isTrue()};
        addLock(workspace, overlap, *id, stored.find("prefix") ? stored["prefix"].text : overlapKeyPrefix);
    }
    m_skipIfBatchCancelled = m_skipIfBatchCancelled && !payload.batchId().empty();
}

std::optional<Outcome> Middleware::enter(Workspace& workspace) const {
    const auto batch =
        m_skipIfBatchCancelled ? workspace.requireBatches().find(m_job.payload().batchId()) : std::nullopt;
    if (batch && batch->cancelledAt) {
        return Outcome{.note = "Skipped: its batch was cancelled."};
    }
    const UnixTime now = workspace.settings().now();
    for (const OverlapLock& lock : m_locks) {
        if (!workspace.requireLocks().acquire({lock.key, lockOwner(), lockExpiration(lock.expireAfter, now)}, now)) {
            return Outcome{.kind = lock.releaseAfter ? Outcome::Kind::Released : Outcome::Kind::Completed,
                           .delay = lock.releaseAfter.value_or(0),
                           .note =
                               cat(lock.releaseAfter ? "Another" : "Dropped: another", " job holds its overlap lock.")};
        }
    }
    return std::nullopt;
}

void Middleware::leave(Workspace& workspace) const {
    for (const OverlapLock& lock : m_locks) {
        workspace.requireLocks().release(lock.key, lockOwner());
    }
}

void Middleware::addLock(Workspace& workspace, const Overlap& overlap, std::string_view id, std::string_view prefix) {
    workspace.requireLocks();
    const Payload& payload = m_job.payload();
    const std::string name = payload.handlerName();
    const LockedJob job{name, payload.command && !callableOf(*payload.command) ? payload.displayName() : name};
    const auto bounded = [](Seconds seconds) { return std::clamp<Seconds>(seconds, 0, longestSpan); };
    m_locks.push_back({overlap.shared ? cacheKey(workspace.settings(), cat(prefix, id))
                                      : overlapLockKey(workspace.settings(), job, id, prefix),
                       overlap.releaseAfter ? std::optional(bounded(*overlap.releaseAfter)) : std::nullopt,
                       bounded(overlap.expireAfter)});
}

/// It follows from the claim, so that the lock can be freed after a crash.
std::string Middleware::lockOwner() const {
    const std::string claim = cat(m_job.uuid(), ':', m_job.row().id, ':', m_job.row().attempts);
    return QCryptographicHash::hash(QByteArrayView(claim), QCryptographicHash::Sha256).toHex().left(16).toStdString();
}

} // namespace qs
