#include "items/job_list_model.h"

#include "base/text.h"
#include "payload/arguments.h"
#include "payload/secrets.h"

namespace qs {
namespace {

struct JobColumn {
    Column column;
    SortKey sortKey;
};

const std::vector<JobColumn>& jobColumns(JobKind kind) {
    static const std::vector<JobColumn> waiting{{{u"Id"_qs, 6, Qt::AlignRight, true}, SortKey::Id},
                                                {{u"Job"_qs}, SortKey::Name},
                                                {{u"Queue"_qs, 13}, SortKey::Queue},
                                                {{u"State"_qs, 11}, SortKey::State},
                                                {{u"Tries"_qs, 8, Qt::AlignRight}, SortKey::Attempts},
                                                {{u"When"_qs, 11, Qt::AlignRight}, SortKey::Time}};
    static const std::vector<JobColumn> failed{{{u"Id"_qs, 6, Qt::AlignRight, true}, SortKey::Id},
                                               {{u"Job"_qs}, SortKey::Name},
                                               {{u"Exception"_qs}, SortKey::Exception},
                                               {{u"Queue"_qs, 13}, SortKey::Queue},
                                               {{u"Failed"_qs, 11, Qt::AlignRight}, SortKey::Time}};
    return kind == JobKind::Failed ? failed : waiting;
}

std::vector<Column> plainColumns(JobKind kind) {
    std::vector<Column> columns;
    for (const JobColumn& column : jobColumns(kind)) {
        columns.push_back(column.column);
    }
    return columns;
}

Cell jobCell(const DecodedJob& job, SortKey key) {
    const Job& row = job.row();
    switch (key) {
    case SortKey::Id:
        return Cell::plain(cat(row.id), Tone::Muted);
    case SortKey::Name: {
        Cell cell = Cell::strong(shortNameOf(job.payload()));
        cell.detail = displayText(summarizeMasked(job.payload()));
        cell.tone = job.payload().envelope.isNull() ? Tone::Bad : Tone::Neutral;
        return cell;
    }
    case SortKey::Exception: {
        const Exception exception = job.exceptions().empty() ? Exception() : job.exceptions().front();
        Cell cell = Cell::plain(php::shortClass(exception.className), Tone::Bad);
        cell.detail = displayText(exception.message);
        return cell;
    }
    case SortKey::Queue:
        return Cell::plain(row.queue);
    case SortKey::State:
        return Cell::pill(nameOf(job.state()), toneOf(job.state()));
    case SortKey::Attempts:
        return Cell::plain(job.attemptsText(), row.attempts == 0 ? Tone::Muted : Tone::Neutral);
    default:
        return Cell::time(stateTime(row));
    }
}

std::vector<Row> readRows(Workspace& workspace, JobKind kind, std::span<const JobId> ids) {
    std::vector<Row> rows;
    if (ids.empty()) {
        return rows;
    }
    std::vector<Job> jobs = workspace.requireList(kind).findAll(ids);
    for (const JobId id : ids) {
        Row& row = rows.emplace_back(Row{.key = id});
        if (const auto found = std::ranges::find(jobs, id, &Job::id); found != jobs.end()) {
            const DecodedJob job(std::move(*found), workspace.settings(), workspace.settings().now());
            for (const JobColumn& column : jobColumns(kind)) {
                row.cells.push_back(jobCell(job, column.sortKey));
            }
        } else {
            row.cells = {Cell::plain(cat(id), Tone::Muted), Cell::plain("No longer here", Tone::Muted)};
        }
    }
    return rows;
}

} // namespace

JobListModel::JobListModel(Session& session, JobKind kind, QObject* parent)
    : TableModel(
          plainColumns(kind), [&session] { return session.now(); }, parent),
      m_session(session),
      m_query{.kind = kind, .descending = kind == JobKind::Failed} {
    m_fetchTimer.setSingleShot(true);
    connect(&m_fetchTimer, &QTimer::timeout, this, &JobListModel::fetchWantedRows);
    m_slowSearch.setSingleShot(true);
    connect(&m_slowSearch, &QTimer::timeout, this, [this] {
        m_progress = m_progress.value_or(0);
        Q_EMIT progressed();
    });
    m_endsTimer.setSingleShot(true);
    connect(&m_endsTimer, &QTimer::timeout, this, &JobListModel::refreshEnds);
    connect(&session, &Session::updated, this, &JobListModel::followSession);
    connect(&session, &Session::refreshWanted, this, [this] {
        m_listedRevision.reset();
        m_nextListingAt = {};
    });
}

void JobListModel::setFilter(Filter filter) {
    m_query.filter = std::move(filter);
    // Rows of the old filter must not stay, to be selected and acted on.
    replaceKeys(std::make_shared<std::vector<RowKey>>(), {});
    restart();
}

void JobListModel::sort(int column, Qt::SortOrder order) {
    m_query.sortKey = jobColumns(kind()).at(static_cast<std::size_t>(std::max(column, 0))).sortKey;
    m_query.descending = order == Qt::DescendingOrder;
    restart();
}

void JobListModel::setActive(bool active) {
    m_active = active;
    if (!active && std::exchange(m_listing, false)) {
        m_listTicket = {};
        m_listedRevision.reset();
    }
    m_nextListingAt = {};
    followSession();
    if (active && rowCount() > 10'000) {
        refreshEnds();
    }
}

void JobListModel::reload() {
    constexpr std::chrono::milliseconds noticeable{150};
    m_listedRevision = revision();
    // On a large source, a change that leaves the counts as they were makes no new revision.
    ++m_generation;
    m_listing = true;
    m_endsTicket = {};
    m_stopped = false;
    m_progress.reset();
    m_slowSearch.start(noticeable);
    const auto startedAt = Steady::now();
    const auto work = [this, query = m_query, shown = keys(), growing = rowCount() == 0,
                       dueAt = startedAt + noticeable](Background::Context& context) {
        Keys earlier = shown;
        const auto listingOf = [&](std::vector<JobId> ids) {
            constexpr std::size_t screenful = 50;
            const Keys next = std::make_shared<const std::vector<RowKey>>(std::move(ids));
            const auto first = std::span(*next).first(std::min(next->size(), screenful));
            return Listing{next, RowShift(*std::exchange(earlier, next), *next),
                           readRows(context.workspace(), query.kind, first)};
        };
        ListQuery watched = query;
        watched.progress = [&, nextAt = dueAt](double share) mutable {
            if (Steady::now() > nextAt) {
                nextAt = Steady::now() + std::chrono::milliseconds(50);
                context.post([this, share] {
                    m_progress = share;
                    Q_EMIT progressed();
                });
            }
        };
        return listingOf(listIds(context.workspace(), watched, [&](const std::vector<JobId>& found) {
            if (growing) {
                context.post([this, listing = listingOf(found)] { show(listing); });
            }
        }));
    };
    const auto ended = [this, startedAt, noticeable](std::optional<Error> trouble) {
        m_trouble = std::move(trouble);
        m_listing = m_loading = false;
        m_listedAt = Steady::now();
        // A slow list is read again less often, so that it never keeps the database busy. A broker's counts cost
        // nothing, which leaves more for its lists.
        const bool ofBroker = kind() == JobKind::Waiting && m_session.opened().source.jobsTable.empty();
        const Steady::duration cost = m_session.workSince(startedAt, rowCount());
        m_nextListingAt = Steady::now() + (cost > noticeable ? cost * (ofBroker ? 30 : 100) : cost * 4);
        if (cost > noticeable) {
            m_endsTimer.start(std::chrono::seconds(1));
        }
        Q_EMIT statusChanged();
    };
    m_listTicket = m_session.scanner().run(
        work,
        [this, ended](Listing listing) {
            show(std::move(listing));
            ended({});
        },
        [this, ended](const Error& error) {
            m_listedRevision.reset();
            ended(error);
        });
}

void JobListModel::refreshEnds() {
    if (!m_active || m_listing || m_loading || m_stopped) {
        return;
    }
    const auto again = [this] { m_endsTimer.start(std::chrono::seconds(1)); };
    m_endsTicket = m_session.scanner().run(
        [query = m_query, shown = keys()](Background::Context& context) -> std::optional<Listing> {
            auto ids = withFreshEnds(context.workspace(), query, *shown);
            const Keys next = ids ? std::make_shared<const std::vector<RowKey>>(std::move(*ids)) : nullptr;
            return next ? std::optional(Listing{next, RowShift(*shown, *next)}) : std::nullopt;
        },
        [this, again](std::optional<Listing> listing) {
            if (listing) {
                ++m_generation;
                show(std::move(*listing));
            }
            again();
        },
        [again](const Error&) { again(); });
}

std::optional<Seconds> JobListModel::outdatedFor() const {
    constexpr Seconds worthSaying = 10;
    const auto age = static_cast<Seconds>(toSeconds(Steady::now() - m_listedAt));
    const bool outdated = !m_listing && !m_loading && !m_stopped && m_listedRevision != revision();
    return outdated && age >= worthSaying && m_nextListingAt - m_listedAt > std::chrono::seconds(worthSaying)
               ? std::optional(age)
               : std::nullopt;
}

void JobListModel::stop() {
    m_listTicket = {};
    m_listing = m_loading = false;
    m_stopped = true;
    Q_EMIT statusChanged();
}

std::int64_t JobListModel::revision() const {
    return (m_session.snapshot() ? m_session.snapshot()->revision : 0) +
           static_cast<std::int64_t>(m_session.settings().keys.lentCount());
}

const Row* JobListModel::rowAt(int row) const {
    const auto cached = m_rows.find(keyAt(row));
    if (cached == m_rows.end() || cached->second.generation != m_generation) {
        m_wanted.insert(keyAt(row));
        if (!m_fetching && !m_fetchTimer.isActive()) {
            m_fetchTimer.start(0);
        }
    }
    return cached == m_rows.end() ? nullptr : &cached->second.row;
}

void JobListModel::restart() {
    m_endsTicket = {};
    m_listTicket = {};
    m_listing = m_stopped = false;
    m_loading = true;
    m_listedRevision.reset();
    m_nextListingAt = {};
    Q_EMIT statusChanged();
    followSession();
}

void JobListModel::followSession() {
    if (!m_active) {
        return;
    }
    const std::int64_t current = revision();
    if (std::exchange(m_seenRevision, current) != current) {
        ++m_generation;
    }
    if (!m_listing && !m_stopped && (m_listedRevision != current || m_query.filter.driftsWithTime()) &&
        Steady::now() >= m_nextListingAt) {
        reload();
    }
    if (outdatedFor()) {
        Q_EMIT progressed();
    }
    // Times are relative, so they change each second.
    announceChangedCells();
}

void JobListModel::show(Listing listing) {
    replaceKeys(listing.keys, listing.shift, [&] { store(std::move(listing.firstRows), m_generation); });
    Q_EMIT statusChanged();
}

void JobListModel::fetchWantedRows() {
    // While scrolling fast, most of what was asked for has left the screen again; a repaint asks anew.
    constexpr std::size_t mostAtOnce = 400;
    std::vector<JobId> ids(m_wanted.begin(), m_wanted.end());
    ids.resize(std::min(ids.size(), mostAtOnce));
    m_wanted.clear();
    m_fetching = true;
    m_fetchTicket = m_session.fetcher().run(
        [ids, listKind = kind()](Background::Context& context) { return readRows(context.workspace(), listKind, ids); },
        [this, generation = m_generation](std::vector<Row> rows) {
            m_fetching = false;
            m_wanted.clear();
            store(std::move(rows), generation);
            announceChangedCells();
        },
        // The monitor reports the trouble; this only keeps the repaints from asking in a tight loop.
        [this](const Error&) {
            m_fetching = false;
            m_fetchTimer.start(std::chrono::seconds(1));
        });
}

void JobListModel::store(std::vector<Row> rows, std::int64_t generation) {
    constexpr std::size_t mostCached = 3000;
    if (m_rows.size() > mostCached) {
        // What is on screen is read again each generation, so older rows are off it.
        std::erase_if(m_rows, [&](const auto& item) { return item.second.generation != m_generation; });
        ++m_generation;
    }
    for (Row& row : rows) {
        const RowKey key = row.key;
        m_rows.insert_or_assign(key, CachedRow{std::move(row), generation});
    }
}

} // namespace qs
