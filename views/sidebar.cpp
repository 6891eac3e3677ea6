#include "views/sidebar.h"

#include "base/text.h"
#include "base/words.h"
#include "views/theme.h"
#include "views/widgets/table_view.h"

#include <QComboBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>

namespace qs {

class Sidebar::PageButton : public QAbstractButton {
public:
    explicit PageButton(const PageInfo& page) : m_icon(QLatin1String(page.icon)) {
        setObjectName(u"go"_qs + QLatin1String(page.title));
        setText(QLatin1String(page.title));
        setToolTip(u"Ctrl+%1"_qs.arg((static_cast<int>(page.id) + 1) % 10));
        setCheckable(true);
        setAutoExclusive(true);
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
        setFixedHeight(fontMetrics().height() + 16);
    }

    void setCount(std::int64_t count, Tone tone = Tone::Muted) {
        setAccessibleDescription(count > 0 ? toQString(words::number(count)) : QString());
        m_tone = tone;
        update();
    }

protected:
    /// Qt would take the other pages out of the Tab key's reach.
    void focusInEvent(QFocusEvent* /*event*/) override { update(); }

    /// Qt's arrows would move the mark without showing the page.
    void keyPressEvent(QKeyEvent* event) override {
        const int key = event->key();
        if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_Left || key == Qt::Key_Right) {
            focusNextPrevChild(key == Qt::Key_Down || key == Qt::Key_Right);
        } else {
            key == Qt::Key_Return || key == Qt::Key_Enter ? click() : QAbstractButton::keyPressEvent(event);
        }
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? QPen(colors().accent) : Qt::NoPen);
        painter.setBrush(isChecked() ? colors().selection : underMouse() ? colors().border : QColor(Qt::transparent));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        themedIcon(m_icon, isChecked() ? Tone::Neutral : Tone::Muted)
            .paint(&painter, QRect(10, (height() - 18) / 2, 18, 18));
        painter.setPen(colors().of(m_tone));
        painter.drawText(rect().adjusted(0, 0, -12, 0), Qt::AlignRight | Qt::AlignVCenter, accessibleDescription());
        painter.setFont(scaledFont(1, isChecked() ? QFont::DemiBold : QFont::Normal));
        painter.setPen(colors().text);
        painter.drawText(rect().adjusted(38, 0, 0, 0), Qt::AlignVCenter, text());
    }

private:
    QString m_icon;
    Tone m_tone = Tone::Muted;
};

Sidebar::Sidebar(Session& session)
    : m_session(session),
      m_queues(new SmallTableModel({{u"Queue"_qs}, {u"Jobs"_qs, 10, Qt::AlignRight}}, systemTime, this)) {
    setObjectName(u"sidebar"_qs);
    setFixedWidth(fontMetrics().horizontalAdvance(u'0') * 27);
    auto* layout = makeLayout<QVBoxLayout>(this, {8, 10, 8, 10}, 2);
    layout->addLayout(makeHeader());
    const ResolvedSource& source = session.opened().source;
    if (std::vector<std::string> names = source.connections; names.size() > 1) {
        auto* connections = new QComboBox;
        connections->setObjectName(u"connections"_qs);
        connections->setAccessibleName(u"Queue connection"_qs);
        connections->setToolTip(connections->accessibleName());
        std::ranges::for_each(names, [&](const std::string& name) { connections->addItem(displayText(name)); });
        const auto& others = source.settings.otherConnections;
        const QString open = displayText(source.settings.connection) +
                             (others.empty() ? QString() : u" and %1 more"_qs.arg(others.size()));
        if (const std::string& asked = session.opened().request.connection; !others.empty()) {
            connections->addItem(open);
            names.push_back(asked);
        }
        if (!session.opened().request.connection.empty()) {
            connections->addItem(u"All that are in use"_qs);
            names.emplace_back();
        }
        connections->setCurrentText(open);
        connect(connections, &QComboBox::activated, this, [this, connections, names, open](int index) {
            // It names the open connection until another has really opened.
            connections->setCurrentText(open);
            Q_EMIT connectionChosen(names.at(static_cast<std::size_t>(index)));
        });
        layout->addWidget(connections);
        layout->addSpacing(8);
    }
    for (const PageInfo& page : pageInfos) {
        PageButton* button = m_buttons.emplace_back(new PageButton(page));
        connect(button, &PageButton::clicked, this, [this, id = page.id] { Q_EMIT pageChosen(id); });
        layout->addWidget(button);
        if (!hasPage(source, page.id)) {
            button->hide();
        }
    }
    auto* queues = new TableView(u"sidebarQueues"_qs, *m_queues);
    queues->setAccessibleName(u"Queues"_qs);
    queues->horizontalHeader()->hide();
    queues->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 11);
    queues->setRuled(false);
    queues->makeRowsLinks();
    connect(queues, &TableView::linkFollowed, this,
            [this](const Row& row) { Q_EMIT linkFollowed(Destination::jobsIn(row.subject, {})); });
    layout->addLayout(
        makeLayout<QHBoxLayout>(nullptr, {12, 18, 0, 4}, 0, {makeLabel(u"QUEUES"_qs, TextRole::Caption)}));
    layout->addWidget(queues, 1);
    connect(m_queues, &TableModel::rowsShifted, queues, [this, queues] {
        queues->setColumnWidth(
            1, fontMetrics().horizontalAdvance(toQString(words::number(m_session.snapshot()->total.waiting()))) + 30);
    });
    if (session.opened().traffic) {
        auto* traffic = new Switch(u"traffic"_qs, u"Sample traffic"_qs);
        traffic->setToolTip(u"The shop keeps dispatching jobs"_qs);
        traffic->setChecked(session.hasTraffic());
        connect(traffic, &Switch::toggled, &session, &Session::setTraffic);
        layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {10, 6, 0, 2}, 0, {traffic, nullptr}));
    }
    connect(&session, &Session::updated, this, &Sidebar::showCounts);
    connect(&session.diagnostician(), &Diagnostician::updated, this, [this] {
        if (const auto& diagnosis = m_session.diagnostician().latest()) {
            m_buttons.at(static_cast<std::size_t>(PageId::Problems))
                ->setCount(std::ssize(diagnosis->problems), diagnosis->hasError() ? Tone::Bad : Tone::Warning);
        }
    });
}

