#include "queue/job_export.h"

#include "base/display_zone.h"
#include "base/text.h"
#include "payload/arguments.h"
#include "queue/job_json.h"

#include <QRegularExpression>

namespace qs {

std::string exportHeading(ExportFormat format) {
    // Excel reads UTF-8 only after a byte-order mark.
    return format == ExportFormat::Csv
               ? "\ufeffid,uuid,queue,state,attempts,time,name,arguments,batch_id,exception,message\r\n"
               : "";
}

std::string exportLine(ExportFormat format, const DecodedJob& job) {
    if (format == ExportFormat::JsonLines) {
        return jobDetailJson(job) + '\n';
    }
    const Job& row = job.row();
    const auto time = stateTime(row);
    const Exception exception = job.exceptions().empty() ? Exception() : job.exceptions().front();
    return join({cat(row.id), csvText(job.uuid()), csvText(row.queue), csvText(nameOf(job.state())),
                 row.failure ? "" : cat(row.attempts), csvText(time ? utcTime(*time) : ""),
                 csvText(job.payload().displayName()), csvText(summarizeArguments(job.payload())),
                 csvText(job.payload().batchId()), csvText(exception.className), csvText(exception.message)},
                ",") +
           "\r\n";
}

std::string csvText(std::string_view text) {
    static const QRegularExpression notText(
        uR"(^\s*[=+\-@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}]|^[\t\n]|^(?=.*\d)[\d\s.,:/\-+e%$()]+$|^(true|false)$)"_qs,
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    // Excel's cells hold 32,767 characters.
    constexpr std::size_t longest = 32'000;
    QString cell = toQString(printable(shortened(text, longest), Lines::Keep));
    const char* guard = cell.contains(notText) ? "'" : "";
    return cat('"', guard, cell.replace(u'"', u"\"\""_qs).toStdString(), '"');
}

} // namespace qs
