#include "monitor/prometheus.h"

#include "base/text.h"

namespace qs {
namespace {

std::string metricLabel(std::string_view name, const std::string& value) {
    // Replacing what cannot be printed would give two queues one name, and Prometheus refuses a series that comes
    // twice.
    QByteArray text = QByteArray::fromStdString(value);
    text = printable(value) == value ? text.replace('\\', "\\\\").replace('"', "\\\"") : text.toPercentEncoding();
    return cat(name, "=\"", text.toStdString(), '"');
}

class MetricWriter {
public:
    explicit MetricWriter(const std::string& source) : m_source(metricLabel("source", source)) {}

    void begin(std::string_view name, std::string_view help) {
        m_name = cat("queuescope_", name);
        m_lines.push_back(cat("# HELP ", m_name, ' ', help));
        m_lines.push_back(cat("# TYPE ", m_name, name.ends_with("_total") ? " counter" : " gauge"));
    }
    void add(const std::string& labels, std::int64_t value) {
        m_lines.push_back(cat(m_name, '{', m_source, labels.empty() ? "" : ",", labels, "} ", value));
    }
    /// A figure that the source does not have is left out, since 0 would be a claim.
    void addSingle(std::string_view name, std::string_view help, std::optional<std::int64_t> value) {
        if (value) {
            begin(name, help);
            add({}, *value);
        }
    }
    std::string text() const { return join(m_lines, "\n"); }

private:
    std::string m_source;
    std::string m_name;
    std::vector<std::string> m_lines;
};

} // namespace

std::string prometheusText(const Source& source, const Snapshot& snapshot) {
    CountsByQueue queues = snapshot.queues;
    // An empty queue has no rows, and its series would vanish.
    queues.try_emplace(source.settings.defaultQueue);
    MetricWriter metrics(source.name);
    const auto perQueue = [&](std::string_view name, std::string_view help, const auto& figure) {
        metrics.begin(name, help);
        for (const auto& [queue, counts] : queues) {
            metrics.add(metricLabel("queue", queue), figure(queue, counts));
        }
    };
    if (snapshot.lastJobId) {
        metrics.begin("jobs", "Jobs on the queue, by state.");
        for (const auto& [queue, counts] : queues) {
            for (const auto& [state, jobs] : {std::pair{JobState::Ready, counts.ready},
                                              {JobState::Delayed, counts.delayed},
                                              {JobState::Reserved, counts.reserved},
                                              {JobState::Expired, counts.expired}}) {
                metrics.add(cat(metricLabel("queue", queue), ",state=\"", nameOf(state), '"'), jobs);
            }
        }
        perQueue("oldest_wait_seconds", "How long the longest-waiting job has been free to take.",
                 [&](const std::string& /*queue*/, const QueueCounts& counts) {
                     return snapshot.oldestWait(counts).value_or(0);
                 });
    }
    if (snapshot.lastFailureId) {
        perQueue("failed_jobs", "Failed jobs that are kept.",
                 [](const std::string& /*queue*/, const QueueCounts& counts) { return counts.failed; });
    }
    perQueue("queue_paused", "1 while the queue is paused.",
             [&](const std::string& queue, const QueueCounts& /*counts*/) {
                 return snapshot.workerSignals.isPaused(queue) ? 1 : 0;
             });
    const auto counted = [](std::optional<JobId> lastId) { return lastId > 0 ? lastId : std::nullopt; };
    metrics.addSingle("jobs_added_total", "Jobs ever added, releases included.", counted(snapshot.lastJobId));
    metrics.addSingle("failures_total", "Failures ever recorded.", counted(snapshot.lastFailureId));
    metrics.addSingle("unfinished_batches", "Batches that have not finished.", snapshot.unfinishedBatches);
    metrics.addSingle("held_locks", "Cache locks that have not expired.",
                      snapshot.locksAreListed ? snapshot.heldLocks : std::nullopt);
    return metrics.text();
}

} // namespace qs
