#include "app/commands/list_output.h"

#include "base/text.h"
#include "base/words.h"
#include "monitor/listing.h"
#include "php/json.h"

namespace qs {
namespace {

std::string lockJson(const DescribedLock& described, UnixTime now) {
    const auto& [lock, subject] = described;
    php::JsonWriter json;
    json.beginObject().key("key").string(lock.key).key("kind").string(nameOf(subject.kind));
    json.key("class").stringOrNull(subject.className).key("id").string(subject.id).key("owner").string(lock.owner);
    return json.key("expiration")
        .integer(lock.expiration)
        .key("expired")
        .boolean(lock.isExpired(now))
        .endObject()
        .take();
}

std::vector<terminal::Table::Field> lockFields(const DescribedLock& described, UnixTime now) {
    const auto& [lock, subject] = described;
    const bool expired = lock.isExpired(now);
    return {{std::string(nameOf(subject.kind))},
            {subject.className.empty() ? "-" : subject.className},
            {subject.id},
            {expired ? cat("expired ", words::relative(lock.expiration, now))
                     : cat("in ", words::span(lock.expiration - now)),
             expired ? Tone::Muted : Tone::Neutral}};
}

int runLocks(const Invocation& invocation) {
    const Filter filter = invocation.filter(Filter::Rows::Locks);
    ListOutput output(invocation, {{"KIND"}, {"CLASS", false, 60}, {"ID", false, 60}, {"EXPIRES"}});
    const auto workspace = invocation.openSource().source.open(Access::Read);
    const UnixTime now = workspace->settings().now();
    for (const DescribedLock& lock : listLocks(*workspace, filter)) {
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
