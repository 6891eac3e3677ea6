#include "app/commands/list_output.h"

#include "base/text.h"
#include "base/words.h"
#include "monitor/diagnosis.h"
#include "php/json.h"

namespace qs {
namespace {

std::string lockJson(const LinkedLock& linked, UnixTime now) {
    const Lock& lock = linked.lock;
    php::JsonWriter json;
    json.beginObject().key("key").string(lock.key).key("kind").string(nameOf(linked.subject.kind));
    json.key("class")
        .stringOrNull(linked.subject.className)
        .key("id")
        .string(linked.subject.id)
        .key("owner")
        .string(lock.owner);
    json.key("expiration").integer(lock.expiration).key("expired").boolean(lock.isExpired(now));
    json.key("holder")
        .integer(linked.holder)
        .key("orphan")
        .boolean(linked.subject.orphan)
        .key("unknown")
        .stringOrNull(linked.unknown);
    json.key("waiters").beginList();
    std::ranges::for_each(linked.waiters, [&](JobId id) { json.integer(id); });
    return json.endList().key("explanation").string(linked.explanation(now)).endObject().take();
}

std::vector<terminal::Table::Field> lockFields(const LinkedLock& linked, UnixTime now) {
    const LockSubject& subject = linked.subject;
    const bool expired = linked.lock.isExpired(now);
    return {
        {std::string(nameOf(subject.kind))},
        {subject.className.empty() ? "-" : subject.className},
        {subject.id},
        {linked.holderText(), subject.orphan && !expired ? Tone::Bad : Tone::Neutral},
        {expired ? words::relative(linked.lock.expiration, now) : cat("in ", words::span(linked.lock.expiration - now)),
         expired ? Tone::Muted : Tone::Neutral},
        {linked.effect(now), Tone::Muted}};
}

int runLocks(const Invocation& invocation) {
    const Filter filter = invocation.filter(Filter::Rows::Locks);
    ListOutput output(invocation,
                      {{"KIND"}, {"CLASS", false, 60}, {"ID", false, 60}, {"HOLDER"}, {"EXPIRES"}, {"EFFECT"}});
    const auto workspace = invocation.openSource().source.open(Access::Read);
    const UnixTime now = workspace->settings().now();
    for (const LinkedLock& lock : matchingLocks(*workspace, filter)) {
        output.add([&] { return lockJson(lock, now); }, [&] { return lockFields(lock, now); });
    }
    if (workspace->locks() && !workspace->locks()->canList()) {
        terminal::note("The file cache store cannot be listed, so only locks of queued jobs are found.");
    }
    return output.finish(workspace->locks() ? "locks" : "locks: they are not kept in this database");
}

} // namespace

Command locksCommand() {
    return listCommand("locks", "List the cache locks.", runLocks);
}

} // namespace qs
