#pragma once

#include "items/session.h"
#include "monitor/job_facts.h"
#include "views/destination.h"
#include "views/widgets/basics.h"

class QStackedLayout;
class QTabWidget;
class QTextBrowser;

namespace qs {

class CodeView;
class ValueTree;

/// Everything about one job. It follows the row, and keeps the job on show when the row has gone.
class Inspector : public QFrame {
    Q_OBJECT

public:
    Inspector(Session& session, JobKind kind);

    void inspect(JobId id);
    void clear();

Q_SIGNALS:
    void linkFollowed(const qs::Destination& destination);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// Decoded off the GUI thread.
    struct Reading {
        std::shared_ptr<const DecodedJob> job;
        std::vector<Fact> facts;
        std::string explanation;
    };

    QWidget* makeContent();
    void read();
    void display(Reading reading);
    void displayContents();
    void displaySummary();

    Session& m_session;
    JobKind m_kind;
    std::optional<JobId> m_id;
    bool m_gone = false;
    bool m_reading = false;
    Reading m_shown;
    QString m_summaryHtml;
    Ticket m_ticket;

    QStackedLayout* m_stack;
    QLabel* m_title;
    Pill* m_state;
    QLabel* m_explanation;
    QTextBrowser* m_summary;
    ValueTree* m_data;
    ValueTree* m_envelope;
    CodeView* m_trace;
    CodeView* m_raw;
};

} // namespace qs
