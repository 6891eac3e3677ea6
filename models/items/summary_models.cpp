#include "items/summary_models.h"

#include "base/text.h"
#include "base/words.h"
#include "monitor/listing.h"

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
    const Cell progress{.style = Cell::Style::Progress,
                        .text = toQString(cat(percent, '%')),
                        .detail = title.text,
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

Row lockRow(const DescribedLock& described, UnixTime now) {
    const auto& [lock, subject] = described;
    const bool expired = lock.isExpired(now);
    Cell id = Cell::plain(subject.id);
    id.tooltip = displayText(lock.key);
    const std::string_view effect = subject.kind == LockKind::Unique    ? "New dispatches are dropped"
                                    : subject.kind == LockKind::Overlap ? "Jobs with this key are held off"
                                                                        : "";
    return Row::about(lock.key,
                      {Cell::pill(nameOf(subject.kind), subject.kind == LockKind::Other ? Tone::Muted : Tone::Ready),
                       subject.className.empty() ? Cell::plain("–", Tone::Muted)
                                                 : Cell::strong(php::shortClass(subject.className), subject.className),
                       id,
                       Cell::plain(expired ? "Expired, so it blocks nothing" : effect, Tone::Muted),
                       {.style = Cell::Style::Countdown,
                        .tone = expired ? Tone::Muted : Tone::Neutral,
                        .number = static_cast<double>(lock.expiration)}});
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

FilteredTableModel::FilteredTableModel(Session& session, std::vector<Column> columns, QObject* parent)
    : SmallTableModel(std::move(columns), [&session] { return session.now(); }, parent), m_session(session) {
    connect(&session, &Session::updated, this, [this] {
        // The rows stand still while the source does, except that a batch's rate takes a while to fall to zero.
        const auto& snapshot = m_session.snapshot();
        const auto version = snapshot ? std::pair(snapshot->revision, snapshot->heldLocks) : m_seenVersion;
        m_changedAt = std::exchange(m_seenVersion, version) == version ? m_changedAt : Steady::now();
        const bool unseenChanges = !m_session.settings().cacheIsInDatabase;
        if (!m_reading &&
            (m_trouble || unseenChanges || toSeconds(Steady::now() - m_changedAt) < BatchPace::windowSeconds + 2)) {
            reload();
        }
        announceChangedCells();
    });
}

void FilteredTableModel::setFilter(Filter filter) {
    m_filter = std::move(filter);
    reload();
}

void FilteredTableModel::setActive(bool active) {
    m_active = active;
    m_changedAt = Steady::now();
    reload();
}

void FilteredTableModel::reload() {
    m_reading = m_active;
    m_ticket = {};
    if (!m_active) {
        return;
    }
    const auto ended = [this](std::optional<Error> trouble) {
        m_trouble = std::move(trouble);
        m_reading = m_loading = false;
        Q_EMIT statusChanged();
    };
    m_ticket =
        m_session.fetcher().run([reader = m_reader, filter = m_filter](
                                    Background::Context& context) { return reader(context.workspace(), filter); },
                                [this, ended](std::vector<Row> rows) {
                                    setRows(std::move(rows));
                                    ended({});
                                },
                                ended);
}

BatchTableModel::BatchTableModel(Session& session, QObject* parent)
    : FilteredTableModel(session,
                         {{u"Batch"_qs},
                          {u"State"_qs, 12},
                          {u"Progress"_qs},
                          {u"Done"_qs, 9, Qt::AlignRight},
                          {u"Failed"_qs, 9, Qt::AlignRight},
                          {u"Waiting"_qs, 10, Qt::AlignRight},
                          {u"Est. rate"_qs, 10, Qt::AlignRight},
                          {u"Time left"_qs, 13, Qt::AlignRight},
                          {u"Created"_qs, 11, Qt::AlignRight}},
                         parent) {
    setReader([pace = std::make_shared<BatchPace>()](Workspace& workspace, const Filter& filter) {
        const std::vector<Batch> batches = listBatches(workspace, filter);
        pace->observe(batches, toSeconds(Steady::now().time_since_epoch()));
        std::vector<Row> rows(batches.size());
        std::ranges::transform(batches, rows.begin(),
                               [&](const Batch& batch) { return batchRow(batch, pace->estimate(batch)); });
        return rows;
    });
}

LockTableModel::LockTableModel(Session& session, QObject* parent)
    : FilteredTableModel(
          session,
          {{u"Kind"_qs, 11}, {u"Class"_qs}, {u"Id"_qs}, {u"Effect"_qs, 30}, {u"Expires"_qs, 17, Qt::AlignRight}},
          parent) {
    setReader([](Workspace& workspace, const Filter& filter) {
        const std::vector<DescribedLock> locks = listLocks(workspace, filter);
        std::vector<Row> rows(locks.size());
        std::ranges::transform(locks, rows.begin(), [now = workspace.settings().now()](const DescribedLock& lock) {
            return lockRow(lock, now);
        });
        return rows;
    });
}

} // namespace qs
