#include "queue/inspection.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/arguments.h"
#include "payload/closure.h"
#include "payload/shapes.h"

namespace qs {
namespace {

php::Value commandOfLink(const php::Value& stored) {
    php::Value link = stored;
    if (stored.isString()) {
        link = (php::looksSerialized(stored.text) ? php::salvageSerialized(stored.text) : php::salvageJson(stored.text))
                   .value;
    }
    return readTriple(link) ? maravelCommand(std::move(link)) : link;
}

void addLink(php::Value command, bool inBatch, std::vector<ChainLink>& links) {
    const std::string name = command.isNull() ? "(unreadable)" : std::string(php::shortClass(realNameOf(command)));
    std::string arguments = wrapperKind(command) == "batch"
                                ? "a batch of " + words::count(std::ssize(givenArguments(command).entries), "job")
                                : summarizeData(command);
    links.push_back({shortened(name, 200), std::move(arguments), std::move(command), inBatch});
}

void addBatchMembers(const php::Value& command, std::vector<ChainLink>& links) {
    if (wrapperKind(command) != "batch") {
        return;
    }
    for (const php::Entry& member : givenArguments(command).entries) {
        // A member is a job, or a list of them that runs as a chain.
        if (!member.value.isArray() || readTriple(member.value)) {
            addLink(commandOfLink(member.value), true, links);
            continue;
        }
        for (const php::Entry& nested : member.value.entries) {
            addLink(commandOfLink(nested.value), true, links);
        }
    }
}

} // namespace

Inspection::Inspection(Recovered source, const NoteOptions& options, Secrets secrets)
    : recovered(std::move(source)), data(recovered.data()) {
    openClosures(data);
    notes = notesOn(recovered, data, options);
    models = modelsOf(data);
    // Only now, because a later link's models are not this job's.
    for (php::Entry& property : data.entries) {
        if (property.name() == "chained" && (data.isObject() || callableOf(data))) {
            for (php::Entry& link : property.value.entries) {
                if (php::Value command = commandOfLink(link.value); !command.isNull()) {
                    openClosures(link.value = std::move(command));
                }
            }
        }
    }
    if (secrets == Secrets::Masked) {
        masked = recovered.bare ? maskSecrets(*recovered.bare) : maskSecrets(recovered.payload);
        masked |= maskSecrets(data);
    }
    context = contextOf(payload());
    chain = linksOf(recovered.data());
    walk(data, [&](const php::Value& value, const Path& path) {
        if (value.isInstanceOf(closureClass)) {
            closures.push_back({textOf(path), &value});
        }
        return path.size() != 1 || path.front()->name() != "chained";
    });
}

php::Value contextOf(const Payload& payload) {
    php::Value context = payload.envelope["illuminate:log:context"];
    for (php::Entry& half : context.entries) {
        for (php::Entry& entry : half.value.entries) {
            if (php::Salvage salvage = php::salvageSerialized(entry.value.stringOrEmpty()); !salvage.damage) {
                entry.value = std::move(salvage.value);
            }
        }
    }
    return context;
}

std::vector<ChainLink> linksOf(const php::Value& command) {
    std::vector<ChainLink> links;
    addBatchMembers(command, links);
    for (const php::Entry& entry : command["chained"].entries) {
        const php::Value link = commandOfLink(entry.value);
        addLink(link, false, links);
        addBatchMembers(link, links);
    }
    return links;
}

} // namespace qs
