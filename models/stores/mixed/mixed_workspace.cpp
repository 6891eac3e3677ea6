#include "stores/mixed/mixed_workspace.h"

#include "base/error.h"
#include "stores/beanstalk/job_store.h"
#include "stores/file/file_cache.h"
#include "stores/redis/redis_stores.h"
#include "stores/sqs/job_store.h"

namespace qs::mixed {
namespace {

template <typename Store>
Store* keptIn(std::vector<std::unique_ptr<JobList>>& owner, std::unique_ptr<Store> store) {
    Store* kept = store.get();
    owner.push_back(std::move(store));
    return kept;
}

} // namespace

/// Locks outside the database. Those that a failed transaction took would otherwise keep their jobs out for good.
class MixedWorkspace::UndoableLocks final : public LockStore {
public:
    explicit UndoableLocks(std::unique_ptr<LockStore> locks) : m_locks(std::move(locks)) {}

    bool canList() const override { return m_locks->canList(); }
    std::vector<Lock> list(std::span<const std::string> likelyNames) override { return m_locks->list(likelyNames); }
    std::int64_t countHeld(UnixTime now) override { return m_locks->countHeld(now); }
    void release(std::string_view key, std::optional<std::string_view> owner) override { m_locks->release(key, owner); }

    bool acquire(const Lock& lock, UnixTime now) override {
        m_taken.push_back(lock);
        return m_locks->acquire(lock, now);
    }

    void keep() { m_taken.clear(); }

