#include "views/inspect/highlight.h"

#include "base/text.h"

#include <QRegularExpression>

#include <array>

namespace qs {

Markup highlightedPhp(std::string_view code) {
    static const QRegularExpression token(
        uR"re((//[^\n]*|/\*.*?\*/)|('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")|(\$\w+)|(\b\d[\d_.]*\b)|(?<![>:\\])\b()re"
        "function|fn|use|static|return|new|throw|if|else|elseif|foreach|for|while|do|as|match|switch|case|default|"
        "break|"
        "continue|try|catch|finally|instanceof|yield|echo|true|false|null|void|int|string|bool|array|float)\\b"_qs,
        QRegularExpression::DotMatchesEverythingOption);
    constexpr std::array tones{Tone::Muted, Tone::Good, Tone::Ready, Tone::Warning, Tone::Waiting};
    constexpr std::size_t longest = 8000;
    const QString source = toQString(shortened(code, longest));
    const auto piece = [&](qsizetype from, qsizetype to) {
        return Markup::text(source.mid(from, to - from).toStdString(), 4 * longest);
    };
    Markup markup;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : token.globalMatch(source)) {
        const Tone tone = tones.at(static_cast<std::size_t>(match.lastCapturedIndex() - 1));
        markup = markup +
                 (piece(done, match.capturedStart()) + piece(match.capturedStart(), match.capturedEnd()).toned(tone));
        done = match.capturedEnd();
    }
    return (markup + piece(done, source.size())).code();
}

Tone toneOf(php::Type type) {
    switch (type) {
    case php::Type::Null:
        return Tone::Muted;
    case php::Type::Bool:
    case php::Type::Enum:
        return Tone::Waiting;
    case php::Type::Int:
    case php::Type::Float:
        return Tone::Ready;
    case php::Type::String:
        return Tone::Good;
    default:
        return Tone::Neutral;
    }
}

} // namespace qs
