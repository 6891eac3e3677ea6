#pragma once

#include "payload/job_options.h"

#include <map>

namespace qs {

/// Text with `{path}` placeholders for a job's arguments: "{order.id}-{kind}".
class KeyTemplate {
public:
    KeyTemplate() = default;
    /// Throws Error for an unclosed placeholder.
    explicit KeyTemplate(std::string text);

    /// Throws Error when an argument is missing or is no scalar.
    std::string fill(const php::Value& command) const;

private:
    std::string m_text;
};

/// ShouldBeUnique.
struct Uniqueness {
    KeyTemplate id;
    Seconds lifetime = 0;
    bool untilProcessing = false;
};

/// The WithoutOverlapping middleware.
struct Overlap {
    KeyTemplate key;
    /// Empty for dontRelease().
    std::optional<Seconds> releaseAfter = 0;
    Seconds expireAfter = 0;
    bool shared = false;
};

struct ModelTable {
    std::string table;
    std::string key = "id";
};

/// What a job's PHP class would declare, and its payload does not carry.
struct JobClass {
    JobOptions options;
    /// retryUntil(), as seconds from the dispatch.
    std::optional<Seconds> retryFor;
    std::string queue;
    bool encrypted = false;
    bool skipIfBatchCancelled = false;
    std::optional<Uniqueness> unique;
    std::optional<Overlap> overlap;
    /// By model class, for those that depart from Laravel's convention.
    std::map<std::string, ModelTable, std::less<>> models;
};

/// By class, or by "Class@method".
using JobClasses = std::map<std::string, JobClass, std::less<>>;

/// The table that Eloquent would choose: "App\Models\OrderLine" gives "order_lines".
std::string conventionalTable(std::string_view modelClass);

} // namespace qs
