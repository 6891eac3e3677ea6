#include "app/help.h"

#include <algorithm>

namespace qs {
namespace {

/// help_test requires one for each command, and gives each to its command's parser.
constexpr auto commandExamples = std::to_array<Example>({
    {"", "~/code/shop", "Open a project in the window"},
    {"", "mysql://forge@127.0.0.1/shop --page failed", "Open a database at its failures"},
    {"status", ".", "What is waiting in the project in this folder"},
    {"status", "redis://127.0.0.1 --watch", "Count again each second"},
    {"status", ". --prometheus", "The same figures for existing monitoring"},
    {"doctor", ".", "Why the queue is stuck, and the command that mends it"},
    {"jobs", ". --filter 'queue:mail state:reserved'", "What is running on one queue"},
    {"jobs", ". --filter 'model:Author#42' --json", "The jobs about one model, for a script"},
    {"failed", ". --filter class:SendInvoice --limit 20", "The latest failures of one class"},
    {"causes", ".", "What is going wrong, with a filter for each cause"},
    {"batches", ". --filter state:running", "The batches that are under way"},
    {"locks", ".", "Who holds each lock, and who waits for it"},
    {"show", ". failed 1204", "A failure's arguments and its trace"},
    {"show", ". job 88 --as markdown", "A job, for a bug report"},
    {"decode", "payload.json --env-file .env", "An encrypted payload, with the application's key"},
    {"export", ". failed --output failures.csv", "Every failure, for a spreadsheet"},
    {"retry", ". --filter class:SendInvoice --dry-run", "See what a retry would do"},
    {"retry", ". --all --spread 10m --yes", "Retry everything without flooding the workers"},
    {"retry", ". 1204 --set total=129.5", "Correct an argument first"},
    {"delete", ". failed --filter class:SendInvoice", "Delete one class's failures"},
    {"delete", ". job 88 89", "Delete two waiting jobs"},
    {"run-now", ". --filter 'queue:mail state:delayed'", "Stop waiting for a backoff"},
    {"delay", ". --for 1h --filter class:SyncStock", "Hold jobs back while a service is down"},
    {"move", ". --to slow --filter class:BuildReport", "Get slow jobs out of the way"},
    {"release", ". --filter state:expired", "Free the jobs of a worker that died"},
    {"clear", ". mail", "Empty a queue"},
    {"prune", ". failed --older-than 30d", "Delete old failures"},
    {"batch", ". retry --filter state:stranded", "Retry the failures that hold batches up"},
    {"batch", ". repair --filter state:missing-jobs", "Let batches finish whose jobs are gone"},
    {"unlock", ". --filter state:orphan", "Release the locks that no job holds"},
    {"pause", ". mail --for 30m", "Pause one queue for half an hour"},
    {"resume", ". --all", "Resume every paused queue"},
    {"restart", ".", "Have the workers pick up a deployment"},
    {"history", ".", "What was done, and what can be undone"},
    {"undo", ".", "Take back the last action"},
    {"horizon", "redis://127.0.0.1 supervisors", "Horizon's supervisors and their processes"},
    {"queues", "beanstalkd://127.0.0.1", "Each tube's figures"},
    {"sample-queue", ". default --limit 5", "Look at five SQS messages"},
    {"purge", ". default", "Empty an SQS queue"},
    {"redrive", ". default-dead", "Move dead letters back"},
    {"kick", "beanstalkd://127.0.0.1 default", "Make buried jobs ready"},
    {"pause-tube", "beanstalkd://127.0.0.1 default --for 600", "Pause a tube for ten minutes"},
    {"dispatch", ". jobs.json", "Queue what a file describes"},
    {"work", ". --queue high,default --concurrency 4", "Run a project's jobs, four at a time"},
    {"work", "database.sqlite --handlers handlers.json --stop-when-empty", "Drain a queue with programs of your own"},
    {"connections", "add production mysql://forge@127.0.0.1/shop --ssh forge@web1 --ask-password",
     "Save a database that is reached through SSH"},
    {"connections", "test production", "Find out why it does not answer"},
    {"settings", ".", "Check which database and cache were found"},
    {"sample", "shop.sqlite", "A database to try the commands on"},
    {"completion", "bash", "The script for Bash"},
    {"manual", "", "The source of the manual page"},
});

} // namespace

std::vector<Example> examplesOf(const Command& command) {
    std::vector<Example> found;
    std::ranges::copy_if(commandExamples, std::back_inserter(found),
                         [&](const Example& example) { return example.command == command.name; });
    return found;
}

} // namespace qs
