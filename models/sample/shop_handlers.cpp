#include "sample/sample.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/command.h"
#include "sample/shop_work.h"
#include "stores/sql/drivers.h"
#include "worker/handlers_file.h"

#include <thread>

namespace qs::sample {
namespace {

/// Ends a handler early with this outcome.
class EarlyOutcome : public std::exception {
public:
    explicit EarlyOutcome(Outcome outcome) : m_outcome(std::make_shared<Outcome>(std::move(outcome))) {}
    const Outcome& outcome() const { return *m_outcome; }

private:
    std::shared_ptr<const Outcome> m_outcome;
};

/// What a shop job has at hand.
class ShopJob {
public:
    ShopJob(const std::string& path, const HandlerCall& call) : m_path(path), m_call(call) {}

    std::int64_t attempt() const { return m_call.job.row().attempts; }
    std::int64_t number(std::string_view name) const { return argument(name).toInteger().value_or(0); }
    const std::string& text(std::string_view name) const { return argument(name).text; }

    /// A column of the job's first model.
    const php::Value& column(std::string_view name) const {
        if (m_call.modelRows.empty()) {
            raise("ArgumentCountError", "The job was given no model.");
        }
        return m_call.modelRows.front()[name];
    }
    std::int64_t modelId() const { return column("id").number; }

    sql::Connection& database() {
        if (!m_database) {
            m_database = sql::openSqlite(m_path, Access::Write);
            m_database->cancelOn(m_call.abort);
        }
        return *m_database;
    }

    void write(const std::string& statement, sql::Params params) {
        database().transaction([&] { database().execute(statement, params); });
    }

