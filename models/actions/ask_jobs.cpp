#include "actions/ask_jobs.h"

#include "base/text.h"
#include "payload/payload.h"

namespace qs {

std::map<JobId, php::Value> askAboutJobs(Workspace& workspace, JobKind kind, std::span<const JobId> ids,
                                         std::string_view question) {
    constexpr std::size_t jobsAtOnce = 100;
    std::map<JobId, php::Value> answers;
    while (!ids.empty()) {
        const auto some = ids.first(std::min(jobsAtOnce, ids.size()));
        ids = ids.subspan(some.size());
        const std::vector<Job> rows = workspace.requireList(kind).findAll(some);
        php::Value commands = php::Value::array();
        for (const Job& row : rows) {
            commands.append(php::Value::string(toBase64(readEnvelope(row.payload).envelope["data"]["command"].text)));
        }
        php::Value input = php::Value::array();
        input.add("question", php::Value::string(std::string(question))).add("commands", std::move(commands));
        const php::Value replies = workspace.settings().application->ask("JobAnswers", input);
        for (std::size_t index = 0; index < std::min(rows.size(), replies.entries.size()); ++index) {
            if (const php::Value* answer = replies.entries[index].value.find("answer")) {
                answers.emplace(rows[index].id, *answer);
            }
        }
    }
    return answers;
}

} // namespace qs
