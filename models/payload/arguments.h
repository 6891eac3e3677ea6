#pragma once

#include "payload/payload.h"
#include "php/json.h"

/// A job's arguments as people and other programs read them.
namespace qs {

/// A property that Laravel's own traits add to a job, as opposed to one that the job was given.
bool isQueuePlumbing(std::string_view property);

/// A short form for a list row or a collapsed tree node: `Author #42`, `[3, 6, 9]`, `"text"`.
std::string describeValue(const php::Value& value);

/// `author: Author #42, total: 129.5`, cut to a row's length; the problem, for a payload that cannot be read.
std::string summarizeArguments(const Payload& payload);
/// The same for a command, or a string job's data.
std::string summarizeData(const php::Value& data);

/// Plain JSON: property names lose their visibility, and references are written out. docs/commands.md has the forms.
void writePlainJson(php::JsonWriter& json, const php::Value& value, const php::Value& root);

/// The same tree as indented text.
std::string outlineValue(const php::Value& value);

} // namespace qs
