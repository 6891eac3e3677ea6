#include "views/inspector.h"

#include "base/text.h"
#include "payload/arguments.h"
#include "queue/filter.h"
#include "views/theme.h"
#include "views/widgets/code_view.h"
#include "views/widgets/value_tree.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QScrollBar>
#include <QStackedLayout>
#include <QTabWidget>
#include <QTextBrowser>

namespace qs {
namespace {

QString html(std::string_view bytes) {
    return toQString(printable(shortened(bytes, 4000), Lines::Keep)).toHtmlEscaped().replace(u'\n', u"<br>"_qs);
}

QString calloutHtml(Tone tone, const QString& heading, const QString& text, const QString& footnote) {
    const QString small = footnote.isEmpty()
                              ? footnote
                              : u"<br><small style='color:%1'>%2</small>"_qs.arg(colors().muted.name(), footnote);
    return u"<table width='100%' cellpadding='9' cellspacing='0' style='margin-bottom:10px'><tr><td bgcolor='%1'>"
           "<span style='color:%2; font-weight:600'>%3</span>%4%5</td></tr></table>"_qs.arg(
               colors().washOf(tone).name(QColor::HexArgb), colors().of(tone).name(), heading,
               text.isEmpty() ? text : u"<br>"_qs + text, small);
}

QString summaryHtml(const DecodedJob& job, const std::vector<Fact>& facts) {
    constexpr std::size_t mostExceptions = 5;
    QString page;
    for (std::size_t index = 0; index < std::min(job.exceptions().size(), mostExceptions); ++index) {
        const Exception& exception = job.exceptions()[index];
        page += calloutHtml(
            index == 0 ? Tone::Bad : Tone::Muted,
            html(cat(index == 0 ? "" : "Caused by ", php::shortClass(exception.className))), html(exception.message),
            exception.file.empty() ? QString() : html(cat(shortened(exception.file, 200), ':', exception.line)));
    }
    if (!job.payload().isReadable()) {
        page += calloutHtml(Tone::Warning, u"The arguments cannot be shown"_qs, html(job.payload().problem), {});
    }
    page += u"<table cellpadding='3' cellspacing='0' width='100%'>"_qs;
    const auto addRow = [&](std::string_view label, const QString& value) {
        page += u"<tr><td width='96' style='color:%1; white-space:nowrap'>%2</td><td>%3</td></tr>"_qs.arg(
            colors().muted.name(), html(label), value);
    };
    if (const std::string arguments = summarizeArguments(job.payload());
        job.payload().isReadable() && !arguments.empty()) {
        addRow("Arguments", html(arguments));
    }
    for (int index = 0; const Fact& fact : facts) {
        const QString link = u"<a href='#%1' style='color:%2; text-decoration:none'>%3</a>"_qs;
        addRow(fact.label, fact.link == Fact::Link::None
                               ? html(fact.value)
                               : link.arg(QString::number(index), colors().accent.name(), html(fact.value)));
        ++index;
    }
    return page + u"</table>"_qs;
}

} // namespace

Inspector::Inspector(Session& session, JobKind kind)
    : m_session(session),
      m_kind(kind),
      m_stack(new QStackedLayout(this)),
      m_title(new ElidedLabel(scaledFont(1.2, QFont::DemiBold))),
      m_state(new Pill),
      m_explanation(makeWrappingLabel({})),
      m_summary(new QTextBrowser),
      m_data(new ValueTree(u"data"_qs)),
      m_envelope(new ValueTree(u"envelope"_qs)),
      m_trace(new CodeView(u"trace"_qs)),
      m_raw(new CodeView(u"raw"_qs)) {
    setObjectName(u"inspector"_qs);
    setMinimumWidth(fontMetrics().horizontalAdvance(u'0') * 42);
    m_stack->addWidget(new PlaceholderView(
        {u"search"_qs, u"Select a job"_qs, u"Its arguments, limits and raw payload appear here."_qs}));
    m_stack->addWidget(makeContent());
    connect(&session, &Session::updated, this, [this] {
        if (isVisible() && m_id && !m_gone && !m_reading) {
            read();
        }
    });
    connect(m_summary, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
        const Fact fact = m_shown.facts.at(url.fragment().toUInt());
        Q_EMIT linkFollowed(fact.link == Fact::Link::Queue
                                ? Destination::jobsIn(m_shown.job->row().queue, {})
                                : Destination{.page = PageId::Batches, .query = Filter::term("batch", fact.value)});
    });
}

void Inspector::inspect(JobId id) {
    if (std::exchange(m_id, id) != id) {
        read();
    }
}

void Inspector::clear() {
    m_ticket = {};
    m_id.reset();
    m_stack->setCurrentIndex(0);
}

