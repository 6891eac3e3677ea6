#pragma once

#include "stores/broker_store.h"
#include "stores/sqs/client.h"

namespace qs::sqs {

/// With its queue's URL, its group and its deduplication id. Throws Error for a job that SQS would refuse.
BrokerStore::Message messageFor(const NewJob& job, const Address& address, const Settings& settings,
                                const std::stop_token& stop);

/// In batches. Within a FIFO group, nothing is sent after a message that was missed.
Misses sendMessages(Client& client, std::span<const BrokerStore::Message> messages, UnixTime now);

} // namespace qs::sqs
