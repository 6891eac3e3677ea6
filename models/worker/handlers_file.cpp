#include "worker/handlers_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "worker/program.h"

#include <QFileInfo>

#include <utility>

namespace qs {
namespace {

KeyTemplate readKey(const JsonForm& form) {
    const std::string text = form.textOr("");
    try {
        return KeyTemplate(text);
    } catch (const Error& error) {
        form.fail(error.what());
    }
}

/// `true` stands for an object with every default.
bool isDeclared(const JsonForm& form, const std::vector<std::string_view>& keys) {
    if (form.value().type == php::Type::Bool) {
        return form.value().isTrue();
    }
    form.allowKeys(keys);
    return form.isSet();
}

std::optional<Uniqueness> readUniqueness(const JsonForm& form) {
    if (!isDeclared(form, {"id", "for", "untilProcessing"})) {
        return std::nullopt;
    }
    return Uniqueness{readKey(form["id"]), form["for"].amount().value_or(0), form["untilProcessing"].flag() == true};
}

std::optional<Overlap> readOverlap(const JsonForm& form) {
    if (!isDeclared(form, {"key", "releaseAfter", "expireAfter", "dontRelease", "shared"})) {
        return std::nullopt;
    }
    Overlap overlap{.key = readKey(form["key"]),
                    .expireAfter = form["expireAfter"].amount().value_or(0),
                    .shared = form["shared"].flag() == true};
    overlap.releaseAfter = form["releaseAfter"].amount().value_or(0);
    if (form["dontRelease"].flag() == true) {
        if (form["releaseAfter"].isSet()) {
            form.fail("cannot have both releaseAfter and dontRelease");
        }
        overlap.releaseAfter.reset();
    }
    return overlap;
}

JobClass readJobClass(const JsonForm& entry) {
    entry.allowKeys(JsonForm::withJobOptionKeys(
        {"command", "queue", "unique", "withoutOverlapping", "skipIfBatchCancelled", "models", "encrypted"}));
    JobClass declared{.options = entry.jobOptions(),
                      .retryFor = entry["retryFor"].amount(),
                      .queue = entry["queue"].textOr(""),
                      .encrypted = entry["encrypted"].flag() == true,
                      .skipIfBatchCancelled = entry["skipIfBatchCancelled"].flag() == true,
                      .unique = readUniqueness(entry["unique"]),
                      .overlap = readOverlap(entry["withoutOverlapping"])};
    for (const auto& [name, model] : entry["models"].members()) {
        model.allowKeys({"table", "key"});
        const std::string className = model.classNameIn(name);
        declared.models[className] = {model["table"].textOr(conventionalTable(className)), model["key"].textOr("id")};
    }
    return declared;
}

ChildProcess::Launch readProgram(const JsonForm& command, const std::string& folder) {
    if (!command.value().isList() || command.value().entries.empty()) {
        command.fail(R"(must be a list of the program and its arguments, such as ["python3", "resize.py"])");
    }
    std::vector<std::string> words = command.texts();
    const std::string name = std::exchange(words.front(), ChildProcess::locate(words.front(), folder));
    if (words.front().empty()) {
        command["0"].fail(cat("names \"", name, "\", which is ",
                              contains(name, "/") ? "not an executable file" : "not a program on the PATH"));
    }
    return {std::move(words), folder};
}

} // namespace

Handlers readHandlers(const JsonForm& file,
                      const std::function<Handler(const std::string&, const JsonForm&)>& handlerFor) {
    Handlers handlers;
    for (const auto& [key, entry] : file.members()) {
        const std::size_t at = std::min(key.find('@'), key.size());
        const std::string name = entry.classNameIn(key.substr(0, at)) + key.substr(at);
        handlers.classes[name] = readJobClass(entry);
        handlers.byName[name] = handlerFor(name, entry);
    }
    return handlers;
}

Handlers readHandlersFile(const std::string& path) {
    const php::Value document = parseJsonFile(readInput(path), path);
    const std::string folder = QFileInfo(toQString(path)).absolutePath().toStdString();
    return readHandlers({document, path}, [&](const std::string& /*name*/, const JsonForm& entry) {
        const ChildProcess::Launch program = readProgram(entry["command"], folder);
        return Handler{.run = [program](const HandlerCall& call) { return runProgram(program, call); },
                       .external = true};
    });
}

} // namespace qs
