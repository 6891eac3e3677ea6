#pragma once

#include "php/value.h"
#include "stores/redis/address.h"
#include "stores/sqs/address.h"

/// Connections as config/queue.php and config/database.php describe them. Each function throws Error for one that
/// cannot be opened. Relative paths are taken from `folder`.
namespace qs {

/// `section` is `database.redis`, and `name` one of its connections or clusters.
redis::Place redisPlaceOf(const php::Value& section, const std::string& name, const std::string& folder);
/// From one server's settings, flattened.
redis::Address redisAddressOf(const php::Value& connection, const std::string& folder);

sqs::Address sqsAddressOf(const php::Value& connection);
net::Endpoint beanstalkEndpointOf(const php::Value& connection);

} // namespace qs
