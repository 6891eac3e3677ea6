#include "stores/broker_store.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

#include <xxhash.h>

namespace qs {

JobId hashedJobId(std::string_view name) {
    return 1 + static_cast<JobId>(XXH3_64bits(name.data(), name.size()) % (idsPerConnection - 1));
}

void BrokerStore::begin() {
    flush();
    m_noting = true;
}

void BrokerStore::commit() {
    m_noting = false;
    flush();
}

void BrokerStore::rollBack() {
    m_noting = false;
    m_unsent.clear();
    m_orders.clear();
}

JobId BrokerStore::push(const NewJob& job) {
    Message message = prepare(job);
    const JobId id = message.id;
    if (m_noting) {
        m_unsent.push_back(std::move(message));
    } else if (const Misses misses = send({&message, 1}); !misses.empty()) {
        throw Error(misses.begin()->second);
    }
    return id;
}

Misses BrokerStore::pushAll(std::span<const NewJob> jobs) {
    Misses misses;
    std::vector<Message> messages;
    std::vector<std::size_t> positions;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        try {
            messages.push_back(prepare(jobs[index]));
            positions.push_back(index);
        } catch (const StoreError&) {
            throw;
        } catch (const Error& error) {
            misses.emplace(index, error.withAdvice());
        }
    }
    for (auto& [index, reason] : send(messages)) {
        misses.emplace(positions.at(index), std::move(reason));
    }
    return misses;
}

Misses missAll(std::size_t rows, std::string_view reason) {
    Misses misses;
    for (std::size_t index = 0; index < rows; ++index) {
        misses.emplace(index, reason);
    }
    return misses;
}

void BrokerStore::note(Step step, std::span<const JobId> ids, std::int64_t seconds) {
    for (const JobId id : ids) {
        m_orders[step].push_back({id, seconds});
    }
    if (!m_noting) {
        flush();
    }
}

void BrokerStore::flush() {
    // A chain's next link is queued before the job that led to it is removed.
    if (!m_unsent.empty()) {
        const Misses misses = send(m_unsent);
        std::vector<Message> all = std::exchange(m_unsent, {});
        for (const auto& [index, reason] : misses) {
            m_unsent.push_back(std::move(all.at(index)));
        }
        if (!misses.empty()) {
            throw StoreError(cat(words::number(std::ssize(misses)), " of ", words::count(std::ssize(all), "job"),
                                 " could not be queued. ", misses.begin()->second));
        }
    }
    for (; !m_orders.empty(); m_orders.erase(m_orders.begin())) {
        perform(m_orders.begin()->first, m_orders.begin()->second);
    }
}

} // namespace qs