    /// The time that a mail server, a gateway or a bucket would take.
    void awaitService(std::int64_t milliseconds) const {
        for (const auto until = Steady::now() + std::chrono::milliseconds(milliseconds); Steady::now() < until;) {
            if (auto interruption = m_call.interruption()) {
                throw EarlyOutcome(std::move(*interruption));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }

    [[noreturn]] void raise(std::string_view className, const std::string& message) const {
        const std::string file = cat("/var/www/shop/app/Jobs/", shortNameOf(m_call.job.payload()), ".php");
        throw EarlyOutcome(
            {.kind = Outcome::Kind::Threw, .exception = formatException({std::string(className), message, file, 31})});
    }

private:
    const php::Value& argument(std::string_view name) const { return argumentsOf(m_call.job.payload().data())[name]; }

    const std::string& m_path;
    const HandlerCall& m_call;
    std::unique_ptr<sql::Connection> m_database;
};

void sendOrderConfirmation(ShopJob& job) {
    job.awaitService(60);
    job.write("INSERT INTO outbox (recipient, subject) SELECT email, 'Your order ' || ? FROM customers WHERE id = ?",
              {job.modelId(), job.column("customer_id").number});
}

void chargeOrder(ShopJob& job) {
    job.awaitService(80);
    if (job.attempt() == 1 && job.modelId() % 11 == 0) {
        job.raise("Illuminate\\Http\\Client\\ConnectionException",
                  "cURL error 28: the payment gateway did not answer in time.");
    }
    if (job.database().scalar("SELECT 1 FROM customers WHERE id = ? AND card = '0002'",
                              {job.column("customer_id").number})) {
        job.raise("App\\Exceptions\\PaymentDeclined", cat("The card for order ", job.modelId(), " was declined."));
    }
    job.write("UPDATE orders SET status = 'paid' WHERE id = ?", {job.modelId()});
}

void resizeCover(ShopJob& job) {
    job.awaitService(120);
    if (job.column("cover_width").isNull()) {
        job.raise("RuntimeException", cat("\"", job.column("title").text, "\" has no cover image."));
    }
    job.write("UPDATE books SET cover_width = min(cover_width, ?) WHERE id = ?", {job.number("width"), job.modelId()});
}

void processBooks(ShopJob& job) {
    job.write(
        "UPDATE authors SET catalogue_cents = (SELECT sum(price) FROM books WHERE author_id = authors.id) WHERE id = ?",
        {job.modelId()});
}

void generateSalesReport(ShopJob& job) {
    job.awaitService(400);
    job.write(
        "INSERT OR REPLACE INTO reports (name, body) SELECT ?, group_concat(line, char(10)) FROM "
        "(SELECT title || ': ' || sum(cents) AS line FROM orders JOIN books ON books.id = book_id GROUP BY title)",
        {job.text("report")});
}

void uploadReport(ShopJob& job) {
    job.awaitService(300);
    job.write("UPDATE reports SET url = 's3://' || ? || '/' || name WHERE name = ?",
              {job.text("bucket"), job.text("report")});
}

void notifyOwner(ShopJob& job) {
    job.awaitService(60);
    job.write("INSERT INTO outbox (recipient, subject) VALUES ('owner@example.com', ?)", {job.text("subject")});
}

void exportOrders(ShopJob& job) {
    job.awaitService(130);
    job.write(
        "INSERT OR REPLACE INTO export_parts SELECT ?1, group_concat(id || ',' || cents || ',' || status, char(10)) "
        "FROM orders WHERE id >= ?1 AND id < ?1 + ?2",
        {job.number("firstOrder"), job.number("count")});
}

void importCustomer(ShopJob& job) {
    job.awaitService(60);
    if (!contains(job.text("email"), "@")) {
        job.raise("UnexpectedValueException",
                  cat("Line ", job.number("line"), ": \"", job.text("email"), "\" is not an email address."));
    }
    job.write("INSERT OR IGNORE INTO customers (email) VALUES (?)", {job.text("email")});
}

void recalculateBalance(ShopJob& job) {
    job.awaitService(200);
    job.write("UPDATE customers SET balance = (SELECT total(cents) FROM orders WHERE customer_id = customers.id AND "
              "status = 'new') WHERE id = ?",
              {job.modelId()});
}

void updateStatement(ShopJob& job) {
    job.awaitService(std::min<std::int64_t>(job.number("months"), 120) * 130);
    job.write("INSERT OR REPLACE INTO statements SELECT ?1, count(*), total(cents) FROM orders WHERE customer_id = ?1",
              {job.modelId()});
}

void refreshSearchIndex(ShopJob& job) {
    job.write("UPDATE books SET search_text = lower(title || ' ' || (SELECT name FROM authors WHERE id = author_id)) "
              "WHERE id = ?",
              {job.number("bookId")});
}

/// An application queues one to see that a worker is alive, so running it is all there is to do.
void heartbeat(ShopJob& /*job*/) {}

} // namespace

Handlers handlers(const std::string& absolutePath) {
    static const std::map<std::string_view, void (*)(ShopJob&)> bodies{
        {"SendOrderConfirmation", sendOrderConfirmation},
        {"ChargeOrder", chargeOrder},
        {"ResizeCover", resizeCover},
        {"ProcessBooks", processBooks},
        {"GenerateSalesReport", generateSalesReport},
        {"UploadReport", uploadReport},
        {"NotifyOwner", notifyOwner},
        {"ExportOrders", exportOrders},
        {"ImportCustomer", importCustomer},
        {"RecalculateBalance", recalculateBalance},
        {"UpdateStatement", updateStatement},
        {"SearchIndex@refresh", refreshSearchIndex},
        {"Heartbeat", heartbeat},
    };
    const php::Value classes = parseJsonFile(resource("classes.json"), "classes.json");
    return readHandlers({classes, "classes.json"}, [&](const std::string& name, const JsonForm& /*entry*/) {
        return Handler{.run = [absolutePath, body = bodies.at(php::shortClass(name))](const HandlerCall& call) {
            ShopJob job(absolutePath, call);
            try {
                body(job);
            } catch (const EarlyOutcome& early) {
                return early.outcome();
            } catch (const Cancelled&) {
                return Outcome{.kind = Outcome::Kind::Interrupted};
            }
            return Outcome();
        }};
    });
}

} // namespace qs::sample
