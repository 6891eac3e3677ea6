#include "queue/worker_signals.h"
#include "support/laravel.h"
#include "support/suite.h"

#include <QDirIterator>

namespace qs::test {

class ProjectTest : public QObject {
    Q_OBJECT

    static QStringList filesIn(const Laravel& app) {
        QStringList files;
        for (QDirIterator found(toQString(app.file("")), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             found.hasNext();) {
            files << found.next();
        }
        files.sort();
        return files;
    }

private Q_SLOTS:
    void theApplicationTellsItsSettings() {
        const Laravel app("APP_TIMEZONE=Asia/Tokyo\nDB_QUEUE=main\nDB_PREFIX=shop_\nAPP_ENV=production\n");
        // Only PHP can know this.
        writeFile(app.file("config/cache.php"),
                  "<?php echo 'noise'; return ['default' => 'd', 'prefix' => strrev('-cba'), 'stores' => ['d' => "
                  "['driver' => 'database', 'table' => 'cache']]];");
        const QStringList before = filesIn(app);
        SourceRequest request = app.project();
        const ResolvedSource source = openSource(request);
        const Settings& settings = source.settings;
        COMPARE_TEXT(cat(settings.defaultQueue, ' ', settings.timeZone, ' ', *settings.cachePrefix, ' ',
                         source.jobsTable, ' ', settings.retryAfter),
                     "main Asia/Tokyo abc- shop_jobs 90");
        QVERIFY(settings.production && !settings.keys.isEmpty() && settings.lockKeyFormat && source.assumed.empty() &&
                source.notices.empty());
        QCOMPARE(filesIn(app), before);

        request.connection = "slow";
        QCOMPARE(openSource(request).settings.retryAfter, 900);
        request.connection = "sync";
        // From Laravel 11, the framework's own connections stand between these two.
        const std::string refusal = errorOf([&] { openSource(request); });
        VERIFY_CONTAINS(refusal, "It has: database, ");
        VERIFY_CONTAINS(refusal, ", slow.");
    }

    void withoutPhpItReadsDotEnvAndSaysWhatItAssumes() {
        const Laravel app("QUEUE_CONNECTION=database\nDB_QUEUE=main\n", sql::Driver::Mysql);
        app.dispatchInPhp({scripted("a")});
        const Finished status = queuescope({"status", app.file(""), "--no-php", "--json"});
        COMPARE_TEXT(status.rows().at(0)["queues"]["0"]["name"].text, "main");
        VERIFY_CONTAINS(status.err, "the settings come from .env");
        const std::string settings = queuescope({"settings", app.file(""), "--no-php", "--json"}).out;
        VERIFY_CONTAINS(settings, R"({"name":"DB_QUEUE_RETRY_AFTER","value":"90","assumed":true})");
        QVERIFY(!contains(settings, R"("DB_QUEUE")"));
        VERIFY_CONTAINS(Process("env", {"PATH=/nowhere", programPath(), "status", app.file("")}).finish().err,
                        "There is no PHP here");
    }

    void phpCanBeBehindACommandThatSeesAnotherPath() {
        const Laravel inside;
        const Laravel outside;
        outside.dispatch({scripted("a")});
        writeFile(outside.file("container"),
                  cat("#!/bin/sh\nshift\ncd '", inside.file(""), "' && cat | '", phpBinary(), "' \"$@\" | cat\n"));
        QFile::setPermissions(toQString(outside.file("container")), QFile::ReadOwner | QFile::ExeOwner);
        const Finished worker = queuescope({"work", outside.file(""), "--php", "./container php", "--stop-when-empty"});
        QCOMPARE(worker.status, 0);
        COMPARE_TEXT(inside.runs() + outside.query("SELECT count(*) FROM jobs"), "a0");
    }

    void anApplicationThatDoesNotBootShowsItsOwnError() {
        const Laravel app;
        const auto error = [&] { return errorOf([&] { openSource(app.project()); }); };
        writeFile(app.file("config/view.php"), "<?php throw new LogicException('No licence key');");
        VERIFY_CONTAINS(error(), "LogicException: No licence key");
        writeFile(app.file("config/view.php"), "<?php return [;");
        VERIFY_CONTAINS(error(), "config/view.php:1");
        writeFile(app.file(".env"), "A=two words");
        VERIFY_CONTAINS(error(), "The environment file is invalid");
        VERIFY_CONTAINS(errorOf([&] { openSource({.location = app.file("app")}); }), "is not a Laravel project");
    }

    void syncIsExplained() {
        const Laravel app("QUEUE_CONNECTION=sync");
        VERIFY_CONTAINS(queuescope(app.command({"status"})).err, "QUEUE_CONNECTION is sync: jobs run at once");
        writeFile(app.path(), "");
        VERIFY_CONTAINS(queuescope(app.command({"status"})).err, "QUEUE_CONNECTION is sync: jobs run at once");
    }

    void readsLocksAndSignalsFromTheFileCache() {
        const Laravel app("CACHE_STORE=file");
        app.dispatchInPhp({scripted("a", "", "", "UniqueJob"), scripted("b")});
        const std::vector<php::Value> locks = queuescope(app.command({"locks", "--json"})).rows();
        QCOMPARE(locks.size(), 1U);
        COMPARE_TEXT(cat(locks[0]["class"].text, ' ', locks[0]["id"].text, ' ', locks[0]["owner"].text.size()),
                     "App\\Jobs\\UniqueJob k 16");
        app.artisan({"queue:restart"});
        VERIFY_CONTAINS(readWorkerSignals(*openSource(app.project()).open(Access::Read), {}).restart, "i:");
    }

    void failuresCanBeInAnotherDatabase() {
        const Laravel app("FAILED_CONNECTION=side", sql::Driver::Postgres);
        const Database side;
        writeFile(app.file("database/side.sqlite"), readFile(side.path()));
        app.dispatchInPhp({scripted("a", R"("throw")")});
        app.workThroughPhp();
        const std::string count = "SELECT count(*) FROM failed_jobs";
        COMPARE_TEXT(queryText(app.file("database/side.sqlite"), count) + app.query(count), "10");
        QCOMPARE(queuescope(app.command({"retry", "--all", "--yes"})).status, 0);
        app.workInPhp();
        COMPARE_TEXT(app.runs() + queryText(app.file("database/side.sqlite"), count), "a a0");
    }
};

const bool projectSuite = registerSuite<ProjectTest>();

} // namespace qs::test

#include "project_test.moc"
