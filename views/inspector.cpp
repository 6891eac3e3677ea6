#include "views/inspector.h"

#include "views/source_view.h"
#include "views/widgets/ancestor.h"

namespace qs {

Inspector::Inspector(Session& session, JobKind kind)
    : ReportView(session.opened().source, session.opened().request.location,
                 {u"search"_qs, u"Select a job"_qs, u"Its arguments, models, chain and raw payload appear here."_qs}),
      m_session(session),
      m_kind(kind) {
    connect(&session.diagnostician(), &Diagnostician::updated, this, &Inspector::showLocks);
    connect(&session, &Session::updated, this, [this] {
        if (isVisible()) {
            followStrictMode();
            reader().refresh();
        }
    });
}

void Inspector::inspect(JobId id) {
    followStrictMode();
    reader().setSubject(JobReader::RowId{m_kind, id});
    m_id = id;
    showLocks();
}

void Inspector::inspectBatch(const std::string& id) {
    reader().setSubject(JobReader::BatchId{id});
}

void Inspector::clear() {
    reader().setSubject({});
}

void Inspector::showLocks() {
    std::vector<SummaryPage::RelatedLock> related;
    const auto& diagnosis = m_session.diagnostician().latest();
    if (m_kind != JobKind::Waiting || !m_id || !diagnosis) {
        return;
    }
    for (const LinkedLock& linked : diagnosis->locks) {
        if (linked.holder == m_id) {
            related.push_back({"Holds the lock", linked.lock.key});
        } else if (std::ranges::find(linked.waiters, *m_id) != linked.waiters.end()) {
            related.push_back({"Shares the lock", linked.lock.key});
        }
    }
    setLocks(std::move(related));
}

void Inspector::followStrictMode() {
    if (auto* view = ancestorOf<SourceView>(this)) {
        reader().setStrict(view->worker().setup().native.strict);
    }
}

} // namespace qs
