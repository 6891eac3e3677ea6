#pragma once

#include "actions/action.h"
#include "queue/filter.h"

namespace qs {

enum class Severity { Error, Warning };

std::string_view nameOf(Severity severity);

/// What a finding's subject names.
enum class SubjectKind { Job, Queue, Batch, Lock };

/// One kind of trouble. docs/problems.md lists them.
struct ProblemKind {
    std::string_view code;
    Severity severity;
    SubjectKind subjectKind;
    std::string_view title;
    /// What it leads to, and what to do.
    std::string_view explanation;
    std::string_view advice;
    /// The command that mends one subject, and the button for all. Empty where nothing is safe to do.
    std::string_view command;
    std::string_view fixLabel;
};

struct Finding {
    /// A job's id, a queue's name, a batch's id or a lock's key.
    std::string subject;
    std::string evidence;
    /// For a subject that its kind's command does not suit.
    std::string command;
};

/// All findings of one kind.
struct Problem {
    static constexpr std::size_t mostFindings = 100;

    const ProblemKind* kind = nullptr;
    /// The first ones.
    std::vector<Finding> findings;
    std::int64_t count = 0;
    /// Together they mend all of them, listed or not.
    std::vector<Action> fixes;

    std::vector<Finding> matching(const Filter& filter) const;
    /// The advice, with the command for that finding.
    /// Its command names the source by these arguments.
    std::string fixFor(const Finding& finding, const std::vector<std::string>& source = {"SOURCE"}) const;
};

class Problems {
public:
    /// `describe` is called only while there is room in the list.
    void add(std::string_view code, const std::function<Finding()>& describe);
    /// It is dropped when it has nothing to act on.
    void addFix(std::string_view code, Action fix);
    /// The gravest first.
    std::vector<Problem> take();

private:
    std::map<const ProblemKind*, Problem> m_byKind;
};

} // namespace qs
