#include "monitor/suggestions.h"

#include "base/text.h"
#include "monitor/listing.h"
#include "payload/arguments.h"
#include "payload/command.h"
#include "payload/secrets.h"
#include "payload/shapes.h"
#include "php/salvage.h"
#include "queue/cause.h"
#include "queue/qualifiers.h"

#include <algorithm>

namespace qs {
namespace {

void offerValue(SearchValues& values, const std::string& qualifier, std::string_view value) {
    constexpr std::size_t longest = 80;
    if (!value.empty() && value.size() <= longest && printable(value) == value) {
        ++values[qualifier][std::string(value)];
    }
}

void offerArguments(SearchValues& values, const php::Value& container, const std::string& prefix, int levels) {
    constexpr std::size_t mostEntries = 30;
    for (const php::Entry& entry :
         std::span(container.entries).first(std::min(container.entries.size(), mostEntries))) {
        const std::string_view name = nameIn(container, entry);
        if (entry.integerKey || isQueuePlumbing(name) || name.size() > 40 || isSecretName(name) ||
            name.find_first_of(" \t\r\n\":.") != notFound || printable(name) != name) {
            continue;
        }
        const php::Value& value = entry.value;
        if (value.isInstanceOf(modelIdentifierClass)) {
            offerValue(values, cat(prefix, name, ".id"), value["id"].toText().value_or(""));
        } else if (value.isString() && !php::looksSerialized(value.text) && !value.text.starts_with('{')) {
            offerValue(values, cat(prefix, name), value.text);
        } else if (!value.isString() && value.toText()) {
            offerValue(values, cat(prefix, name), describeValue(value));
        } else if (levels > 0 && !isEmbeddedModel(value)) {
            offerArguments(values, value, cat(prefix, name, '.'), levels - 1);
        }
    }
}

void offerValuesOf(SearchValues& values, const DecodedJob& job) {
    const Payload& payload = job.payload();
    offerValue(values, "queue", job.row().queue);
    offerValue(values, "class", payload.envelope.isNull() ? "" : shortNameOf(payload));
    offerValue(values, "batch", payload.batchId());
    for (const ModelReference& model : modelsOf(payload.data())) {
        const std::string_view name = php::shortClass(model.className);
        offerValue(values, "model", name);
        offerValue(values, "model", model.id.isArray() ? "" : cat(name, '#', model.id.toText().value_or("")));
    }
    offerArguments(values, givenArguments(payload.data()), "arg.", 1);
    for (const Exception& exception : job.exceptions()) {
        offerValue(values, "exception", php::shortClass(exception.className));
    }
    if (job.row().failure) {
        offerValue(values, "cause", Cause::of(job.row().failure->exception).id());
    }
}

/// The values that have `part` in them: those that start with it first, then the commonest.
std::vector<std::string> likelyValues(const SearchValues& values, std::string_view qualifier, std::string_view part) {
    std::vector<std::tuple<bool, int, std::string>> ranked;
    if (const auto known = values.find(qualifier); known != values.end()) {
        for (const auto& [value, rows] : known->second) {
            if (const qsizetype at = toQString(value).indexOf(toQString(part), 0, Qt::CaseInsensitive); at >= 0) {
                ranked.emplace_back(at > 0, -rows, value);
            }
        }
    }
    std::ranges::sort(ranked);
    std::vector<std::string> found(ranked.size());
    std::ranges::transform(ranked, found.begin(), [](const auto& item) { return std::get<2>(item); });
    return found;
}

std::vector<Suggestion> suggestValues(std::string_view qualifier, std::string_view part, Filter::Rows rows,
                                      const SearchValues& values) {
    std::vector<std::string> found = choicesFor(qualifier, rows);
    std::erase_if(found, [&](const std::string& choice) { return !choice.starts_with(part); });
    std::ranges::move(likelyValues(values, qualifier, part.substr(part.starts_with('"') ? 1 : 0)),
                      std::back_inserter(found));
    std::vector<Suggestion> suggestions(found.size());
    std::ranges::transform(found, suggestions.begin(),
                           [&](const std::string& value) { return Suggestion{Filter::term(qualifier, value), {}}; });
    return suggestions;
}

std::vector<Suggestion> suggestQualifiers(std::string_view part, Filter::Rows rows, const SearchValues& values) {
    std::vector<Suggestion> suggestions;
    for (const Qualifier& qualifier : qualifiersFor(rows)) {
        const std::string term = cat(qualifier.name, qualifier.field == Filter::Field::Argument ? '.' : ':');
        if (term.starts_with(part)) {
            suggestions.push_back({term, std::string(qualifier.hint)});
        }
    }
    if (rows != Filter::Rows::Jobs || part.size() < 2) {
        return suggestions;
    }
    for (const auto& [qualifier, known] : values) {
        if (part.starts_with("arg.") && qualifier.starts_with(part)) {
            suggestions.push_back({qualifier + ':', "such as " + known.begin()->first});
        }
    }
    for (const char* qualifier : {"class", "queue", "exception", "model"}) {
        std::ranges::move(suggestValues(qualifier, part, rows, values), std::back_inserter(suggestions));
    }
    return suggestions;
}

} // namespace

SearchValues gatherSearchValues(Workspace& workspace, bool withWaitingJobs) {
    constexpr int rowsFromEachEnd = 300;
    SearchValues values;
    for (const JobKind kind :
         withWaitingJobs ? std::vector{JobKind::Waiting, JobKind::Failed} : std::vector{JobKind::Failed}) {
        for (const bool newestFirst : {true, false}) {
            int rows = 0;
            forEachMatch(workspace, kind, {}, {.newestFirst = newestFirst}, [&](const DecodedJob& job) {
                offerValuesOf(values, job);
                return ++rows < rowsFromEachEnd;
            });
        }
    }
    return values;
}

std::size_t startOfLastTerm(std::string_view typed) {
    std::size_t start = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < typed.size(); ++at) {
        quoted = quoted != (typed[at] == '"');
        start = typed[at] == ' ' && !quoted ? at + 1 : start;
    }
    return start + (typed.substr(start).starts_with('-') ? 1 : 0);
}

std::vector<Suggestion> suggestTerms(std::string_view typed, Filter::Rows rows, const SearchValues& values) {
    constexpr std::size_t most = 14;
    const std::string_view term = typed.substr(startOfLastTerm(typed));
    const std::size_t colon = term.find(':');
    std::vector<Suggestion> suggestions =
        colon == notFound ? suggestQualifiers(term, rows, values)
                          : suggestValues(term.substr(0, colon), term.substr(colon + 1), rows, values);
    std::erase_if(suggestions, [&](const Suggestion& suggestion) { return suggestion.term == term; });
    suggestions.resize(std::min(suggestions.size(), most));
    return suggestions;
}

} // namespace qs
