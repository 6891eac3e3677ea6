#include "items/worker_control.h"

#include "base/text.h"
#include "base/words.h"

namespace qs {
namespace {

constexpr std::size_t keptLogRows = 500;

Row logRow(RowKey key, const WorkerEvent& event) {
    const bool aboutJob = event.kind != WorkerEvent::Kind::Notice;
    Cell what = aboutJob ? Cell::strong(php::shortClass(event.name)) : Cell::plain(event.message);
    what.detail = aboutJob ? displayText(cat('#', event.jobId, "  ", event.details())) : QString();
    const Cell time{.style = Cell::Style::TimeOfDay, .tone = Tone::Muted, .number = static_cast<double>(event.time)};
    return {key,
            {time, Cell::pill(nameOf(event.kind), toneOf(event.kind)), what, Cell::plain(event.queue),
             Cell::plain(aboutJob ? words::elapsed(event.took) : "", Tone::Muted)},
            event.kind == WorkerEvent::Kind::Failed ? event.uuid : ""};
}

Row classRow(const ClassStats::Figures& figures) {
    const auto timed = [](const std::string& text, double seconds) {
        return Cell{.text = toQString(text), .number = seconds};
    };
    const auto run = [&](Steady::duration time) { return timed(words::elapsed(time), toSeconds(time)); };
    const auto wait = [&](Seconds time) { return timed(words::span(time), static_cast<double>(time)); };
    return Row::about(figures.name,
                      {Cell::strong(php::shortClass(figures.name), figures.name), Cell::count(figures.runs),
                       Cell::count(figures.failures, Tone::Bad), run(figures.medianRun), run(figures.slowRun),
                       wait(figures.medianWait), wait(figures.slowWait)});
}

Row runnerRow(RowKey number, const std::optional<RunningJob>& job) {
    if (!job) {
        return {number, {Cell::plain(cat(number), Tone::Muted), Cell::plain("Idle", Tone::Muted)}};
    }
    Cell name = Cell::strong(php::shortClass(job->name));
    name.detail = displayText(cat('#', job->id, " on ", job->queue));
    return {number,
            {Cell::plain(cat(number), Tone::Muted), name,
             Cell::plain(words::elapsed(Steady::now() - job->since), Tone::Muted)}};
}

} // namespace

WorkerControl::WorkerControl(Session& session)
    : m_session(session),
      m_setup{.engine = session.opened().workerDefaults},
      m_runners({{u"#"_qs, 5, Qt::AlignRight}, {u"Job"_qs}, {u"For"_qs, 12, Qt::AlignRight}}, systemTime, nullptr),
      m_log({{u"Time"_qs, 10}, {u"Outcome"_qs, 11}, {u"Job"_qs}, {u"Queue"_qs, 12}, {u"Took"_qs, 10, Qt::AlignRight}},
            systemTime, nullptr),
      m_completed(m_log.columns(), systemTime, nullptr),
      m_classes({{u"Class"_qs},
                 {u"Runs"_qs, 11, Qt::AlignRight},
                 {u"Failures"_qs, 11, Qt::AlignRight},
                 {u"Run p50"_qs, 12, Qt::AlignRight},
                 {u"Run p95"_qs, 12, Qt::AlignRight},
                 {u"Wait p50"_qs, 14, Qt::AlignRight},
                 {u"Wait p95"_qs, 14, Qt::AlignRight}},
                systemTime, nullptr),
      m_leftAlone({{u"Jobs"_qs, 8, Qt::AlignRight}, {u"Why"_qs}}, systemTime, nullptr) {
    m_pollTimer.setInterval(std::chrono::milliseconds(100));
    connect(&m_pollTimer, &QTimer::timeout, this, &WorkerControl::poll);
    connect(&session, &Session::lockChanged, this, [this] {
        if (m_session.isLocked() && m_status.state != WorkerState::Stopping) {
            stop();
        }
    });
    connect(&session, &Session::trafficDispatched, this, [this](const std::vector<Dispatched>& receipts) {
        for (const Dispatched& receipt : receipts) {
            if (receipt.result == Dispatched::Result::Dropped) {
                remember({{.time = m_session.now(),
                           .queue = receipt.queue,
                           .message = cat("A second ", php::shortClass(receipt.name),
                                          " was not queued: the first holds the unique lock.")}});
            }
        }
    });
}

void WorkerControl::start() {
    if (!isStopped()) {
        return;
    }
    m_status = {.state = WorkerState::Running};
    m_starting =
        m_session.write([builtIn = m_session.opened().builtInHandlers,
                         file = m_setup.handlersFile](Background::Context&) { return loadHandlers(builtIn, file); },
                        [this](Handlers handlers) {
                            m_engine = std::make_unique<Engine>(
                                m_session.opened().source,
                                makeRunner(m_session.opened().source, std::move(handlers), m_setup), m_setup.engine);
                            m_pollTimer.start();
                        },
                        [this](const Error& error) {
                            m_status = {};
                            Q_EMIT changed();
                            Q_EMIT failed(error);
                        });
    Q_EMIT changed();
}

void WorkerControl::setPaused(bool paused) {
    if (m_engine) {
        m_engine->setPaused(paused);
        poll();
    }
}

void WorkerControl::stop() {
    m_starting = {};
    if (m_engine) {
        m_engine->stop();
        poll();
    } else {
        m_status.state = WorkerState::Stopped;
        Q_EMIT changed();
    }
}

void WorkerControl::setTablesShown(bool shown) {
    m_tablesShown = shown;
    fillTables();
}

void WorkerControl::poll() {
    m_status = m_engine->status();
    remember(m_engine->takeEvents());
    if (isStopped()) {
        m_pollTimer.stop();
        m_figures = m_engine->classFigures();
        m_engine.reset();
        m_session.refresh();
    }
    fillTables();
    if (isStopped() && !m_status.error.empty()) {
        Q_EMIT failed(Error(m_status.error));
    }
    Q_EMIT changed();
}

void WorkerControl::remember(std::vector<WorkerEvent> events) {
    for (const WorkerEvent& event : std::span(events).last(std::min(events.size(), keptLogRows))) {
        m_logRows.push_front(logRow(++m_eventCount, event));
        if (event.kind == WorkerEvent::Kind::Done) {
            m_completedRows.push_front(m_logRows.front());
        }
        m_logChanged = true;
    }
    m_completedRows.resize(std::min(m_completedRows.size(), keptLogRows));
    m_logRows.resize(std::min(m_logRows.size(), keptLogRows));
}

void WorkerControl::fillTables() {
    if (!m_tablesShown) {
        return;
    }
    if (std::exchange(m_logChanged, false)) {
        m_log.setRows({m_logRows.begin(), m_logRows.end()});
        m_completed.setRows({m_completedRows.begin(), m_completedRows.end()});
        m_figures = m_engine ? m_engine->classFigures() : m_figures;
        std::vector<Row> classes(m_figures.size());
        std::ranges::transform(m_figures, classes.begin(), classRow);
        m_classes.setRows(std::move(classes));
    }
    std::vector<Row> runners;
    runners.reserve(m_status.runners.size());
    for (const auto& job : m_status.runners) {
        runners.push_back(runnerRow(std::ssize(runners) + 1, job));
    }
    m_runners.setRows(std::move(runners));
    std::vector<Row> reasons;
    reasons.reserve(m_status.leftAlone.size());
    for (const auto& [reason, count] : m_status.leftAlone) {
        reasons.push_back(Row::about(reason, {Cell::count(count, Tone::Warning), Cell::plain(reason)}));
    }
    m_leftAlone.setRows(std::move(reasons));
}

} // namespace qs
