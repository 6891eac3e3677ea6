#include "views/inspect/summary_page.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/arguments.h"
#include "payload/closure.h"
#include "payload/shapes.h"
#include "queue/filter.h"
#include "views/inspect/editor.h"
#include "views/inspect/highlight.h"
#include "views/inspect/key_dialog.h"

#include <ranges>

namespace qs {
namespace {

Markup aside(std::string_view text) {
    return Markup::text(text).toned(Tone::Muted).small();
}

std::string andMore(std::size_t all, std::size_t shown) {
    return cat("and ", words::number(static_cast<std::int64_t>(all - shown)), " more, under Data");
}

/// They have a section of their own.
bool isOnlyClosures(const php::Value& value) {
    return value.isArray() && !value.entries.empty() && std::ranges::all_of(value.entries, [](const php::Entry& entry) {
               return entry.value.isInstanceOf(closureClass);
           });
}

Markup presenceMarkup(const FetchedModel& model) {
    constexpr std::array tones{Tone::Muted, Tone::Good, Tone::Bad, Tone::Warning};
    constexpr std::array names{"not checked", "exists", "gone", "not found"};
    const auto index = static_cast<std::size_t>(model.presence);
    const bool some = !model.missingIds.empty() && !model.rows.entries.empty();
    return model.remark.empty() || model.reference.ids().empty()
               ? Markup()
               : Markup::text(cat("   ●\u00a0", some ? cat(model.missingIds.size(), ' ') : "", names.at(index)))
                     .toned(tones.at(index))
                     .small();
}

} // namespace

SummaryPage::SummaryPage(JobReader& reader, std::function<void(const Destination&)> follow)
    : RichPage(u"summary"_qs), m_reader(reader), m_follow(std::move(follow)) {}

void SummaryPage::setLocks(std::vector<RelatedLock> locks) {
    if (locks != m_locks) {
        m_locks = std::move(locks);
        refresh(false);
    }
}

void SummaryPage::compose() {
    if (!m_reader.report()) {
        return;
    }
    const JobReport& report = *m_reader.report();
    const Inspection& inspection = *report.inspection;
    const std::vector<Note> notes = report.notes();
    const auto isUrgent = [](const Note& note) {
        return note.level == Note::Level::Error || note.code == "unreadable-payload" || note.code == "repaired";
    };
    addExceptions(report);
    for (const Note& note : notes | std::views::filter(isUrgent)) {
        addNote(note, report);
    }
    addArguments(inspection);
    addClosures(inspection);
    if (!report.models.empty()) {
        addHeading(Markup::text("Models"), aside(inspection.models.size() > report.models.size()
                                                     ? andMore(inspection.models.size(), report.models.size())
                                                     : ""));
    }
    for (const FetchedModel& model : report.models) {
        addModel(model, report);
    }
    addChain(report);
    if (!std::ranges::all_of(notes, isUrgent)) {
        addHeading(Markup::text("Notes"));
    }
    for (const Note& note : notes | std::views::filter(std::not_fn(isUrgent))) {
        addNote(note, report);
    }
    for (const auto& [half, heading] : {std::pair{"data", "Context"}, {"hidden", "Hidden context"}}) {
        if (!inspection.context[half].entries.empty()) {
            addHeading(Markup::text(heading));
            addValues(inspection.context[half], inspection.context, false);
        }
    }
    addFacts(report);
}

Markup SummaryPage::linkTo(const Markup& label, const Destination& destination) {
    return m_follow ? link(label, [this, destination] { m_follow(destination); }) : label;
}

void SummaryPage::addValues(const php::Value& container, const php::Value& root, bool skipPlumbing) {
    constexpr std::size_t mostRows = 30;
    php::References references(root);
    Rows rows;
    for (const php::Entry& entry : container.entries) {
        if (rows.size() == mostRows) {
            rows.emplace_back(Markup(), aside(andMore(container.entries.size(), mostRows)));
            break;
        }
        const php::Value& value = references.resolve(entry.value);
        const bool unset = value.isNull() || (value.isArray() && value.entries.empty());
        // A mailable of Laravel 8 has dozens of properties that are not set.
        const bool noise = isQueuePlumbing(entry.name()) || (unset && container.entries.size() > 12);
        if ((!skipPlumbing || !noise) && !isOnlyClosures(value)) {
            rows.emplace_back(Markup::text(printable(nameIn(container, entry)), 100),
                              Markup::text(printable(describeValue(value))).toned(toneOf(value.type)).code());
        }
    }
    addRows(rows, true);
}

void SummaryPage::addExceptions(const JobReport& report) {
    constexpr std::size_t mostExceptions = 5;
    for (const TracedException& exception : report.exceptions | std::views::take(mostExceptions)) {
        const bool outermost = &exception == report.exceptions.data();
        const Tone tone = outermost ? Tone::Bad : Tone::Muted;
        Markup place;
        if (!exception.file.empty()) {
            const ReportFrame& frame = exception.frames.front();
            place = frame.localFile.empty() ? aside(frame.place())
                                            : link(Markup::text(frame.place()).small(),
                                                   [this, frame] { openInEditor(this, frame.localFile, frame.line); });
        }
        addCard(tone, Markup::text(cat(outermost ? "" : "Caused by ", php::shortClass(exception.className)))
                          .toned(tone)
                          .strong()
                          .above(Markup::text(exception.message))
                          .above(place));
    }
}

void SummaryPage::addNote(const Note& note, const JobReport& report) {
    const Tone tone = std::array{Tone::Bad, Tone::Warning, Tone::Neutral}.at(static_cast<std::size_t>(note.level));
    const bool sealed = note.code == "unreadable-payload" && !report.inspection->recovered.sealed.empty();
    addCard(tone,
            Markup::text(note.title)
                .toned(tone)
                .strong()
                .above(Markup::text(note.reason))
                .above(Markup::text(note.remedy).toned(Tone::Muted))
                .above(sealed ? link(Markup::text("Enter the key…").strong(), [this] { askForKey(); }) : Markup()));
}

void SummaryPage::addArguments(const Inspection& inspection) {
    const php::Value& arguments = contentsOf(givenArguments(inspection.data));
    const std::string_view kind = wrapperKind(inspection.data);
    const bool hasOwn = std::ranges::any_of(arguments.entries, [&](const php::Entry& entry) {
        return !arguments.isObject() || !isQueuePlumbing(entry.name());
    });
    if (kind == "closure" || kind == "batch" || inspection.data.isInstanceOf(closureClass) ||
        (!hasOwn && (!arguments.entries.empty() || arguments.toText() == ""))) {
        return;
    }
    if (hasOwn && std::ranges::all_of(arguments.entries, isOnlyClosures, &php::Entry::value)) {
        return;
    }
    addHeading(Markup::text(inspection.recovered.bare ? "Contents" : "Arguments"));
    if (hasOwn) {
        addValues(arguments, inspection.data, arguments.isObject() && !inspection.recovered.bare);
    } else {
        addParagraph(Markup::text(printable(describeValue(arguments))).toned(toneOf(arguments.type)).code());
    }
}

void SummaryPage::addClosures(const Inspection& inspection) {
    constexpr std::size_t mostClosures = 10;
    for (const auto& [path, closure] : inspection.closures | std::views::take(mostClosures)) {
        addHeading(Markup::text("Closure"), aside(path == "closure" ? "" : path));
        addCard(Tone::Neutral, highlightedPhp(dedented(shortened((*closure)["code"].text, 10'000))));
        addValues((*closure)["use"], inspection.data, false);
    }
}

void SummaryPage::addModel(const FetchedModel& model, const JobReport& report) {
    constexpr std::size_t mostRows = 5;
    const ModelReference& reference = model.reference;
    const std::string term = reference.id.isArray() ? reference.className
                                                    : cat(reference.className, '#', reference.id.toText().value_or(""));
    Markup name = Markup::text(reference.label()).strong();
    if (!reference.className.empty()) {
        name = linkTo(name, {.page = report.row && report.row->failure ? PageId::Failed : PageId::Jobs,
                             .query = Filter::term("model", term)});
    }
    const bool open = isOpen(reference.path);
    const Markup rowsLink =
        model.rows.entries.empty()
            ? Markup()
            : Markup::text("   ") + toggle(Markup::text(cat(open ? "Hide" : "Show",
                                                            model.rows.entries.size() > 1 ? "\u00a0rows" : "\u00a0row"))
                                               .small(),
                                           reference.path);
    addParagraph(
        (name + presenceMarkup(model) + rowsLink)
            .above(Markup::text(reference.relations.empty() ? "" : cat("with ", join(reference.relations, ", "))))
            .above(aside(model.remark)));
    for (const php::Entry& row : model.rows.entries | std::views::take(open ? mostRows : 0)) {
        addParagraph(aside(cat('#', row.key, ", as it is now")).strong());
        addValues(row.value, row.value, false);
    }
    if (open && model.rows.entries.size() > mostRows) {
        addParagraph(aside(cat("Copy as JSON has all ", model.rows.entries.size(), " rows.")));
    }
}

void SummaryPage::addChain(const JobReport& report) {
    constexpr std::size_t mostLinks = 100;
    const std::vector<ChainLink>& chain = report.inspection->chain;
    if (chain.empty()) {
        return;
    }
    addHeading(Markup::text("Chain"), aside(chain.size() > mostLinks ? andMore(chain.size(), mostLinks) : ""));
    addStep(Step::Current, Markup::text(report.title).strong() + aside("   this one"));
    for (std::size_t position = 0; position < std::min(chain.size(), mostLinks); ++position) {
        const ChainLink& next = chain[position];
        const Markup name = Markup::text(next.name);
        addStep(next.inBatch ? Step::Member : Step::Next,
                (next.command.isNull() ? name.toned(Tone::Bad) : link(name, [this, position] {
                    m_reader.openLink(position);
                })).above(aside(printable(shortened(next.arguments, 120)))));
    }
}

void SummaryPage::addFacts(const JobReport& report) {
    Rows rows;
    for (const Fact& fact : report.facts) {
        Markup value = Markup::text(fact.value);
        if (fact.link == Fact::Link::Queue) {
            value = linkTo(value, Destination::jobsIn(report.row->queue,
                                                      report.state == JobState::Failed ? report.state : std::nullopt));
        } else if (fact.link == Fact::Link::Batch) {
            value = linkTo(value, {.page = PageId::Batches, .query = Filter::term("batch", fact.value)});
            value = value.above(report.row ? link(Markup::text("Options and callbacks"),
                                                  [this, id = fact.value] { m_reader.openBatch(id); })
                                           : Markup());
        }
        rows.emplace_back(Markup::text(fact.label), value);
    }
    for (const RelatedLock& lock : report.state ? m_locks : std::vector<RelatedLock>()) {
        rows.emplace_back(Markup::text(lock.relation),
                          linkTo(Markup::text(lock.key),
                                 {.page = PageId::Locks, .query = Filter::quoted(lock.key), .selectFirst = true}));
    }
    if (!rows.empty()) {
        addHeading(Markup::text("Details"));
        addRows(rows);
    }
}

void SummaryPage::askForKey() {
    (new KeyDialog(this, m_reader))->open();
}

} // namespace qs
