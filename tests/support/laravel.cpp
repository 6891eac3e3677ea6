#include "support/laravel.h"

#include "base/error.h"
#include "base/text.h"
#include "support/server.h"

#include <QRegularExpression>
#include <QTest>

#include <filesystem>

namespace qs::test {

std::string phpBinary() {
    return qEnvironmentVariable("PHP_BINARY", u"php"_qs).toStdString();
}

void addDriverRows(bool serversOnly) {
    QTest::addColumn<sql::Driver>("driver");
    for (const sql::Driver driver : {sql::Driver::Sqlite, sql::Driver::Mysql, sql::Driver::Postgres}) {
        if (!serversOnly || driver != sql::Driver::Sqlite) {
            QTest::newRow(nameOf(driver).c_str()) << driver;
        }
    }
}

std::string nameOf(sql::Driver driver) {
    return std::array{"SQLite", "MariaDB", "PostgreSQL"}.at(static_cast<std::size_t>(driver));
}

Laravel::Laravel(std::string_view moreSettings, sql::Driver driver) : Database("database/database.sqlite") {
    std::filesystem::copy(sourceFile("tests/laravel"), file(""), std::filesystem::copy_options::recursive);
    for (const char* folder : {"bootstrap/cache", "storage/framework", "storage/logs"}) {
        std::filesystem::create_directories(file(folder));
    }
    std::string database;
    if (driver != sql::Driver::Sqlite) {
        address = Server::of(driver).createDatabase();
        request.location = Server::urlOf(address);
        database = cat("DB_CONNECTION=", driver == sql::Driver::Mysql ? "mysql" : "pgsql", "\nDB_PORT=", address.port,
                       "\nDB_DATABASE=", address.database, "\nDB_USERNAME=app\nDB_PASSWORD='", address.password, "'\n");
    }
    request.envFile = file(".env");
    writeFile(request.envFile, cat("APP_KEY=base64:", toBase64(std::string(32, 'k')),
                                   "\nCACHE_PREFIX=test-\nAPP_ENV=local\n", database, moreSettings));
    writeFile(path(), "");
    artisan({"migrate", "--force"});
    request.laravelVersion =
        QRegularExpression(uR"(\d+\.\d+)"_qs).match(toQString(artisan({"--version"}))).captured().toStdString();
}

SourceRequest Laravel::project() const {
    return {.location = file(""), .phpCommand = phpBinary()};
}

Words Laravel::command(Words arguments) const {
    arguments.insert(arguments.begin() + 1, {file(""), "--php", phpBinary()});
    return arguments;
}

Finished Laravel::workThroughPhp(Words options) const {
    options.insert(options.begin(), {"work", "--stop-when-empty", "--json"});
    return queuescope(command(std::move(options)));
}

std::unique_ptr<Process> Laravel::start(Words artisanArguments) const {
    artisanArguments.insert(artisanArguments.begin(), "artisan");
    return std::make_unique<Process>(phpBinary(), artisanArguments, file(""));
}

std::string Laravel::artisan(const Words& arguments) const {
    const Finished result = start(arguments)->finish();
    if (result.status != 0) {
        throw Error(cat("artisan ", join(arguments, " "), " failed: ", result.out, result.err));
    }
    return result.out;
}

void Laravel::dispatchInPhp(const std::vector<std::string>& descriptions) const {
    writeFile(file("work.json"), cat('[', join(descriptions, ","), ']'));
    artisan({"work:dispatch", file("work.json")});
}

void Laravel::workInPhp(const std::string& queues) const {
    artisan({"queue:work", "--stop-when-empty", "--sleep=0", "--queue=" + queues});
}

} // namespace qs::test
