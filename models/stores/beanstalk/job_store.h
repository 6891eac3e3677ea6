#pragma once

#include "stores/broker_store.h"
#include "stores/net/endpoint.h"

namespace qs::beanstalk {

/// `settings` and `stop` must outlive it.
std::unique_ptr<BrokerStore> makeJobStore(const net::Endpoint& endpoint, const Settings& settings, Access access,
                                          const std::stop_token& stop);

Inabilities inabilities();

} // namespace qs::beanstalk
