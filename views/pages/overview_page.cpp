#include "views/pages/overview_page.h"

#include "base/text.h"
#include "base/words.h"
#include "views/preferences.h"
#include "views/widgets/basics.h"
#include "views/widgets/table_view.h"
#include "views/widgets/time_chart.h"

#include <QButtonGroup>
#include <QHeaderView>
#include <QPainter>

namespace qs {

/// A headline figure, which is also a link to the jobs it counts.
class OverviewPage::Tile : public QAbstractButton {
public:
    Tile(const QString& title, Tone tone, const QString& explanation) : m_tone(tone) {
        setText(title);
        setToolTip(plainTooltip(explanation));
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
        setFixedHeight((fontMetrics().height() * 3) + 28);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    void setFigure(const std::string& figure, bool alarming) {
        setAccessibleDescription(toQString(figure));
        m_alarming = alarming;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? colors().accent : underMouse() ? colors().outline : colors().border);
        painter.setBrush(colors().surface);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
        const QRect inside = rect().adjusted(13, 12, -8, -10);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors().of(m_tone));
        painter.drawEllipse(QPointF(inside.left() + 4, inside.top() + (fontMetrics().height() / 2.0)), 3.5, 3.5);
        painter.setPen(colors().muted);
        painter.drawText(inside.adjusted(14, 0, 0, 0), Qt::AlignTop, text());
        const QString figure = accessibleDescription().isEmpty() ? u"…"_qs : accessibleDescription();
        const double naturalWidth = QFontMetrics(scaledFont(1, QFont::DemiBold)).horizontalAdvance(figure) + 2;
        painter.setFont(scaledFont(std::clamp(inside.width() / naturalWidth, 0.9, 1.8), QFont::DemiBold));
        painter.setPen(m_alarming ? colors().of(m_tone) : colors().text);
        painter.drawText(inside, Qt::AlignBottom, figure);
    }

private:
    Tone m_tone;
    bool m_alarming = false;
};

OverviewPage::OverviewPage(Session& session, SampleRecorder& samples)
    : m_session(session),
      m_queues(new QueueTableModel(session, this)),
      m_table(new TableView(u"queues"_qs, *m_queues)),
      m_batches(new BatchTableModel(session, this, 50)) {
    m_table->makeRowsLinks();
    m_table->enableSorting(0);
    auto* layout = makeLayout<QVBoxLayout>(this, {16, 16, 16, 16}, 12);
    layout->addLayout(makeTiles());
    layout->addLayout(makeCharts(samples), 2);
    auto* tables = makeLayout<QHBoxLayout>(nullptr, {}, 12);
    tables->addWidget(makeCard(u"Queues"_qs, m_table), 1);
    tables->addWidget(makeBatchCard());
    layout->addLayout(tables, 3);
    connect(&session, &Session::updated, this, &OverviewPage::refresh);
    connect(m_table, &TableView::linkFollowed, this, [this](const Row& row, int column) {
        Q_EMIT linkFollowed(Destination::jobsIn(row.subject, QueueTableModel::stateOfColumn(column)));
    });
}

void OverviewPage::setActive(bool active) {
    m_batches->setActive(active);
    refresh();
}

QLayout* OverviewPage::makeTiles() {
    auto* row = makeLayout<QHBoxLayout>(nullptr, {}, 12);
    const auto add = [&](const QString& title, JobState state, Tone tone, const QString& explanation) {
        Tile* tile = m_tiles.emplace_back(new Tile(title, tone, explanation));
        tile->setObjectName(u"tile"_qs + title);
        connect(tile, &Tile::clicked, this, [this, state] { Q_EMIT linkFollowed(Destination::jobsIn({}, state)); });
        row->addWidget(tile, 1);
    };
    const QString retryAfter = toQString(words::span(m_session.settings().retryAfter));
    add(u"Ready"_qs, JobState::Ready, Tone::Ready, u"Waiting for a worker"_qs);
    add(u"Delayed"_qs, JobState::Delayed, Tone::Waiting, u"Not yet due: dispatched with a delay, or backing off"_qs);
    add(u"Reserved"_qs, JobState::Reserved, Tone::Active, u"Taken by a worker"_qs);
    add(u"Expired"_qs, JobState::Expired, Tone::Warning,
        u"Taken by a worker more than retry_after (%1) ago, and never finished"_qs.arg(retryAfter));
    add(u"Failed"_qs, JobState::Failed, Tone::Bad, u"Out of tries, and kept in failed_jobs"_qs);
    add(u"Oldest wait"_qs, JobState::Ready, Tone::Muted,
        u"How long the longest-waiting job has been free for a worker to take"_qs);
    return row;
}

