#include "stores/redis/queue_keys.h"

#include "base/text.h"
#include "stores/broker_store.h"
#include "stores/redis/payload_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace qs::redis {
namespace {

constexpr auto partEndings = std::to_array<std::string_view>({":reserved", "", ":delayed"});

/// Laravel takes a member when its score is at or before a whole second.
UnixTime dueTimeOf(const std::string& score) {
    return static_cast<UnixTime>(std::ceil(scoreOf(score)));
}

} // namespace

double scoreOf(std::string_view text) {
    constexpr double farthest = 1e15;
    double score = 0;
    std::from_chars(text.data(), text.data() + text.size(), score);
    return std::isnan(score) ? 0 : std::clamp(score, -farthest, farthest);
}

std::int64_t pageSizeAfter(std::span<const Job> rows) {
    constexpr std::int64_t pageBytes = 500'000;
    std::int64_t bytes = 1;
    std::ranges::for_each(rows, [&](const Job& row) { bytes += std::ssize(row.payload); });
    return std::clamp<std::int64_t>(pageBytes * std::ssize(rows) / bytes, 4, 1000);
}

std::string Spot::encode() const {
    return cat("redis1 ", static_cast<int>(part), ' ', index, ' ', score);
}

Spot Spot::of(const Job& row) {
    const std::vector<std::string> words = split(row.storeData, ' ');
    if (words.size() < 3 || words[0] != "redis1") {
        return {};
    }
    return {static_cast<Part>(std::clamp<std::int64_t>(parseInteger(words[1]).value_or(1), 0, 2)),
            parseInteger(words[2]).value_or(0), words.size() > 3 ? words[3] : ""};
}

std::string QueueKeys::keyOf(std::string_view queue, Part part) const {
    const std::string_view ending = partEndings.at(static_cast<std::size_t>(part));
    return addsTags() && hashTagOf(queue).empty() ? cat(m_start, '{', queue, '}', ending) : cat(m_start, queue, ending);
}

Command QueueKeys::allKeysOf(std::string_view queue) const {
    const std::string list = keyOf(queue, Part::Ready);
    return {list, keyOf(queue, Part::Delayed), keyOf(queue, Part::Reserved), list + ":notify"};
}

const std::set<std::string>& QueueKeys::names(Freshness freshness) {
    return m_names.get(freshness, [this] { return discover(); });
}

std::int64_t QueueKeys::sizeOf(std::string_view queue, Part part) const {
    return m_client.read({part == Part::Ready ? "LLEN" : "ZCARD", keyOf(queue, part)}).number;
}

std::vector<Job> QueueKeys::page(const std::string& queue, Part part, std::int64_t start, std::int64_t count,
                                 bool backwards) const {
    const bool scored = part != Part::Ready;
    Command range{scored ? "ZRANGE" : "LRANGE", keyOf(queue, part), cat(backwards ? -start - count : start),
                  cat(backwards ? -start - 1 : start + count - 1)};
    if (scored) {
        range.emplace_back("WITHSCORES");
    }
    Reply members = m_client.read(range);
    const std::size_t stride = scored ? 2 : 1;
    const auto size = static_cast<std::int64_t>(members.items.size() / stride);
    Spot spot{part, backwards ? sizeOf(queue, part) - start - size : start};
    std::vector<Job> rows;
    for (std::size_t index = 0; index < members.items.size(); index += stride, ++spot.index) {
        spot.score = scored ? members[index + 1].text : "";
        rows.push_back(toJob(queue, spot, std::move(members.items[index].text)));
    }
    if (backwards) {
        std::ranges::reverse(rows);
    }
    return rows;
}

void QueueKeys::count(const Moment& moment, CountsByQueue& counts) {
    const std::set<std::string>& queues = names(Freshness::Recent);
    std::vector<Command> questions;
    for (const std::string& queue : queues) {
        questions.push_back({"LLEN", keyOf(queue, Part::Ready)});
        questions.push_back({"LINDEX", keyOf(queue, Part::Ready), "0"});
        for (const Part part : {Part::Delayed, Part::Reserved}) {
            questions.push_back({"ZCOUNT", keyOf(queue, part), "-inf", cat(moment.now)});
            questions.push_back({"ZCOUNT", keyOf(queue, part), cat('(', moment.now), "+inf"});
            questions.push_back({"ZRANGE", keyOf(queue, part), "0", "0", "WITHSCORES"});
        }
    }
    const std::vector<Reply> replies = m_client.readAll(questions);
    auto reply = replies.begin();
    for (const std::string& queue : queues) {
        QueueCounts found{.ready = reply++->number};
        const auto noteWait = [&](UnixTime since) {
            if (since > 0 && since <= moment.now) {
                found.waitingSince = std::min(found.waitingSince.value_or(since), since);
            }
        };
        noteWait(toJob(queue, {}, reply++->text).availableAt);
        for (const auto& [due, later] : {std::pair{&found.ready, &found.delayed}, {&found.expired, &found.reserved}}) {
            *due += reply++->number;
            *later += reply++->number;
            noteWait(dueTimeOf((*reply++)[1].text));
        }
        if (found.waiting() > 0) {
            found.failed = counts[queue].failed;
            counts[queue] = found;
        }
    }
}

bool QueueKeys::addsTags() const {
    return m_client.isCluster() && (hashTagOf(m_start).empty() || m_settings.laravelVersion >= LaravelVersion{13, 5});
}

std::set<std::string> QueueKeys::discover() const {
    std::vector<Command> questions;
    for (const std::string& key : m_client.findKeys(literalPattern(m_start) + '*')) {
        questions.push_back({"TYPE", key});
    }
    const std::vector<Reply> types = m_client.readAll(questions);
    // An application that tags its names by hand has tagged its default queue too.
    const bool dropsTags = addsTags() && hashTagOf(m_settings.defaultQueue).empty();
    std::set<std::string> queues{m_settings.defaultQueue};
    for (std::size_t index = 0; index < types.size(); ++index) {
        const std::string& key = questions[index][1];
        std::string name = key.substr(std::min(m_start.size(), key.size()));
        if (types[index].text == "zset" && (name.ends_with(":delayed") || name.ends_with(":reserved"))) {
            name.erase(name.rfind(':'));
        } else if (types[index].text != "list" || name.ends_with(":notify")) {
            continue;
        }
        const std::string tag(hashTagOf(name));
        queues.insert(dropsTags && name == cat('{', tag, '}') ? tag : name);
    }
    return queues;
}

Job QueueKeys::toJob(const std::string& queue, const Spot& spot, std::string payload) const {
    const Stamps stamps = readStamps(payload);
    Job job{.id = hashedJobId(stamps.name.empty() ? payload : stamps.name),
            .queue = queue,
            .attempts = stamps.attempts,
            .createdAt = stamps.createdAt,
            .storeData = spot.encode()};
    if (spot.part == Part::Delayed) {
        job.availableAt = dueTimeOf(spot.score);
    } else if (spot.part == Part::Reserved) {
        job.reservedUntil = dueTimeOf(spot.score);
        job.reservedAt = static_cast<UnixTime>(scoreOf(spot.score)) - m_settings.retryAfter;
    } else if (stamps.attempts == 0 && stamps.dueAt <= m_settings.now()) {
        // Nothing records when a job that was released came back.
        job.availableAt = stamps.dueAt;
    }
    job.payload = std::move(payload);
    return job;
}

} // namespace qs::redis
