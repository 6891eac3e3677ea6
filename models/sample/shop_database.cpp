#include "sample/sample.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/payload.h"
#include "sample/shop_work.h"
#include "stores/sql/drivers.h"
#include "stores/sql/sql_workspace.h"

#include <QFile>
#include <QFileInfo>
#include <QScopeGuard>

namespace qs::sample {
namespace {

void createTables(sql::Connection& database) {
    database.transaction([&] {
        for (const std::string& statement : split(resource("laravel.sql") + resource("shop.sql"), ';')) {
            database.execute(statement);
        }
    });
}

std::string mailTimeout() {
    return "Symfony\\Component\\Mailer\\Exception\\TransportException: Connection to \"smtp.example.com:587\" timed "
           "out. in "
           "/var/www/shop/vendor/symfony/mailer/Transport/Smtp/Stream/SocketStream.php:154\nStack trace:\n"
           "#0 /var/www/shop/vendor/laravel/framework/src/Illuminate/Mail/Mailer.php(584): "
           "Symfony\\Component\\Mailer\\Transport\\Smtp\\SmtpTransport->send()\n"
           "#1 /var/www/shop/app/Jobs/SendOrderConfirmation.php(27): Illuminate\\Mail\\Mailer->send()\n"
           "#2 /var/www/shop/vendor/laravel/framework/src/Illuminate/Container/BoundMethod.php(36): "
           "App\\Jobs\\SendOrderConfirmation->handle()\n"
           "#3 {main}";
}

/// The night before: the mail server was down, and a worker died with a job in its hands.
void addPast(sql::SqlWorkspace& workspace, const JobClasses& classes) {
    Work mails;
    for (std::int64_t order = 481; order <= 486; ++order) {
        mails.push_back(orderJob("SendOrderConfirmation", order));
    }
    const std::vector<Dispatched> undelivered = dispatchWork(workspace, classes, mails);
    const Dispatched dropped = dispatchWork(workspace, classes, {orderJob("SendOrderConfirmation", 490)}).front();
    const UnixTime now = workspace.settings().now();
    workspace.transaction([&] {
        UnixTime failedAt = now - 3000;
        for (const Dispatched& mail : undelivered) {
            Job row = *workspace.requireJobs().find(*mail.id);
            row.failure = Failure{mail.uuid, workspace.settings().connection, mailTimeout(), failedAt += 240};
            workspace.requireFailures().record(row);
            workspace.requireJobs().remove(row.id);
        }
        workspace.connectionOf(sql::Role::Jobs)
            ->execute(
                "UPDATE jobs SET attempts = 1, reserved_at = ?1, available_at = ?1, created_at = ?1 WHERE id = ?2",
                {now - 200, *dropped.id});
        workspace.requireLocks().acquire({cat(cachePrefix, "nightly-stock-sync"), "h3Xw0qLm7TzR5bKd", now + 1800}, now);
    });
}

} // namespace

void writeDatabase(const std::string& path) {
    QFile file(toQString(path));
    if (file.exists() && (file.size() > 0 || !QFileInfo(file).isFile())) {
        throw Error(cat(path, " already exists."), "Choose another name, or delete it first.");
    }
    if (!file.open(QIODevice::Append)) {
        throw Error(cat(path, " cannot be written: ", file.errorString().toStdString(), '.'));
    }
    file.close();
    auto removeUnfinished = qScopeGuard([&] { file.remove(); });

    const std::string absolutePath = QFileInfo(file).absoluteFilePath().toStdString();
    const auto database = sql::openSqlite(absolutePath, Access::Write);
    createTables(*database);
    sql::SqlWorkspace workspace(sql::discoverLayout({.database = absolutePath}, database->tables(), {}),
                                {.cachePrefix = std::string(cachePrefix), .lockKeyFormat = LockKeyFormat::Hashed},
                                Access::Write);
    const JobClasses classes = handlers(absolutePath).classes;
    addPast(workspace, classes);
    dispatchWork(workspace, classes, openingWork());
    removeUnfinished.dismiss();
}

bool isSample(Workspace& workspace) {
    return workspace.records() && workspace.records()->hasColumn("queuescope_sample", "version");
}

} // namespace qs::sample
