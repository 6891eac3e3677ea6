#include "queue/job_class.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/command.h"

#include <QRegularExpression>

namespace qs {

KeyTemplate::KeyTemplate(std::string text) : m_text(std::move(text)) {
    if (const std::size_t open = m_text.rfind('{');
        open != std::string::npos && m_text.find('}', open) == std::string::npos) {
        throw Error("has a { that is never closed");
    }
}

std::string KeyTemplate::fill(const php::Value& command) const {
    std::string filled;
    std::string_view rest = m_text;
    for (std::size_t open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
        const std::size_t close = rest.find('}', open);
        const std::string_view path = rest.substr(open + 1, close - open - 1);
        const php::Value* argument = argumentsOf(command).findPath(path);
        const auto text = argument ? argument->toText() : std::nullopt;
        if (!text) {
            throw Error(cat("The lock key of ", handlerNameOf(command), " needs the argument {", path, "}, which ",
                            argument ? "is not a number or text." : "the job does not have."));
        }
        filled.append(rest.substr(0, open)).append(*text);
        rest.remove_prefix(close + 1);
    }
    return filled.append(rest);
}

std::string conventionalTable(std::string_view modelClass) {
    static const QRegularExpression wordStart(u"(?<=.)(?=[A-Z])"_qs);
    static const std::vector<std::pair<QRegularExpression, QString>> plurals{
        {QRegularExpression(u"person$"_qs), u"people"_qs},
        {QRegularExpression(u"child$"_qs), u"children"_qs},
        {QRegularExpression(u"([^aeiou])y$"_qs), u"\\1ies"_qs},
        {QRegularExpression(u"(ss|us|x|ch|sh)$"_qs), u"\\1es"_qs},
        {QRegularExpression(u"([^s])$"_qs), u"\\1s"_qs},
    };
    QString table = toQString(php::shortClass(modelClass)).replace(wordStart, u"_"_qs).toLower();
    for (const auto& [ending, plural] : plurals) {
        if (table.contains(ending)) {
            return table.replace(ending, plural).toStdString();
        }
    }
    return table.toStdString();
}

} // namespace qs
