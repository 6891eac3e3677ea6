#include "views/pages/problems_page.h"

#include "base/text.h"
#include "base/words.h"
#include "views/pages/problem_card.h"
#include "views/widgets/placeholder.h"

#include <QScrollArea>
#include <QStackedLayout>

namespace qs {
namespace {

/// Failures are no finding, but a flood of them must not pass for a healthy queue.
Placeholder allClear(std::int64_t failures) {
    const std::string detail = cat(
        "Workers, reservations, payloads, locks and batches are checked while this source is open.",
        failures > 0 ? cat("\nThe Failed page has ", words::count(failures, "failed job"), ", grouped by cause.") : "");
    return {u"check"_qs, u"No problems found"_qs, toQString(detail), Tone::Good};
}

} // namespace

ProblemsPage::ProblemsPage(Session& session, ActionRunner& runner)
    : m_session(session),
      m_runner(runner),
      m_status(new ElidedLabel(font(), Tone::Muted)),
      m_check(makeButton(u"check"_qs, u"Check now"_qs)),
      m_stack(new QStackedLayout),
      m_placeholder(new PlaceholderView(Placeholder::loading())) {
    m_status->setObjectName(u"checked"_qs);
    m_placeholder->setObjectName(u"noProblems"_qs);
    QFrame* bar = makeFrame(u"toolBar"_qs);
    makeLayout<QHBoxLayout>(bar, {14, 8, 12, 8}, 6, {m_status, m_check})->setStretch(0, 1);
    auto* sheet = new QWidget;
    m_column = makeLayout<QVBoxLayout>(sheet, {16, 16, 16, 16}, 12, {nullptr});
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidget(sheet);
    setFirstFocus(scroller);
    makeLayout<QVBoxLayout>(this, {}, 0, {bar})->addLayout(m_stack, 1);
    m_stack->addWidget(m_placeholder);
    m_stack->addWidget(scroller);

    Diagnostician& doctor = session.diagnostician();
    connect(&doctor, &Diagnostician::updated, this, &ProblemsPage::showProblems);
    connect(&doctor, &Diagnostician::progressed, this, &ProblemsPage::showProgress);
    connect(&session, &Session::updated, this, &ProblemsPage::showProgress);
    connect(m_check, &QPushButton::clicked, this,
            [&doctor] { doctor.progress() > 0U ? doctor.cancel() : doctor.renew(); });
}

void ProblemsPage::applyQuery() {
    m_filter = parseQuery();
    showProblems();
}

void ProblemsPage::setActive(bool active) {
    m_session.diagnostician().setWatched(this, active);
    showProblems();
}

void ProblemsPage::showProblems() {
    if (!isVisible()) {
        return;
    }
    const Diagnostician& doctor = m_session.diagnostician();
    const std::shared_ptr<const Diagnosis>& diagnosis = doctor.latest();
    std::set<const ProblemKind*> shown;
    for (const Problem& problem : diagnosis ? std::span(diagnosis->problems) : std::span<const Problem>()) {
        const std::vector<Finding> findings = problem.matching(m_filter);
        if (findings.empty()) {
            continue;
        }
        const auto [card, isNew] = m_cards.try_emplace(problem.kind);
        if (isNew) {
            card->second = new ProblemCard(*problem.kind, m_runner);
            connect(card->second, &ProblemCard::linkFollowed, this, &Page::linkFollowed);
            m_column->insertWidget(static_cast<int>(std::distance(m_cards.begin(), card)), card->second);
        }
        card->second->display({diagnosis, &problem}, findings);
        shown.insert(problem.kind);
    }
    for (const auto& [kind, card] : m_cards) {
        card->setVisible(shown.contains(kind));
    }
    m_stack->setCurrentIndex(shown.empty() ? 0 : 1);
    if (!diagnosis || doctor.trouble()) {
        m_placeholder->set(Placeholder::unread(doctor.trouble()));
    } else {
        m_placeholder->set(diagnosis->problems.empty()
                               ? allClear(m_session.snapshot() ? m_session.snapshot()->total.failed : 0)
                               : Placeholder::noMatch(u"problems"_qs));
    }
    showProgress();
}

void ProblemsPage::showProgress() {
    if (!isVisible()) {
        return;
    }
    const Diagnostician& doctor = m_session.diagnostician();
    const auto seen = static_cast<std::int64_t>(doctor.progress().value_or(0));
    const auto age = static_cast<Seconds>(toSeconds(doctor.age()));
    std::string status = !doctor.latest() ? ""
                         : age < 2        ? "Checked just now"
                                          : cat("Checked ", words::span(age), " ago");
    if (seen > 0) {
        status =
            cat("Checking: ", words::number(seen),
                m_session.snapshot() ? " of " + words::number(m_session.snapshot()->total.waiting()) : "", " jobs");
    } else if (doctor.isCancelled() || doctor.trouble()) {
        status =
            doctor.isCancelled() ? "Checking is cancelled" : "The last check failed: " + doctor.trouble()->withAdvice();
    }
    m_status->setText(displayText(status));
    m_check->setText(seen > 0 ? u"Cancel"_qs : u"Check now"_qs);
}

} // namespace qs
