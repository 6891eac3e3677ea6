#include "actions/history.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "php/json.h"

#include <QSaveFile>
#include <QScopeGuard>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <filesystem>

namespace qs {
namespace {

constexpr int historyFormat = 1;
constexpr auto entryStateNames = std::to_array<std::string_view>({"running", "interrupted", "done", "undone"});

/// An entry; its changes; and those while a step may be open.
constexpr std::string_view entryExtension = ".json";
constexpr std::string_view changesExtension = ".changes";
constexpr std::string_view openExtension = ".open";

void removeExpiredHistory() {
    removeOldState("history", std::chrono::days(History::keptDays));
}

} // namespace

std::string_view nameOf(HistoryEntry::State state) {
    return entryStateNames.at(static_cast<std::size_t>(state));
}

std::string HistoryEntry::stateText() const {
    return isUndoable() && state == State::Done ? "undoable" : std::string(nameOf(state));
}

std::string HistoryEntry::searchText() const {
    return join({id, action, summary, detail, stateText()}, "\n");
}

History::History(const Source& source) : m_stem(hashedName(cat(source.location, '\n', source.jobsTable)) + '-') {}

std::string History::pathOf(const std::string& id, std::string_view extension) const {
    return cat(stateFolder("history"), '/', m_stem, id, extension);
}

std::vector<std::string> History::idsWith(std::string_view extension) const {
    std::vector<std::string> ids;
    std::error_code ignored;
    for (const auto& file : std::filesystem::directory_iterator(stateFolder("history"), ignored)) {
        if (const std::string name = file.path().filename(); name.starts_with(m_stem) && name.ends_with(extension)) {
            ids.push_back(name.substr(m_stem.size(), name.size() - m_stem.size() - extension.size()));
        }
    }
    std::ranges::sort(ids, std::greater(), [](const std::string& id) { return parseInteger(id); });
    return ids;
}

std::optional<HistoryEntry> History::read(const std::string& id) const {
    try {
        const php::Value stored = php::decodeJson(readInput(pathOf(id, entryExtension)));
        const auto* state = std::ranges::find(entryStateNames, stored["state"].text);
        if (stored["format"].number != historyFormat || state == entryStateNames.end()) {
            return std::nullopt;
        }
        HistoryEntry entry{id,
                           stored["at"].number,
                           stored["action"].text,
                           stored["summary"].text,
                           stored["detail"].text,
                           stored["done"].number,
                           stored["skipped"].number,
                           static_cast<HistoryEntry::State>(state - entryStateNames.begin()),
                           stored["saved"].isTrue(),
                           stored["noun"].text,
                           stored["plural"].text};
        std::error_code ignored;
        if (entry.state == HistoryEntry::State::Running && changesOf(entry)) {
            entry.state = HistoryEntry::State::Interrupted;
        }
        entry.saved = entry.saved && (std::filesystem::exists(pathOf(id, changesExtension), ignored) ||
                                      std::filesystem::exists(pathOf(id, openExtension), ignored));
        return entry;
    } catch (const Error&) {
        // Another process is emptying the history.
        return std::nullopt;
    }
}

std::vector<HistoryEntry> History::entries(std::size_t limit) const {
    removeExpiredHistory();
    std::vector<HistoryEntry> found;
    for (const std::string& id : idsWith(entryExtension)) {
        if (auto entry = found.size() < limit ? read(id) : std::nullopt) {
            found.push_back(std::move(*entry));
        }
    }
    return found;
}

HistoryEntry History::entryToUndo(const std::string& id) const {
    for (const std::string& candidate : idsWith(entryExtension)) {
        const auto entry = id.empty() || id == candidate ? read(candidate) : std::nullopt;
        if (entry && entry->saved && entry->state == HistoryEntry::State::Running) {
            throw Error("That action is still running.");
        }
        if (entry && (id.empty() ? entry->isUndoable() : entry->saved)) {
            return *entry;
        }
        if (entry && !id.empty()) {
            throw Error(cat("\"", entry->summary, "\" cannot be undone."));
        }
    }
    throw Error(id.empty() ? "There is nothing to undo." : cat("The history has no entry ", id, '.'));
}

std::int64_t History::savedBytes() const {
    std::int64_t bytes = 0;
    for (const std::string& id : idsWith(changesExtension)) {
        bytes += QFile(toQString(pathOf(id, changesExtension))).size();
    }
    return bytes;
}

std::int64_t History::empty() const {
    std::int64_t removed = 0;
    for (const std::string& id : idsWith(entryExtension)) {
        if (!QFile::exists(toQString(pathOf(id, openExtension)))) {
            QFile::remove(toQString(pathOf(id, changesExtension)));
            removed += QFile::remove(toQString(pathOf(id, entryExtension))) ? 1 : 0;
        }
    }
    return removed;
}

std::unique_ptr<ChangeLog> History::begin(HistoryEntry& entry) const {
    const std::string folder = stateFolder("history");
    const int descriptor = ::open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    const auto closeFolder = qScopeGuard([&] { close(descriptor); });
    // Entries are counted, not dated, so that their order survives a clock that is set back.
    flock(descriptor, LOCK_EX);
    std::int64_t highest = 0;
    for (const std::string_view extension : {entryExtension, changesExtension, openExtension}) {
        const std::vector<std::string> ids = idsWith(extension);
        highest = std::max(highest, ids.empty() ? 0 : parseInteger(ids.front()).value_or(0));
    }
    entry.id = cat(highest + 1);
    entry.at = systemTime();
    auto log = ChangeLog::open(pathOf(entry.id, openExtension), true);
    update(entry);
    // The names of new files last only once their folder is on the disk.
    fsync(descriptor);
    return log;
}

void History::end(const HistoryEntry& entry, const ChangeLog& log) const {
    const QString open = toQString(pathOf(entry.id, openExtension));
    update(entry);
    if (!log.hasOpenStep()) {
        entry.saved ? QFile::rename(open, toQString(pathOf(entry.id, changesExtension))) : QFile::remove(open);
    }
}

void History::drop(const HistoryEntry& entry) const {
    QFile::remove(toQString(pathOf(entry.id, entryExtension)));
    QFile::remove(toQString(pathOf(entry.id, openExtension)));
}

void History::note(std::string action, std::string summary, std::int64_t done) const {
    try {
        HistoryEntry entry{.action = std::move(action),
                           .summary = std::move(summary),
                           .done = done,
                           .state = HistoryEntry::State::Done};
        const auto log = begin(entry);
        end(entry, *log);
    } catch (const Error&) {
        // The action itself has succeeded, and must be reported so.
        return;
    }
}

std::unique_ptr<ChangeLog> History::changesOf(const HistoryEntry& entry) const {
    const std::string open = pathOf(entry.id, openExtension);
    return ChangeLog::open(QFile::exists(toQString(open)) ? open : pathOf(entry.id, changesExtension), false);
}

std::vector<HistoryEntry> History::unsettled() const {
    removeExpiredHistory();
    std::vector<HistoryEntry> found;
    for (const std::string& id : idsWith(openExtension)) {
        if (auto entry = read(id); entry && entry->state != HistoryEntry::State::Running) {
            found.push_back(std::move(*entry));
        }
    }
    return found;
}

void History::update(const HistoryEntry& entry) const {
    php::JsonWriter json;
    json.beginObject()
        .key("format")
        .integer(historyFormat)
        .key("at")
        .integer(entry.at)
        .key("action")
        .string(entry.action);
    json.key("summary").string(entry.summary).key("detail").string(entry.detail).key("done").integer(entry.done);
    json.key("skipped")
        .integer(entry.skipped)
        .key("state")
        .string(nameOf(entry.state))
        .key("saved")
        .boolean(entry.saved);
    json.key("noun").string(entry.noun).key("plural").string(entry.plural);
    QSaveFile file(toQString(pathOf(entry.id, entryExtension)));
    if (!file.open(QIODevice::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(QByteArray::fromStdString(json.endObject().take())) < 0 || !file.commit()) {
        throw Error(cat("The history cannot be written in ", stateFolder("history"), ": ",
                        file.errorString().toStdString(), '.'),
                    "Free some space, or set XDG_STATE_HOME.");
    }
}

} // namespace qs
