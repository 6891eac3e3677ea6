#include "worker/native_runner.h"

#include "base/error.h"
#include "base/text.h"
#include "php/serialization.h"
#include "queue/completion.h"
#include "worker/start_conditions.h"

namespace qs {
namespace {

std::string workerException(std::string_view className, const std::string& message) {
    return formatException({std::string(className), message, "Queuescope"});
}

/// Counts exceptions for `maxExceptions`: in Laravel's cache entry when that is in reach, else for this run.
class ThrowCounter {
public:
    bool reaches(Workspace& workspace, std::string_view uuid, std::int64_t limit) {
        const std::string name = cat("job-exceptions:", uuid);
        const Settings& settings = workspace.settings();
        CacheStore* cache = settings.cachePrefix && settings.reachesCache() ? workspace.cache() : nullptr;
        if (!cache) {
            return ++m_counts[name] >= limit && m_counts.erase(name) > 0;
        }
        CacheStore::Item item{"i:0;", settings.now() + 86'400};
        if (const auto stored = cache->entries({settings.cachePrefix, name}, settings.now()); stored.contains(name)) {
            item = stored.at(name);
        }
        const std::int64_t count =
            1 +
            (item.value.starts_with("i:") ? parseInteger(item.value.substr(2, item.value.size() - 3)).value_or(0) : 0);
        if (count >= limit) {
            cache->forget(cacheKey(settings, name));
        } else {
            cache->put(cacheKey(settings, name), {php::serialize(php::Value::integer(count)), item.expiration});
        }
        return count >= limit;
    }

private:
    std::map<std::string, std::int64_t> m_counts;
};

/// What all tasks of one runner share.
struct NativeContext {
    Handlers handlers;
    NativeOptions options;
    ThrowCounter exceptions;
};

class NativeTask final : public Task {
public:
    /// Throws an Error that says why the job must be left alone.
    NativeTask(Workspace& workspace, NativeContext& context, DecodedJob job, const Handler& handler,
               const JobClass& declared)
        : m_context(context),
          m_handler(handler),
          m_job(std::move(job)),
          m_rules(m_job.payload(), m_job.row().attempts, declared.options, context.options.worker),
          m_completion(workspace, context.handlers.classes, m_job.payload()),
          m_models(workspace, declared, m_job.payload()),
          m_middleware(workspace, declared, m_job) {}

    const DecodedJob& job() const override { return m_job; }

    bool needsFreeRunner() const override {
        return m_handler.external || !m_models.isEmpty() || !m_middleware.isEmpty() ||
               m_completion.isUniqueUntilProcessing();
    }

    void prepare(Workspace& workspace) override {
        m_outcomeWithoutRunning = reasonNotToRun(workspace);
        const bool processed = !m_outcomeWithoutRunning || m_outcomeWithoutRunning->kind == Outcome::Kind::Completed;
        if (m_completion.isUniqueUntilProcessing() && processed) {
            m_completion.releaseUniqueLock(workspace);
        }
    }

    Outcome run(const std::stop_token& abort) override {
        if (m_outcomeWithoutRunning) {
            return *m_outcomeWithoutRunning;
        }
        const std::chrono::seconds limit(m_rules.timeout() > 0 ? m_rules.timeout() : longestSpan);
        try {
            return m_handler.run({m_job, m_models.rows(), Steady::now() + limit, abort});
        } catch (const std::exception& error) {
            return {.kind = Outcome::Kind::Threw, .exception = workerException("RuntimeException", error.what())};
        }
    }

    std::span<const std::string> followerQueues() const override { return m_completion.followerQueues(); }

    Settlement settle(Workspace& workspace, const Outcome& outcome) override {
        m_middleware.leave(workspace);
        switch (outcome.kind) {
        case Outcome::Kind::Completed:
            m_completion.succeed(workspace);
            return {};
        case Outcome::Kind::Discarded:
            m_completion.discard(workspace);
            return {};
        case Outcome::Kind::Released:
            return {.kind = Settlement::Kind::Released, .delay = outcome.delay};
        case Outcome::Kind::FailedUnrestored:
            m_completion.releaseUniqueLock(workspace);
            return {.kind = Settlement::Kind::Failed, .exception = outcome.exception};
        case Outcome::Kind::Failed:
            return fail(workspace, outcome.exception);
        case Outcome::Kind::Threw:
            return endsTheJob(workspace) ? fail(workspace, outcome.exception)
                                         : Settlement{Settlement::Kind::Released, m_rules.backoff(), outcome.exception};
        case Outcome::Kind::TimedOut: {
            const std::string exception =
                workerException("Illuminate\\Queue\\TimeoutExceededException", cat(name(), " has timed out."));
            return endsTheJob(workspace) || m_rules.options().failOnTimeout == true
                       ? fail(workspace, exception)
                       : Settlement{Settlement::Kind::Abandoned, 0, exception};
        }
        default:
            break;
        }
        const std::string exception = workerException(
            "Queuescope\\WorkerStopped", cat(name(), " was still running when the worker was forced to stop."));
        return m_rules.isLast(workspace.settings().now()) ? fail(workspace, exception)
                                                          : Settlement{Settlement::Kind::Released, 0, exception};
    }

