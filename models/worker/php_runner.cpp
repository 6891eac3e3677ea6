#include "worker/php_runner.h"

#include "base/error.h"
#include "base/text.h"
#include "php/json.h"
#include "queue/attempt_rules.h"
#include "worker/php_pool.h"

namespace qs {
namespace {

using namespace std::chrono_literals;

struct PhpContext {
    PhpPool pool;
    JobOptions limits;
    bool failuresElsewhere;
    bool isBroker;
    /// Waking a sleeping core can take longer than a quick job does. With cores to spare, both sides first look for
    /// the other's message for this long without sleeping.
    std::atomic<std::chrono::microseconds> spin{};
};

std::string crashException(const std::string& cause) {
    return formatException({"RuntimeException", cause, "Queuescope"});
}

Outcome outcomeOfReport(const php::Value& report) {
    const auto delay = report["released"].toInteger();
    Outcome outcome{.delay = std::clamp<Seconds>(delay.value_or(0), 0, longestSpan),
                    .exception = report["exception"].text};
    if (report["failed"].isTrue()) {
        outcome.kind = delay ? Outcome::Kind::FailedAndReleased : Outcome::Kind::Failed;
    } else if (delay) {
        outcome.kind = Outcome::Kind::Released;
    } else if (!report["deleted"].isTrue()) {
        outcome.kind = report["type"].text == "timedOut" ? Outcome::Kind::TimedOut : Outcome::Kind::Kept;
    }
    std::erase(outcome.exception, '\0');
    return outcome;
}

/// Laravel applies every rule itself, so this only carries the job there and its outcome back.
class PhpTask final : public Task {
public:
    PhpTask(PhpContext& context, DecodedJob job) : m_context(context), m_job(std::move(job)) {}

    const DecodedJob& job() const override { return m_job; }

    Outcome run(const std::stop_token& abort) override {
        std::optional<Outcome> outcome = askPhp("", abort);
        if (!outcome) {
            // A fresh process applies Laravel's rules and failure hooks to what happened.
            const std::string crash = m_crash;
            outcome = askPhp(crash, abort);
            if (!outcome || outcome->kind == Outcome::Kind::Declined) {
                outcome = withoutPhp(crash);
            }
        }
        keepTail(m_output);
        outcome->note = std::move(m_output);
        return std::move(*outcome);
    }

    Settlement settle(Workspace& /*workspace*/, const Outcome& outcome) override {
        switch (outcome.kind) {
        case Outcome::Kind::Released:
            return {Settlement::Kind::Released, outcome.delay, outcome.exception};
        case Outcome::Kind::Failed:
            return {Settlement::Kind::Failed, 0, outcome.exception};
        case Outcome::Kind::FailedAndReleased:
            return {Settlement::Kind::FailedAndReleased, outcome.delay, outcome.exception};
        case Outcome::Kind::TimedOut:
        case Outcome::Kind::Kept:
            return {Settlement::Kind::Abandoned, 0, outcome.exception};
        default:
            return {Settlement::Kind::Done, 0, outcome.exception};
        }
    }

private:
    AttemptRules rules() const { return {m_job.payload(), m_job.row().attempts, {}, m_context.limits}; }

    /// Empty when PHP died on the job; m_crash then says how.
    std::optional<Outcome> askPhp(const std::string& crash, const std::stop_token& abort) {
        while (auto process = m_context.pool.borrow(abort)) {
            process->bridge.send(request(crash));
            const std::optional<php::Value> reply = awaitReply(process->bridge, abort);
            const std::string type = reply ? (*reply)["type"].text : "";
            const bool mayStillRun = !reply && !process->bridge.hasEnded() && process->bridge.isWrapped();
            m_output += process->bridge.takeOutput();
            m_context.pool.giveBack(std::move(process), type == "finished" || type == "declined");
            if (mayStillRun) {
                return Outcome{.kind = Outcome::Kind::TimedOut, .exception = crashException(m_crash)};
            }
            if (!reply) {
                return std::nullopt;
            }
            if (type != "leaving") {
                return type == "declined" ? Outcome{.kind = Outcome::Kind::Declined} : outcomeOfReport(*reply);
            }
        }
        return Outcome{.kind = Outcome::Kind::Declined};
    }

