#include "stores/redis/payload_text.h"

#include "base/text.h"
#include "stores/broker_store.h"

#include <algorithm>

namespace qs::redis {
namespace {

/// The position of the quote that closes the string which opens at `start`.
std::size_t endOfString(std::string_view text, std::size_t start) {
    for (std::size_t end = text.find('"', start + 1); end != notFound; end = text.find('"', end + 1)) {
        if ((end - text.find_last_not_of('\\', end - 1)) % 2 == 1) {
            return end;
        }
    }
    return text.size();
}

/// Calls `visit(key, json)` for each top-level field, until the text ends or stops making sense.
template <typename Visitor>
void forEachField(std::string_view text, const Visitor& visit) {
    int depth = 0;
    std::string_view key;
    std::size_t valueStart = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        if (character == '"') {
            const std::size_t start = std::exchange(at, endOfString(text, at));
            key = valueStart == 0 ? text.substr(start + 1, at - start - 1) : key;
        } else if (depth == 1 && character == ':') {
            valueStart = at + 1;
        } else if (depth == 1 && valueStart != 0 && (character == ',' || character == '}')) {
            visit(key, trimmed(text.substr(valueStart, at - valueStart)));
            valueStart = 0;
        } else if (character == '{' || character == '[') {
            ++depth;
        } else if (character == '}' || character == ']') {
            --depth;
        }
    }
}

std::string_view unquoted(std::string_view json) {
    return json.size() >= 2 && json.starts_with('"') ? json.substr(1, json.size() - 2) : json;
}

std::int64_t wholePartOf(std::string_view json) {
    constexpr std::int64_t farthest = 1'000'000'000'000;
    const std::string_view number = unquoted(json);
    return std::clamp<std::int64_t>(parseInteger(number.substr(0, number.find('.'))).value_or(0), 0, farthest);
}

} // namespace

Stamps readStamps(std::string_view payload) {
    Stamps stamps;
    UnixTime pushedAt = 0;
    Seconds delay = 0;
    forEachField(payload, [&](std::string_view key, std::string_view json) {
        if (json.starts_with('"') && (key == "uuid" || (key == "id" && stamps.name.empty()))) {
            stamps.name = unquoted(json);
        }
        stamps.attempts = key == "attempts" ? wholePartOf(json) : stamps.attempts;
        stamps.createdAt = key == "createdAt" ? wholePartOf(json) : stamps.createdAt;
        pushedAt = key == "pushedAt" ? wholePartOf(json) : pushedAt;
        delay = key == "delay" ? wholePartOf(json) : delay;
    });
    stamps.createdAt = std::max(stamps.createdAt, pushedAt);
    stamps.dueAt = stamps.createdAt == 0 ? 0 : stamps.createdAt + delay;
    return stamps;
}

JobId idOfPayload(std::string_view payload) {
    const std::string_view name = readStamps(payload).name;
    return hashedJobId(name.empty() ? payload : name);
}

std::string_view fieldOf(std::string_view payload, std::string_view key) {
    std::string_view found;
    forEachField(payload, [&](std::string_view name, std::string_view json) { found = name == key ? json : found; });
    return unquoted(found);
}

std::string withField(std::string_view payload, std::string_view key, std::string_view json) {
    std::string_view old;
    bool hasFields = false;
    forEachField(payload, [&](std::string_view name, std::string_view value) {
        hasFields = true;
        old = name == key ? value : old;
    });
    if (!old.empty()) {
        return std::string(payload).replace(static_cast<std::size_t>(old.data() - payload.data()), old.size(), json);
    }
    return cat(payload.substr(0, payload.rfind('}')), hasFields ? ",\"" : "\"", key, "\":", json, '}');
}

} // namespace qs::redis
