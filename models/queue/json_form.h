#pragma once

#include "base/clock.h"
#include "payload/job_options.h"
#include "php/value.h"

#include <initializer_list>
#include <span>

namespace qs {

/// A place in a JSON file that a person wrote. Every mistake is an Error that names the place and the cause.
class JsonForm {
public:
    /// `value` must outlive the form.
    JsonForm(const php::Value& value, std::string file, std::string path = {});

    const php::Value& value() const { return *m_value; }
    bool isSet() const { return !m_value->isNull(); }
    JsonForm operator[](std::string_view key) const;

    [[noreturn]] void fail(std::string_view cause) const;
    /// Requires an object with no keys but these.
    void allowKeys(const std::vector<std::string_view>& keys) const;

    std::vector<JsonForm> items() const;
    std::vector<std::pair<std::string, JsonForm>> members() const;
    /// A name, without the spaces around it. It must not be empty.
    std::string text() const;
    std::string textOr(std::string_view fallback) const { return isSet() ? text() : std::string(fallback); }
    std::vector<std::string> texts() const;
    /// A PHP class name, without a leading backslash.
    std::string className() const { return classNameIn(text()); }
    std::string classNameIn(std::string_view name) const;
    std::optional<bool> flag() const;
    /// A whole number that is not negative.
    std::optional<std::int64_t> amount() const;

    /// The keys that jobOptions() reads, after `others`.
    static std::vector<std::string_view> withJobOptionKeys(std::vector<std::string_view> others);
    JobOptions jobOptions() const;

private:
    const php::Value* m_value;
    std::string m_file;
    std::string m_path;
};

/// Throws an Error that starts with the file's name.
php::Value parseJsonFile(std::string_view text, std::string_view file);

} // namespace qs
