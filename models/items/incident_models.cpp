#include "items/incident_models.h"

#include "base/text.h"
#include "base/words.h"
#include "monitor/causes.h"

namespace qs {
namespace {

Row causeRow(CauseGroup group) {
    const Cause& cause = group.cause;
    Cell count = Cell::count(group.count);
    count.style = Cell::Style::Strong;
    const Cell trend{.style = Cell::Style::Bars,
                     .tone = Tone::Bad,
                     .tooltip = toQString("Failures over the last " + words::span(group.trendSpan)),
                     .number = static_cast<double>(group.trend.back()),
                     .values = {group.trend.begin(), group.trend.end()}};
    Cell what = Cell::strong(cause.neverStarted        ? "Never started"
                             : cause.className.empty() ? "No exception class"
                                                       : php::shortClass(cause.className));
    what.text += displayText(" in " + group.jobNames());
    what.detail = displayText(cause.message);
    Row row = Row::about(group.id, {count, trend, what, Cell::time(group.lastSeen)});
    row.item = std::move(group);
    return row;
}

Row lockRow(LinkedLock linked, UnixTime now) {
    const LockSubject& subject = linked.subject;
    const bool expired = linked.lock.isExpired(now);
    Cell id = Cell::plain(subject.id);
    id.tooltip = displayText(linked.lock.key);
    Row row = Row::about(
        linked.lock.key,
        {Cell::pill(nameOf(subject.kind), subject.kind == LockKind::Other || expired ? Tone::Muted : Tone::Ready),
         subject.className.empty() ? Cell::plain("–", Tone::Muted)
                                   : Cell::strong(php::shortClass(subject.className), subject.className),
         id,
         subject.orphan && !expired ? Cell::pill("orphan", Tone::Bad)
                                    : Cell::plain(linked.holderText(), linked.holder ? Tone::Neutral : Tone::Muted),
         Cell::plain(linked.effect(now), Tone::Muted),
         {.style = Cell::Style::Countdown,
          .tone = expired ? Tone::Muted : Tone::Neutral,
          .number = static_cast<double>(linked.lock.expiration)}});
    row.item = std::move(linked);
    return row;
}

std::vector<Row> readLockRows(Background::Context& context, const FilteredTableModel::Request& request) {
    Workspace& workspace = context.workspace();
    const UnixTime now = workspace.settings().now();
    std::unordered_map<std::string_view, const LinkedLock*> known;
    for (const LinkedLock& linked :
         request.diagnosis ? std::span(request.diagnosis->locks) : std::span<const LinkedLock>()) {
        known.emplace(linked.lock.key, &linked);
    }
    std::vector<Row> rows;
    for (Lock& lock : readLocks(workspace)) {
        const auto found = known.find(lock.key);
        LinkedLock linked = found != known.end() && found->second->lock.owner == lock.owner
                                ? *found->second
                                : LinkedLock{.subject = parseLockKey(lock.key, workspace.settings()),
                                             .unknown = "It is newer than the last look at the jobs."};
        linked.lock = std::move(lock);
        if (request.filter.matches(linked.lock, linked.subject, now)) {
            rows.push_back(lockRow(std::move(linked), now));
        }
    }
    return rows;
}

Row historyRow(HistoryEntry entry) {
    using State = HistoryEntry::State;
    Cell what = Cell::strong(entry.summary);
    what.detail = displayText(entry.detail);
    const Tone tone = entry.state == State::Interrupted ? Tone::Warning
                      : entry.state == State::Running   ? Tone::Active
                      : entry.isUndoable()              ? Tone::Ready
                                                        : Tone::Muted;
    Row row = Row::about(entry.id, {what, Cell::count(entry.skipped, Tone::Warning),
                                    Cell::pill(entry.stateText(), tone), Cell::time(entry.at)});
    row.item = std::move(entry);
    return row;
}

} // namespace

CauseTableModel::CauseTableModel(Session& session, QObject* parent)
    : FilteredTableModel(
          session, session.analyst(),
          {{u"Count"_qs, 10, Qt::AlignRight}, {u"Trend"_qs, 12}, {u"Cause"_qs}, {u"Last"_qs, 11, Qt::AlignRight}},
          [kept = std::make_shared<std::pair<std::pair<int, int>, std::optional<CauseTally>>>()](
              Background::Context& context, const Request& request) {
              Workspace& workspace = context.workspace();
              auto& [madeFor, tally] = *kept;
              if (const std::pair wanted(request.filterNumber, context.opening());
                  std::exchange(madeFor, wanted) != wanted || !tally) {
                  tally.emplace(request.filter);
              }
              std::vector<Row> rows;
              for (CauseGroup& group : tally->look(
                       workspace, request.snapshot ? std::optional(request.snapshot->total.failed) : std::nullopt)) {
                  rows.push_back(causeRow(std::move(group)));
              }
              return rows;
          },
          parent) {}

LockTableModel::LockTableModel(Session& session, QObject* parent)
    : FilteredTableModel(session, session.fetcher(),
                         {{u"Kind"_qs, 11},
                          {u"Class"_qs},
                          {u"Id"_qs},
                          {u"Holder"_qs, 14},
                          {u"Effect"_qs, 28},
                          {u"Expires"_qs, 17, Qt::AlignRight}},
                         readLockRows, parent) {
    connect(&session.diagnostician(), &Diagnostician::updated, this, &FilteredTableModel::reload);
}

HistoryTableModel::HistoryTableModel(Session& session, QObject* parent)
    : FilteredTableModel(
          session, session.fetcher(),
          {{u"Action"_qs}, {u"Skipped"_qs, 10, Qt::AlignRight}, {u"State"_qs, 14}, {u"When"_qs, 12, Qt::AlignRight}},
          [history = session.history()](Background::Context&, const Request& request) {
              constexpr std::size_t mostShown = 2000;
              std::vector<Row> rows;
              for (HistoryEntry& entry : history.entries(mostShown)) {
                  if (request.filter.matchesText(entry.searchText())) {
                      rows.push_back(historyRow(std::move(entry)));
                  }
              }
              return rows;
          },
          parent) {}

} // namespace qs
