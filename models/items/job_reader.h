#pragma once

#include "items/background.h"
#include "monitor/job_report.h"

#include <QTimer>

#include <variant>

namespace qs {

/// Keeps the report on one subject up to date. Its thread is its own, because a large payload or a project's PHP
/// would hold up the rows of the list.
class JobReader : public QObject {
    Q_OBJECT

public:
    struct RowId {
        JobKind kind;
        JobId id;

        bool operator==(const RowId&) const = default;
    };
    struct BatchId {
        std::string id;

        bool operator==(const BatchId&) const = default;
    };
    using Pasted = std::shared_ptr<const std::string>;
    using Subject = std::variant<std::monostate, RowId, BatchId, Pasted>;

    /// For pasted text, the source needs only its settings. `location` may be a project's folder.
    JobReader(Source source, std::string location, QObject* parent);

    const Settings& settings() const { return m_source.settings; }
    void setSubject(Subject subject);
    void setStrict(bool strict);
    /// Secrets are masked again with each new subject.
    void setSecrets(Secrets secrets);
    Secrets secrets() const { return m_options.secrets; }

    /// These go into the subject, and back() comes out again.
    void openLink(std::size_t position);
    void openBatch(const std::string& id);
    void back();
    bool canGoBack() const { return m_batch || !m_options.trail.empty(); }

    /// Reads the row again, unless a reading is under way or the row has gone.
    void refresh();
    /// Throws Error when the key does not open the job.
    void tryKey(std::string_view typed);
    /// Makes text of the report in the background.
    void render(const std::function<std::string(const JobReport&)>& make, const std::function<void(QString)>& done);

    /// Null until there is one. It stays when the row has gone.
    const std::shared_ptr<const JobReport>& report() const { return m_report; }
    bool hasSubject() const { return m_subject.index() != 0; }
    bool isGone() const { return m_gone; }
    const std::optional<Error>& trouble() const { return m_trouble; }

Q_SIGNALS:
    void changed();

private:
    struct Request;
    struct Reading {
        std::shared_ptr<const JobReport> report;
        bool gone = false;
    };

    Reading perform(const Request& request, Background::Context& context);
    void read(bool decodeAgain);
    void show(Reading reading);

    Source m_source;
    std::string m_location;
    Subject m_subject;
    std::optional<std::string> m_batch;
    ReportOptions m_options;

    std::shared_ptr<const JobReport> m_report;
    std::shared_ptr<const Job> m_lastRow;
    std::optional<Error> m_trouble;
    bool m_gone = false;
    bool m_reading = false;
    bool m_stale = true;
    Steady::time_point m_modelsDueAt;
    std::size_t m_keysSeen = 0;

    /// Used on the background thread alone.
    ModelLookup m_lookup;
    Background m_background;
    Ticket m_readTicket;
    Ticket m_renderTicket;
    QTimer m_patience;
};

} // namespace qs
