#pragma once

#include "items/job_reader.h"
#include "views/inspect/summary_page.h"
#include "views/widgets/basics.h"
#include "views/widgets/placeholder.h"

class QMenu;
class QStackedLayout;
class QTabWidget;

namespace qs {

class BytesView;
class ValueTree;

/// Shows whatever its reader reports on: a heading, and the tabs Summary, Data, Trace, Envelope and Raw.
class ReportView : public QFrame {
    Q_OBJECT

public:
    /// `idle` shows while there is no subject. A source that cannot be opened has only its keys used.
    ReportView(const Source& source, const std::string& location, Placeholder idle);

    JobReader& reader() { return *m_reader; }
    /// For a place that has a heading and tabs of its own.
    void showSummaryAlone();
    void setLocks(std::vector<SummaryPage::RelatedLock> locks);

Q_SIGNALS:
    void linkFollowed(const qs::Destination& destination);

private:
    QWidget* makeContent();
    void fillCopyMenu(QMenu& menu);
    void display();
    void displayHeading(const JobReport& report);
    void displayContents(const JobReport& report);

    Placeholder m_idle;
    bool m_summaryAlone = false;
    JobReader* m_reader;
    std::shared_ptr<const Inspection> m_shown;

    QStackedLayout* m_stack;
    PlaceholderView* m_placeholder;
    QPushButton* m_back;
    QLabel* m_title;
    Pill* m_state;
    QPushButton* m_reveal;
    QPushButton* m_copy = nullptr;
    QHBoxLayout* m_heading = nullptr;
    QLabel* m_explanation;
    QTabWidget* m_tabs;
    SummaryPage* m_summary;
    ValueTree* m_data;
    RichPage* m_trace;
    ValueTree* m_envelope;
    BytesView* m_raw;
};

} // namespace qs