void Inspector::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange && m_shown.job) {
        displaySummary();
    }
    QFrame::changeEvent(event);
}

QWidget* Inspector::makeContent() {
    m_title->setObjectName(u"jobTitle"_qs);
    m_explanation->setObjectName(u"explanation"_qs);
    m_summary->setObjectName(u"summary"_qs);
    m_summary->setOpenLinks(false);
    m_summary->document()->setDocumentMargin(13);
    m_summary->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* tabs = new QTabWidget;
    tabs->addTab(m_summary, u"Summary"_qs);
    tabs->addTab(m_data, u"Data"_qs);
    tabs->setTabVisible(tabs->addTab(m_trace, u"Trace"_qs), m_kind == JobKind::Failed);
    tabs->addTab(m_envelope, u"Envelope"_qs);
    tabs->addTab(m_raw, u"Raw"_qs);

    QPushButton* copy = makeButton(u"copy"_qs, {}, u"copy"_qs, ButtonRole::Quiet);
    copy->setAccessibleName(u"Copy"_qs);
    copy->setToolTip(m_kind == JobKind::Failed ? u"Copy the payload, or on Trace the exception"_qs
                                               : u"Copy the payload"_qs);
    connect(copy, &QPushButton::clicked, this, [this, tabs] {
        const Job& row = m_shown.job->row();
        QGuiApplication::clipboard()->setText(
            toQString(tabs->currentWidget() == m_trace ? row.failure->exception : row.payload));
    });
    auto* content = new QWidget;
    auto* layout = makeLayout<QVBoxLayout>(content, {}, 0);
    layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {16, 10, 8, 0}, 8, {m_title, m_state, nullptr, copy}));
    layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {16, 2, 16, 6}, 0, {m_explanation}));
    layout->addWidget(tabs, 1);
    return content;
}

void Inspector::read() {
    m_reading = true;
    m_gone = false;
    m_ticket = m_session.fetcher().run(
        [id = *m_id, kind = m_kind, &settings = m_session.settings()](Background::Context& context) {
            auto row = context.workspace().requireList(kind).find(id);
            if (!row) {
                return Reading();
            }
            const auto job = std::make_shared<const DecodedJob>(std::move(*row), settings, settings.now());
            job->exceptions();
            return Reading{job, factsOf(job->row(), job->payload()), explainState(*job, settings.retryAfter)};
        },
        [this](Reading reading) { display(std::move(reading)); },
        [this](const Error&) {
            // The window's banner has the cause. Another job's details must not stand for this one.
            m_reading = false;
            m_stack->setCurrentIndex(m_shown.job && m_shown.job->row().id == m_id ? 1 : 0);
        });
}

void Inspector::display(Reading reading) {
    m_reading = false;
    const bool sameRow = m_shown.job && m_shown.job->row().id == m_id;
    m_stack->setCurrentIndex(reading.job || sameRow ? 1 : 0);
    if (!reading.job) {
        m_gone = true;
        m_state->set(u"gone"_qs, Tone::Muted);
        m_explanation->setText(
            m_kind == JobKind::Failed
                ? u"It has been retried or deleted. This is how it last was."_qs
                : u"It has finished, failed, been released or been deleted. This is how it last was."_qs);
        return;
    }
    const bool sameContents = sameRow && m_shown.job->row().payload == reading.job->row().payload;
    m_shown = std::move(reading);
    m_title->setText(displayText(shortNameOf(m_shown.job->payload())));
    m_state->set(toQString(nameOf(m_shown.job->state())), toneOf(m_shown.job->state()));
    m_explanation->setText(displayText(m_shown.explanation));
    displaySummary();
    if (!sameContents) {
        displayContents();
    }
}

void Inspector::displayContents() {
    const Payload& payload = m_shown.job->payload();
    const Job& row = m_shown.job->row();
    const Placeholder unreadable{u"warning"_qs, u"This cannot be decoded"_qs, displayText(payload.problem),
                                 Tone::Warning};
    const Placeholder bare{u"jobs"_qs, u"No arguments"_qs,
                           payload.data().toText() > "" ? displayText(describeValue(payload.data())) : QString()};
    m_data->setValue({m_shown.job, &payload.data()}, payload.isReadable() ? bare : unreadable);
    m_envelope->setValue({m_shown.job, &payload.envelope}, unreadable);
    m_trace->setBytes(row.failure ? std::string_view(row.failure->exception) : "");
    m_raw->setBytes(row.payload);
}

void Inspector::displaySummary() {
    // Setting the same text again would drop the reader's selection.
    if (const QString page = summaryHtml(*m_shown.job, m_shown.facts); std::exchange(m_summaryHtml, page) != page) {
        m_summary->setHtml(page);
    }
}

} // namespace qs
