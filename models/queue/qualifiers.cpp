#include "queue/qualifiers.h"

#include "base/text.h"

#include <algorithm>
#include <array>

namespace qs {

std::span<const Qualifier> allQualifiers() {
    using enum Filter::Field;
    static constexpr auto qualifiers = std::to_array<Qualifier>({{"class", Class, "the job's class"},
                                                                 {"queue", Queue, "the queue's name"},
                                                                 {"model", Model, "such as Author#42"},
                                                                 {"arg", Argument, "such as arg.order.id:7"},
                                                                 {"exception", Exception, "its class or message"},
                                                                 {"state", State, "how it stands"},
                                                                 {"since", Since, "such as 2h"},
                                                                 {"attempts", Attempts, "such as >2"},
                                                                 {"batch", Batch, "a batch's id"},
                                                                 {"uuid", Uuid, "a job's uuid"},
                                                                 {"id", Id, "a row's id"},
                                                                 {"cause", Cause, "the id of a cause of failures"},
                                                                 {"kind", Kind, "what the lock is for"}});
    return qualifiers;
}

std::vector<Qualifier> qualifiersFor(Filter::Rows rows) {
    using Field = Filter::Field;
    std::vector<Qualifier> suited;
    std::ranges::copy_if(allQualifiers(), std::back_inserter(suited), [rows](const Qualifier& qualifier) {
        const Field field = qualifier.field;
        switch (rows) {
        case Filter::Rows::Jobs:
            return field != Field::Kind;
        case Filter::Rows::Batches:
            return field == Field::State || field == Field::Batch;
        case Filter::Rows::Locks:
            return field == Field::State || field == Field::Class || field == Field::Kind;
        default:
            return false;
        }
    });
    return suited;
}

std::vector<std::string> choicesFor(std::string_view qualifier, Filter::Rows rows) {
    constexpr auto states = std::to_array<std::string_view>(
        {"ready delayed reserved expired failed", "running finished cancelled failed stranded missing-jobs empty",
         "held expired orphan", ""});
    const std::map<std::string_view, std::string_view> choices{{"state", states.at(static_cast<std::size_t>(rows))},
                                                               {"kind", "unique overlap other"},
                                                               {"since", "15m 1h 24h 7d"},
                                                               {"attempts", "0 >0 >1 >2"}};
    return choices.contains(qualifier) ? split(choices.at(qualifier), ' ') : std::vector<std::string>();
}

} // namespace qs
