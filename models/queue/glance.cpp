#include "queue/glance.h"

#include "base/text.h"
#include "php/skim.h"
#include "queue/scan.h"

#include <cstring>

namespace qs::glance {
namespace {

constexpr std::string_view opening = R"({"uuid":")";
constexpr std::string_view afterUuid = R"(","displayName":")";
constexpr std::size_t uuidLength = 36;

bool hasStockLayout(std::string_view bytes) {
    return bytes.starts_with(opening) && bytes.size() > opening.size() + uuidLength &&
           bytes.substr(opening.size() + uuidLength).starts_with(afterUuid);
}

/// The JSON string that `bytes` start inside of, unless it has escapes other than those of a class name.
std::optional<std::string> plainString(std::string_view bytes) {
    std::string text(bytes.substr(0, bytes.find('"')));
    auto kept = text.begin();
    for (auto byte = text.begin(); byte != text.end(); *kept++ = *byte++) {
        if (*byte == '\\') {
            ++byte;
            if (byte == text.end() || *byte != '\\') {
                return std::nullopt;
            }
        }
    }
    text.erase(kept, text.end());
    return text.empty() ? std::nullopt : std::optional(std::move(text));
}

/// Quicker than find(), which stops at each occurrence of the first character.
std::size_t positionOf(std::string_view bytes, std::string_view part, std::size_t from = 0) {
    const void* found = memmem(bytes.data() + from, bytes.size() - from, part.data(), part.size());
    return found ? static_cast<std::size_t>(static_cast<const char*>(found) - bytes.data()) : notFound;
}

} // namespace

std::string_view uuid(const DecodedJob& job) {
    const std::string_view bytes = job.row().payload;
    return hasStockLayout(bytes) ? bytes.substr(opening.size(), uuidLength) : job.uuid();
}

std::string displayName(const DecodedJob& job) {
    const std::string_view bytes = job.row().payload;
    auto name = hasStockLayout(bytes) ? plainString(bytes.substr(opening.size() + uuidLength + afterUuid.size()))
                                      : std::nullopt;
    return name ? std::move(*name) : std::string(job.payload().displayName());
}

std::string commandClass(const DecodedJob& job) {
    constexpr std::string_view field = R"("data":{"commandName":")";
    const std::string_view bytes = job.row().payload;
    const std::size_t at = hasStockLayout(bytes) ? positionOf(bytes, field) : notFound;
    auto name = at == notFound ? std::nullopt : plainString(bytes.substr(at + field.size()));
    return name ? std::move(*name) : std::string(job.payload().commandClass());
}

bool mayBeEncrypted(const Job& row) {
    // A plain command is found near the start, which saves reading the rest.
    const std::string_view bytes = row.payload;
    const bool plain = hasStockLayout(bytes) && contains(bytes.substr(0, 600), R"(","command":"O:)");
    return !plain && contains(bytes, Narrowing::ciphertextStart);
}

bool mayBeInBatch(const Job& row) {
    constexpr std::string_view field = "batchId";
    const std::string_view bytes = row.payload;
    for (std::size_t at = positionOf(bytes, field); at != notFound; at = positionOf(bytes, field, at + 1)) {
        const std::size_t value = bytes.find_first_not_of("\\\";: ", at + field.size());
        if (value != notFound && bytes[value] != 'N' && !bytes.substr(value).starts_with("null")) {
            return true;
        }
    }
    return mayBeEncrypted(row);
}

Soundness soundness(const DecodedJob& job) {
    const std::string_view bytes = job.row().payload;
    const auto skimmed =
        contains(bytes.substr(0, 400), R"("job":"Illuminate\\Queue\\CallQueuedHandler@call")") && hasStockLayout(bytes)
            ? php::skimJson(bytes, "/data/command", "/timeout")
            : std::nullopt;
    if (skimmed && skimmed->text && skimmed->text->starts_with("O:") && php::isPlainlySerialized(*skimmed->text)) {
        return {true, skimmed->integer};
    }
    return {job.payload().isReadable(), job.payload().envelope["timeout"].toInteger()};
}

} // namespace qs::glance
