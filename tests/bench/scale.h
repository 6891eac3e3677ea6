#pragma once

#include "bench.h"
#include "support/brokers.h"

/// Every feature on each store, at one size.
namespace qs::bench {

enum class Store { Sqlite, Mysql, Postgres, Redis };

std::string nameOf(Store store);

struct Size {
    std::int64_t jobs;
    std::int64_t failures;
    /// And as many locks.
    std::int64_t batches;
};

/// A Laravel app whose stores hold that many varied rows. With Redis, the failures and batches are in SQLite.
class BusyApp {
public:
    BusyApp(Store kind, const Size& rows);

    /// The words that run a command of Queuescope on it.
    test::Words ours(test::Words words) const;
    /// Those that make the store's own shell read every job, or find text in them.
    test::Words bareScan() const;
    test::Words bareSearch(const std::string& text) const;

    const Store store;
    const Size size;
    std::unique_ptr<test::RedisServer> redis;
    std::unique_ptr<test::Laravel> app;
    SourceRequest request;
    std::string someBatch;

private:
    test::Words shell(const std::string& statement) const;
    test::Words redisScan(const std::string& pipe) const;
};

/// Takes one figure of the table.
using Record = std::function<void(const std::string& row, const std::string& figure)>;

/// The actions come last, because they use up the failures.
void timeReading(const BusyApp& busy, const Record& record);
void timeWindow(const BusyApp& busy, const Record& record);
void timeActions(const BusyApp& busy, const Record& record);
void timeAtScale(const Size& size, const std::vector<Store>& stores);

/// The process that timeWindow() starts, so that its start, memory and processor time are the window's alone.
void driveWindow(const std::string& orders);
/// The sample's window, traffic and worker for that long.
void soak(std::chrono::minutes length);

/// "1.2 s, 2.1×", of the baseline's time.
std::string timesAsLong(Steady::duration took, Steady::duration baseline);
Steady::duration medianOfThree(const test::Laravel& app, const test::Words& words);

} // namespace qs::bench
