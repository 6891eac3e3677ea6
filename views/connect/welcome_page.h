#pragma once

#include "project/source_request.h"
#include "views/widgets/basics.h"

#include <QScrollArea>

namespace qs {

/// The ways to a source, the saved connections and the recent sources.
class WelcomePage : public QScrollArea {
    Q_OBJECT

public:
    WelcomePage();

    /// It also does so whenever it is shown.
    void reload();

Q_SIGNALS:
    void projectWanted();
    void fileWanted();
    void chosen(const qs::SourceRequest& request);
    /// An empty request for a new connection.
    void editWanted(const qs::SourceRequest& request);
    void removalWanted(const qs::SourceRequest& connection);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeWays();
    QWidget* makeList(const QString& heading, const std::vector<SourceRequest>& sources, const QString& note);

    QWidget* m_lists = nullptr;
    QVBoxLayout* m_column;
};

} // namespace qs
