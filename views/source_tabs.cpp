#include "views/source_tabs.h"

#include "project/location.h"
#include "views/connect/source_look.h"
#include "views/source_view.h"
#include "views/theme.h"

#include <QPainter>
#include <QStackedWidget>
#include <QTabBar>

namespace qs {

constexpr int colourBandHeight = 3;

SourceTabs::SourceTabs(QWidget* welcome, std::initializer_list<QWidget*> banners)
    : m_bar(new QTabBar), m_stack(new QStackedWidget) {
    m_bar->setObjectName(u"sourceTabs"_qs);
    m_bar->setAccessibleName(u"Open sources"_qs);
    m_bar->setExpanding(false);
    m_bar->setDrawBase(false);
    m_bar->setElideMode(Qt::ElideRight);
    m_bar->addTab(themedIcon(u"home"_qs), u"Connections"_qs);
    m_bar->setTabToolTip(0, u"Ctrl+T"_qs);
    m_stack->addWidget(welcome);
    auto* layout = makeLayout<QVBoxLayout>(this, {}, 0, banners);
    layout->insertLayout(0, makeLayout<QHBoxLayout>(nullptr, {8, 3, 8, colourBandHeight + 2}, 0, {m_bar}));
    layout->addWidget(m_stack, 1);
    connect(m_bar, &QTabBar::currentChanged, this, [this](int index) {
        m_stack->setCurrentIndex(index);
        update();
        Q_EMIT currentChanged();
    });
}

SourceView* SourceTabs::current() const {
    return qobject_cast<SourceView*>(m_stack->currentWidget());
}

std::vector<SourceView*> SourceTabs::views() const {
    std::vector<SourceView*> all;
    for (int index = 1; index < m_stack->count(); ++index) {
        all.push_back(static_cast<SourceView*>(m_stack->widget(index)));
    }
    return all;
}

SourceView* SourceTabs::viewOf(const SourceRequest& request) const {
    const auto identity = [](const SourceRequest& one) {
        return one.saved.id.empty() ? storableLocation(one.location) : one.saved.id;
    };
    for (SourceView* view : views()) {
        if (identity(view->session().opened().request) == identity(request)) {
            return view;
        }
    }
    return nullptr;
}

void SourceTabs::add(SourceView* view, SourceView* replaced) {
    const OpenedSource& opened = view->session().opened();
    const QString title = titleOfSource(opened.request);
    const int index = m_stack->insertWidget(replaced ? m_stack->indexOf(replaced) + 1 : m_stack->count(), view);
    m_bar->insertTab(index, iconOfSource(opened.request),
                     fontMetrics().elidedText(title, Qt::ElideMiddle, 260).replace(u'&', u"&&"_qs));
    m_bar->setTabToolTip(index, plainTooltip(displayText(opened.source.location)));
    QPushButton* close = makeButton(u"closeTab"_qs, {}, u"close"_qs, ButtonRole::Quiet);
    close->setAccessibleName(u"Close "_qs + title);
    close->setToolTip(u"Close (Ctrl+W)"_qs);
    close->setIconSize({12, 12});
    close->setFixedSize(20, 20);
    m_bar->setTabButton(index, QTabBar::RightSide, close);
    connect(close, &QPushButton::clicked, this, [this, view] { Q_EMIT closeWanted(view); });
    Q_EMIT added(view);
    m_bar->setCurrentIndex(index);
    if (replaced) {
        remove(replaced);
    }
}

void SourceTabs::remove(SourceView* view) {
    const int index = m_stack->indexOf(view);
    m_stack->removeWidget(view);
    m_bar->removeTab(index);
    delete view;
}

void SourceTabs::showView(SourceView* view) {
    m_bar->setCurrentIndex(view ? m_stack->indexOf(view) : 0);
}

void SourceTabs::step(int tabs) {
    m_bar->setCurrentIndex((m_bar->currentIndex() + tabs + m_bar->count()) % m_bar->count());
}

void SourceTabs::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int bottom = m_bar->geometry().bottom() + 3 + colourBandHeight;
    const QColor colour = connectionColour(current() ? current()->session().opened().request.saved.colour : "");
    const int band = colour.isValid() ? colourBandHeight : 1;
    painter.fillRect(0, 0, width(), bottom, colors().sidebar);
    painter.fillRect(0, bottom - band, width(), band, colour.isValid() ? colour : colors().border);
}

} // namespace qs