    void undo() {
        try {
            for (const Lock& lock : std::exchange(m_taken, {})) {
                m_locks->release(lock.key, lock.owner);
            }
        } catch (const StoreError&) {
            // The transaction's own error is the one to report.
            return;
        }
    }

private:
    std::unique_ptr<LockStore> m_locks;
    std::vector<Lock> m_taken;
};

MixedWorkspace::MixedWorkspace(std::shared_ptr<const Layout> layout, Settings settings, Access access,
                               std::stop_token stop)
    : m_layout(std::move(layout)),
      m_access(access),
      m_stop(std::move(stop)),
      m_tables(m_layout->tables, std::move(settings), access, m_stop),
      m_failures(m_tables.failures()) {
    if (m_layout->horizon) {
        m_horizon = std::make_unique<redis::HorizonRecords>(clientFor(m_layout->horizon->address), *m_layout->horizon);
    }
    openCache();
    joinMembers();
}

MixedWorkspace::~MixedWorkspace() = default;

LockStore* MixedWorkspace::locks() {
    return m_outerLocks ? m_outerLocks.get() : m_tables.locks();
}

JobStore* MixedWorkspace::jobsOf(std::string_view connection) {
    const auto described = std::ranges::find(m_layout->connections, connection, &Connection::name);
    if (described == m_layout->connections.end()) {
        return Workspace::jobsOf(connection);
    }
    const auto [known, isNew] = m_retryStores.try_emplace(std::string(connection));
    if (isNew || !known->second) {
        const Member& member = open(*described);
        known->second = member.store && member.firstId != 0 ? keptIn(m_stores, joinJobs({member})) : member.store;
    }
    return known->second;
}

std::vector<OpenBroker> MixedWorkspace::brokers() {
    std::vector<OpenBroker> open;
    for (const Member& member : m_shown) {
        if (member.broker) {
            open.push_back({member.queuePrefix, member.firstId, member.broker});
        }
    }
    return open;
}

bool MixedWorkspace::sharesCommitWithFailures(std::string_view connection) {
    const auto described = std::ranges::find(m_layout->connections, connection, &Connection::name);
    if (described == m_layout->connections.end()) {
        return m_tables.sharesCommitWithFailures(connection);
    }
    return described->table() && m_tables.failures() &&
           described->table()->address == m_layout->tables.tables[sql::Role::Failures].address;
}

void MixedWorkspace::transaction(const std::function<void()>& work, JobKind gaining) {
    sendAfter([&] { m_tables.transaction(work, gaining); });
}

void MixedWorkspace::jobsTransaction(const std::function<void()>& work) {
    m_jobs && m_jobs->broker() ? sendAfter(work) : transaction(work, JobKind::Failed);
}

std::int64_t MixedWorkspace::changeToken() {
    // A broker cannot say cheaply whether anything has changed, so this assumes it has, ten times a second.
    return m_tables.changeToken() +
           (brokers().empty() ? 0 : Steady::now().time_since_epoch() / std::chrono::milliseconds(100));
}

void MixedWorkspace::cancelOn(std::stop_token stop) {
    m_stop = std::move(stop);
    m_tables.cancelOn(m_stop);
}

redis::Client& MixedWorkspace::clientFor(const redis::Address& address) {
    const auto found = std::ranges::find(m_clients, address, [](const auto& client) { return client.first; });
    return found != m_clients.end() ? found->second
                                    : m_clients.emplace_back(address, redis::Client(address, m_access, m_stop)).second;
}

Member& MixedWorkspace::open(const Connection& connection) {
    if (const auto known = m_members.find(connection.location()); known != m_members.end()) {
        return known->second;
    }
    Member member{.queuePrefix = connection.number == 0 ? "" : connection.name() + ':',
                  .firstId = connection.number * idsPerConnection,
                  .retryAfter = connection.settings.retryAfter};
    member.connections = {connection.name()};
    for (const Connection& other : m_layout->connections) {
        if (other.location() == connection.location() && &other != &connection) {
            member.connections.push_back(other.name());
        }
    }
    std::unique_ptr<BrokerStore> broker;
    if (const auto* keys = std::get_if<redis::Place>(&connection.place)) {
        broker = redis::makeJobStore(clientFor(keys->address), keys->prefix, connection.settings, *connection.sightings,
                                     m_horizon.get());
    } else if (const auto* account = std::get_if<sqs::Address>(&connection.place)) {
        broker = sqs::makeJobStore(*account, connection.settings, *connection.memory, m_access, m_stop);
    } else if (const auto* endpoint = std::get_if<net::Endpoint>(&connection.place)) {
        broker = beanstalk::makeJobStore(*endpoint, connection.settings, m_access, m_stop);
    } else {
        member.store =
            &connection == &m_layout->connections.front() ? m_tables.jobs() : m_tables.openJobs(*connection.table());
    }
    if (broker) {
        member.store = member.broker = keptIn(m_stores, std::move(broker));
    }
    return m_members[connection.location()] = std::move(member);
}

void MixedWorkspace::openCache() {
    const Layout& layout = *m_layout;
    if (layout.redisCache && layout.redisLocks) {
        m_outerCache =
            redis::makeCacheStore(clientFor(layout.redisCache->address), layout.redisCache->prefix, settings());
        m_outerLocks = std::make_unique<UndoableLocks>(
            redis::makeLockStore(clientFor(layout.redisLocks->address), layout.redisLocks->prefix, settings()));
    } else if (!layout.cacheFolder.empty()) {
        m_outerCache = file::makeCacheStore(layout.cacheFolder, m_access);
        m_outerLocks = std::make_unique<UndoableLocks>(
            file::makeLockStore(layout.lockFolder, settings().laravelVersion, m_access));
    }
}

void MixedWorkspace::joinMembers() {
    for (const Connection& connection : m_layout->connections) {
        const bool isOwn = &connection == &m_layout->connections.front();
        // Beside a connection that has no table, others would take its jobs.
        if ((isOwn || (connection.number > 0 && !m_shown.empty())) && open(connection).store) {
            m_shown.push_back(open(connection));
        }
    }
    if (m_shown.empty()) {
        m_shown.push_back({.retryAfter = settings().retryAfter, .store = m_tables.jobs()});
    }
    m_jobs = m_shown.front().store ? keptIn(m_stores, joinJobs(m_shown)) : nullptr;
    HorizonCopies copies{m_failures ? m_horizon.get() : nullptr};
    for (const Connection& connection : m_layout->connections) {
        if (std::holds_alternative<redis::Place>(connection.place)) {
            copies.connections.insert(connection.name());
        }
    }
    if (!m_failures && m_horizon) {
        m_failures = keptIn(m_stores, redis::makeFailureStore(*m_horizon));
    }
    if (m_failures) {
        m_failures = keptIn(m_stores, joinFailures(*m_failures, m_shown, std::move(copies)));
    }
}

void MixedWorkspace::sendAfter(const std::function<void()>& work) {
    BrokerStore* own = m_shown.front().broker;
    if (m_outerLocks) {
        m_outerLocks->keep();
    }
    if (own) {
        own->begin();
    }
    try {
        work();
    } catch (...) {
        if (own) {
            own->rollBack();
        }
        if (m_outerLocks) {
            m_outerLocks->undo();
        }
        throw;
    }
    if (own) {
        own->commit();
    }
}

} // namespace qs::mixed
