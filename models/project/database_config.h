#pragma once

#include "php/value.h"
#include "stores/sql/address.h"

/// Connections as config/database.php describes them.
namespace qs {

/// The connection with its `url` and its `write` section applied. Throws an Error that does not repeat the URL.
php::Value flattenConnection(php::Value connection);

/// From a flattened connection. Relative paths are taken from `folder`. Throws Error for a driver that cannot be
/// opened.
sql::Address addressOf(const php::Value& connection, const std::string& folder,
                       const std::shared_ptr<net::Route>& route = {});

} // namespace qs
