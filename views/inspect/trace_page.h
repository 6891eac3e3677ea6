#pragma once

#include "items/job_reader.h"
#include "views/inspect/rich_page.h"

namespace qs {

/// Each exception with its frames. Runs of vendor frames are folded, and the project's own open in the editor.
class TracePage : public RichPage {
public:
    explicit TracePage(const JobReader& reader) : RichPage(u"trace"_qs), m_reader(reader) {}

protected:
    void compose() override;

private:
    void addFrames(const TracedException& exception, const std::string& key);
    Markup frameMarkup(const ReportFrame& frame, std::string_view root);

    const JobReader& m_reader;
};

} // namespace qs