    void abandon(Workspace& workspace) override { m_middleware.leave(workspace); }

private:
    std::string_view name() const { return m_job.payload().displayName(); }

    /// In Laravel's order: the attempts, then restoring the command, then its middleware.
    std::optional<Outcome> reasonNotToRun(Workspace& workspace) {
        const auto failure = [](std::string_view className, const std::string& message,
                                Outcome::Kind kind = Outcome::Kind::Failed) {
            return Outcome{.kind = kind, .exception = workerException(className, message)};
        };
        if (m_rules.isUsedUp(workspace.settings().now())) {
            return failure("Illuminate\\Queue\\MaxAttemptsExceededException",
                           cat(name(), " has been attempted too many times."));
        }
        if (const std::string object = m_context.options.strict ? firstSerializedObject(m_job.payload().data()) : "";
            !object.empty()) {
            return failure("Queuescope\\SerializedObjectRefused",
                           cat("Strict mode refuses serialized objects, and this job holds one of class ", object,
                               ". Dispatch it as [class, method, arguments] with plain values."));
        }
        if (const auto missing = m_models.fetch(workspace)) {
            if (m_rules.options().deleteWhenMissingModels == true) {
                return Outcome{.kind = Outcome::Kind::Discarded,
                               .note = cat("Dropped: its ", *missing, " no longer exists.")};
            }
            return failure("Illuminate\\Database\\Eloquent\\ModelNotFoundException",
                           cat("No query results for model [", *missing, "]."), Outcome::Kind::FailedUnrestored);
        }
        return m_middleware.enter(workspace);
    }

    /// Counts an exception, as Laravel does even on the last try.
    bool endsTheJob(Workspace& workspace) {
        const auto limit = m_rules.options().maxExceptions;
        const bool tooMany =
            limit && !m_job.uuid().empty() && m_context.exceptions.reaches(workspace, m_job.uuid(), *limit);
        return tooMany || m_rules.isLast(workspace.settings().now());
    }

    Settlement fail(Workspace& workspace, const std::string& exception) const {
        m_completion.fail(workspace);
        return {.kind = Settlement::Kind::Failed, .exception = exception};
    }

    NativeContext& m_context;
    const Handler& m_handler;
    DecodedJob m_job;
    AttemptRules m_rules;
    Completion m_completion;
    ModelFetch m_models;
    Middleware m_middleware;
    std::optional<Outcome> m_outcomeWithoutRunning;
};

class NativeRunner final : public Runner {
public:
    NativeRunner(Handlers handlers, NativeOptions options) : m_context{std::move(handlers), std::move(options)} {}

    Offer consider(Workspace& workspace, DecodedJob job) override {
        const Payload& payload = job.payload();
        const std::string name = payload.handlerName();
        const auto handler = m_context.handlers.byName.find(name);
        if (handler == m_context.handlers.byName.end()) {
            return {.refusal = cat("There is no handler for ", name, '.')};
        }
        if (!payload.isReadable()) {
            return {.refusal = cat(name, ": ", payload.encrypted ? payload.problem : "Its command is damaged.")};
        }
        try {
            return {.task = std::make_unique<NativeTask>(workspace, m_context, std::move(job), handler->second,
                                                         m_context.handlers.classes.at(name))};
        } catch (const StoreError&) {
            throw;
        } catch (const Error& error) {
            return {.refusal = cat(name, ": ", error.withAdvice())};
        }
    }

private:
    NativeContext m_context;
};

} // namespace

std::unique_ptr<Runner> makeNativeRunner(Handlers handlers, NativeOptions options) {
    return std::make_unique<NativeRunner>(std::move(handlers), std::move(options));
}

} // namespace qs
