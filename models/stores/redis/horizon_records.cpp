#include "stores/redis/horizon_records.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/payload.h"
#include "php/json.h"
#include "stores/broker_store.h"
#include "stores/redis/payload_text.h"
#include "stores/redis/queue_keys.h"

namespace qs::redis {
namespace {

double preciseTime() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string timeText(double time) {
    return QByteArray::number(time, 'f', 6).toStdString();
}

php::Value jsonOrNull(std::string_view text) {
    try {
        return php::decodeJson(text);
    } catch (const Error&) {
        return {};
    }
}

} // namespace

std::vector<Horizon::Supervisor> HorizonRecords::supervisors() {
    // Their hashes expire after half a minute, whatever the clocks say.
    std::vector<Command> questions;
    for (const Reply& name : m_client.read({"ZRANGE", m_place.prefix + "supervisors", "-500", "-1"}).items) {
        questions.push_back(
            {"HMGET", cat(m_place.prefix, "supervisor:", name.text), "name", "status", "pid", "options", "processes"});
    }
    std::vector<Supervisor> alive;
    for (const Reply& fields : m_client.readAll(questions)) {
        if (fields[0].isNil()) {
            continue;
        }
        Supervisor& supervisor =
            alive.emplace_back(Supervisor{fields[0].text, fields[1].text, parseInteger(fields[2].text).value_or(0),
                                          jsonOrNull(fields[3].text)["balance"].text});
        for (const php::Entry& pool : jsonOrNull(fields[4].text).entries) {
            supervisor.processes[pool.key] = pool.value.toInteger().value_or(0);
        }
    }
    std::ranges::sort(alive, {}, &Supervisor::name);
    return alive;
}

void HorizonRecords::forEach(List list, const std::function<bool(Record&)>& visit) {
    constexpr std::int64_t pageSize = 100;
    // New records push the others back, so a page can repeat the end of the last.
    std::unordered_set<std::string> seen;
    for (std::int64_t start = 0;; start += pageSize) {
        const std::vector<std::string> uuids = uuidsIn(list, start, pageSize);
        for (Record& record : read(list, uuids)) {
            if (seen.insert(record.uuid).second && !visit(record)) {
                return;
            }
        }
        if (std::ssize(uuids) < pageSize) {
            return;
        }
    }
}

std::vector<std::string> HorizonRecords::uuidsIn(List list, std::int64_t start, std::int64_t count) {
    const std::string key = m_place.prefix + (list == List::Failed ? "failed_jobs" : "completed_jobs");
    std::vector<std::string> uuids;
    std::ranges::transform(m_client.read({"ZRANGE", key, cat(start), cat(start + count - 1)}).items,
                           std::back_inserter(uuids), &Reply::text);
    return uuids;
}

std::vector<Horizon::Record> HorizonRecords::read(List list, std::span<const std::string> uuids) {
    const bool failed = list == List::Failed;
    std::vector<Command> questions;
    for (const std::string& uuid : uuids) {
        questions.push_back({"HMGET", m_place.prefix + uuid, "status", "connection", "queue", "payload", "reserved_at",
                             failed ? "failed_at" : "completed_at", "exception"});
    }
    std::vector<Record> records;
    auto uuid = uuids.begin();
    for (const Reply& fields : m_client.readAll(questions)) {
        const double endedAt = scoreOf(fields[5].text);
        Record record{{.id = hashedJobId(*uuid), .queue = fields[2].text, .payload = fields[3].text},
                      *uuid++,
                      fields[1].text,
                      static_cast<UnixTime>(endedAt)};
        if (const double took = endedAt - scoreOf(fields[4].text); took >= 0 && took < longestSpan) {
            record.took = std::chrono::duration_cast<Steady::duration>(std::chrono::duration<double>(took));
        }
        if (failed) {
            record.job.failure = Failure{record.uuid, record.connection, fields[6].text, record.endedAt};
        }
        if (fields[0].text == (failed ? "failed" : "completed")) {
            records.push_back(std::move(record));
        }
    }
    return records;
}

void HorizonRecords::note(Event event, std::string_view connection, std::string_view queue, std::string_view payload) {
    const php::Value envelope = readEnvelope(payload).envelope;
    const std::string uuid(readStamps(payload).name);
    if (uuid.empty() || (m_justFailed.erase(uuid) > 0 && event == Event::Completed)) {
        return;
    }
    if (event == Event::Deleted) {
        unlist({"recent_jobs", "pending_jobs"}, uuid);
        m_unwritten.push_back({"DEL", m_place.prefix + uuid});
        return;
    }
    const double now = preciseTime();
    Command fields{"connection", std::string(connection), "queue",      std::string(queue),
                   "payload",    std::string(payload),    "updated_at", timeText(now)};
    if (event == Event::Completed) {
        tellOriginal(envelope, "completed");
        list(envelope["silenced"].isTrue() ? "silenced_jobs" : "completed_jobs", uuid, now);
        unlist({"pending_jobs"}, uuid);
        fields.insert(fields.end(), {"status", "completed", "completed_at", timeText(now)});
    } else if (event == Event::Reserved) {
        fields.insert(fields.end(), {"status", "reserved", "reserved_at", timeText(now)});
    } else {
        fields.insert(fields.end(), {"status", "pending"});
    }
    if (event == Event::Pushed || event == Event::Retried) {
        list("recent_jobs", uuid, now);
        list("pending_jobs", uuid, now);
        fields.insert(fields.end(), {"created_at", timeText(now)});
    }
    if (event == Event::Retried) {
        unlist({"failed_jobs"}, uuid);
        m_justRetried.insert(uuid);
    }
    describe(uuid, envelope, std::move(fields),
             event == Event::Completed ? m_place.completedLifetime : m_place.pendingLifetime);
}

void HorizonRecords::noteFailure(const Job& failed) {
    const php::Value envelope = readEnvelope(failed.payload).envelope;
    const Failure& failure = *failed.failure;
    const std::string uuid(readStamps(failed.payload).name);
    if (uuid.empty()) {
        return;
    }
    const double now = preciseTime();
    const auto stated = static_cast<double>(failure.failedAt.value_or(0));
    const double time = stated == 0 || now - stated < 1 ? now : stated;
    tellOriginal(envelope, "failed");
    list("failed_jobs", uuid, time);
    list("recent_failed_jobs", uuid, time);
    unlist({"pending_jobs", "completed_jobs", "silenced_jobs"}, uuid);
    for (const php::Entry& tag : envelope["tags"].entries) {
        const std::string key = cat(m_place.prefix, "failed:", tag.value.text);
        m_unwritten.insert(m_unwritten.end(),
                           {{"ZADD", key, timeText(time), uuid}, {"EXPIRE", key, cat(m_place.failedLifetime)}});
    }
    describe(uuid, envelope,
             {"connection", failure.connection, "queue", failed.queue, "payload", failed.payload, "status", "failed",
              "exception", failure.exception, "failed_at", timeText(time)},
             m_place.failedLifetime);
    m_justFailed.insert(uuid);
}

void HorizonRecords::noteForgotten(const Job& failed) {
    const std::string uuid(readStamps(failed.payload).name);
    if (uuid.empty() || m_justRetried.erase(uuid) > 0) {
        return;
    }
    unlist({"failed_jobs", "recent_failed_jobs"}, uuid);
    m_unwritten.push_back(
        {"EVAL", "return {redis.call('hget', KEYS[1], 'status') == 'failed' and redis.call('del', KEYS[1]) or 0}", "1",
         m_place.prefix + uuid});
}

void HorizonRecords::flush() {
    constexpr std::size_t commandsAtOnce = 500;
    const std::vector<Command> commands = std::exchange(m_unwritten, {});
    for (std::size_t start = 0; start < commands.size(); start += commandsAtOnce) {
        m_client.changeAll(std::span(commands).subspan(start, std::min(commandsAtOnce, commands.size() - start)));
    }
}

std::string HorizonRecords::stamped(std::string payload) {
    if (const std::string_view uuid = fieldOf(payload, "uuid"); !uuid.empty()) {
        payload = withField(payload, "id", cat('"', uuid, '"'));
    }
    for (const auto& [key, usual] : {std::pair{"type", R"("job")"}, {"tags", "[]"}, {"silenced", "false"}}) {
        if (fieldOf(payload, key).empty()) {
            payload = withField(payload, key, usual);
        }
    }
    return withField(payload, "pushedAt", cat('"', timeText(preciseTime()), '"'));
}

void HorizonRecords::list(std::string_view set, const std::string& uuid, double time) {
    m_unwritten.push_back({"ZADD", cat(m_place.prefix, set), timeText(-time), uuid});
}

void HorizonRecords::unlist(std::initializer_list<std::string_view> sets, const std::string& uuid) {
    for (const std::string_view set : sets) {
        m_unwritten.push_back({"ZREM", cat(m_place.prefix, set), uuid});
    }
}

void HorizonRecords::describe(const std::string& uuid, const php::Value& envelope, Command fields, Seconds lifetime) {
    fields.insert(fields.begin(), {"HSET", m_place.prefix + uuid, "id", uuid, "name", envelope["displayName"].text});
    m_unwritten.push_back(std::move(fields));
    m_unwritten.push_back({"EXPIRE", m_place.prefix + uuid, cat(lifetime)});
}

void HorizonRecords::tellOriginal(const php::Value& envelope, const char* status) {
    if (const std::string& original = envelope["retry_of"].text; !original.empty()) {
        const std::string script = R"(
            local retries = cjson.decode(redis.call('hget', KEYS[1], 'retried_by') or '[]')
            for _, retry in ipairs(retries) do
                if retry.id == ARGV[1] then
                    retry.status = ARGV[2]
                    redis.call('hset', KEYS[1], 'retried_by', cjson.encode(retries))
                end
            end
            return {})";
        m_unwritten.push_back({"EVAL", script, "1", m_place.prefix + original, envelope["uuid"].text, status});
    }
}

} // namespace qs::redis
