#pragma once

#include "stores/broker_store.h"
#include "stores/sqs/queues.h"

namespace qs::sqs {

/// It borrows what it is given. The only jobs that it lists are those of the last samples.
std::unique_ptr<BrokerStore> makeJobStore(const Address& address, const Settings& settings, Memory& memory,
                                          Access access, const std::stop_token& stop);

Inabilities inabilities();

} // namespace qs::sqs
