#pragma once

#include "php/value.h"

#include <functional>

/// The shapes that PHP's and Laravel's own classes have inside a payload, and ways through a tree of values.
namespace qs {

/// "2027-01-02 14:05:09 Europe/Zurich" for a date, "1 d 2 h" for an interval, else empty.
std::string dateText(const php::Value& object);
/// The items of a collection; any other value as it is.
const php::Value& contentsOf(const php::Value& value);
/// An Eloquent model that was serialized whole.
bool isEmbeddedModel(const php::Value& value);
/// Empty for anything else, and for a model that has no key yet.
std::string embeddedModelId(const php::Value& value);

/// What Laravel wrapped into a command: "mail", "notification"... Empty for the application's own job.
std::string_view wrapperKind(const php::Value& command);
/// The name of what is inside a wrapper, else of the handler.
std::string realNameOf(const php::Value& command);
/// What the application gave: the mailable, the notification, the event, a callable's arguments, or the job itself.
const php::Value& givenArguments(const php::Value& command);

std::string_view nameIn(const php::Value& container, const php::Entry& entry);
/// "protected", "private", "private to App\Base"; empty for a public property and for an element.
std::string visibilityText(const php::Value& container, const php::Entry& entry);

using Path = std::vector<const php::Entry*>;
/// "mailable.user"
std::string textOf(const Path& path);
/// Visits every value that has entries, parents first. `visit` returns false to pass over what is inside.
void walk(const php::Value& root, const std::function<bool(const php::Value&, const Path&)>& visit);

/// Follows references while a tree is written out. They can multiply a small payload without end, so it has a budget.
class Unfolding {
public:
    explicit Unfolding(const php::Value& root) : m_references(root) {}

    /// Lasts while one value is written.
    class Step {
    public:
        Step(Unfolding& unfolding, const php::Value& stored);
        ~Step();
        Step(const Step&) = delete;
        Step& operator=(const Step&) = delete;

        const php::Value& value() const { return m_value; }
        /// False in a cycle, and once the budget is spent.
        bool mayEnter() const { return m_mayEnter; }

    private:
        Unfolding& m_unfolding;
        const php::Value& m_value;
        bool m_repeats;
        bool m_mayEnter;
    };

private:
    php::References m_references;
    std::vector<const php::Value*> m_open;
    int m_openRepeats = 0;
    std::size_t m_repeatedBytes = 0;
};

} // namespace qs
