#pragma once

#include "support/laravel.h"

/// Each part prints rows of a Markdown table. docs/performance.md has the method.
namespace qs::bench {

struct Workload {
    std::string title;
    /// Describes that many jobs.
    std::function<std::vector<std::string>(std::size_t)> describe;
    std::size_t ourJobs;
    std::size_t stockJobs;
};

std::vector<std::string> emptyJobs(std::size_t jobs);
std::vector<std::string> emptyChains(std::size_t jobs);
std::vector<std::string> emptyBatches(std::size_t jobs);
/// Times both workers from their start to their exit, each on a queue of its own.
void compareWorkers(const std::string& title, const Workload& workload, sql::Driver driver,
                    const std::function<test::Words(const test::Laravel&)>& ourArguments);

void timeNativeRunner();
void timePhpRunner();

Steady::duration timeOf(const std::function<void()>& work);
/// Runs a program with its output thrown away. Throws Error when it fails.
Steady::duration timeProgram(const test::Laravel& app, test::Words words);
void printRow(const std::vector<std::string>& fields);
/// `ratio` is how many times faster Queuescope is.
void printComparison(const std::string& work, const std::string& ours, const std::string& theirs, double ratio);

} // namespace qs::bench
