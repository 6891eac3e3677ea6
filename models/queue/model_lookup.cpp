#include "queue/model_lookup.h"

#include "base/error.h"
#include "base/text.h"

#include <array>

namespace qs {
namespace {

/// Returns why it could not; nothing when it did.
std::string readModelRows(RecordStore* records, const std::string& connection, FetchedModel& model) {
    const php::Value& id = model.reference.id;
    const auto& [table, key] = model.place;
    if (!records) {
        return "The application's database is not open.";
    }
    if (!records->servesConnection(connection)) {
        return cat("It is on the database connection \"", connection, "\", which is not open.");
    }
    if (!records->hasColumn(table, key)) {
        return cat("There is no table ", table, " with a column ", key, '.');
    }
    for (std::size_t index = 0; index < (id.isArray() ? std::min(id.entries.size(), ModelLookup::mostRows) : 1);
         ++index) {
        const php::Value& one = id.isArray() ? id.entries[index].value : id;
        if (one.type != php::Type::Int && !one.isString()) {
            return "Its id is neither a number nor text.";
        }
        if (auto row = records->find(table, key, one)) {
            model.rows.add(*one.toText(), std::move(*row));
        } else if (std::ranges::count(one.text, ':') >= 3) {
            return "It is a pivot, whose key has several columns.";
        } else {
            model.missingIds.push_back(*one.toText());
        }
    }
    return {};
}

std::string whereLooked(const FetchedModel& model) {
    const bool softDeleted = !model.reference.id.isArray() && !model.rows.entries.empty() &&
                             !model.rows.entries.front().value["deleted_at"].isNull();
    const std::string missing = model.reference.id.isArray() ? cat('#', join(model.missingIds, ", #"), ": not") : "Not";
    return cat(model.missingIds.empty() ? "In" : missing + " in", ' ', model.place.table, ", by ", model.place.key, '.',
               softDeleted ? " It is soft-deleted, and the job gets it all the same." : "",
               model.reference.id.entries.size() > ModelLookup::mostRows
                   ? cat(" Only the first ", ModelLookup::mostRows, " were looked for.")
                   : "");
}

} // namespace

std::string_view nameOf(Presence presence) {
    return std::array{"unknown", "exists", "gone", "not-found"}.at(static_cast<std::size_t>(presence));
}

FetchedModel ModelLookup::fetch(Workspace& workspace, ModelReference reference, const std::stop_token& stop) {
    FetchedModel model{.reference = std::move(reference)};
    if (model.reference.ids().empty()) {
        model.remark = "The collection is empty.";
        return model;
    }
    const Known& known = tableOf(model.reference.className, workspace.settings(), stop);
    model.place = known.place;
    model.guessed = !known.whyGuessed.empty();
    try {
        model.remark =
            readModelRows(workspace.records(),
                          model.reference.connection.empty() ? known.connection : model.reference.connection, model);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        model.remark = error.what();
    }
    if (model.remark.empty()) {
        const Presence absent = model.guessed ? Presence::NotFound : Presence::Gone;
        model.presence = model.missingIds.empty() ? Presence::Present : absent;
        model.remark = whereLooked(model);
    }
    model.remark += model.guessed ? ' ' + known.whyGuessed : "";
    return model;
}

const ModelLookup::Known& ModelLookup::tableOf(const std::string& className, const Settings& settings,
                                               const std::stop_token& stop) {
    if (const auto found = m_tables.find(className); found != m_tables.end()) {
        return found->second;
    }
    constexpr std::string_view guess = "The table and key are guessed by Laravel's convention";
    Known known{.place = {conventionalTable(shortened(className, 200))}, .whyGuessed = cat(guess, '.')};
    try {
        if (settings.application) {
            const php::Value answer = settings.application->ask(
                "ModelTables", php::Value::array().append(php::Value::string(className)), stop);
            const php::Value& stated = answer["0"];
            known = stated.isNull() ? Known{known.place, {}, cat(guess, ": the project has no such model.")}
                                    : Known{{stated["table"].text, stated["key"].text}, stated["connection"].text, {}};
        }
    } catch (const Error& error) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        known.whyGuessed = cat(guess, ", because the project's PHP failed: ", error.what());
    }
    return m_tables.emplace(className, std::move(known)).first->second;
}

} // namespace qs
