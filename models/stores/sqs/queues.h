#pragma once

#include "queue/broker.h"
#include "stores/sqs/client.h"

#include <mutex>

namespace qs::sqs {

/// What all workspaces of a source share. Each request is paid for, and each look at a message spends an attempt.
struct Memory {
    std::mutex mutex;
    std::vector<std::string> queueUrls;
    Steady::time_point listedAt;
    std::vector<BrokerQueue> queues;
    Steady::time_point countedAt;
    /// The last sample of each queue.
    std::map<std::string, std::vector<Job>> samples;
};

/// The account's queues whose names fit the address, with their depths. It never receives a message.
std::vector<BrokerQueue> describeQueues(Client& client, const Address& address, const std::string& defaultQueue,
                                        Memory& memory);
/// The next description is to be a fresh one.
void forgetCounts(Memory& memory);

/// Up to ten, hidden from others for `visibility`. A row's `storeData` is its receipt handle, and its `attempts`
/// are those before this one.
std::vector<Job> receiveMessages(Client& client, const Address& address, const std::string& queue, std::size_t most,
                                 Seconds visibility, Seconds patience);

bool isFifo(std::string_view queue);

} // namespace qs::sqs
