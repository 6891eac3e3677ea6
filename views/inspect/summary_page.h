#pragma once

#include "items/job_reader.h"
#include "views/destination.h"
#include "views/inspect/rich_page.h"

namespace qs {

/// What went wrong, what the job was given, its models, its chain and its limits.
class SummaryPage : public RichPage {
public:
    /// Without `follow`, names of queues, batches and models are not links.
    SummaryPage(JobReader& reader, std::function<void(const Destination&)> follow);

    struct RelatedLock {
        /// "Holds the lock"
        std::string relation;
        std::string key;

        bool operator==(const RelatedLock&) const = default;
    };
    void setLocks(std::vector<RelatedLock> locks);

protected:
    void compose() override;

private:
    Markup linkTo(const Markup& label, const Destination& destination);
    void addValues(const php::Value& container, const php::Value& root, bool skipPlumbing);
    void addExceptions(const JobReport& report);
    void addNote(const Note& note, const JobReport& report);
    void addArguments(const Inspection& inspection);
    void addClosures(const Inspection& inspection);
    void addModel(const FetchedModel& model, const JobReport& report);
    void addChain(const JobReport& report);
    void addFacts(const JobReport& report);
    void askForKey();

    JobReader& m_reader;
    std::vector<RelatedLock> m_locks;
    std::function<void(const Destination&)> m_follow;
};

} // namespace qs
