#pragma once

#include "payload/recovery.h"
#include "queue/model_lookup.h"

namespace qs {

/// Something about a job that its author would want to know. docs/inspector.md lists the codes.
struct Note {
    enum class Level { Error, Warning, Info };

    std::string code;
    Level level = Level::Info;
    std::string title;
    std::string reason;
    std::string remedy;

    std::string message() const { return remedy.empty() ? reason : reason + ' ' + remedy; }
};

struct NoteOptions {
    bool strict = false;
    /// The back end's name, and the largest payload that it takes; 0 when it sets no limit of its own.
    std::string backEnd;
    std::size_t payloadLimit = 0;
};

/// What the payload itself shows. `opened` is its data, with the closures opened.
std::vector<Note> notesOn(const Recovered& recovered, const php::Value& opened, const NoteOptions& options);
/// What the rows of its models show.
std::vector<Note> notesOn(const Payload& payload, std::span<const FetchedModel> models);

} // namespace qs
