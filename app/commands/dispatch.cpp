#include "app/command.h"

#include "actions/dispatch.h"
#include "app/terminal.h"
#include "base/files.h"
#include "php/json.h"

#include <array>

namespace qs {
namespace {

std::string receiptJson(const Dispatched& receipt) {
    constexpr auto results = std::to_array<std::string_view>({"queued", "dropped", "batch"});
    php::JsonWriter json;
    json.beginObject().key("result").string(results.at(static_cast<std::size_t>(receipt.result)));
    json.key("id").integer(receipt.id).key("uuid").stringOrNull(receipt.uuid).key("name").string(receipt.name);
    return json.key("queue").string(receipt.queue).key("batch_id").stringOrNull(receipt.batchId).endObject().take();
}

int runDispatch(const Invocation& invocation) {
    const OpenedSource opened = invocation.openSource();
    const Handlers handlers = loadHandlers(opened.builtInHandlers, invocation.text("handlers").value_or(""));
    const auto workspace = opened.source.open(Access::Write);
    const std::string file = invocation.arguments().size() > 1 ? invocation.arguments().at(1) : "-";
    const auto receipts =
        dispatchDescribed(*workspace, handlers.classes,
                          {readInput(file), file == "-" ? "Standard input" : file, invocation.has("strict")});
    noteDispatch(History(opened.source), receipts);
    if (!invocation.wantsJson()) {
        terminal::print(summarize(receipts));
        return 0;
    }
    for (const Dispatched& receipt : receipts) {
        terminal::print(receiptJson(receipt));
    }
    return 0;
}

} // namespace

Command dispatchCommand() {
    return {.name = "dispatch",
            .usage = "SOURCE [FILE] [--handlers FILE] [--strict]",
            .summary = "Queue the jobs, chains and batches that a JSON file or standard input describes.",
            .leastArguments = 1,
            .mostArguments = 2,
            .options = {{"handlers", "Apply the tries, queues and uniqueness that this file declares.", "FILE"},
                        {"strict", "Refuse anything that would hold a serialized object."}},
            .run = runDispatch};
}

} // namespace qs
