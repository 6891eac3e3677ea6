#include "views/inspector.h"

#include "views/source_view.h"
#include "views/widgets/ancestor.h"

namespace qs {

Inspector::Inspector(Session& session, JobKind kind)
    : ReportView(session.opened().source, session.opened().request.location,
                 {u"search"_qs, u"Select a job"_qs, u"Its arguments, models, chain and raw payload appear here."_qs}),
      m_kind(kind) {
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
}

void Inspector::inspectBatch(const std::string& id) {
    reader().setSubject(JobReader::BatchId{id});
}

void Inspector::clear() {
    reader().setSubject({});
}

void Inspector::followStrictMode() {
    if (auto* view = ancestorOf<SourceView>(this)) {
        reader().setStrict(view->worker().setup().native.strict);
    }
}

} // namespace qs
