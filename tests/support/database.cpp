#include "support/database.h"

#include "actions/dispatch.h"
#include "base/error.h"
#include "base/text.h"
#include "stores/sql/drivers.h"
#include "support/process.h"
#include "worker/handlers_file.h"

#include <fstream>

namespace qs::test {
namespace {

Outcome followScript(const std::string& logFile, const HandlerCall& call) {
    const php::Value& arguments = argumentsOf(call.job.payload().data());
    const std::string& label = arguments["label"].text;
    const std::string suffix =
        call.modelRows.empty() ? arguments["suffix"].text : " for " + call.modelRows.front()["name"].text;
    std::ofstream(logFile, std::ios::app) << cat(label, arguments["secret"].text, suffix, '\n');
    if (arguments["script"].entries.empty()) {
        return {};
    }
    const auto runs = std::ranges::count(split(readFile(logFile), '\n'), label);
    const std::vector<std::string> step = split(arguments["script"][cat(runs - 1)].text + ":0:0", ':');
    if (step[0] == "throw" || step[0] == "fail") {
        return {.kind = step[0] == "throw" ? Outcome::Kind::Threw : Outcome::Kind::Failed,
                .exception =
                    formatException({"RuntimeException", label + (step[0] == "throw" ? " threw." : " gave up."),
                                     "ScriptedJob.php", 1})};
    }
    if (step[0] == "release") {
        return {.kind = Outcome::Kind::Released, .delay = *parseInteger(step[1])};
    }
    for (const auto until = Steady::now() + std::chrono::milliseconds(*parseInteger(step[1])); Steady::now() < until;) {
        if (const auto interruption = call.interruption()) {
            return *interruption;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return {};
}

} // namespace

std::string queryText(const sql::Address& database, const std::string& statement) {
    const auto rows = sql::openDatabase(database, Access::Write)->collect(statement, {}, [](const sql::Row& row) {
        std::vector<std::string> fields;
        for (const php::Entry& column : row.toArray().entries) {
            fields.push_back(column.value.isNull() ? "null" : *column.value.toText());
        }
        return join(fields, "|");
    });
    return join(rows, " ");
}

std::string scripted(std::string_view label, std::string_view script, std::string_view more,
                     std::string_view shortClass) {
    return cat(R"({"job": "App\\Jobs\\)", shortClass, R"(", "arguments": {"label": ")", label,
               R"(", "key": "k", "script": [)", script, "]}", more.empty() ? "" : ", ", more, '}');
}

Handlers scriptedHandlers(const std::string& logFile) {
    const php::Value classes = parseJsonFile(readFile(sourceFile("tests/laravel/handlers.json")), "handlers.json");
    return readHandlers({classes, "handlers.json"}, [&](const std::string&, const JsonForm&) {
        return Handler{.run = [logFile](const HandlerCall& call) { return followScript(logFile, call); }};
    });
}

WorkerStatus workUntilEmpty(const Source& source, const Handlers& handlers, EngineOptions options,
                            const NativeOptions& native) {
    options.stopWhenEmpty = true;
    Engine engine(source, makeNativeRunner(handlers, native), std::move(options));
    if (!engine.waitUntilStopped(std::chrono::seconds(120))) {
        throw Error("The worker did not stop.");
    }
    return engine.status();
}

Database::Database(std::string_view relativePath) : m_path(file(relativePath)) {
    request.location = address.database = m_path;
}

Database::Database() : Database("queue.sqlite") {
    request.cachePrefix = "test-";
    writeFile(m_path, "");
    const auto connection = sql::openSqlite(m_path, Access::Write);
    connection->transaction([&] {
        for (const std::string& statement : split(readFile(sourceFile("resources/sample/laravel.sql")), ';')) {
            connection->execute(statement);
        }
        connection->execute("CREATE TABLE users (id integer primary key, name varchar)");
        connection->execute("INSERT INTO users (name) VALUES ('first'), ('second'), ('third')");
    });
}

std::string Database::file(std::string_view name) const {
    return m_folder.filePath(toQString(name)).toStdString();
}

std::string Database::runs() const {
    return join(split(readFile(file("runs.log")), '\n'), " ");
}

void Database::dispatch(const std::vector<std::string>& descriptions) const {
    dispatchDescribed(*workspace(), handlers().classes, {cat('[', join(descriptions, ","), ']'), "test"});
}

WorkerStatus Database::work(EngineOptions options, const NativeOptions& native) const {
    return workUntilEmpty(source(), handlers(), std::move(options), native);
}

void Database::addFailures(int count) const {
    const auto open = workspace();
    open->transaction([&] {
        for (int number = 1; number <= count; ++number) {
            OutgoingJob job{.command = php::Value::object("App\\Jobs\\ScriptedJob")};
            job.command.add("label", php::Value::string(cat('f', number)));
            const std::string uuid = randomUuid();
            open->requireFailures().record(
                {.queue = "default",
                 .payload = writePayload(job, {.uuid = uuid}, {}),
                 .failure = Failure{uuid, "database",
                                    formatException({"RuntimeException", cat("Broken ", number), "/app/Job.php", 7}),
                                    clock()}});
        }
    });
}

} // namespace qs::test
