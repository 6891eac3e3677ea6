#include "payload/job_options.h"

#include "base/text.h"

#include <algorithm>

namespace qs {
namespace {

std::optional<bool> readFlag(const php::Value& value) {
    return value.isNull() ? std::nullopt : std::optional(value.number != 0);
}

} // namespace

JobOptions JobOptions::over(const JobOptions& fallback) const {
    const auto either = [](const auto& own, const auto& other) { return own ? own : other; };
    return {.tries = either(tries, fallback.tries),
            .maxExceptions = either(maxExceptions, fallback.maxExceptions),
            .timeout = either(timeout, fallback.timeout),
            .retryUntil = either(retryUntil, fallback.retryUntil),
            .backoff = backoff.empty() ? fallback.backoff : backoff,
            .failOnTimeout = either(failOnTimeout, fallback.failOnTimeout),
            .deleteWhenMissingModels = either(deleteWhenMissingModels, fallback.deleteWhenMissingModels)};
}

JobOptions readJobOptions(const php::Value& fields, std::string_view triesKey) {
    const php::Value& retryUntil = fields["retryUntil"];
    const auto deadline = (retryUntil.isNull() ? fields["timeoutAt"] : retryUntil).toInteger();
    return {.tries = fields[triesKey].toInteger(),
            .maxExceptions = fields["maxExceptions"].toInteger(),
            .timeout = fields["timeout"].toInteger(),
            .retryUntil = deadline > 0 ? deadline : std::nullopt,
            .backoff = readBackoff(fields["backoff"]),
            .failOnTimeout = readFlag(fields["failOnTimeout"]),
            .deleteWhenMissingModels = readFlag(fields["deleteWhenMissingModels"])};
}

void writeJobOptions(const JobOptions& options, php::Value& command) {
    const auto store = [&](std::string_view name, const auto& option, auto toValue) {
        if (option) {
            command.set(name, toValue(*option));
        }
    };
    store("tries", options.tries, php::Value::integer);
    store("maxExceptions", options.maxExceptions, php::Value::integer);
    store("timeout", options.timeout, php::Value::integer);
    store("retryUntil", options.retryUntil, php::Value::integer);
    store("failOnTimeout", options.failOnTimeout, php::Value::boolean);
    store("deleteWhenMissingModels", options.deleteWhenMissingModels, php::Value::boolean);
    php::Value steps = php::Value::array();
    for (const Seconds step : options.backoff) {
        steps.append(php::Value::integer(step));
    }
    if (!steps.entries.empty()) {
        command.set("backoff", steps.entries.size() == 1 ? steps.entries.front().value : steps);
    }
}

std::string backoffText(const std::vector<Seconds>& steps) {
    std::string text;
    for (const Seconds step : steps) {
        text += cat(text.empty() ? "" : ",", step);
    }
    return text;
}

std::vector<Seconds> readBackoff(const php::Value& value) {
    std::vector<Seconds> steps;
    const auto addSteps = [&](const php::Value& scalar) {
        for (const std::string& part : split(scalar.toText().value_or(""), ',')) {
            // PHP's cast to int drops a fraction.
            const Seconds step = parseInteger(part.substr(0, part.find('.'))).value_or(0);
            steps.push_back(std::clamp<Seconds>(step, 0, longestSpan));
        }
    };
    addSteps(value);
    for (const php::Entry& entry : value.entries) {
        addSteps(entry.value);
    }
    return steps;
}

} // namespace qs
