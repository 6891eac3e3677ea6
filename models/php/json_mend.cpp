#include "php/json_mend.h"

#include "base/text.h"

#include <algorithm>

namespace qs::php {

MendedJson::MendedJson(std::string_view original) : m_original(original) {
    m_text.reserve(original.size() + 1);
    while (m_at < original.size()) {
        const std::string_view rest = original.substr(m_at);
        const std::size_t next = rest.front() == ',' ? rest.find_first_not_of(" \t\r\n", 1) : notFound;
        if (rest.front() == '"') {
            copyString();
        } else if (next != notFound && (rest[next] == '}' || rest[next] == ']')) {
            replace(1, "", "Removed a comma before a closing bracket.");
        } else if (rest.starts_with("\u00a0")) {
            replace(2, " ", "Read no-break spaces as spaces.");
        } else {
            m_text += original[m_at++];
        }
    }
}

std::size_t MendedJson::originalOffset(std::size_t offset) const {
    const auto& [mended, original] =
        *std::prev(std::ranges::upper_bound(m_changes, offset, {}, [](const auto& change) { return change.first; }));
    return std::min(original + offset - mended, m_original.size());
}

/// A string that is cut short is closed, so that its start can be read.
void MendedJson::copyString() {
    m_text += m_original[m_at++];
    while (m_at < m_original.size() && m_original[m_at] != '"') {
        const auto byte = static_cast<unsigned char>(m_original[m_at]);
        if (byte == '\\') {
            copyEscape();
        } else if (byte == '\n' || byte == '\r') {
            replace(1, "", "Joined lines that were broken inside a string.");
        } else if (byte < ' ') {
            replace(1, cat("\\u00", byte / 16, "0123456789abcdef"[byte % 16]), "Escaped raw control characters.");
        } else if (byte >= 0x80) {
            copyWideCharacters();
        } else {
            m_text += m_original[m_at++];
        }
    }
    m_text += '"';
    ++m_at;
}

void MendedJson::copyEscape() {
    const std::string_view rest = m_original.substr(m_at + 1);
    const std::size_t hexEnd = std::min(rest.substr(0, 5).find_first_not_of("0123456789abcdefABCDEF", 1), rest.size());
    const bool unicode = rest.starts_with('u');
    const bool firstOfPair = unicode && rest.size() > 2 && (rest[1] | 0x20) == 'd' && contains("89abAB", {&rest[2], 1});
    if (rest.empty() || (unicode && hexEnd == rest.size() && rest.size() < 5) || (firstOfPair && rest.size() < 11)) {
        m_at = m_original.size();
    } else if (rest.front() == '\n' || rest.front() == '\r') {
        // The line was broken in the middle of this escape.
        const std::size_t next = std::min(rest.find_first_not_of("\r\n"), rest.size());
        replace(std::min(next + 1, rest.size()) + 1, cat('\\', rest.substr(next, 1)),
                "Joined lines that were broken inside a string.");
    } else if (contains("\"\\/bfnrtu", rest.substr(0, 1))) {
        m_text += m_original.substr(m_at, 2);
        m_at += 2;
    } else {
        replace(1, "\\\\", "Doubled backslashes that had lost their escape.");
    }
}

void MendedJson::copyWideCharacters() {
    const std::string_view rest = m_original.substr(m_at);
    const std::string_view run(rest.begin(),
                               std::ranges::find_if(rest, [](unsigned char byte) { return byte < 0x80; }));
    if (isUtf8(run)) {
        m_text += run;
        m_at += run.size();
    } else {
        replace(run.size(), toQString(run).toStdString(), "Replaced bytes that are not UTF-8.");
    }
}

void MendedJson::replace(std::size_t length, std::string_view with, std::string_view repair) {
    constexpr std::size_t mostTracked = 100'000;
    m_text += with;
    m_at += length;
    m_repairs.insert(repair);
    if (m_changes.size() < mostTracked) {
        m_changes.emplace_back(m_text.size(), m_at);
    }
}

} // namespace qs::php
