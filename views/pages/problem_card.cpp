#include "views/pages/problem_card.h"
#include "queue/filter.h"

#include "base/text.h"
#include "base/words.h"
#include "views/widgets/table_view.h"

#include <QHeaderView>

namespace qs {
namespace {

Destination destinationOf(SubjectKind kind, const std::string& subject) {
    switch (kind) {
    case SubjectKind::Job:
        return Destination::job(parseInteger(subject).value_or(0));
    case SubjectKind::Batch:
        return {.page = PageId::Batches, .query = Filter::term("batch", subject)};
    case SubjectKind::Lock:
        return {.page = PageId::Locks, .query = Filter::quoted(subject), .selectFirst = true};
    default:
        return Destination::jobsIn(subject == "*" ? std::nullopt : std::optional(subject), {});
    }
}

} // namespace

ProblemCard::ProblemCard(const ProblemKind& kind, ActionRunner& runner)
    : m_kind(kind),
      m_findings(new SmallTableModel({{u"Evidence"_qs}}, systemTime, this)),
      m_table(new TableView(toQString(kind.code), *m_findings)),
      m_count(makeLabel({}, TextRole::Muted)) {
    m_table->setAccessibleName(toQString(kind.title));
    setObjectName(u"card"_qs);
    auto* severity = new Pill;
    severity->set(toQString(nameOf(kind.severity)), kind.severity == Severity::Error ? Tone::Bad : Tone::Warning);
    auto* heading = makeLayout<QHBoxLayout>(
        nullptr, {16, 0, 12, 0}, 10, {severity, makeLabel(toQString(kind.title), TextRole::Heading), m_count, nullptr});
    // A fix for waiting jobs, and one for failures.
    for (std::size_t index = 0; index < 2; ++index) {
        QPushButton* button =
            m_fixes.emplace_back(makeButton(toQString(cat("fix-", kind.code, index == 0 ? "" : "-2")), {}));
        connect(button, &QPushButton::clicked, this,
                [this, &runner, index] { runner.start(m_problem->fixes.at(index)); });
        heading->addWidget(button);
    }
    m_table->horizontalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
    m_table->setRuled(false);
    m_table->makeRowsLinks();
    connect(m_table, &TableView::linkFollowed, this,
            [this](const Row& row) { Q_EMIT linkFollowed(destinationOf(m_kind.subjectKind, row.subject)); });
    auto* layout = makeLayout<QVBoxLayout>(this, {0, 12, 0, 12}, 6);
    layout->addLayout(heading);
    layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {4, 0, 4, 0}, 0, {m_table}));
    layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {16, 0, 16, 0}, 0,
                                              {makeWrappingLabel(toQString(cat(kind.explanation, ' ', kind.advice)))}));
}

void ProblemCard::display(std::shared_ptr<const Problem> problem, const std::vector<Finding>& findings) {
    constexpr std::size_t visibleRows = 5;
    m_problem = std::move(problem);
    std::vector<Row> rows;
    for (const Finding& finding : findings) {
        Cell evidence = Cell::plain(finding.evidence);
        evidence.detail = u"›"_qs;
        rows.push_back(Row::about(finding.subject, {evidence}));
        rows.back().key += std::ssize(rows);
    }
    m_findings->setRows(std::move(rows));
    m_table->setFixedHeight(
        (static_cast<int>(std::min(visibleRows, findings.size())) * m_table->verticalHeader()->defaultSectionSize()) +
        2);
    const std::int64_t count = m_problem->count;
    m_count->setText(count == 1 ? QString()
                                : toQString(cat(count > std::ssize(findings) ? cat(findings.size(), " of ") : "",
                                                words::number(count))));
    for (std::size_t index = 0; QPushButton * button : m_fixes) {
        const Action* fix = index < m_problem->fixes.size() ? &m_problem->fixes[index] : nullptr;
        ++index;
        button->setVisible(fix != nullptr);
        if (fix) {
            const std::string which = m_problem->fixes.size() > 1
                                          ? cat(" (", fix->wording.object(static_cast<std::int64_t>(fix->size())), ')')
                                      : count > 1 && !contains(m_kind.fixLabel, " ") ? " all"
                                                                                     : "";
            button->setText(toQString(cat(m_kind.fixLabel, which, "…")));
        }
    }
}

} // namespace qs
