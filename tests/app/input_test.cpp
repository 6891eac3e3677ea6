#include "stores/sql/drivers.h"
#include "support/database.h"
#include "support/process.h"
#include "support/server.h"
#include "support/suite.h"

#include <QDir>

namespace qs::test {

/// Files as editors, Windows and spreadsheets leave them.
class InputTest : public QObject {
    Q_OBJECT

    static std::vector<std::string> formsOf(const std::string& text) {
        const std::string windows = toQString(text).replace(u"\n"_qs, u"\r\n"_qs).toStdString();
        return {text, windows, "\xef\xbb\xbf" + windows, toQString(text).replace(u"\n"_qs, u" \t\n\n"_qs).toStdString(),
                std::string(trimmed(text))};
    }

    /// Writes a table again as an import would: each column becomes what `valueOf` makes of it.
    static void reimport(const Database& database, const std::string& table,
                         const std::function<std::string(const std::string&)>& valueOf) {
        std::vector<std::string> values;
        for (const std::string& column :
             split(database.query(cat("SELECT name FROM pragma_table_info('", table, "')")), ' ')) {
            values.push_back(cat(valueOf('"' + column + '"'), " AS \"", column, '"'));
        }
        database.query(cat("CREATE TABLE imported AS SELECT ", join(values, ", "), " FROM ", table));
        database.query("DROP TABLE " + table);
        database.query("ALTER TABLE imported RENAME TO " + table);
    }

    static void fill(const Database& database) {
        database.dispatch(std::vector<std::string>(11, scripted("a")));
        database.dispatch({scripted("later", "", R"("delay": 600)"), cat(R"({"batch": [)", scripted("b"), "]}")});
        database.query("UPDATE jobs SET reserved_at = created_at, attempts = 1 WHERE id = 2");
    }

    static Finished everythingIn(const Database& database, UnixTime now) {
        Finished all;
        for (const char* command : {"status", "jobs", "batches", "doctor"}) {
            const Finished one = queuescope({command, database.path(), "--json", "--now", cat(now)});
            all = {one.status, all.out + one.out, one.err};
        }
        return all;
    }

private Q_SLOTS:
    void anEnvFileGivesTheSameSettingsInEveryForm() {
        Database database;
        database.request = {.location = database.path(), .envFile = database.file("my café.env")};
        for (const std::string& text :
             formsOf("DB_QUEUE=réservations # for now\n# The cache\nexport CACHE_PREFIX='l\"été '\nAPP_ENV = "
                     "\"production\"\nDB_QUEUE_RETRY_AFTER=\"120\"\n")) {
            writeFile(database.request.envFile, text);
            const Settings settings = database.source().settings;
            COMPARE_TEXT(cat(settings.defaultQueue, '|', *settings.cachePrefix, '|', int{settings.production}, '|',
                             settings.retryAfter),
                         "réservations|l\"été |1|120");
        }
        // PHP passes bytes on as they are, whatever their encoding.
        writeFile(database.request.envFile, "CACHE_PREFIX=caf\xe9\n");
        COMPARE_TEXT(*database.source().settings.cachePrefix, "caf\xe9");
    }

    void dispatchAndHandlersFilesWorkInEveryFormAndFolder() {
        const std::vector<std::string> handlers = formsOf(
            "// Écrit à la main\n{\"Résumé\": {\n\"command\": [\"./my script\"], /* twice */ \"tries\": \"2\"\n}}\n");
        const std::vector<std::string> jobs =
            formsOf("[\n// Zoë's\n{\"job\": \"Résumé\", \"delay\": 0.0, \"arguments\": {\"name\": \"Zoë \\\"Z\\\"\", "
                    "\"zip\": \"007\"}}\n]\n");
        for (std::size_t form = 0; form < jobs.size(); ++form) {
            const Database database;
            const std::string folder = database.file("Mes tâches (2) #1");
            QDir().mkdir(toQString(folder));
            const std::string source = folder + "/la file 100%.sqlite";
            QFile::copy(toQString(database.path()), toQString(source));
            writeFile(folder + "/h.json", handlers[form]);
            writeFile(folder + "/j.json", jobs[form]);
            writeFile(folder + "/my script", "#!/bin/sh\ncat > got\n");
            QFile::setPermissions(toQString(folder + "/my script"), QFile::ReadOwner | QFile::ExeOwner);
            COMPARE_TEXT(queuescope({"dispatch", source, folder + "/j.json", "--handlers", folder + "/h.json"}).err,
                         "");
            QCOMPARE(queuescope({"work", source, "--handlers", folder + "/h.json", "--stop-when-empty"}).status, 0);
            VERIFY_CONTAINS(readFile(folder + "/got"), R"("name":"Zoë \"Z\"","zip":"007")");
            VERIFY_CONTAINS(readFile(folder + "/got"), R"("max_tries":2,)");
        }
    }

