#include "stores/sqs/overflow.h"

#include "stores/sqs/client.h"

#include <utility>

namespace qs::sqs {
namespace {

constexpr std::string_view overflowLabel = "Payload in the cache";

php::Value askAboutOverflow(const Overflow& overflow, const char* action, const std::string& body) {
    try {
        return overflow.settings.application->ask(
            "Overflow", objectOf({{"action", action}, {"body", body}, {"store", *overflow.address.overflowStore}}),
            overflow.stop);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        // A cache that is down must not end the worker.
        throw StoreError(error.what(), error.advice());
    }
}

} // namespace

Job Overflow::resolved(Job row) const {
    if (address.overflowStore && settings.application && row.payload.starts_with(R"({"@pointer":)")) {
        if (const php::Value stored = askAboutOverflow(*this, "get", row.payload); stored.isString()) {
            row.labels.emplace_back(overflowLabel, std::exchange(row.payload, stored.text));
        }
    }
    return row;
}

void Overflow::forget(const Job& row) const {
    if (const std::string pointer = labelOf(row, overflowLabel); address.forgetsOverflow && !pointer.empty()) {
        askAboutOverflow(*this, "forget", pointer);
    }
}

std::string Overflow::bodyOf(const Job& row) {
    const std::string pointer = labelOf(row, overflowLabel);
    return pointer.empty() ? row.payload : pointer;
}

} // namespace qs::sqs
