#include "scale.h"

#include "base/text.h"
#include "payload/outgoing.h"
#include "support/server.h"

#include <unistd.h>

#include <deque>

namespace qs::bench {
namespace {

constexpr int patternCount = 200;
constexpr int queueCount = 8;
constexpr std::string_view batchMark = "00000000-0000-0000-0000-000000000000";
constexpr std::string_view keyMark = "key-00000000";

struct Pattern {
    std::string uuid;
    std::string payload;
    std::string exception;
};

void overwrite(std::string& text, std::string_view mark, std::string_view value) {
    for (std::size_t at = text.find(mark); at != notFound; at = text.find(mark, at + 1)) {
        text.replace(at, mark.size(), value);
    }
}

/// Laravel writes the payloads and their traces. One in ten is in a batch, one in four has a model, and one is unique.
std::vector<Pattern> writePatterns() {
    const test::Laravel app;
    std::vector<std::string> work;
    for (int number = 0; number < patternCount; ++number) {
        const int extra = number == 1 ? 50'000 : number % 40 == 2 ? 5000 : number % 40 * 10;
        work.push_back(cat(R"({"job": "App\\Jobs\\)", number == 0 ? "UniqueJob" : "ScriptedJob",
                           R"(", "arguments": {"label": "order-)", number % 40, '-', number,
                           R"(", "script": ["throw"], "key": ")", keyMark, R"(", "extra": )",
                           number % 4 == 3 ? cat(R"({"$model": "App\\Models\\User", "id": )", 1 + (number % 3), '}')
                                           : cat("[\"", std::string(static_cast<std::size_t>(extra), 'x'), "\", 1.5]"),
                           number % 10 == 5 ? cat(R"(, "batchId": ")", batchMark, '"') : "", "}}"));
    }
    app.dispatchInPhp(work);
    app.workInPhp();
    std::vector<Pattern> patterns;
    for (Job& row : test::allRows(app.workspace()->requireFailures())) {
        // Other classes, with names of the same length.
        const std::string name = cat("Scripted", 100 + (patterns.size() % 25));
        overwrite(row.payload, "ScriptedJob", name);
        overwrite(row.failure->exception, "ScriptedJob", name);
        patterns.push_back({row.failure->uuid, row.payload, row.failure->exception});
    }
    return patterns;
}

std::string keyOf(std::int64_t number) {
    return cat("key-", 10'000'000 + number);
}

void inChunks(Workspace& workspace, std::int64_t count, const std::function<void(std::int64_t, std::int64_t)>& fill) {
    constexpr std::int64_t chunk = 20'000;
    for (std::int64_t first = 0; first < count; first += chunk) {
        workspace.transaction([&] { fill(first, std::min(first + chunk, count)); });
    }
}

std::string queueOf(std::int64_t number) {
    return cat("queue", number / 3 % queueCount);
}

} // namespace

BusyApp::BusyApp(Store kind, const Size& rows)
    : store(kind), size(rows), redis(kind == Store::Redis ? std::make_unique<test::RedisServer>() : nullptr) {
    static const std::vector<Pattern> patterns = writePatterns();
    app = redis ? std::make_unique<test::Laravel>(redis->settings() + "QUEUE_CONNECTION=redis\nCACHE_STORE=redis\n")
                : std::make_unique<test::Laravel>("", static_cast<sql::Driver>(kind));
    request = redis ? app->project() : app->request;
    const auto workspace = openSource(request).open(Access::Write);
    const Settings& settings = workspace->settings();
    const UnixTime now = settings.now();

    std::vector<std::string> batchIds(static_cast<std::size_t>(size.batches));
    std::ranges::generate(batchIds, orderedUuid);
    someBatch = batchIds.at(batchIds.size() / 2);
    const auto payloadOf = [&](std::int64_t number, const std::string& uuid, std::string_view batch) {
        const Pattern& pattern = patterns.at(static_cast<std::size_t>(number % patternCount));
        std::string payload = pattern.payload;
        overwrite(payload, pattern.uuid, uuid);
        overwrite(payload, keyMark, keyOf(number));
        overwrite(payload, batchMark, batch);
        return payload;
    };
    inChunks(*workspace, size.jobs, [&](std::int64_t first, std::int64_t end) {
        std::deque<std::string> texts;
        std::vector<NewJob> jobs;
        for (std::int64_t number = first; number < end; ++number) {
            jobs.push_back(
                {.queue = texts.emplace_back(queueOf(number)),
                 .payload = texts.emplace_back(payloadOf(
                     number, randomUuid(), batchIds.at(static_cast<std::size_t>(number / 10 % size.batches)))),
                 .availableAt = number % 11 == 0 ? now + 9000 : now - (number % 5000),
                 .createdAt = now});
        }
        workspace->requireJobs().pushAll(jobs);
    });
    inChunks(*workspace, size.failures, [&](std::int64_t first, std::int64_t end) {
        for (std::int64_t number = first; number < end; ++number) {
            const std::string uuid = randomUuid();
            workspace->requireFailures().record(
                {.queue = queueOf(number),
                 .payload = payloadOf(number + size.jobs, uuid, batchMark),
                 .failure = Failure{uuid, settings.connection,
                                    patterns.at(static_cast<std::size_t>(number % patternCount)).exception,
                                    now - size.failures + number}});
        }
    });
    // Half of the locks have a holder, and the others are orphans.
    inChunks(*workspace, size.batches, [&](std::int64_t first, std::int64_t end) {
        const std::int64_t members = size.jobs / 10 / size.batches;
        for (std::int64_t number = first; number < end; ++number) {
            workspace->requireBatches().create({.id = batchIds.at(static_cast<std::size_t>(number)),
                                                .name = cat("Export ", number),
                                                .total = members * 2,
                                                .pending = members,
                                                .options = "a:0:{}",
                                                .createdAt = now});
            const LockedJob job{"App\\Jobs\\UniqueJob", "App\\Jobs\\UniqueJob"};
            workspace->requireLocks().acquire(
                {uniqueLockKey(settings, job, keyOf(number * patternCount)), "owner", now + 86'400}, now);
        }
    });
    if (kind == Store::Postgres) {
        app->query("VACUUM ANALYZE");
    }
    // Otherwise the first commits that are timed would wait for all this to reach the disk.
    sync();
}

test::Words BusyApp::ours(test::Words words) const {
    if (redis) {
        words = app->command(std::move(words));
    } else {
        words.insert(words.begin() + 1,
                     {request.location, "--env-file", request.envFile, "--laravel", request.laravelVersion});
    }
    words.insert(words.begin(), test::programPath());
    return words;
}

test::Words BusyApp::shell(const std::string& statement) const {
    const sql::Address& address = app->address;
    if (store == Store::Mysql) {
        return {"mariadb",
                "--no-defaults",
                "-h",
                address.host,
                "-P",
                cat(address.port),
                "-u",
                address.user,
                "-p" + address.password,
                address.database,
                "-e",
                statement};
    }
    const std::string url = test::Server::urlOf(address);
    return store == Store::Postgres
               ? test::Words{"psql", "-X", "postgresql" + url.substr(url.find(':')), "-c", statement}
               : test::Words{"sqlite3", app->path(), statement};
}

test::Words BusyApp::redisScan(const std::string& pipe) const {
    const std::string cli = cat("redis-cli -h 127.0.0.1 -p ", redis->port());
    return {"sh", "-c",
            cat("for key in $(", cli, " --scan --pattern '*queues:queue?'); do ", cli, " LRANGE $key 0 -1; ", cli,
                " ZRANGE $key:delayed 0 -1; done", pipe)};
}

test::Words BusyApp::bareScan() const {
    return redis ? redisScan("") : shell("SELECT max(available_at) FROM jobs");
}

test::Words BusyApp::bareSearch(const std::string& text) const {
    return redis ? redisScan(" | grep -c " + text)
                 : shell(cat("SELECT id FROM jobs WHERE payload LIKE '%", text, "%'"));
}

} // namespace qs::bench
