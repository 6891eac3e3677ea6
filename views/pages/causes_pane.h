#pragma once

#include "items/incident_models.h"

#include <QWidget>

namespace qs {

class DetailStrip;
class TableView;

/// The failures by cause, above their list. Choosing a cause narrows that list.
class CausesPane : public QWidget {
    Q_OBJECT

public:
    explicit CausesPane(Session& session);

    CauseTableModel& model() { return *m_causes; }
    /// For the list's filter; empty while no cause is chosen.
    const std::string& term() const { return m_term; }
    void chooseNone();

Q_SIGNALS:
    void causeChosen();

private:
    void showSelection();

    Session& m_session;
    CauseTableModel* m_causes;
    TableView* m_table;
    DetailStrip* m_detail;
    std::string m_term;
};

} // namespace qs
