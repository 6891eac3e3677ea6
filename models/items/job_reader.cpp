#include "items/job_reader.h"

#include "base/text.h"
#include "project/location.h"

namespace qs {

struct JobReader::Request {
    Subject subject;
    ReportOptions options;
    /// What may be used again.
    std::shared_ptr<const JobReport> earlier;
    std::shared_ptr<const Job> lastRow;
    bool modelsAreDue;
};

JobReader::JobReader(Source source, std::string location, QObject* parent)
    : QObject(parent),
      m_source(std::move(source)),
      m_location(std::move(location)),
      m_options{.notes = noteOptionsFor(m_source, false), .secrets = Secrets::Masked},
      m_background([this](const std::stop_token& stop) { return m_source.open(Access::Read, stop); }) {
    // The last report stays for a moment, so that going down a list does not flicker; no longer, for it is another's.
    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(150));
    connect(&m_patience, &QTimer::timeout, this, [this] {
        m_report.reset();
        Q_EMIT changed();
    });
}

void JobReader::setSubject(Subject subject) {
    if (subject == m_subject) {
        return;
    }
    m_subject = std::move(subject);
    m_batch.reset();
    m_lastRow.reset();
    m_options.trail.clear();
    m_options.secrets = Secrets::Masked;
    read(true);
}

void JobReader::setStrict(bool strict) {
    if (std::exchange(m_options.notes.strict, strict) != strict) {
        read(true);
    }
}

void JobReader::setSecrets(Secrets secrets) {
    m_options.secrets = secrets;
    read(true);
}

void JobReader::openLink(std::size_t position) {
    m_options.trail.push_back(position);
    read(true);
}

void JobReader::openBatch(const std::string& id) {
    m_batch = id;
    read(true);
}

void JobReader::back() {
    if (!std::exchange(m_batch, {}) && !m_options.trail.empty()) {
        m_options.trail.pop_back();
    }
    read(true);
}

void JobReader::refresh() {
    const std::size_t keys = settings().keys.lentCount();
    if (std::exchange(m_keysSeen, keys) != keys) {
        read(true);
    } else if (!m_reading && !m_gone && !m_batch && std::holds_alternative<RowId>(m_subject)) {
        read(false);
    }
}

void JobReader::tryKey(std::string_view typed) {
    settings().keys.lend(typed, m_report ? m_report->inspection->recovered.sealed : "");
    refresh();
}

void JobReader::render(const std::function<std::string(const JobReport&)>& make,
                       const std::function<void(QString)>& done) {
    m_renderTicket =
        m_background.run([make, report = m_report](Background::Context&) { return toQString(make(*report)); }, done,
                         [](const Error&) {});
}

JobReader::Reading JobReader::perform(const Request& request, Background::Context& context) {
    const auto shared = [](JobReport report) { return std::make_shared<const JobReport>(std::move(report)); };
    ReportOptions options = request.options;
    if (const auto* pasted = std::get_if<Pasted>(&request.subject)) {
        return {shared(reportOnPasted(**pasted, settings().keys, options))};
    }
    Workspace& workspace = context.workspace();
    JobReport report;
    bool gone = false;
    if (const auto* batchId = std::get_if<BatchId>(&request.subject)) {
        const auto batch = workspace.requireBatches().find(batchId->id);
        if (!batch) {
            throw Error("The batch is no longer in its table.");
        }
        report = reportOnBatch(*batch, options);
    } else {
        const auto [kind, id] = std::get<RowId>(request.subject);
        auto row = workspace.requireList(kind).find(id);
        gone = !row;
        if (gone && !request.lastRow) {
            return {nullptr, true};
        }
        options.projectFolder = isProjectFolder(m_location) ? m_location : "";
        report = reportOnRow(row ? std::move(*row) : Job(*request.lastRow), settings(), options, request.earlier.get());
    }
    const bool isNew = !request.earlier || request.earlier->inspection != report.inspection;
    if (!report.models.empty() && (isNew || request.modelsAreDue)) {
        if (isNew) {
            context.post([this, early = Reading{shared(report), gone}] { show(early); });
        }
        fetchModels(report, workspace, m_lookup, options.secrets, context.stop());
    }
    return {shared(std::move(report)), gone};
}

void JobReader::read(bool decodeAgain) {
    constexpr std::chrono::seconds modelsLast{3};
    m_stale |= decodeAgain;
    m_reading = hasSubject();
    if (!hasSubject()) {
        m_readTicket = {};
        show({});
        return;
    }
    if (decodeAgain) {
        m_patience.start();
    }
    const Request request{m_batch ? Subject(BatchId{*m_batch}) : m_subject, m_options, m_stale ? nullptr : m_report,
                          m_lastRow, Steady::now() >= m_modelsDueAt};
    m_modelsDueAt = request.modelsAreDue ? Steady::now() + modelsLast : m_modelsDueAt;
    m_readTicket = m_background.run([this, request](Background::Context& context) { return perform(request, context); },
                                    [this](Reading reading) {
                                        m_reading = false;
                                        show(std::move(reading));
                                    },
                                    [this](const Error& error) {
                                        m_reading = false;
                                        m_trouble = error;
                                        m_report = m_stale ? nullptr : m_report;
                                        Q_EMIT changed();
                                    });
}

void JobReader::show(Reading reading) {
    m_patience.stop();
    m_report = std::move(reading.report);
    m_lastRow = m_report && m_report->row ? m_report->row : m_lastRow;
    m_gone = reading.gone;
    m_stale = false;
    m_trouble.reset();
    Q_EMIT changed();
}

} // namespace qs
