#include "project/dotenv.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace qs {
namespace {

class DotEnvParser {
public:
    DotEnvParser(std::string_view text, std::string_view fileName)
        : m_text(QByteArrayView(text).toByteArray().replace("\r\n", "\n").replace('\r', '\n').toStdString()),
          m_fileName(fileName) {
        m_text += '\n';
    }

    std::map<std::string, std::string, std::less<>> parse() {
        for (; m_at < m_text.size(); m_at = m_text.find('\n', m_at) + 1) {
            m_entryStart = m_at;
            const std::size_t end = m_text.find_first_of("=#\n", m_at);
            std::string_view name = trimmed(std::string_view(m_text).substr(m_at, end - m_at));
            name = trimmed(name.substr(name.starts_with("export ") ? 7 : 0));
            if (name.find_first_of(" \t") != std::string_view::npos || (name.empty() && m_text[end] == '=')) {
                fail("this is not NAME=value");
            }
            if (m_text[end] == '=') {
                m_at = m_text.find_first_not_of(" \t", end + 1);
                m_values[std::string(name)] = readValue();
            }
        }
        return std::move(m_values);
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        const auto line = 1 + std::ranges::count(std::string_view(m_text).substr(0, m_entryStart), '\n');
        throw Error(cat(m_fileName, ", line ", line, ": ", cause, '.'));
    }

    std::string readValue() {
        std::string value;
        if (m_text[m_at] == '\'') {
            const std::size_t close = m_text.find_first_of("'\n", m_at + 1);
            if (m_text[close] != '\'') {
                fail("the quote is never closed");
            }
            value = m_text.substr(m_at + 1, close - m_at - 1);
            m_at = close + 1;
        } else if (m_text[m_at] == '"') {
            for (++m_at; m_text[m_at] != '"';) {
                value += m_text[m_at] == '\\' ? std::string(1, readEscape()) : readPiece();
                if (m_at >= m_text.size()) {
                    fail("the quote is never closed");
                }
            }
            ++m_at;
        } else {
            while (!contains(" \t#\n", {&m_text[m_at], 1})) {
                value += readPiece();
            }
        }
        if (const char following = m_text[m_text.find_first_not_of(" \t", m_at)];
            following != '#' && following != '\n') {
            fail("a value with spaces must be in quotes");
        }
        return value;
    }

    char readEscape() {
        const std::size_t index = std::string_view("\"\\$nrtfv").find(m_text[m_at + 1]);
        if (index == std::string_view::npos) {
            fail("a backslash in double quotes must be written twice");
        }
        m_at += 2;
        return std::string_view("\"\\$\n\r\t\f\v")[index];
    }

    /// One character, or the value of a ${NAME} that is known.
    std::string readPiece() {
        if (m_text.compare(m_at, 2, "${") == 0) {
            const std::size_t close = m_text.find_first_of("}\n", m_at);
            const auto known = m_values.find(m_text.substr(m_at + 2, close - m_at - 2));
            if (m_text[close] == '}' && known != m_values.end()) {
                m_at = close + 1;
                return known->second;
            }
        }
        return {m_text[m_at++]};
    }

    std::string m_text;
    std::string_view m_fileName;
    std::size_t m_at = 0;
    std::size_t m_entryStart = 0;
    std::map<std::string, std::string, std::less<>> m_values;
};

} // namespace

DotEnv::DotEnv(std::string_view text, std::string_view fileName) : m_values(DotEnvParser(text, fileName).parse()) {}

std::optional<std::string> DotEnv::get(std::string_view name) const {
    const auto found = m_values.find(name);
    const QString inherited = m_environmentWins ? qEnvironmentVariable(std::string(name).c_str()) : QString();
    if (found == m_values.end() && inherited.isNull()) {
        return std::nullopt;
    }
    const std::string value = inherited.isNull() ? found->second : inherited.toStdString();
    const QString word = toQString(value).toLower();
    if (word == u"null" || word == u"(null)") {
        return std::nullopt;
    }
    return word == u"empty" || word == u"(empty)" ? "" : value;
}

} // namespace qs
