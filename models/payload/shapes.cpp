#include "payload/shapes.h"

#include "base/text.h"
#include "payload/command.h"

#include <algorithm>
#include <array>

namespace qs {
namespace {

struct Wrapper {
    std::string_view className;
    std::string_view kind;
    /// Where the application's arguments are, and where its name is when that is not their class.
    std::string_view arguments;
    std::string_view name;
};

const Wrapper* wrapperOf(const php::Value& command) {
    static constexpr auto wrappers = std::to_array<Wrapper>({
        {"Illuminate\\Mail\\SendQueuedMailable", "mail", "mailable", ""},
        {"Illuminate\\Notifications\\SendQueuedNotifications", "notification", "notification", ""},
        {"Illuminate\\Events\\CallQueuedListener", "listener", "data.0", "class"},
        {"Illuminate\\Broadcasting\\BroadcastEvent", "broadcast", "event", ""},
        {"Illuminate\\Broadcasting\\UniqueBroadcastEvent", "broadcast", "event", ""},
        {"Illuminate\\Foundation\\Console\\QueuedCommand", "artisan command", "data", "data.0"},
        {"Illuminate\\Queue\\CallQueuedClosure", "closure", "", "name"},
        {"Illuminate\\Bus\\ChainedBatch", "batch", "jobs", "name"},
    });
    const auto* found = std::ranges::find(wrappers, command.text, &Wrapper::className);
    return found == wrappers.end() || !command.isObject() || callableOf(command) ? nullptr : found;
}

std::string intervalText(const php::Value& interval) {
    std::vector<std::string> parts;
    for (const auto& [field, unit] :
         {std::pair{"y", " y"}, {"m", " mo"}, {"d", " d"}, {"h", " h"}, {"i", " min"}, {"s", " s"}}) {
        if (const std::int64_t amount = interval[field].toInteger().value_or(0); amount != 0) {
            parts.push_back(cat(amount, unit));
        }
    }
    return cat(interval["invert"].toInteger() == 1 ? "minus " : "", parts.empty() ? "0 s" : join(parts, " "));
}

void walkFrom(const php::Value& value, Path& path, const std::function<bool(const php::Value&, const Path&)>& visit) {
    if (value.entries.empty() || !visit(value, path)) {
        return;
    }
    for (const php::Entry& entry : value.entries) {
        path.push_back(&entry);
        walkFrom(entry.value, path, visit);
        path.pop_back();
    }
}

} // namespace

std::string dateText(const php::Value& object) {
    if (!object.isObject()) {
        return {};
    }
    if (std::string_view date = object["date"].stringOrEmpty(); !date.empty() && object.find("timezone_type")) {
        date.remove_suffix(date.ends_with(".000000") ? 7 : 0);
        return cat(date, ' ', object["timezone"].text);
    }
    if (!object.text.ends_with("Interval")) {
        return {};
    }
    return object.find("invert") ? intervalText(object) : object["date_string"].text;
}

const php::Value& contentsOf(const php::Value& value) {
    return value.isObject() && value.text.ends_with("Collection") && value["items"].isArray() ? value["items"] : value;
}

bool isEmbeddedModel(const php::Value& value) {
    return value.isObject() && value["attributes"].isArray() && value.find("exists") && value.find("primaryKey");
}

std::string embeddedModelId(const php::Value& value) {
    return isEmbeddedModel(value) ? value["attributes"][value["primaryKey"].text].toText().value_or("") : "";
}

std::string_view wrapperKind(const php::Value& command) {
    const Wrapper* wrapper = wrapperOf(command);
    return wrapper ? wrapper->kind : "";
}

std::string realNameOf(const php::Value& command) {
    const Wrapper* wrapper = wrapperOf(command);
    const php::Value* named =
        wrapper ? command.findPath(wrapper->name.empty() ? wrapper->arguments : wrapper->name) : nullptr;
    if (named && !named->text.empty()) {
        return named->text;
    }
    return wrapper && wrapper->kind == "closure" ? "Closure" : handlerNameOf(command);
}

const php::Value& givenArguments(const php::Value& command) {
    const Wrapper* wrapper = wrapperOf(command);
    const php::Value* inside = wrapper ? command.findPath(wrapper->arguments) : nullptr;
    return inside && (inside->isObject() || inside->isArray()) ? contentsOf(*inside) : argumentsOf(command);
}

std::string_view nameIn(const php::Value& container, const php::Entry& entry) {
    return container.isObject() ? entry.name() : std::string_view(entry.key);
}

std::string visibilityText(const php::Value& container, const php::Entry& entry) {
    if (!container.isObject() || entry.visibility() == php::Visibility::Public) {
        return {};
    }
    if (entry.visibility() == php::Visibility::Protected) {
        return "protected";
    }
    return entry.owner() == container.text ? "private" : cat("private to ", entry.owner());
}

std::string textOf(const Path& path) {
    constexpr std::size_t longest = 1000;
    std::string text;
    for (auto step = path.begin(); step != path.end() && text.size() < longest; ++step) {
        text.append(step == path.begin() ? "" : ".").append(shortened((*step)->name(), longest));
    }
    return text;
}

void walk(const php::Value& root, const std::function<bool(const php::Value&, const Path&)>& visit) {
    Path path;
    walkFrom(root, path, visit);
}

Unfolding::Step::Step(Unfolding& unfolding, const php::Value& stored)
    : m_unfolding(unfolding), m_value(unfolding.m_references.resolve(stored)), m_repeats(stored.isReference()) {
    constexpr std::size_t repeatBudget = 16'000'000;
    constexpr std::size_t deepest = 1000;
    m_mayEnter = !m_repeats || (!m_value.isReference() && unfolding.m_repeatedBytes <= repeatBudget &&
                                unfolding.m_open.size() <= deepest &&
                                std::ranges::find(unfolding.m_open, &m_value) == unfolding.m_open.end());
    unfolding.m_open.push_back(&m_value);
    unfolding.m_openRepeats += m_repeats ? 1 : 0;
    if (unfolding.m_openRepeats > 0 && m_mayEnter) {
        // A line's indentation counts too.
        const std::size_t line = 16 + std::min<std::size_t>(2 * unfolding.m_open.size(), 64);
        unfolding.m_repeatedBytes += line + m_value.text.size();
        for (const php::Entry& entry : m_value.entries) {
            unfolding.m_repeatedBytes += entry.key.size() + (entry.value.isReference() ? line : 0);
        }
    }
}

Unfolding::Step::~Step() {
    m_unfolding.m_open.pop_back();
    m_unfolding.m_openRepeats -= m_repeats ? 1 : 0;
}

} // namespace qs
