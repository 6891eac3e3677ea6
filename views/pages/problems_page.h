#pragma once

#include "views/action_runner.h"
#include "views/pages/page.h"

class QLabel;
class QPushButton;
class QStackedLayout;
class QVBoxLayout;

namespace qs {

class PlaceholderView;
class ProblemCard;

/// The diagnosis, a card for each kind of problem.
class ProblemsPage : public Page {
public:
    ProblemsPage(Session& session, ActionRunner& runner);

    QString searchHint() const override { return u"Search a problem, a queue or a job"_qs; }
    Filter::Rows searchedRows() const override { return Filter::Rows::Text; }

protected:
    void applyQuery() override;
    void setActive(bool active) override;

private:
    void showProblems();
    void showProgress();

    Session& m_session;
    ActionRunner& m_runner;
    Filter m_filter;
    QLabel* m_status;
    QPushButton* m_check;
    QStackedLayout* m_stack;
    PlaceholderView* m_placeholder;
    QVBoxLayout* m_column;
    /// The gravest first.
    std::map<const ProblemKind*, ProblemCard*> m_cards;
};

} // namespace qs
