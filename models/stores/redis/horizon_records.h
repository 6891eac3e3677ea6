#pragma once

#include "queue/horizon.h"
#include "stores/redis/client.h"

#include <unordered_set>

namespace qs::redis {

/// Reads Horizon's records, and writes them as its listeners would have. It borrows what it is given.
class HorizonRecords final : public Horizon {
public:
    HorizonRecords(Client& client, const HorizonPlace& place) : m_client(client), m_place(place) {}

    std::vector<Supervisor> supervisors() override;
    void forEach(List list, const std::function<bool(Record&)>& visit) override;
    /// Without those that have expired, or have been queued again.
    std::vector<Record> read(List list, std::span<const std::string> uuids);
    /// Newest first.
    std::vector<std::string> uuidsIn(List list, std::int64_t start, std::int64_t count);

    enum class Event { Pushed, Retried, Reserved, Pending, Completed, Deleted };

    /// These are written by flush().
    void note(Event event, std::string_view connection, std::string_view queue, std::string_view payload);
    void noteFailure(const Job& failed);
    /// It leaves the record of a job that has just been retried.
    void noteForgotten(const Job& failed);
    void flush();

    /// With the fields that Horizon adds at each push.
    static std::string stamped(std::string payload);

private:
    void list(std::string_view set, const std::string& uuid, double time);
    void unlist(std::initializer_list<std::string_view> sets, const std::string& uuid);
    void describe(const std::string& uuid, const php::Value& envelope, Command fields, Seconds lifetime);
    /// The dashboard's retry makes a copy, whose end the original's record shows.
    void tellOriginal(const php::Value& envelope, const char* status);

    Client& m_client;
    const HorizonPlace& m_place;
    std::vector<Command> m_unwritten;
    /// Each of these is followed by a step that would otherwise undo it: the job's removal, or its failure's.
    std::unordered_set<std::string> m_justFailed;
    std::unordered_set<std::string> m_justRetried;
};

/// What one connection tells Horizon, if there is one.
struct HorizonFeed {
    HorizonRecords* records;
    std::string connection;

    void note(HorizonRecords::Event event, std::string_view queue, std::string_view payload) const {
        if (records) {
            records->note(event, connection, queue, payload);
        }
    }

    void flush() const {
        if (records) {
            records->flush();
        }
    }
};

} // namespace qs::redis
