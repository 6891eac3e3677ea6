#pragma once

#include "payload/secrets.h"
#include "queue/notes.h"

namespace qs {

struct ClosureSource {
    /// "closure", "chainCatchCallbacks.0", "then.0"
    std::string path;
    /// In the inspection's data: see openClosure().
    const php::Value* closure;
};

/// A job that is still to be dispatched.
struct ChainLink {
    std::string name;
    std::string arguments;
    /// Null for a link that cannot be read.
    php::Value command;
    /// It is a job of the batch before it.
    bool inBatch = false;
};

/// Everything that a payload says, laid open for people. It is made once, off the GUI thread, and then only read.
class Inspection {
public:
    Inspection(Recovered source, const NoteOptions& options, Secrets secrets);
    Inspection(const Inspection&) = delete;
    Inspection& operator=(const Inspection&) = delete;

    const Payload& payload() const { return recovered.payload; }

    /// Its values are masked if that was asked for; its bytes never are.
    Recovered recovered;
    /// The command or the bare value, with closures opened.
    php::Value data;
    /// Laravel's Context, as "data" and "hidden"; null when there is none.
    php::Value context;
    std::vector<ModelReference> models;
    std::vector<ClosureSource> closures;
    std::vector<ChainLink> chain;
    std::vector<Note> notes;
    /// Something was masked.
    bool masked = false;
};

php::Value contextOf(const Payload& payload);
/// The links of a chain in order, each batch followed by its jobs; or the jobs of a batch that is itself a link.
std::vector<ChainLink> linksOf(const php::Value& command);

} // namespace qs
