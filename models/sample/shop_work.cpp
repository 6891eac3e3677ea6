#include "sample/shop_work.h"

#include "actions/dispatch.h"
#include "base/files.h"
#include "base/text.h"
#include "sample/sample.h"

namespace qs::sample {
namespace {

std::string model(std::string_view property, std::string_view shortClass, std::int64_t id,
                  std::string_view moreKeys = {}) {
    return cat('"', property, R"(": {"$model": "App\\Models\\)", shortClass, R"(", "connection": "sqlite", "id": )", id,
               moreKeys, '}');
}

std::string job(std::string_view shortClass, std::string_view arguments, std::string_view moreKeys = {}) {
    return cat(R"({"job": "App\\Jobs\\)", shortClass, R"(", "arguments": {)", arguments, '}', moreKeys, '}');
}

std::string notifyOwner(std::string_view subject) {
    return job("NotifyOwner", cat(R"("subject": ")", subject, '"'));
}

std::string reportChain(std::int64_t number) {
    const std::string report = cat(R"("report": "sales-)", number, '"');
    return cat(R"({"queue": "reports", "chain": [)", job("GenerateSalesReport", report), ',',
               job("UploadReport", report + R"(, "bucket": "shop-reports")"), ',',
               notifyOwner("The sales report is ready"), R"(], "catch": )", notifyOwner("The sales report failed"),
               '}');
}

std::string exportBatch(std::int64_t parts) {
    Work jobs;
    for (std::int64_t part = 0; part < parts; ++part) {
        jobs.push_back(job("ExportOrders", cat(R"("firstOrder": )", (part * 10) + 1, R"(, "count": 10)")));
    }
    return cat(R"({"name": "Export orders", "queue": "exports", "batch": [)", join(jobs, ","), R"(], "then": )",
               notifyOwner("The export is ready"), '}');
}

std::string importBatch(std::int64_t firstNumber) {
    Work jobs;
    for (std::int64_t line = 1; line <= 16; ++line) {
        const std::string email = cat("reader", firstNumber + line, line % 7 == 0 ? "(at)" : "@", "example.org");
        jobs.push_back(job("ImportCustomer", cat(R"("line": )", line, R"(, "email": ")", email, '"')));
    }
    return cat(R"({"name": "Import newsletter.csv", "queue": "imports", "allowFailures": true, "batch": [)",
               join(jobs, ","), R"(], "finally": )", notifyOwner("The import has run"), '}');
}

/// The first takes so long that the last runs out of tries waiting for the lock.
Work overlappingStatements(std::int64_t customer) {
    const auto update = [&](std::int64_t months) {
        return job("UpdateStatement", cat(model("customer", "Customer", customer), R"(, "months": )", months),
                   months == 1 ? R"(, "tries": 2)" : "");
    };
    return {update(24), update(1)};
}

/// The second is dropped, because the first holds the unique lock.
Work duplicateBalances(std::int64_t customer) {
    const std::string balance = job("RecalculateBalance", model("customer", "Customer", customer));
    return {balance, balance};
}

std::string booksJob(std::int64_t author) {
    return job("ProcessBooks", model("author", "Author", author, R"(, "relations": ["books"])"));
}

std::string searchCallable(std::int64_t book) {
    return cat(R"({"callable": ["App\\Services\\SearchIndex", "refresh", {"bookId": )", book,
               R"(}], "maravel": true})");
}

void append(Work& work, const Work& more) {
    work.insert(work.end(), more.begin(), more.end());
}

} // namespace

std::string orderJob(std::string_view shortClass, std::int64_t order, std::string_view moreKeys) {
    const std::string_view arguments = shortClass == "ChargeOrder" ? R"(, "currency": "EUR")" : R"(, "locale": "en")";
    return job(shortClass, cat(model("order", "Order", order), arguments), moreKeys);
}

std::string coverJob(std::int64_t book) {
    return job("ResizeCover", model("book", "Book", book) + R"(, "width": 800)");
}

Work openingWork() {
    // Whatever is delayed or sent back comes first, and is due again before the batches end.
    Work work = overlappingStatements(7);
    append(work, {orderJob("SendOrderConfirmation", 499, R"(, "delay": 3)"), reportChain(1), booksJob(1),
                  searchCallable(8), coverJob(4), coverJob(5)});
    append(work, duplicateBalances(12));
    for (std::int64_t order = 521; order <= 540; ++order) {
        append(work, {orderJob("ChargeOrder", order), orderJob("SendOrderConfirmation", order)});
    }
    append(work, {importBatch(0), exportBatch(60)});
    return work;
}

std::vector<Dispatched> dispatchTraffic(Workspace& workspace, const JobClasses& classes, std::int64_t second) {
    Work work;
    // A slow wave of orders, so that the charts have a shape.
    const std::int64_t orders = 1 + (std::abs((second % 24) - 12) / 3);
    for (std::int64_t index = 0; index < orders; ++index) {
        const std::int64_t order = 501 + (((second * 5) + index) % 100);
        append(work, {orderJob("ChargeOrder", order),
                      orderJob("SendOrderConfirmation", order, index == 0 ? R"(, "delay": 4)" : "")});
    }
    const std::int64_t round = second / 30;
    switch (second % 30) {
    case 2:
        append(work, duplicateBalances(1 + (round % 40)));
        break;
    case 5:
        append(work, {coverJob(1 + (round % 12)), searchCallable(1 + (round % 12)), booksJob(1 + (round % 4)),
                      job("Heartbeat", "")});
        break;
    case 9:
        work.push_back(reportChain(round + 2));
        break;
    case 13:
        append(work, overlappingStatements(1 + (round % 40)));
        break;
    case 18:
        work.push_back(round % 3 == 2 ? importBatch(second) : exportBatch(60));
        break;
    default:
        break;
    }
    return dispatchWork(workspace, classes, work);
}

std::vector<Dispatched> dispatchWork(Workspace& workspace, const JobClasses& classes, const Work& work) {
    return dispatchDescribed(workspace, classes, {cat('[', join(work, ","), ']'), "The sample"});
}

std::string resource(std::string_view name) {
    return readInput(cat(":/sample/", name));
}

} // namespace qs::sample
