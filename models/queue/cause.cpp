#include "queue/cause.h"

#include "base/text.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace qs {
namespace {

bool isAsciiDigit(char byte) {
    return byte >= '0' && byte <= '9';
}

bool isWordByte(char byte) {
    return isAsciiDigit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' || byte < 0;
}

std::size_t lengthOfRun(std::string_view text, std::string_view alsoAllowed) {
    const auto* end =
        std::ranges::find_if(text, [&](char byte) { return !isWordByte(byte) && alsoAllowed.find(byte) == notFound; });
    return static_cast<std::size_t>(end - text.begin());
}

bool startsWithUuid(std::string_view text) {
    constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    return text.size() >= shape.size() &&
           std::ranges::equal(shape, text.substr(0, shape.size()), [](char wanted, char byte) {
               return wanted == '-' ? byte == '-' : std::isxdigit(static_cast<unsigned char>(byte)) != 0;
           });
}

/// Appends the pattern of the word that `text` starts with, and returns its length.
std::size_t appendWord(std::string_view text, std::string& pattern) {
    constexpr std::size_t shortestToken = 8;
    const std::string_view word = text.substr(0, lengthOfRun(text, ""));
    const std::size_t local = lengthOfRun(text, ".+-");
    if (startsWithUuid(text)) {
        pattern += "ID";
        return 36;
    }
    if (const std::string_view domain = text.substr(std::min(local + 1, text.size()),
                                                    lengthOfRun(text.substr(std::min(local + 1, text.size())), ".-"));
        text.substr(local).starts_with('@') && contains(domain.substr(0, domain.size() - 1), ".")) {
        pattern += "EMAIL";
        return local + 1 + domain.size() - (domain.ends_with('.') ? 1 : 0);
    }
    const auto digits = static_cast<std::size_t>(std::ranges::count_if(word, isAsciiDigit));
    const bool looksRandom =
        word.size() >= shortestToken && digits > 0 && digits < word.size() &&
        (word.size() >= 20 || digits > 2 || word.find_first_not_of("0123456789abcdef") == notFound);
    const bool isName = pattern.ends_with('\\') || pattern.ends_with("SQLSTATE[");
    if (digits == 0 || looksRandom || isName) {
        pattern += looksRandom && !isName ? "ID" : word;
        return word.size();
    }
    for (std::size_t at = 0; at < word.size(); ++at) {
        if (!isAsciiDigit(word[at])) {
            pattern += word[at];
        } else if (at == 0 || !isAsciiDigit(word[at - 1])) {
            // "12.50", "1,204" and "3, 6, 9" are each one N.
            const std::size_t last = pattern.find_last_not_of(".,- :");
            const bool continues = at == 0 && last != notFound && pattern[last] == 'N' && pattern.size() - last <= 3 &&
                                   (last == 0 || !isWordByte(pattern[last - 1])) && !pattern.ends_with(": ");
            continues ? pattern.resize(last + 1) : pattern.push_back('N');
        }
    }
    return word.size();
}

/// Where the quotation that `text` starts with ends. An apostrophe inside a word closes none.
std::size_t endOfQuotation(std::string_view text) {
    std::size_t close = text.find(text.front(), 1);
    while (close != notFound && close + 1 < text.size() && isWordByte(text[close + 1])) {
        close = text.find(text.front(), close + 1);
    }
    return close;
}

/// Deployment tools give each release a folder of its own.
std::string_view pathInProject(std::string_view file) {
    const std::size_t vendor = file.find("/vendor/");
    const std::size_t start = vendor != notFound ? vendor : file.rfind("/app/");
    return start == notFound ? file : file.substr(start + 1);
}

} // namespace

std::string messagePattern(std::string_view message) {
    constexpr std::size_t comparedBytes = 600;
    // Laravel adds the statement with its values, and Guzzle the response's body on further lines.
    for (const std::string_view tail : {"\n", " (Connection: ", " (SQL: "}) {
        message = message.substr(0, message.find(tail));
    }
    std::string pattern;
    while (!message.empty() && pattern.size() < comparedBytes) {
        const char byte = message.front();
        const bool opensQuote = contains("'\"`", {&byte, 1}) && (pattern.empty() || !isWordByte(pattern.back()));
        std::size_t taken = 1;
        if (const std::size_t close = opensQuote ? endOfQuotation(message) : notFound; close != notFound) {
            pattern += cat(byte, "…", byte);
            taken = close + 1;
        } else if (isWordByte(byte)) {
            taken = appendWord(message.substr(0, comparedBytes), pattern);
        } else {
            pattern += byte;
        }
        message.remove_prefix(taken);
    }
    return shortened(trimmed(pattern), comparedBytes);
}

Cause Cause::of(std::string_view exceptionText) {
    const std::vector<Exception> exceptions = parseExceptions(exceptionText);
    if (exceptions.empty()) {
        return {};
    }
    const Exception& outermost = exceptions.front();
    // An anonymous class is named after its file, and a closure's file is its source code.
    return {outermost.className.substr(0, outermost.className.find_first_of(std::string_view("@\0", 2))),
            messagePattern(outermost.message),
            contains(outermost.file, "closure://") ? "a queued closure" : std::string(pathInProject(outermost.file)),
            outermost.line,
            outermost.className.starts_with("Illuminate\\Database\\") && contains(outermost.message, "reserved_at") &&
                contains(exceptionText, "markJobAsReserved")};
}

std::string Cause::id() const {
    const std::string key = cat(className, '\n', file, '\n', line, neverStarted ? '!' : '\n', message);
    std::array<char, 16> digits{};
    // The top bit is set so that every id has twelve digits.
    const std::uint64_t hash = (XXH3_64bits(key.data(), key.size()) >> 16U) | (1ULL << 47U);
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), hash, 16).ptr};
}

} // namespace qs
