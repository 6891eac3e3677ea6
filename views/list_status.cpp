#include "views/list_status.h"

#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "views/pages/page.h"
#include "views/source_view.h"
#include "views/widgets/ancestor.h"
#include "views/widgets/banner.h"
#include "views/widgets/progress_control.h"
#include "views/widgets/table_view.h"

#include <QFileDialog>
#include <QMenu>

namespace qs {

ListStatus::ListStatus(JobListModel& model, TableView& table)
    : m_model(model),
      m_table(table),
      m_elsewhere(makeButton(u"elsewhere"_qs, {}, {}, ButtonRole::Quiet)),
      m_count(new ElidedLabel(font(), Tone::Muted)),
      m_progress(new ProgressControl(u"Search again"_qs, [this] { stopOrResume(); })),
      m_export(makeButton(u"export"_qs, {}, u"export"_qs, ButtonRole::Quiet)),
      m_background([source = model.session().opened().source](const std::stop_token& stop) {
          return source.open(Access::Read, stop);
      }) {
    m_count->setObjectName(u"count"_qs);
    m_count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_export->setAccessibleName(u"Export"_qs);
    m_export->setToolTip(u"Export this list"_qs);
    makeLayout<QHBoxLayout>(this, {}, 6, {nullptr, m_count, m_elsewhere, m_progress, m_export});
    m_elsewhere->hide();
    connect(&model, &JobListModel::statusChanged, this, &ListStatus::showStatus);
    connect(&model, &JobListModel::progressed, this, &ListStatus::showStatus);
    connect(&table, &TableView::selectionAltered, this, &ListStatus::showStatus);
    connect(m_elsewhere, &QPushButton::clicked, this, &ListStatus::goElsewhere);
    connect(m_export, &QPushButton::clicked, this, &ListStatus::chooseExportFile);
    showStatus();
}

void ListStatus::stopOrResume() {
    if (m_exported) {
        endExport(Tone::Warning, "The export was cancelled. No file was written.");
    } else {
        m_model.isStopped() ? m_model.resume() : m_model.stop();
    }
}

void ListStatus::showStatus() {
    const std::int64_t selected = m_table.selectedCount();
    const std::string total = words::count(m_model.rowCount(), nounOf(m_model.kind()));
    const std::optional<Seconds> age = m_model.outdatedFor();
    const std::string ending = m_model.isStopped()   ? ", stopped"
                               : m_model.isLoading() ? " so far"
                               : age                 ? cat(", read ", words::span(*age), " ago")
                                                     : "";
    m_count->setText(m_exported
                         ? u"Exporting…"_qs
                         : toQString(cat(selected > 0 ? cat(words::number(selected), " of ") : "", total, ending)));
    const std::optional<double> share = m_exported ? m_exported : m_model.progress();
    m_progress->display(share, m_model.isStopped());
    m_export->setVisible(!share);
    m_export->setEnabled(m_model.rowCount() > 0);
    countElsewhere();
}

void ListStatus::countElsewhere() {
    const Filter& filter = m_model.filter();
    if (m_model.isLoading() || m_model.isStopped()) {
        m_counting = {};
        m_countedQuery.reset();
        m_elsewhere->hide();
        return;
    }
    const JobKind other = m_model.kind() == JobKind::Failed ? JobKind::Waiting : JobKind::Failed;
    const bool browsable =
        other == JobKind::Failed || !m_model.session().opened().source.inabilities.contains(Ability::Browse);
    if (std::exchange(m_countedQuery, filter.query()) == filter.query() || filter.detail() == Detail::Columns ||
        !browsable) {
        return;
    }
    m_counting = m_background.run(
        [filter, other](Background::Context& context) {
            return std::ssize(listIds(context.workspace(), {other, filter}));
        },
        [this, other](std::int64_t hits) {
            m_elsewhere->setText(
                toQString(cat(words::number(hits), other == JobKind::Failed ? " in Failed" : " in Jobs")));
            m_elsewhere->setVisible(hits > 0);
        },
        // That list says why when it is opened.
        [](const Error&) {});
}

void ListStatus::goElsewhere() {
    if (auto* page = ancestorOf<Page>(this)) {
        Q_EMIT page->linkFollowed({.page = m_model.kind() == JobKind::Failed ? PageId::Jobs : PageId::Failed,
                                   .query = std::string(trimmed(m_model.filter().query()))});
    }
}

void ListStatus::chooseExportFile() {
    auto* menu = new QMenu(m_export);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto add = [&](const QString& name, const QString& suffix, ExportFormat format) {
        menu->addAction(u"Export as %1…"_qs.arg(name), this, [=, this] {
            auto* dialog = new QFileDialog(this, u"Export this list, unmasked"_qs, QDir::homePath(),
                                           u"%1 (*.%2)"_qs.arg(name, suffix));
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            dialog->setAcceptMode(QFileDialog::AcceptSave);
            dialog->setDefaultSuffix(suffix);
            dialog->selectFile((m_model.kind() == JobKind::Failed ? u"failed-jobs."_qs : u"jobs."_qs) + suffix);
            connect(dialog, &QFileDialog::fileSelected, this,
                    [this, format](const QString& path) { exportTo(path, format); });
            dialog->open();
        });
    };
    add(u"JSON Lines"_qs, u"jsonl"_qs, ExportFormat::JsonLines);
    add(u"CSV"_qs, u"csv"_qs, ExportFormat::Csv);
    menu->popup(m_export->mapToGlobal(QPoint(0, m_export->height())));
}

void ListStatus::exportTo(const QString& path, ExportFormat format) {
    const auto work = [this, format, file = path.toStdString(), kind = m_model.kind(),
                       filter = m_model.filter()](Background::Context& context) {
        int percent = 0;
        const auto progress = [&](double share) {
            if (std::exchange(percent, static_cast<int>(share * 100)) != static_cast<int>(share * 100)) {
                context.post([this, share] {
                    m_exported = share;
                    showStatus();
                });
            }
        };
        std::int64_t rows = 0;
        writeOutput(file, [&](const auto& write) {
            rows = exportJobs(context.workspace(), kind, filter, format, write, progress);
        });
        return cat("Wrote ", words::count(rows, nounOf(kind)), " to ", file, '.');
    };
    m_exported = 0;
    m_exporting = m_background.run(
        work, [this](const std::string& message) { endExport(Tone::Good, message); },
        [this](const Error& error) { endExport(Tone::Bad, error.withAdvice()); });
    showStatus();
}

void ListStatus::endExport(Tone tone, const std::string& message) {
    m_exporting = {};
    m_exported.reset();
    showStatus();
    if (auto* view = ancestorOf<SourceView>(this)) {
        view->banner().say(tone, message);
    }
}

} // namespace qs
