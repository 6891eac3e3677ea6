#include "queue/glance.h"

#include "base/text.h"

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
    std::string text;
    for (std::size_t stop = bytes.find_first_of("\"\\"); stop != notFound; stop = bytes.find_first_of("\"\\")) {
        text += bytes.substr(0, stop);
        if (bytes[stop] == '"') {
            return text.empty() ? std::nullopt : std::optional(text);
        }
        if (!bytes.substr(stop).starts_with(R"(\\)")) {
            break;
        }
        text += '\\';
        bytes.remove_prefix(stop + 2);
    }
    return std::nullopt;
}

} // namespace

std::string_view uuid(const DecodedJob& job) {
    const std::string_view bytes = job.row().payload;
    return hasStockLayout(bytes) ? bytes.substr(opening.size(), uuidLength) : job.uuid();
}

std::string displayName(const DecodedJob& job) {
    const std::string_view bytes = job.row().payload;
    auto name = hasStockLayout(bytes) ? plainString(bytes.substr(opening.size() + uuidLength + afterUuid.size())) : std::nullopt;
    return name ? std::move(*name) : std::string(job.payload().displayName());
}

std::string commandClass(const DecodedJob& job) {
    constexpr std::string_view field = R"("data":{"commandName":")";
    const std::string_view bytes = job.row().payload;
    const std::size_t at = hasStockLayout(bytes) ? bytes.find(field) : notFound;
    auto name = at == notFound ? std::nullopt : plainString(bytes.substr(at + field.size()));
    return name ? std::move(*name) : std::string(job.payload().commandClass());
}

bool mayBeInBatch(const Job& row) {
    constexpr std::string_view field = "batchId";
    const std::string_view bytes = row.payload;
    for (std::size_t at = bytes.find(field); at != notFound; at = bytes.find(field, at + 1)) {
        const std::size_t value = bytes.find_first_not_of("\\\";: ", at + field.size());
        if (value != notFound && bytes[value] != 'N' && !bytes.substr(value).starts_with("null")) {
            return true;
        }
    }
    // How every ciphertext starts.
    return contains(bytes, "eyJpdiI6");
}

} // namespace qs::glance
