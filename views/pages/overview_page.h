#pragma once

#include "items/sample_recorder.h"
#include "items/summary_models.h"
#include "views/pages/page.h"

namespace qs {

class TableView;
class TimeChart;

class OverviewPage : public Page {
public:
    OverviewPage(Session& session, SampleRecorder& samples);

protected:
    void setActive(bool active) override;

private:
    class Tile;

    QLayout* makeTiles();
    QLayout* makeCharts(SampleRecorder& samples);
    QLayout* makeRangeBar(SampleRecorder& samples, const std::vector<TimeChart*>& charts);
    QWidget* makeBatchCard();
    void refresh();

    Session& m_session;
    QueueTableModel* m_queues;
    TableView* m_table;
    BatchTableModel* m_batches;
    std::vector<Tile*> m_tiles;
};

} // namespace qs
