#include "app/command.h"

#include "app/terminal.h"
#include "php/json.h"

namespace qs {
namespace {

int runSettings(const Invocation& invocation) {
    const ResolvedSource source = invocation.openSource().source;
    terminal::Table table({{""}, {""}});
    for (const auto* list : {&source.details, &source.assumed}) {
        const bool assumed = list == &source.assumed;
        for (const auto& [name, value] : *list) {
            if (invocation.wantsJson()) {
                php::JsonWriter json;
                terminal::print(json.beginObject()
                                    .key("name")
                                    .string(name)
                                    .key("value")
                                    .string(value)
                                    .key("assumed")
                                    .boolean(assumed)
                                    .endObject()
                                    .take());
            } else {
                table.add({{name, Tone::Muted},
                           {assumed ? value + " (assumed)" : value, assumed ? Tone::Warning : Tone::Neutral}});
            }
        }
    }
    return 0;
}

} // namespace

Command settingsCommand() {
    return {.name = "settings",
            .usage = "SOURCE",
            .summary = "Show what is known about a source, and what is assumed.",
            .leastArguments = 1,
            .mostArguments = 1,
            .run = runSettings};
}

} // namespace qs
