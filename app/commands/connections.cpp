#include "app/command.h"

#include "app/sources.h"
#include "app/terminal.h"
#include "base/text.h"
#include "connections/connections_file.h"
#include "connections/saved.h"
#include "php/json.h"

#include <iostream>

namespace qs {
namespace {

int listConnections(const Invocation& invocation) {
    const std::vector<SourceRequest> connections = savedConnections();
    terminal::Table table({{"NAME"}, {"COLOUR"}, {"ACCESS"}, {"SOURCE"}, {"SECRETS"}});
    for (const SourceRequest& connection : connections) {
        if (invocation.wantsJson()) {
            terminal::print(connectionJson(connection));
        } else {
            table.add({{connection.saved.name},
                       {connection.saved.colour, Tone::Muted},
                       {connection.readOnly ? "read-only" : "read-write"},
                       {connection.location},
                       {join({connection.withheld.begin(), connection.withheld.end()}, ", "), Tone::Muted}});
        }
    }
    if (connections.empty() && !invocation.wantsJson()) {
        terminal::note("No saved connections. Add one with: queuescope connections add NAME SOURCE");
    }
    return 0;
}

/// From the terminal, or else a line of standard input.
std::string readSecret(const SourceRequest& request, const std::string& what) {
    std::string secret;
    if (request.ask && terminal::canAsk()) {
        secret = request.ask({.title = "Enter the " + what}, {}).value_or("");
    } else if (std::getline(std::cin, secret) && secret.ends_with('\r')) {
        secret.pop_back();
    }
    if (secret.empty()) {
        throw Error(cat("No ", what, " was given."));
    }
    return secret;
}

int addConnection(const Invocation& invocation) {
    SourceRequest request = invocation.sourceRequest(2);
    if (!request.saved.id.empty()) {
        throw UsageError("SOURCE is a saved connection itself.", "Name a folder, a file or a URL.");
    }
    request.saved = {.name = invocation.arguments().at(1), .colour = invocation.text("colour").value_or("")};
    request.password = invocation.has("ask-password") ? readSecret(request, "password") : "";
    request.appKey = invocation.has("ask-key") ? readSecret(request, "APP_KEY") : "";
    const SaveResult result = saveConnection(std::move(request));
    terminal::note(
        cat("Saved \"", result.connection.saved.name, "\".", result.notice.empty() ? "" : " ", result.notice));
    return 0;
}

int testConnection(const Invocation& invocation) {
    const ResolvedSource source = openWithHandlers(invocation.sourceRequest(1), {}).source;
    std::ranges::for_each(source.notices, terminal::note);
    const std::string answer = describeAnswer(source);
    php::JsonWriter json;
    json.beginObject().key("product").string(source.product).key("location").string(source.location);
    json.key("message").string(answer).key("notices").strings(source.notices).endObject();
    terminal::print(invocation.wantsJson() ? json.take() : printable(answer));
    return 0;
}

int forgetConnection(const Invocation& invocation) {
    const SourceRequest connection = requireSaved(invocation.arguments().at(1));
    removeConnection(connection);
    terminal::note(cat("Removed \"", connection.saved.name, "\"."));
    return 0;
}

int runConnections(const Invocation& invocation) {
    struct Verb {
        std::string_view name;
        std::size_t arguments;
        int (*run)(const Invocation&);
    };
    constexpr auto verbs = std::to_array<Verb>({{"list", 0, listConnections},
                                                {"add", 2, addConnection},
                                                {"test", 1, testConnection},
                                                {"remove", 1, forgetConnection}});
    const std::vector<std::string> words = invocation.arguments();
    if (words.empty()) {
        return listConnections(invocation);
    }
    const auto* verb = std::ranges::find(verbs, words.front(), &Verb::name);
    if (verb == verbs.end()) {
        throw UsageError("Expected list, add, test or remove.");
    }
    if (words.size() != verb->arguments + 1) {
        throw UsageError(words.size() > verb->arguments ? "There are too many arguments." : "An argument is missing.");
    }
    return verb->run(invocation);
}

} // namespace

Command connectionsCommand() {
    return {.name = "connections",
            .usage = "[list | add NAME SOURCE | test SOURCE | remove NAME]",
            .summary = "List, add, test or remove saved connections, whose names work as SOURCE.",
            .mostArguments = 3,
            .options = {{"colour", "For add: red, orange, green, teal, blue or purple.", "NAME"},
                        {"ask-password", "For add: read the password from the terminal or standard input."},
                        {"ask-key", "For add: read APP_KEY likewise."}},
            .run = runConnections};
}

} // namespace qs