void Sidebar::markPage(PageId page) {
    m_buttons.at(static_cast<std::size_t>(page))->setChecked(true);
}

QLayout* Sidebar::makeHeader() {
    const OpenedSource& opened = m_session.opened();
    auto* name = new ElidedLabel(scaledFont(1.04, QFont::DemiBold), Tone::Neutral, Qt::ElideMiddle);
    name->setObjectName(u"sourceName"_qs);
    name->setText(opened.temporaryFiles ? u"Sample shop"_qs : displayText(opened.source.name));
    name->setToolTip(plainTooltip(displayText(opened.source.location)));
    const bool production = m_session.settings().production;
    auto* kind = new ElidedLabel(scaledFont(0.88), production ? Tone::Warning : Tone::Muted);
    const char* trait = opened.request.readOnly ? " · read-only"
                        : production            ? " · production"
                        : opened.source.remote  ? " · remote"
                                                : "";
    kind->setText(toQString(opened.source.product + (opened.temporaryFiles ? " · temporary" : trait)));

    QPushButton* padlock = makeButton(u"padlock"_qs, {}, {}, ButtonRole::Quiet);
    padlock->setEnabled(!opened.request.readOnly);
    const auto showLock = [this, padlock] {
        const bool locked = m_session.isLocked();
        padlock->setIcon(locked ? themedIcon(u"lock"_qs, Tone::Warning) : themedIcon(u"unlock"_qs));
        padlock->setAccessibleName(locked ? u"Unlock"_qs : u"Lock"_qs);
        padlock->setToolTip(m_session.opened().request.readOnly ? u"Read-only: it cannot be unlocked."_qs
                            : locked                            ? u"Locked: nothing can be changed. Click to unlock."_qs
                                                                : u"Click to lock against changes"_qs);
    };
    showLock();
    connect(&m_session, &Session::lockChanged, padlock, showLock);
    connect(padlock, &QPushButton::clicked, this, [this] { m_session.setLocked(!m_session.isLocked()); });

    auto* logo = new QLabel;
    logo->setPixmap(QIcon(u":/icons/queuescope.svg"_qs).pixmap(30, 30));
    auto* header = makeLayout<QHBoxLayout>(nullptr, {5, 0, 0, 14}, 9, {logo});
    // Which source this is matters more.
    if (std::max(name->sizeHint().width(), kind->sizeHint().width()) > width() - 108) {
        logo->hide();
        header->setContentsMargins(11, 0, 0, 14);
    }
    header->addLayout(makeLayout<QVBoxLayout>(nullptr, {}, 0, {name, kind}), 1);
    header->addWidget(padlock);
    return header;
}

void Sidebar::showCounts() {
    const auto& snapshot = m_session.snapshot();
    if (!snapshot) {
        return;
    }
    const auto button = [this](PageId page) { return m_buttons.at(static_cast<std::size_t>(page)); };
    button(PageId::Jobs)->setCount(snapshot->total.waiting());
    button(PageId::Failed)->setCount(snapshot->total.failed, Tone::Bad);
    button(PageId::Batches)->setCount(snapshot->unfinishedBatches.value_or(0));
    button(PageId::Locks)->setCount(snapshot->heldLocks.value_or(0));
    std::vector<Row> rows;
    for (const auto& [name, counts] : m_session.trend().withRecentQueues(snapshot->queues)) {
        Cell title = Cell::plain(name);
        title.detail = snapshot->workerSignals.isPaused(name) ? u"paused"_qs : QString();
        rows.push_back(Row::about(name, {title, Cell::count(counts.waiting(), Tone::Muted)}));
    }
    m_queues->setRows(std::move(rows));
}

} // namespace qs
