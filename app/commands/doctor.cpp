#include "app/commands/list_output.h"
#include "app/help.h"
#include "base/text.h"
#include "base/words.h"
#include "monitor/diagnosis.h"
#include "monitor/listing.h"
#include "php/json.h"
#include "project/location.h"

namespace qs {
namespace {

std::string findingJson(const Problem& problem, const Finding& finding) {
    const ProblemKind& kind = *problem.kind;
    php::JsonWriter json;
    json.beginObject().key("code").string(kind.code).key("severity").string(nameOf(kind.severity)).key("subject");
    kind.subjectKind == SubjectKind::Job ? json.integer(parseInteger(finding.subject)) : json.string(finding.subject);
    json.key("message").string(cat(finding.evidence, ' ', kind.explanation)).key("evidence").string(finding.evidence);
    return json.key("fix").string(problem.fixFor(finding)).key("count").integer(problem.count).endObject().take();
}

/// The source as it was given, so that a fix can be pasted. A URL that may hold a secret is not repeated.
std::vector<std::string> sourceArguments(const Invocation& invocation) {
    const std::string location = invocation.arguments().front();
    const bool repeatable = isUrl(location) ? storableLocation(location) == location : !location.starts_with('-');
    std::vector<std::string> arguments{repeatable ? location : "SOURCE"};
    for (const QCommandLineOption& option : commonOptions()) {
        const std::string name = option.names().last().toStdString();
        // Either of these two would have the fix refused.
        if (invocation.has(name.c_str()) && name != "read-only" && name != "now") {
            arguments.push_back(flagOf(option));
            if (!option.valueName().isEmpty()) {
                arguments.push_back(invocation.text(name.c_str()).value_or(""));
            }
        }
    }
    return arguments;
}

bool hasFailures(Workspace& workspace) {
    bool found = false;
    forEachMatch(workspace, JobKind::Failed, Filter(), {}, [&](const DecodedJob&) {
        found = true;
        return false;
    });
    return found;
}

void printProblem(const Problem& problem, std::span<const Finding> findings, const std::vector<std::string>& source) {
    constexpr std::size_t shown = 10;
    const ProblemKind& kind = *problem.kind;
    terminal::Table({{""}, {""}, {""}})
        .add({{std::string(nameOf(kind.severity)), kind.severity == Severity::Error ? Tone::Bad : Tone::Warning},
              {std::string(kind.title)},
              {std::string(kind.code), Tone::Muted}});
    for (const Finding& finding : findings.first(std::min(shown, findings.size()))) {
        terminal::print(printable(
            cat("  - ", kind.subjectKind == SubjectKind::Job ? cat('#', finding.subject, ' ') : "", finding.evidence)));
    }
    if (const std::int64_t all = findings.size() == problem.findings.size() ? problem.count : std::ssize(findings);
        all > std::int64_t{shown}) {
        terminal::print(cat("  - and ", words::number(all - std::int64_t{shown}), " more"));
    }
    terminal::print(cat("  ", kind.explanation, "\n  ", printable(problem.fixFor(findings.front(), source)), '\n'));
}

int runDoctor(const Invocation& invocation) {
    const Filter filter = invocation.filter(Filter::Rows::Text);
    auto room = static_cast<std::size_t>(
        invocation.text("limit") == "all" ? longestSpan : invocation.number("limit").value_or(longestSpan));
    const auto workspace = invocation.openSource().source.open(Access::Read);
    terminal::Progress progress;
    const Diagnosis diagnosis = diagnose(*workspace, Diagnosis::Scope::Everything, [&](std::size_t jobs) {
        progress.show(cat(words::count(static_cast<std::int64_t>(jobs), "job"), " checked"));
        return true;
    });
    std::optional<Severity> gravest;
    for (const Problem& problem : diagnosis.problems) {
        std::vector<Finding> findings = problem.matching(filter);
        gravest = findings.empty() ? gravest : gravest.value_or(problem.kind->severity);
        findings.resize(std::min(room, findings.size()));
        room -= findings.size();
        if (invocation.wantsJson()) {
            std::ranges::for_each(findings,
                                  [&](const Finding& finding) { terminal::print(findingJson(problem, finding)); });
        } else if (!findings.empty()) {
            printProblem(problem, findings, sourceArguments(invocation));
        }
    }
    if (!gravest && !invocation.wantsJson()) {
        terminal::print(
            cat("No problems found.",
                hasFailures(*workspace) ? " There are failed jobs, which `queuescope causes` groups by cause." : ""));
    }
    return gravest == Severity::Error ? 1 : 0;
}

} // namespace

Command doctorCommand() {
    return {
        .name = "doctor",
        .usage = "SOURCE [--filter QUERY] [--limit N]",
        .summary = "Find out why a queue is stuck. It exits with 1 when it finds an error.",
        .leastArguments = 1,
        .mostArguments = 1,
        .options = {{"filter", "Only the findings with this text.", "QUERY"}, {"limit", "At most N findings.", "N"}},
        .run = runDoctor};
}

} // namespace qs
