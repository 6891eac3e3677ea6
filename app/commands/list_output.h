#pragma once

#include "app/command.h"
#include "app/terminal.h"

namespace qs {

/// Prints the rows of a list command, as a table or as JSON lines, up to `--limit`.
class ListOutput {
public:
    ListOutput(const Invocation& invocation, std::vector<terminal::Table::Heading> headings);

    /// Calls whichever of the two is needed. Returns false once the limit is passed.
    bool add(const std::function<std::string()>& asJson,
             const std::function<std::vector<terminal::Table::Field>()>& asFields);
    /// Tells a person when there was nothing, or more. Returns the exit status.
    int finish(std::string_view pluralNoun);

private:
    bool m_json;
    std::int64_t m_limit;
    std::int64_t m_offered = 0;
    std::optional<terminal::Table> m_table;
};

Command listCommand(std::string name, std::string summary, std::function<int(const Invocation&)> run);

} // namespace qs
