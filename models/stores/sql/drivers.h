#pragma once

#include "queue/workspace.h"
#include "stores/sql/address.h"
#include "stores/sql/connection.h"

/// Each throws StoreError. A server's connection is made again after it was lost.
namespace qs::sql {

/// Opens a file that exists, and never creates one. An empty file is an empty database.
std::unique_ptr<Connection> openSqlite(const std::string& absolutePath, Access access);
std::unique_ptr<Connection> openMysql(const Address& address, Access access);
std::unique_ptr<Connection> openPostgres(const Address& address, Access access);

std::unique_ptr<Connection> openDatabase(const Address& address, Access access, std::stop_token stop = {});

} // namespace qs::sql
