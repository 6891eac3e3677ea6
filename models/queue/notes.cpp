#include "queue/notes.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/shapes.h"
#include "php/serialization.h"

#include <algorithm>

namespace qs {
namespace {

using Level = Note::Level;

/// "a, b, c and 4 more"
std::string someOf(std::vector<std::string> items) {
    constexpr std::size_t shown = 5;
    const std::string more =
        items.size() > shown ? cat(" and ", words::number(std::ssize(items) - std::int64_t{shown}), " more") : "";
    items.resize(std::min(items.size(), shown));
    for (std::string& item : items) {
        item = shortened(item, 200);
    }
    return join(items, ", ") + more;
}

/// "books.author" loads books, and then their authors.
std::int64_t queriesFor(const ModelReference& model) {
    std::set<std::string_view> loaded;
    for (const std::string_view relation : model.relations) {
        for (std::size_t dot = relation.find('.'); dot != notFound; dot = relation.find('.', dot + 1)) {
            loaded.insert(relation.substr(0, dot));
        }
        loaded.insert(relation);
    }
    return 1 + std::ssize(loaded);
}

void noteReading(const Recovered& recovered, std::vector<Note>& notes) {
    if (!recovered.payload.isReadable()) {
        const bool partly = recovered.damage && (!recovered.data().isNull() || !recovered.payload.envelope.isNull());
        notes.push_back({"unreadable-payload", recovered.sealed.empty() ? Level::Error : Level::Warning,
                         !recovered.sealed.empty() ? "The arguments are encrypted"
                         : partly                  ? "Only a part could be read"
                                                   : "This cannot be read as it is",
                         recovered.payload.problem, partly ? "What comes before that byte is shown." : ""});
    }
    if (!recovered.repairs.empty()) {
        notes.push_back({"repaired", Level::Warning, "Repaired for display", join(recovered.repairs, " "),
                         "It was repaired only here: Laravel would not read it as it was."});
    }
}

void noteReferences(const std::vector<ModelReference>& models, std::vector<Note>& notes) {
    std::vector<std::string> labels;
    std::vector<std::string> withRelations;
    std::int64_t queries = 0;
    bool collectionRelations = false;
    for (const ModelReference& model : models) {
        if (!model.ids().empty()) {
            labels.push_back(model.label());
            queries += queriesFor(model);
        }
        if (!model.relations.empty()) {
            withRelations.push_back(cat(someOf(model.relations), " of ", model.label()));
            collectionRelations |= model.id.isArray();
        }
    }
    if (!withRelations.empty()) {
        notes.push_back({"relation-reloaded", Level::Warning, "Relations come back whole",
                         cat("Only the names of loaded relations are stored: ", someOf(withRelations),
                             ". They are loaded again in full, so a constraint such as price > 500 is lost.",
                             collectionRelations ? " Before Laravel 13, a collection's are left to load lazily." : ""),
                         "Constrain them again in handle(), or pass the subset."});
    }
    if (queries > 0) {
        const std::string cost = cat(collectionRelations ? "up to " : "", words::count(queries, "query", "queries"));
        notes.push_back({"model-refetched", Level::Info, "Restoring costs " + cost,
                         cat("Each attempt spends ", cost, " on fetching ", someOf(labels), " before handle() runs."),
                         "An id would cost none: pass that if the job does not need the row."});
    }
}

void noteEmbedded(const php::Value& data, std::vector<Note>& notes) {
    std::vector<std::string> found;
    std::size_t bytes = 0;
    walk(data, [&](const php::Value& value, const Path& path) {
        if (!isEmbeddedModel(value)) {
            return true;
        }
        const std::string id = embeddedModelId(value);
        found.push_back(
            cat(php::shortClass(value.text), id.empty() ? "" : " #", id, path.empty() ? "" : " at ", textOf(path)));
        bytes += php::serializedSize(value);
        return false;
    });
    if (!found.empty()) {
        notes.push_back(
            {"embedded-model", Level::Warning, "A whole model is stored",
             cat("Stored whole, in ", words::size(bytes), ": ", someOf(found),
                 ". The job sees the row as it was at dispatch, however stale, and hidden attributes are in the "
                 "payload."),
             "Pass the id, or give the model a property of its own in a class that uses SerializesModels."});
    }
}

void noteSize(const Recovered& recovered, const NoteOptions& options, std::vector<Note>& notes) {
    constexpr std::size_t large = 64'000;
    const std::size_t size = recovered.bytes.size();
    if (size < large && (options.payloadLimit == 0 || size < options.payloadLimit / 2)) {
        return;
    }
    std::vector<std::pair<std::size_t, std::string_view>> parts;
    const php::Value& arguments = givenArguments(recovered.data());
    parts.reserve(arguments.entries.size() + 1);
    for (const php::Entry& entry : arguments.entries) {
        parts.emplace_back(php::serializedSize(entry.value), nameIn(arguments, entry));
    }
    if (const php::Value* context = recovered.payload.envelope.find("illuminate:log:context")) {
        parts.emplace_back(php::serializedSize(*context), "(Context)");
    }
    std::ranges::stable_sort(parts, std::greater(), [](const auto& part) { return part.first; });
    std::vector<std::string> sizes;
    std::ranges::transform(parts, std::back_inserter(sizes),
                           [](const auto& part) { return cat(part.second, ' ', words::size(part.first)); });
    const std::string limit =
        options.payloadLimit > 0
            ? cat("The default limit on ", options.backEnd, " is ", words::size(options.payloadLimit), '.')
            : "The limit is 64 KB by default on Beanstalkd, 1 MB on SQS, and max_allowed_packet on MySQL.";
    notes.push_back({"large-payload", Level::Warning, "The payload is " + words::size(size),
                     cat("It has ", words::size(size), ", which every attempt reads and every release writes",
                         sizes.empty() ? "" : ". By property: ", someOf(sizes), ". ", limit),
                     "Keep the data in a file or a row, and pass its name or id."});
}

} // namespace

std::vector<Note> notesOn(const Recovered& recovered, const php::Value& opened, const NoteOptions& options) {
    std::vector<Note> notes;
    noteReading(recovered, notes);
    if (const std::string object = options.strict ? firstSerializedObject(recovered.data()) : ""; !object.empty()) {
        notes.push_back({"serialized-object", Level::Error, "Strict mode refuses this job",
                         cat("It holds a serialized ", shortened(object, 200), ", and strict mode allows no objects."),
                         "Dispatch a callable, [class, method, arguments], with plain values and ids."});
    }
    noteEmbedded(opened, notes);
    noteSize(recovered, options, notes);
    // An array, such as a batch's options, has no attempts and no handle().
    if (!recovered.damage && (!recovered.bare || !opened.isArray())) {
        noteReferences(modelsOf(opened), notes);
    }
    return notes;
}

std::vector<Note> notesOn(const Payload& payload, std::span<const FetchedModel> models) {
    const bool deletes =
        payload.envelope["deleteWhenMissingModels"].isTrue() || payload.data()["deleteWhenMissingModels"].isTrue();
    const std::string fate = deletes ? "be deleted without running"
                                     : "fail when it runs, with ModelNotFoundException and whatever its tries";
    std::vector<Note> notes;
    for (const FetchedModel& model : models) {
        const std::string label = cat(php::shortClass(model.reference.className), " #", someOf(model.missingIds));
        const bool collection = model.reference.id.isArray();
        if (model.presence == Presence::NotFound) {
            notes.push_back({"model-not-found", Level::Warning, label + " was not found",
                             cat(label, " is not in ", model.place.table,
                                 ", but that table is a guess. If it is right, the job will ",
                                 collection ? "run without it" : fate, '.'),
                             "Open the project with its PHP to be sure."});
        } else if (model.presence == Presence::Gone && collection) {
            notes.push_back({"missing-member", Level::Warning, label + " is gone",
                             cat(label, " is no longer in ", model.place.table, ". Laravel drops it from ",
                                 model.reference.path, " silently."),
                             "Check the count in handle() if every one matters."});
        } else if (model.presence == Presence::Gone) {
            notes.push_back(
                {"missing-model", Level::Error, label + " is gone",
                 cat(label, " is no longer in ", model.place.table, ", so the job will ", fate, '.'),
                 deletes ? "Restore the row if the job should run."
                         : "Restore the row or delete the job; $deleteWhenMissingModels drops such jobs quietly."});
        }
    }
    return notes;
}

} // namespace qs
