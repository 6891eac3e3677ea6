#pragma once

#include "queue/job_class.h"
#include "worker/runner.h"

#include <span>

namespace qs {

/// What a handler is given.
struct HandlerCall {
    const DecodedJob& job;
    /// For each of the job's models: its row as it is now, or a list of rows for a collection.
    std::span<const php::Value> modelRows;
    /// When the job times out.
    Steady::time_point deadline;
    std::stop_token abort;

    /// The outcome that the handler must return at once, if its time is up or the worker is being forced to stop.
    std::optional<Outcome> interruption() const {
        if (abort.stop_requested()) {
            return Outcome{.kind = Outcome::Kind::Interrupted};
        }
        return Steady::now() >= deadline ? std::optional(Outcome{.kind = Outcome::Kind::TimedOut}) : std::nullopt;
    }
};

struct Handler {
    /// Called from several threads at once. An exception counts as the job's own.
    std::function<Outcome(const HandlerCall&)> run;
    /// It may use the queue's database from another process, so the engine keeps out of that while it runs.
    bool external = false;
};

/// The jobs that the native runner can run, by class or by "Class@method".
struct Handlers {
    JobClasses classes;
    std::map<std::string, Handler, std::less<>> byName;

    /// Those of `other` win.
    void merge(const Handlers& other) {
        for (const auto& [name, handler] : other.byName) {
            byName.insert_or_assign(name, handler);
            classes.insert_or_assign(name, other.classes.at(name));
        }
    }
};

} // namespace qs
