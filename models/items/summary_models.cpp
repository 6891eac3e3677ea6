#include "items/summary_models.h"

#include "base/text.h"
#include "base/words.h"

namespace qs {
namespace {

constexpr int firstCountColumn = 2;

Row queueRow(const std::string& name, const QueueCounts& counts, const Snapshot& snapshot, const Trend& trend) {
    Cell title = Cell::strong(name);
    title.detail = snapshot.workerSignals.isPaused(name) ? u"paused"_qs : QString();
    const auto wait = snapshot.oldestWait(counts);
    Cell oldest = Cell::plain(wait ? words::span(*wait) : "–", wait ? Tone::Neutral : Tone::Muted);
    oldest.number = static_cast<double>(wait.value_or(-1));
    return Row::about(name, {title,
                             {.style = Cell::Style::Sparkline,
                              .tone = Tone::Ready,
                              .number = static_cast<double>(counts.waiting()),
                              .values = trend.depthOf(name)},
                             Cell::count(counts.ready),
                             Cell::count(counts.delayed),
                             Cell::count(counts.reserved),
                             Cell::count(counts.expired, Tone::Warning),
                             Cell::count(counts.failed, Tone::Bad),
                             oldest});
}

Row batchRow(const Batch& batch, const std::optional<BatchPace::Estimate>& pace) {
    const auto real = [](std::int64_t number) { return static_cast<double>(number); };
    const std::int64_t percent = batch.shownProgress();
    const Cell title = Cell::strong(batch.name.empty() ? "(unnamed)" : batch.name, batch.id);
    const bool stuck = batch.state() == BatchState::Stranded || batch.state() == BatchState::MissingJobs;
    const Cell progress{.style = Cell::Style::Progress,
                        .tone = stuck ? Tone::Warning : Tone::Good,
                        .text = toQString(cat(percent, '%')),
                        .detail = stuck ? u"Stuck: "_qs + title.text : title.text,
                        .tooltip =
                            toQString(cat(words::number(batch.doneJobs()), " done, ", words::number(batch.failedJobs()),
                                          " failed, ", words::number(batch.waitingJobs()), " waiting")),
                        .number = real(percent),
                        .values = {real(batch.doneJobs()), real(batch.failedJobs()), real(batch.waitingJobs())}};
    Cell rate = Cell::plain(pace ? cat(words::rate(pace->jobsPerSecond), "/s") : "–", Tone::Muted);
    rate.number = pace ? pace->jobsPerSecond : -1;
    Cell left = Cell::plain(pace && pace->timeLeft ? cat('~', words::span(*pace->timeLeft)) : "–", Tone::Muted);
    left.number = pace ? real(pace->timeLeft.value_or(-1)) : -1;
    rate.tooltip = left.tooltip = u"Estimated from the last 15 seconds"_qs;
    return Row::about(batch.id, {title, Cell::pill(nameOf(batch.state()), toneOf(batch.state())), progress,
                                 Cell::count(batch.doneJobs()), Cell::count(batch.failedJobs(), Tone::Bad),
                                 Cell::count(batch.waitingJobs()), rate, left, Cell::time(batch.createdAt)});
}

} // namespace

QueueTableModel::QueueTableModel(Session& session, QObject* parent)
    : SmallTableModel({{u"Queue"_qs},
                       {u"Depth"_qs},
                       {u"Ready"_qs, 10, Qt::AlignRight},
                       {u"Delayed"_qs, 10, Qt::AlignRight},
                       {u"Reserved"_qs, 10, Qt::AlignRight},
                       {u"Expired"_qs, 9, Qt::AlignRight},
                       {u"Failed"_qs, 10, Qt::AlignRight},
                       {u"Oldest wait"_qs, 13, Qt::AlignRight}},
                      systemTime, parent),
      m_session(session) {}

std::optional<JobState> QueueTableModel::stateOfColumn(int column) {
    const int state = column - firstCountColumn;
    return state >= 0 && state <= static_cast<int>(JobState::Failed) ? std::optional(static_cast<JobState>(state))
                                                                     : std::nullopt;
}

void QueueTableModel::update() {
    if (const auto& snapshot = m_session.snapshot()) {
        std::vector<Row> rows;
        for (const auto& [name, counts] : m_session.trend().withRecentQueues(snapshot->queues)) {
            rows.push_back(queueRow(name, counts, *snapshot, m_session.trend()));
        }
        setRows(std::move(rows));
    }
}

BatchTableModel::BatchTableModel(Session& session, QObject* parent, std::size_t mostRows)
    : FilteredTableModel(
          session, session.fetcher(),
          {{u"Batch"_qs},
           {u"State"_qs, 15},
           {u"Progress"_qs},
           {u"Done"_qs, 9, Qt::AlignRight},
           {u"Failed"_qs, 9, Qt::AlignRight},
           {u"Waiting"_qs, 10, Qt::AlignRight},
           {u"Est. rate"_qs, 10, Qt::AlignRight},
           {u"Time left"_qs, 13, Qt::AlignRight},
           {u"Created"_qs, 11, Qt::AlignRight}},
          [mostRows, pace = std::make_shared<BatchPace>()](Background::Context& context, const Request& request) {
              const auto diagnosis = request.diagnosis ? request.diagnosis : std::make_shared<const Diagnosis>();
              std::vector<Batch> batches = diagnosis->matchingBatches(context.workspace(), request.filter);
              batches.resize(std::min(batches.size(), mostRows));
              pace->observe(batches, toSeconds(Steady::now().time_since_epoch()));
              std::vector<Row> rows;
              for (Batch& batch : batches) {
                  std::string explanation = diagnosis->explain(batch);
                  Row row = batchRow(batch, pace->estimate(batch));
                  row.item = ListedBatch{std::move(batch), std::move(explanation)};
                  rows.push_back(std::move(row));
              }
              return rows;
          },
          parent) {
    // A batch's rate takes a while to fall to zero.
    setAfterglow(std::chrono::seconds(static_cast<Seconds>(BatchPace::windowSeconds) + 2));
    connect(&session.diagnostician(), &Diagnostician::updated, this, &FilteredTableModel::reload);
}

} // namespace qs