    /// If PHP dies after the job has deleted, released or failed itself, that stands as the reply.
    std::optional<php::Value> awaitReply(Bridge& bridge, const std::stop_token& abort) {
        // Laravel's own alarm comes first. This is for a PHP without pcntl, or stuck where no signal reaches it.
        const Seconds timeout = rules().timeout();
        auto deadline = Steady::now() + std::chrono::seconds(timeout > 0 ? timeout + 3 : longestSpan);
        const auto spinUntil = Steady::now() + m_context.spin.load();
        std::optional<php::Value> noted;
        while (!bridge.hasEnded() && !abort.stop_requested() && Steady::now() < deadline) {
            const bool spinning = Steady::now() < spinUntil;
            if (spinning) {
                std::this_thread::yield();
            }
            auto message = bridge.receive(spinning ? 0ms : 20ms);
            const std::string type = message ? (*message)["type"].text : "";
            if (type == "noted") {
                // The failure hooks of a job that has timed out come after its time is up.
                deadline = std::max(deadline, Steady::now() + 60s);
                noted = std::move(message);
            } else if (message && !((type == "status" || type == "leaving") && m_context.pool.hear(*message))) {
                return message;
            }
        }
        const std::string_view name = m_job.payload().displayName();
        m_crash = bridge.hasEnded()        ? cat(name, " ended its PHP process. ", bridge.causeOfEnd())
                  : abort.stop_requested() ? cat(name, " was still running when the worker was forced to stop.")
                                           : cat(name, " has timed out.");
        m_output += noted ? m_crash + '\n' : "";
        return noted;
    }

    std::string request(const std::string& crash) const {
        const Job& row = m_job.row();
        php::JsonWriter json;
        // What Laravel's own job classes give as getJobId().
        const std::string nativeId = labelOf(row, nativeIdLabel) + m_job.payload().envelope["id"].text;
        json.beginObject().key("id");
        (nativeId.empty() || !m_context.isBroker ? json.integer(row.id) : json.string(nativeId))
            .key("queue")
            .string(row.queue)
            .key("attempts")
            .integer(row.attempts);
        json.key("reserved_at")
            .integer(row.reservedAt)
            .key("available_at")
            .integer(row.availableAt)
            .key("created_at")
            .integer(row.createdAt);
        json.key("spin")
            .integer(m_context.spin.load().count())
            .key("crash")
            .stringOrNull(crash)
            .key("length")
            .integer(std::ssize(row.payload));
        return cat(json.endObject().take(), '\n', row.payload);
    }

    /// With no PHP left to ask, the job's tries still decide, but none of its hooks run.
    Outcome withoutPhp(const std::string& crash) const {
        const bool fails = rules().isLast(systemTime()) && !m_context.failuresElsewhere;
        return {.kind = fails ? Outcome::Kind::Failed : Outcome::Kind::Released,
                .delay = rules().backoff(),
                .exception = crashException(crash)};
    }

    PhpContext& m_context;
    DecodedJob m_job;
    std::string m_crash;
    std::string m_output;
};

php::Value ordersFor(const ResolvedSource& source, const std::vector<std::string>& queues, const JobOptions& limits,
                     const PhpOptions& options) {
    php::JsonWriter json;
    json.beginObject().key("mode").string("work").key("connection").string(source.settings.connection);
    json.key("queues").string(queues.empty() ? source.settings.defaultQueue : join(queues, ","));
    json.key("queuescopeRecordsFailures").boolean(!source.failuresElsewhere).key("options").beginObject();
    json.key("name")
        .string(options.name)
        .key("memory")
        .integer(options.memoryMegabytes)
        .key("force")
        .boolean(options.force)
        .key("sleep")
        .integer(0);
    json.key("maxTries")
        .integer(limits.tries)
        .key("timeout")
        .integer(limits.timeout)
        .key("backoff")
        .string(backoffText(limits.backoff));
    return php::decodeJson(json.endObject().endObject().take());
}

class PhpRunner final : public Runner {
public:
    PhpRunner(const ResolvedSource& source, const std::vector<std::string>& queues, const JobOptions& limits,
              const PhpOptions& options)
        : m_context{{*source.php, ordersFor(source, queues, limits, options), options.watchCode},
                    limits,
                    source.failuresElsewhere,
                    source.jobsTable.empty()} {}

    Offer consider(Workspace& /*workspace*/, DecodedJob job) override {
        return {.task = std::make_unique<PhpTask>(m_context, std::move(job))};
    }
    void setWidth(std::size_t width) override {
        m_context.spin = width * 2 <= std::thread::hardware_concurrency() ? 300us : 0us;
        m_context.pool.setWidth(width);
    }

    Readiness readiness() override { return m_context.pool.readiness(); }
    std::vector<std::string> takeNotices() override { return m_context.pool.takeNotices(); }
    bool writesOnlyFailures() const override { return true; }
    bool needsFailureStore() const override { return !m_context.failuresElsewhere; }

private:
    PhpContext m_context;
};

} // namespace

std::unique_ptr<Runner> makePhpRunner(const ResolvedSource& source, const std::vector<std::string>& queues,
                                      const JobOptions& limits, const PhpOptions& options) {
    return std::make_unique<PhpRunner>(source, queues, limits.over(stockWorkerOptions()), options);
}

} // namespace qs
