#include "app/command.h"

#include "app/sources.h"
#include "app/terminal.h"
#include "app/terminal_prompt.h"
#include "base/text.h"
#include "connections/saved.h"
#include "project/location.h"

namespace qs {

std::vector<std::string> Invocation::arguments() const {
    std::vector<std::string> all;
    for (const QString& argument : m_parser.positionalArguments()) {
        all.push_back(argument.toStdString());
    }
    return all;
}

std::optional<std::string> Invocation::text(const char* option) const {
    return has(option) ? std::optional(m_parser.value(QString::fromLatin1(option)).toStdString()) : std::nullopt;
}

std::optional<std::int64_t> Invocation::number(const char* option, std::int64_t least, std::int64_t most) const {
    const auto given = text(option);
    const auto value = given ? parseInteger(*given) : std::nullopt;
    if (given && (!value || value < least || value > most)) {
        throw UsageError(
            cat("--", option, " must be a whole number from ", least, " to ", most, ", not \"", *given, "\"."));
    }
    return value;
}

SourceRequest Invocation::sourceRequest(std::size_t position) const {
    constexpr UnixTime year9999 = 253'402'300'799;
    const std::vector<std::string> given = arguments();
    const std::string location = position < given.size() ? given[position] : "";
    if (location.empty() && (position < given.size() || has("ssh"))) {
        throw UsageError("SOURCE is empty.");
    }
    if (text("ssh") == "") {
        throw UsageError("--ssh is empty.");
    }
    return resolveSavedName({.location = SshLocation{text("ssh").value_or(""), location}.joined(),
                             .envFile = text("env-file").value_or(""),
                             .connection = text("connection").value_or(""),
                             .laravelVersion = text("laravel").value_or(""),
                             .cachePrefix = text("cache-prefix"),
                             .tablePrefix = text("table-prefix"),
                             .now = number("now", 0, year9999),
                             .usePhp = !has("no-php"),
                             .phpCommand = text("php").value_or(""),
                             .databaseHost = text("db-host").value_or(""),
                             .ask = terminal::prompter(),
                             .readOnly = has("read-only")});
}

OpenedSource Invocation::openSource() const {
    OpenedSource opened = openWithHandlers(sourceRequest(), {});
    std::ranges::for_each(opened.source.notices, terminal::note);
    return opened;
}

Filter Invocation::filter(Filter::Rows rows) const {
    try {
        // Given twice, both apply: dropping one would widen a delete.
        Filter parsed(m_parser.values(u"filter"_qs).join(u' ').toStdString());
        parsed.requireSuitedTo(rows);
        return parsed;
    } catch (const Error& error) {
        throw UsageError(error.what(), error.advice());
    }
}

JobKind Invocation::jobKind(std::size_t position) const {
    const std::string word = arguments().at(position);
    if (word != "job" && word != "failed") {
        throw UsageError(cat(R"(Expected "job" or "failed", not ")", word, "\"."));
    }
    return word == "job" ? JobKind::Waiting : JobKind::Failed;
}

} // namespace qs
