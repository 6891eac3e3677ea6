#include "app/commands/list_output.h"

#include "base/text.h"
#include "base/words.h"

namespace qs {
namespace {

std::int64_t limitOf(const Invocation& invocation) {
    constexpr std::int64_t rowsForPeople = 200;
    constexpr std::int64_t all = std::numeric_limits<std::int64_t>::max();
    return invocation.text("limit") == "all"
               ? all
               : invocation.number("limit").value_or(invocation.wantsJson() ? all : rowsForPeople);
}

} // namespace

ListOutput::ListOutput(const Invocation& invocation, std::vector<terminal::Table::Heading> headings)
    : m_json(invocation.wantsJson()), m_limit(limitOf(invocation)), m_table(std::in_place, std::move(headings)) {}

bool ListOutput::add(const std::function<std::string()>& asJson,
                     const std::function<std::vector<terminal::Table::Field>()>& asFields) {
    if (++m_offered > m_limit) {
        return false;
    }
    m_json ? terminal::print(asJson()) : m_table->add(asFields());
    return true;
}

int ListOutput::finish(std::string_view pluralNoun) {
    m_table.reset();
    if (!m_json && m_offered == 0) {
        terminal::note(cat("No ", pluralNoun, '.'));
    } else if (!m_json && m_offered > m_limit) {
        terminal::note(cat("There are more than these ", words::number(m_limit), ". --limit all shows every one."));
    }
    return 0;
}

Command listCommand(std::string name, std::string summary, std::function<int(const Invocation&)> run) {
    return {.name = std::move(name),
            .usage = "SOURCE [--filter QUERY] [--limit N]",
            .summary = std::move(summary),
            .leastArguments = 1,
            .mostArguments = 1,
            .options = {{"filter", "Only the rows that match.", "QUERY"},
                        {"limit", "At most N rows, or \"all\". A table stops at 200.", "N"}},
            .run = std::move(run)};
}

} // namespace qs
