#pragma once

#include "stores/redis/queue_keys.h"

/// Each change to a queue is a step of a Lua script, and so atomic. A step writes a job's new place before it clears
/// the old one, because Redis keeps what a script did before an error.
namespace qs::redis {

struct Script {
    std::string_view parameters;
    std::string_view body;
};

namespace scripts {

/// `score` is empty for the end of the list. `part` names the sorted set otherwise. Returns the index.
extern const Script add;
/// Takes a member out, if it is as it was read, and puts it into the destination if `target` says where.
/// From the middle of a long list it returns the member that took its place, and the index.
extern const Script take;
/// Moves up to `most` members that are due to the list, and returns how many.
extern const Script migrate;

/// The worker's reservations are told from others by the fraction of their score.
extern const Script reserve;
extern const Script renew;
extern const Script release;
extern const Script finish;
extern const Script refund;
extern const Script refundInPlace;

} // namespace scripts

/// How many members of a list one script may pass over. That takes the server about a millisecond.
constexpr std::int64_t scriptReach = 10'000;

struct ScriptStep {
    std::string queue;
    Command arguments;
    /// The members that it may pass over.
    std::int64_t cost = 0;
    /// The queue that a job moves to; empty for the same.
    std::string destination;
};

/// In as few scripts as keep each short, and in order within a queue. Returns each step's result.
std::vector<Reply> runScript(const QueueKeys& keys, const Script& script, std::vector<ScriptStep> steps);

} // namespace qs::redis
