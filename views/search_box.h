#pragma once

#include "items/session.h"
#include "monitor/suggestions.h"

#include <QLineEdit>

class QCompleter;
class QStandardItemModel;

namespace qs {

/// The one search box: it searches as you type, suggests terms, marks a mistake and keeps saved searches.
class SearchBox : public QLineEdit {
    Q_OBJECT

public:
    explicit SearchBox(Session& session);

    /// Without searching.
    void showQuery(const std::string& query, Filter::Rows rows);

Q_SIGNALS:
    void searchRequested(const std::string& query);

protected:
    void focusInEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void search();
    /// The start and the length of the wrong term, if there is one.
    std::optional<std::pair<int, int>> findMistake() const;
    void markWrong(bool wrong);
    void suggest();
    void accept(const QString& term);
    void showSavedSearches();

    Session& m_session;
    Filter::Rows m_rows = Filter::Rows::Jobs;
    QStandardItemModel* m_suggestions;
    QCompleter* m_completer;
    QTimer m_typingPause;
    SearchValues m_values;
    Steady::time_point m_valuesDueAt;
    Background m_background;
    Ticket m_gathering;
};

} // namespace qs
