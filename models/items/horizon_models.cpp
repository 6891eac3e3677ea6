#include "items/horizon_models.h"

#include "base/text.h"
#include "base/words.h"
#include "monitor/horizon_jobs.h"
#include "payload/secrets.h"

namespace qs {
namespace {

std::vector<Column> horizonJobColumns(Horizon::List list) {
    std::vector<Column> columns{{u"Job"_qs, 24},
                                {u"Arguments"_qs},
                                {u"Queue"_qs, 14},
                                {u"Took"_qs, 10, Qt::AlignRight},
                                {u"Ended"_qs, 13, Qt::AlignRight}};
    if (list == Horizon::List::Failed) {
        columns.insert(columns.begin() + 2, {u"Exception"_qs});
    }
    return columns;
}

Row horizonJobRow(const Horizon::Record& record, const DecodedJob& job) {
    Cell took = Cell::plain(record.took ? words::elapsed(*record.took) : "–", Tone::Muted);
    took.number = toSeconds(record.took.value_or(Steady::duration()));
    std::vector<Cell> cells{Cell::strong(shortNameOf(job.payload()), job.payload().displayName()),
                            Cell::plain(summarizeMasked(job.payload()), Tone::Muted), Cell::plain(job.row().queue),
                            took, Cell::time(record.endedAt)};
    if (job.row().failure) {
        cells.insert(cells.begin() + 2,
                     Cell::plain(job.exceptions().empty() ? "" : job.exceptions().front().headline(), Tone::Bad));
    }
    return Row::about(record.uuid, std::move(cells));
}

std::vector<Row> readSupervisorRows(Background::Context& context, const FilteredTableModel::Request& /*request*/) {
    std::vector<Row> rows;
    for (const Horizon::Supervisor& supervisor : requireHorizon(context.workspace()).supervisors()) {
        rows.push_back(
            Row::about(supervisor.name,
                       {Cell::strong(supervisor.name),
                        Cell::pill(supervisor.status, supervisor.status == "running" ? Tone::Good : Tone::Warning),
                        Cell::plain(processesText(supervisor)), Cell::plain(supervisor.balance, Tone::Muted),
                        Cell::plain(cat(supervisor.processId), Tone::Muted)}));
    }
    return rows;
}

FilteredTableModel::Reader horizonJobReader(Horizon::List list) {
    return [list](Background::Context& context, const FilteredTableModel::Request& request) {
        std::vector<Row> rows;
        forEachHorizonJob(context.workspace(), list, request.filter,
                          [&](const Horizon::Record& record, const DecodedJob& job) {
                              rows.push_back(horizonJobRow(record, job));
                              return rows.size() < HorizonJobTableModel::mostRows;
                          });
        return rows;
    };
}

} // namespace

SupervisorTableModel::SupervisorTableModel(Session& session, QObject* parent)
    : FilteredTableModel(session, session.fetcher(),
                         {{u"Supervisor"_qs},
                          {u"Status"_qs, 12},
                          {u"Processes by queue"_qs},
                          {u"Balance"_qs, 10},
                          {u"PID"_qs, 10, Qt::AlignRight}},
                         readSupervisorRows, parent) {}

HorizonJobTableModel::HorizonJobTableModel(Session& session, Horizon::List list, QObject* parent)
    : FilteredTableModel(session, session.scanner(), horizonJobColumns(list), horizonJobReader(list), parent) {}

} // namespace qs