QLayout* OverviewPage::makeCharts(SampleRecorder& samples) {
    const auto estimate = [] {
        QLabel* note = makeLabel(u"estimated"_qs, TextRole::Caption);
        note->setToolTip(plainTooltip(
            u"Inferred from the row ids and counts of successive snapshots. A release counts as one out and one in. On Redis and SQS only the net change shows."_qs));
        return note;
    };
    const Timeline& timeline = samples.timeline();
    auto* depth = new TimeChart(u"Depth"_qs, timeline,
                                {{u"Ready"_qs, Tone::Ready, &Sample::ready},
                                 {u"Delayed"_qs, Tone::Waiting, &Sample::delayed},
                                 {u"Reserved"_qs, Tone::Active, &Sample::reserved}},
                                TimeChart::Shows::Counts);
    auto* flow = new TimeChart(u"Jobs in and out"_qs, timeline,
                               {{u"Out"_qs, Tone::Good, &Sample::jobsOut}, {u"In"_qs, Tone::Ready, &Sample::jobsIn}},
                               TimeChart::Shows::Rates);
    auto* failures =
        new TimeChart(u"Failures"_qs, timeline, {{u"New"_qs, Tone::Bad, &Sample::failures}}, TimeChart::Shows::Rates);
    depth->setObjectName(u"depthChart"_qs);
    const std::vector charts{depth, flow, failures};
    auto* row = makeLayout<QHBoxLayout>(nullptr, {}, 12);
    for (TimeChart* chart : charts) {
        row->addWidget(makeCard(chart->accessibleName(), chart, chart == depth ? nullptr : estimate()), 1);
        connect(&samples, &SampleRecorder::changed, chart, &TimeChart::refresh);
    }
    auto* column = makeLayout<QVBoxLayout>(nullptr, {}, 6);
    column->addLayout(makeRangeBar(samples, charts));
    column->addLayout(row, 1);
    return column;
}

QLayout* OverviewPage::makeRangeBar(SampleRecorder& samples, const std::vector<TimeChart*>& charts) {
    auto* note = new ElidedLabel(scaledFont(0.88), Tone::Warning);
    note->setObjectName(u"samplesTrouble"_qs);
    connect(&samples, &SampleRecorder::changed, note, [note, &samples] {
        note->setText(samples.trouble() ? displayText("These samples are not kept: " + samples.trouble()->withAdvice())
                                        : QString());
    });
    auto* bar = makeLayout<QHBoxLayout>(nullptr, {}, 2);
    auto* group = new QButtonGroup(this);
    connect(group, &QButtonGroup::idToggled, this, [charts](int range, bool chosen) {
        for (TimeChart* chart : chosen ? charts : std::vector<TimeChart*>()) {
            chart->setRange(static_cast<std::size_t>(range));
        }
    });
    connect(group, &QButtonGroup::idClicked, this, [](int range) {
        Preferences().setValue("layout/chartSeconds", qint64{chartRanges.at(static_cast<std::size_t>(range)).length});
    });
    const Seconds remembered = Preferences().value("layout/chartSeconds").toLongLong();
    for (int id = 0; const ChartRange& range : chartRanges) {
        QPushButton* chip =
            makeButton(toQString(cat("range", range.length)), toQString(range.name), {}, ButtonRole::Chip);
        chip->setAccessibleName(u"Charts of the last "_qs + chip->text());
        chip->setCheckable(true);
        group->addButton(chip, id);
        chip->setChecked(id++ == 0 || range.length == remembered);
        bar->addWidget(chip);
    }
    bar->addSpacing(12);
    bar->addWidget(note, 1);
    return bar;
}

QWidget* OverviewPage::makeBatchCard() {
    auto* table = new TableView(u"runningBatches"_qs, *m_batches);
    table->makeRowsLinks();
    table->useTwoLineRows();
    table->horizontalHeader()->hide();
    for (int column = 0; column < m_batches->columnCount(); ++column) {
        table->setColumnHidden(column, column != BatchTableModel::progressColumn);
    }
    connect(table, &TableView::linkFollowed, this, [this](const Row& row) {
        Q_EMIT linkFollowed({.page = PageId::Batches, .query = Filter::term("batch", row.subject)});
    });
    QFrame* card = makeCard(u"Batches"_qs, table);
    card->setFixedWidth(fontMetrics().horizontalAdvance(u'0') * 28);
    card->hide();
    connect(m_batches, &BatchTableModel::statusChanged, card,
            [this, card] { card->setVisible(m_batches->rowCount() > 0); });
    return card;
}

void OverviewPage::refresh() {
    const auto& snapshot = m_session.snapshot();
    if (!isVisible()) {
        return;
    }
    if (!snapshot) {
        m_table->setPlaceholder(Placeholder::unread(m_session.trouble()));
        return;
    }
    m_table->setPlaceholder({u"check"_qs, u"All queues are empty"_qs,
                             u"A queue appears here as soon as a job is dispatched to it."_qs, Tone::Good});
    if (const std::string& why = m_session.opened().source.defaultIsElsewhere; !why.empty()) {
        m_table->setPlaceholder(
            {u"warning"_qs, u"The application's jobs do not come here"_qs, displayText(why), Tone::Warning});
    }
    m_queues->update();
    const QueueCounts& total = snapshot->total;
    auto tile = m_tiles.begin();
    for (const std::int64_t count : {total.ready, total.delayed, total.reserved}) {
        (*tile++)->setFigure(words::number(count), false);
    }
    for (const std::int64_t count : {total.expired, total.failed}) {
        (*tile++)->setFigure(words::number(count), count > 0);
    }
    const auto wait = snapshot->oldestWait(total);
    (*tile)->setFigure(wait ? words::span(*wait) : "–", false);
}

} // namespace qs
