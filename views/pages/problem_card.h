#pragma once

#include "items/table_model.h"
#include "monitor/problem.h"
#include "views/action_runner.h"
#include "views/destination.h"
#include "views/widgets/basics.h"

namespace qs {

class TableView;

/// One kind of problem: what it is, the evidence as links, what to do, and the buttons that do it.
class ProblemCard : public QFrame {
    Q_OBJECT

public:
    ProblemCard(const ProblemKind& kind, ActionRunner& runner);

    void display(std::shared_ptr<const Problem> problem, const std::vector<Finding>& findings);

Q_SIGNALS:
    void linkFollowed(const qs::Destination& destination);

private:
    const ProblemKind& m_kind;
    std::shared_ptr<const Problem> m_problem;
    SmallTableModel* m_findings;
    TableView* m_table;
    QLabel* m_count;
    std::vector<QPushButton*> m_fixes;
};

} // namespace qs
