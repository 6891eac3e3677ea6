#pragma once

#include "items/summary_models.h"
#include "views/pages/page.h"

namespace qs {

class TableView;

class OverviewPage : public Page {
public:
    explicit OverviewPage(Session& session);

protected:
    void setActive(bool active) override;

private:
    class Tile;

    QLayout* makeTiles();
    QLayout* makeCharts();
    QWidget* makeBatchCard();
    void refresh();

    Session& m_session;
    QueueTableModel* m_queues;
    TableView* m_table;
    BatchTableModel* m_batches;
    std::vector<Tile*> m_tiles;
};

} // namespace qs
