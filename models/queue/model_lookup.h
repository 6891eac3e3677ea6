#pragma once

#include "payload/command.h"
#include "queue/job_class.h"
#include "queue/workspace.h"

namespace qs {

enum class Presence {
    /// It was not looked for; `remark` says why.
    Unknown,
    Present,
    /// A row is not in the table that the application names.
    Gone,
    /// A row is not in the table that convention gives, which may be the wrong one.
    NotFound,
};

/// "unknown", "exists", "gone", "not-found"
std::string_view nameOf(Presence presence);

/// A model reference, and its rows as they are now.
struct FetchedModel {
    ModelReference reference;
    ModelTable place;
    /// The place is Laravel's convention, not the application's word.
    bool guessed = true;
    Presence presence = Presence::Unknown;
    /// Those that were found, by id.
    php::Value rows = php::Value::array();
    std::vector<std::string> missingIds;
    /// Where it was looked for, or why it was not, in a sentence or two.
    std::string remark;
    /// Secrets in the rows have been masked since.
    bool masked = false;
};

/// Reads the rows of models, and remembers what the project's PHP said about each class. For one thread, and never
/// inside a transaction: PHP may have to boot.
class ModelLookup {
public:
    /// Of a collection, only the first rows are read. Throws only Cancelled.
    FetchedModel fetch(Workspace& workspace, ModelReference reference, const std::stop_token& stop = {});

    static constexpr std::size_t mostRows = 50;

private:
    struct Known {
        ModelTable place;
        std::string connection;
        /// Why the application did not say; empty when it did.
        std::string whyGuessed;
    };

    const Known& tableOf(const std::string& className, const Settings& settings, const std::stop_token& stop);

    std::map<std::string, Known> m_tables;
};

} // namespace qs
