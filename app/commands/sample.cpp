#include "app/command.h"

#include "app/terminal.h"
#include "base/text.h"
#include "php/json.h"
#include "sample/sample.h"

namespace qs {

Command sampleCommand() {
    const auto run = [](const Invocation& invocation) {
        const std::string path = invocation.arguments().front();
        sample::writeDatabase(path);
        terminal::print(invocation.wantsJson()
                            ? php::JsonWriter().beginObject().key("file").string(path).endObject().take()
                            : cat("Wrote the sample shop to ", printable(path), '.'));
        return 0;
    };
    return {.name = "sample",
            .usage = "FILE",
            .summary = "Write the sample database.",
            .leastArguments = 1,
            .mostArguments = 1,
            .run = run};
}

} // namespace qs
