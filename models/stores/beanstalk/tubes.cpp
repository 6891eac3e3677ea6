#include "stores/beanstalk/tubes.h"

#include "base/text.h"
#include "base/words.h"

#include <numeric>

namespace qs::beanstalk {

std::string Terms::encode() const {
    return cat("beanstalk1 ", state, ' ', priority, ' ', timeToRun);
}

Terms Terms::of(const Job& row) {
    const std::vector<std::string> words = split(row.storeData, ' ');
    return words.size() == 4 && words[0] == "beanstalk1"
               ? Terms{words[1], parseInteger(words[2]).value_or(0), parseInteger(words[3]).value_or(0)}
               : Terms();
}

std::vector<JobId> idRange(JobId first, JobId count) {
    std::vector<JobId> ids(static_cast<std::size_t>(count));
    std::iota(ids.begin(), ids.end(), first);
    return ids;
}

std::vector<std::string> Tubes::names() {
    std::vector<std::string> tubes;
    for (const std::string& line : split(m_client.read("list-tubes").body, '\n')) {
        if (line.starts_with("- ") && isTubeName(line.substr(2))) {
            tubes.push_back(line.substr(2));
        }
    }
    std::ranges::sort(tubes);
    return tubes;
}

std::vector<BrokerQueue> Tubes::describe(bool withNext) {
    const std::vector<std::string> tubes = names();
    std::vector<std::string> questions(tubes.size());
    std::ranges::transform(tubes, questions.begin(), [](const std::string& tube) { return "stats-tube " + tube; });
    std::vector<BrokerQueue> queues;
    for (const Reply& reply : m_client.readAll(questions)) {
        const auto jobs = [&](std::string_view state) { return reply.figure(cat("current-jobs-", state)); };
        BrokerQueue queue{.name = std::string(reply.text("name")),
                          .counts = {jobs("ready"), jobs("delayed") + jobs("buried"), jobs("reserved")},
                          .kind = "Tube",
                          .facts = {{"Workers waiting", words::number(reply.figure("current-waiting"))}},
                          .controls = {QueueControl::Pause},
                          .buried = jobs("buried"),
                          .pausedFor = reply.figure("pause") > 0 ? 1 + reply.figure("pause-time-left") : 0};
        if (queue.counts.delayed > 0) {
            queue.controls.insert(QueueControl::Kick);
        }
        for (const std::string_view state : {"ready", "delayed", "buried"}) {
            if (auto job = jobs(state) > 0 && (withNext || state == "ready") ? next(queue.name, state) : std::nullopt) {
                queue.counts.waitingSince = state == "ready" ? stateTime(*job) : queue.counts.waitingSince;
                queue.next.emplace_back(state, std::move(*job));
            }
        }
        if (!queue.name.empty()) {
            queues.push_back(std::move(queue));
        }
    }
    return queues;
}

std::optional<Job> Tubes::next(const std::string& tube, std::string_view state) {
    // A tube exists for as long as a connection uses it.
    Reply peeked = m_client.readAll({"use " + checkedTube(tube), cat("peek-", state), "use default"})[1];
    std::vector<Job> found = peeked.word == "FOUND" ? inspect({&peeked.number, 1}) : std::vector<Job>();
    if (found.empty()) {
        return std::nullopt;
    }
    found.front().payload = std::move(peeked.body);
    return std::move(found.front());
}

std::vector<Job> Tubes::inspect(std::span<const JobId> ids) {
    std::vector<std::string> questions(ids.size());
    std::ranges::transform(ids, questions.begin(), [](JobId id) { return cat("stats-job ", std::max<JobId>(0, id)); });
    std::vector<Job> rows;
    for (const Reply& reply : m_client.readAll(questions)) {
        if (reply.word == "OK") {
            rows.push_back(toJob(reply));
        }
    }
    return rows;
}

std::vector<Job> Tubes::withPayloads(std::vector<Job> rows) {
    std::vector<std::string> questions(rows.size());
    std::ranges::transform(rows, questions.begin(), [](const Job& row) { return cat("peek ", row.id); });
    std::vector<Reply> replies = m_client.readAll(questions);
    std::vector<Job> whole;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (replies[index].word == "FOUND") {
            whole.emplace_back(std::move(rows[index])).payload = std::move(replies[index].body);
        }
    }
    return whole;
}

std::vector<Job> Tubes::browse(const std::optional<std::string>& tube) {
    constexpr JobId blockSize = 256;
    // Each with its distance from the last block that had a job.
    std::set<std::pair<JobId, JobId>> blocks{{0, m_client.read("stats").figure("total-jobs") / blockSize}};
    std::int64_t expected = 0;
    for (const BrokerQueue& queue : describe(true)) {
        if (queue.name == tube.value_or(queue.name)) {
            expected += queue.counts.waiting();
            std::ranges::for_each(queue.next, [&](const auto& job) { blocks.emplace(-1, job.second.id / blockSize); });
        }
    }
    std::vector<Job> rows;
    std::set<JobId> tried;
    while (std::ssize(rows) < expected && std::ssize(tried) < browsedIds / blockSize) {
        const auto [distance, block] = blocks.extract(blocks.begin()).value();
        if (block < 0 || !tried.insert(block).second) {
            continue;
        }
        const std::size_t before = rows.size();
        std::ranges::copy_if(inspect(idRange(block * blockSize, blockSize)), std::back_inserter(rows),
                             [&](const Job& row) { return !tube || row.queue == tube; });
        for (const JobId neighbour : {block - 1, block + 1}) {
            blocks.emplace(rows.size() > before ? 0 : distance + 1, neighbour);
        }
    }
    std::ranges::sort(rows, {}, &Job::id);
    return rows;
}

Job Tubes::toJob(const Reply& statistics) const {
    const UnixTime now = m_settings.now();
    const Terms terms{std::string(statistics.text("state")), statistics.figure("pri"), statistics.figure("ttr")};
    const UnixTime endsAt = now + statistics.figure("time-left") + 1;
    Job job{.id = statistics.figure("id"),
            .queue = std::string(statistics.text("tube")),
            .attempts = statistics.figure("reserves"),
            .createdAt = now - statistics.figure("age"),
            .storeData = terms.encode(),
            .labels = {{"Beanstalkd id", cat(statistics.figure("id"))},
                       {"Priority", cat(terms.priority)},
                       {"Time to run", words::span(terms.timeToRun)}}};
    if (terms.state == "reserved") {
        job.reservedUntil = endsAt;
        job.reservedAt = std::min(now, endsAt - terms.timeToRun);
    } else if (terms.state == "delayed") {
        job.availableAt = endsAt;
    } else if (terms.state == "buried") {
        job.availableAt = now + longestSpan;
        job.labels.emplace(job.labels.begin(), "Buried", "It waits until it is kicked");
    } else if (job.attempts == 0 && statistics.figure("kicks") == 0) {
        job.availableAt = std::min(now, job.createdAt + statistics.figure("delay"));
    }
    return job;
}

} // namespace qs::beanstalk
