#include "monitor/causes.h"
#include "app/commands/list_output.h"
#include "base/text.h"
#include "base/words.h"
#include "php/json.h"

#include <algorithm>
#include <array>

namespace qs {
namespace {

std::string causeJson(const CauseGroup& group, const std::string& filter) {
    php::JsonWriter json;
    json.beginObject()
        .key("count")
        .integer(group.count)
        .key("class")
        .string(group.cause.className)
        .key("message")
        .string(group.cause.message);
    json.key("file").string(group.cause.file).key("line").integer(group.cause.line).key("filter").string(filter);
    json.key("first_seen")
        .integer(group.firstSeen)
        .key("last_seen")
        .integer(group.lastSeen)
        .key("never_started")
        .boolean(group.cause.neverStarted);
    json.key("explanation")
        .stringOrNull(group.explanation)
        .key("trend_seconds")
        .integer(group.trendSpan)
        .key("trend")
        .beginList();
    std::ranges::for_each(group.trend, [&](std::int64_t failures) { json.integer(failures); });
    json.endList().key("jobs").beginList();
    for (const auto& [name, failures] : group.jobs) {
        json.beginObject().key("name").string(name).key("count").integer(failures).endObject();
    }
    return json.endList().endObject().take();
}

/// Two steps to a character.
std::string trendBars(const std::vector<std::int64_t>& trend) {
    constexpr auto bars = std::to_array<std::string_view>({"·", "▁", "▂", "▃", "▅", "▆", "█"});
    const std::int64_t highest = std::max<std::int64_t>(1, 2 * std::ranges::max(trend));
    std::string text;
    for (std::size_t step = 0; step + 1 < trend.size(); step += 2) {
        text += bars.at(static_cast<std::size_t>((((trend[step] + trend[step + 1]) * 6) + highest - 1) / highest));
    }
    return text;
}

int runCauses(const Invocation& invocation) {
    CauseTally tally(invocation.filter(Filter::Rows::Jobs));
    ListOutput output(invocation, {{"COUNT", true},
                                   {"TREND"},
                                   {"FIRST", true},
                                   {"LAST", true},
                                   {"FILTER"},
                                   {"JOBS", false, 32},
                                   {"CAUSE", false, 100}});
    const auto workspace = invocation.openSource().source.open(Access::Read);
    const auto when = [now = workspace->settings().now()](std::optional<UnixTime> time) {
        return time ? words::relative(*time, now) : "-";
    };
    std::vector<std::string> explanations;
    for (const CauseGroup& group : tally.look(*workspace)) {
        const std::string term = Filter::term("cause", group.id);
        output.add(
            [&] {
                return causeJson(group, std::string(trimmed(cat(term, ' ', join(invocation.texts("filter"), " ")))));
            },
            [&]() -> std::vector<terminal::Table::Field> {
                if (!group.explanation.empty()) {
                    explanations.push_back(cat('\n', term, "  ", printable(group.explanation)));
                }
                return {{words::number(group.count)},
                        {trendBars(group.trend), Tone::Bad},
                        {when(group.firstSeen), Tone::Muted},
                        {when(group.lastSeen), Tone::Muted},
                        {term, Tone::Muted},
                        {group.jobNames()},
                        {Exception{group.cause.className, group.cause.message}.headline(), Tone::Bad}};
            });
    }
    const int status =
        output.finish(workspace->failures() ? "failed jobs" : "failed jobs: this database has no table for them");
    std::ranges::for_each(explanations, terminal::print);
    return status;
}

} // namespace

Command causesCommand() {
    return listCommand("causes", "Group the failed jobs by what went wrong, the largest group first.", runCauses);
}

} // namespace qs
