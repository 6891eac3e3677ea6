#include "views/inspect/report_view.h"

#include "base/text.h"
#include "payload/arguments.h"
#include "payload/php_source.h"
#include "views/inspect/bytes_view.h"
#include "views/inspect/trace_page.h"
#include "views/theme.h"
#include "views/widgets/value_tree.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QStackedLayout>
#include <QTabBar>
#include <QTabWidget>

namespace qs {

ReportView::ReportView(const Source& source, const std::string& location, Placeholder idle)
    : m_idle(std::move(idle)),
      m_reader(new JobReader(source, location, nullptr)),
      m_stack(new QStackedLayout(this)),
      m_placeholder(new PlaceholderView(m_idle)),
      m_back(makeButton(u"back"_qs, {}, u"back"_qs, ButtonRole::Quiet)),
      m_title(new ElidedLabel(scaledFont(1.2, QFont::DemiBold))),
      m_state(new Pill),
      m_reveal(makeButton(u"reveal"_qs, {})),
      m_explanation(makeWrappingLabel({})),
      m_tabs(new QTabWidget),
      m_summary(new SummaryPage(*m_reader, source.connect ? [this](const Destination& to) { Q_EMIT linkFollowed(to); }
                                                          : std::function<void(const Destination&)>())),
      m_data(new ValueTree(u"data"_qs)),
      m_trace(new TracePage(*m_reader)),
      m_envelope(new ValueTree(u"envelope"_qs)),
      m_raw(new BytesView) {
    setObjectName(u"inspector"_qs);
    setMinimumWidth(fontMetrics().horizontalAdvance(u'0') * 42);
    m_stack->addWidget(m_placeholder);
    m_stack->addWidget(makeContent());
    // As the last child it outlives the pages, which refer to it.
    m_reader->setParent(this);
    connect(m_reader, &JobReader::changed, this, &ReportView::display);
    connect(m_back, &QPushButton::clicked, m_reader, &JobReader::back);
    connect(m_reveal, &QPushButton::clicked, this, [this] {
        m_reader->setSecrets(m_reader->secrets() == Secrets::Masked ? Secrets::Shown : Secrets::Masked);
    });
}

void ReportView::showSummaryAlone() {
    m_summaryAlone = true;
    m_tabs->tabBar()->hide();
    // The Tab key would be caught in the hidden bar.
    m_tabs->setFocusProxy(nullptr);
    m_tabs->setFocusPolicy(Qt::NoFocus);
    m_tabs->setObjectName(u"bareTabs"_qs);
    for (QWidget* part : std::initializer_list<QWidget*>{m_title, m_copy}) {
        part->hide();
    }
    m_heading->setContentsMargins(0, 0, 8, 0);
}

void ReportView::setLocks(std::vector<SummaryPage::RelatedLock> locks) {
    m_summary->setLocks(std::move(locks));
}

QWidget* ReportView::makeContent() {
    m_title->setObjectName(u"jobTitle"_qs);
    m_state->setObjectName(u"jobState"_qs);
    m_explanation->setObjectName(u"explanation"_qs);
    m_back->setAccessibleName(u"Back"_qs);
    m_back->setToolTip(u"Back"_qs);
    m_tabs->addTab(m_summary, u"Summary"_qs);
    m_tabs->addTab(m_data, u"Data"_qs);
    m_tabs->addTab(m_trace, u"Trace"_qs);
    m_tabs->addTab(m_envelope, u"Envelope"_qs);
    m_tabs->addTab(m_raw, u"Raw"_qs);
    nameAfterTabs(*m_tabs);

    m_copy = makeButton(u"copy"_qs, {}, u"copy"_qs, ButtonRole::Quiet);
    m_copy->setAccessibleName(u"Copy"_qs);
    m_copy->setToolTip(u"Copy as…"_qs);
    connect(m_copy, &QPushButton::clicked, this, [this] {
        auto* menu = new QMenu(m_copy);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillCopyMenu(*menu);
        menu->popup(m_copy->mapToGlobal(QPoint(m_copy->width() - menu->sizeHint().width(), m_copy->height())));
    });
    auto* content = new QWidget;
    auto* layout = makeLayout<QVBoxLayout>(content, {}, 0);
    m_heading = makeLayout<QHBoxLayout>(nullptr, {16, 10, 8, 0}, 8, {m_back, m_title, m_state, nullptr});
    m_heading->addLayout(makeLayout<QHBoxLayout>(nullptr, {}, 0, {m_reveal, m_copy}));
    layout->addLayout(m_heading);
    m_explanation->setContentsMargins(16, 2, 16, 6);
    layout->addWidget(m_explanation);
    layout->addWidget(m_tabs, 1);
    return content;
}

void ReportView::fillCopyMenu(QMenu& menu) {
    const auto add = [&](const QString& name, const std::function<std::string(const JobReport&)>& make) {
        menu.addAction(name, this, [this, make] {
            if (m_reader->report()) {
                m_reader->render(make, [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
            }
        });
    };
    add(u"Copy as JSON"_qs, [&settings = m_reader->settings()](const JobReport& report) {
        return php::indentJson(reportJson(report, settings));
    });
    add(u"Copy as PHP"_qs, [](const JobReport& report) { return phpSourceOf(report.inspection->data); });
    add(u"Copy a Markdown report"_qs, reportMarkdown);
    menu.addSeparator();
    if (!m_shown->recovered.bytes.empty()) {
        add(m_shown->masked ? u"Copy the payload, with its secrets"_qs : u"Copy the payload"_qs,
            [](const JobReport& report) { return report.inspection->recovered.bytes; });
    }
    if (!m_reader->report()->exceptions.empty()) {
        add(u"Copy the exception"_qs, [](const JobReport& report) {
            return report.row && report.row->failure ? report.row->failure->exception : "";
        });
    }
}

void ReportView::display() {
    const JobReport* report = m_reader->report().get();
    if (!report) {
        const Placeholder gone{u"check"_qs, u"It is no longer here"_qs, u"It has been run, retried or deleted."_qs};
        m_placeholder->set(!m_reader->hasSubject()                      ? m_idle
                           : m_reader->isGone() && !m_reader->trouble() ? gone
                                                                        : Placeholder::unread(m_reader->trouble()));
        m_stack->setCurrentIndex(0);
        return;
    }
    const bool isNew = std::exchange(m_shown, report->inspection) != report->inspection;
    displayHeading(*report);
    if (isNew) {
        displayContents(*report);
    }
    m_stack->setCurrentIndex(1);
    m_summary->refresh(isNew);
    if (isNew) {
        m_trace->refresh(true);
    }
}

void ReportView::displayHeading(const JobReport& report) {
    const bool gone = m_reader->isGone() && report.state;
    const bool revealed = m_reader->secrets() == Secrets::Shown;
    m_back->setVisible(m_reader->canGoBack());
    m_title->setText(displayText(report.title));
    m_state->setVisible(report.state.has_value());
    if (report.state) {
        m_state->set(gone ? u"gone"_qs : toQString(nameOf(*report.state)), gone ? Tone::Muted : toneOf(*report.state));
    }
    m_explanation->setText(
        !gone ? displayText(report.explanation)
        : report.state == JobState::Failed
            ? u"It has been retried or deleted. This is how it last was."_qs
            : u"It has finished, failed, been released or been deleted. This is how it last was."_qs);
    m_explanation->setVisible(!m_summaryAlone && !m_explanation->text().isEmpty());
    restyleButton(m_reveal, {}, revealed ? u"conceal"_qs : u"reveal"_qs, ButtonRole::Quiet);
    m_reveal->setAccessibleName(revealed ? u"Mask passwords and tokens"_qs : u"Reveal passwords and tokens"_qs);
    m_reveal->setToolTip(m_reveal->accessibleName());
    m_reveal->setVisible(revealed || report.inspection->masked ||
                         std::ranges::any_of(report.models, &FetchedModel::masked));
}

void ReportView::displayContents(const JobReport& report) {
    const Inspection& inspection = *m_shown;
    const Payload& payload = inspection.payload();
    const Placeholder unreadable{u"warning"_qs, u"This cannot be decoded"_qs, displayText(payload.problem),
                                 Tone::Warning};
    const bool scalar = inspection.data.toText() > "";
    const Placeholder bare{u"jobs"_qs, scalar ? u"A single value"_qs : u"No arguments"_qs,
                           scalar ? displayText(describeValue(inspection.data)) : QString()};
    m_data->setValue({m_shown, &inspection.data}, payload.isReadable() ? bare : unreadable);
    m_envelope->setValue({m_shown, &payload.envelope}, unreadable);
    m_raw->setInspection(m_shown);
    const bool stored = !inspection.recovered.bytes.empty();
    const auto offer = [this](QWidget* tab, bool offered) {
        if (!offered && m_tabs->currentWidget() == tab) {
            m_tabs->setCurrentIndex(0);
        }
        m_tabs->setTabVisible(m_tabs->indexOf(tab), offered);
    };
    offer(m_trace, !report.exceptions.empty());
    offer(m_envelope, stored && !inspection.recovered.bare);
    offer(m_raw, stored);
}

} // namespace qs