    void whatCannotBeReadIsNamed() {
        const Database database;
        const std::string file = database.file("jobs.json");
        for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
                 {std::string("\xff\xfe[\0]\0", 6), "is saved as UTF-16"},
                 {"{\r\n\"job\": \"A\",\r\n}", "line 3, column 1"},
                 {"{\"job\": \"Caf\xe9\"}", "UTF-8"},
                 {R"({"job": "App\Jobs\A"})", "write each backslash of a class name twice"},
                 {R"({"job": "A", "tries": "n/a"})", "tries must be a whole number"}}) {
            writeFile(file, text);
            VERIFY_CONTAINS(queuescope({"dispatch", database.path(), file}).err, cause);
        }
        COMPARE_TEXT(database.query("SELECT count(*) FROM jobs"), "0");
    }

    void numbersAsTextAreReadAsNumbers() {
        const Database database;
        fill(database);
        const UnixTime now = systemTime() + 1;
        const std::string clean = everythingIn(database, now).out;
        VERIFY_CONTAINS(clean, R"("ready":11,"delayed":1,"reserved":1,"expired":0,)");
        for (const char* table : {"jobs", "job_batches"}) {
            reimport(database, table, [](const std::string& column) {
                return column == "\"id\"" ? column : cat("CAST(", column, " AS TEXT)");
            });
        }
        const Finished imported = everythingIn(database, now);
        COMPARE_TEXT(imported.out + imported.err, clean);
    }

    void textInPlaceOfNullIsReadAsNullAndPointedOut() {
        for (const char* placeholder : {"", "NULL", "\\N"}) {
            const Database database;
            fill(database);
            const UnixTime now = systemTime() + 1;
            const std::string clean = everythingIn(database, now).out;
            database.query(cat("UPDATE jobs SET reserved_at = '", placeholder, "' WHERE reserved_at IS NULL"));
            database.query(
                cat("UPDATE job_batches SET cancelled_at = '", placeholder, "', finished_at = '", placeholder, '\''));
            const Finished imported = everythingIn(database, now);
            COMPARE_TEXT(imported.out, clean);
            VERIFY_CONTAINS(imported.err, "In jobs, an import has left text in place of NULL in reserved_at.");
            VERIFY_CONTAINS(imported.err, "cancelled_at and finished_at");
        }
    }

    void idsAsTextAreRefused() {
        // The second leaves the column without a type.
        for (const char* conversion : {"CAST(%1 AS TEXT)", "%1 || ''"}) {
            const Database database;
            fill(database);
            reimport(database, "jobs", [&](const std::string& column) {
                return toQString(conversion).arg(toQString(column)).toStdString();
            });
            const Finished result = queuescope({"status", database.path()});
            QCOMPARE(result.status, 1);
            VERIFY_CONTAINS(result.err, "The column jobs.id holds its numbers as text");
        }
    }

    void aServersTextColumnsAreReadOrNamed() {
        for (const sql::Driver driver : {sql::Driver::Mysql, sql::Driver::Postgres}) {
            const sql::Address address = Server::of(driver).createDatabase();
            // Its password has characters that a URL must encode.
            const std::string url = Server::urlOf(address);
            const auto connection = sql::openDatabase(address, Access::Write, {});
            connection->execute("DROP TABLE IF EXISTS jobs");
            connection->execute("CREATE TABLE jobs (id bigint primary key, queue text, payload text, attempts text, "
                                "reserved_at text, available_at text, created_at text)");
            connection->execute("INSERT INTO jobs VALUES (9, 'q', '{}', '0', NULL, '1700000000', '1700000000'), (10, "
                                "'q', '{}', '1', '1700000050', '1700000000', '1700000000')");
            const Finished result = queuescope({"status", url, "--json", "--now", "1700000060"});
            VERIFY_CONTAINS(
                result.out + result.err,
                driver == sql::Driver::Mysql
                    ? R"("ready":1,"delayed":0,"reserved":1,"expired":0,"total":2,"failed":0,"oldest_wait":60)"
                    : "The column jobs.attempts holds its numbers as text");
            connection->execute(driver == sql::Driver::Mysql ? "ALTER TABLE jobs MODIFY id varchar(20)"
                                                             : "ALTER TABLE jobs ALTER id TYPE text");
            VERIFY_CONTAINS(queuescope({"status", url}).err, "The column jobs.id holds its numbers as text");
        }
    }
};

const bool inputSuite = registerSuite<InputTest>();

} // namespace qs::test

#include "input_test.moc"
