#include "stores/sql/drivers.h"

#include "base/text.h"
#include "stores/net/route.h"

namespace qs::sql {

std::string Address::text() const {
    if (driver == Driver::Sqlite) {
        return database;
    }
    return cat(driver == Driver::Mysql ? "mysql://" : "pgsql://",
               socket.empty() ? cat(host, ':', port) : cat('(', socket, ')'), '/', database,
               searchPath.empty() || searchPath == "public" ? "" : "?search_path=" + searchPath, net::viaText(route));
}

bool Address::isOnThisMachine() const {
    return !route && (driver == Driver::Sqlite || !socket.empty() || host.starts_with('/') || net::isLoopback(host));
}

std::unique_ptr<Connection> openDatabase(const Address& address, Access access, std::stop_token stop) {
    auto connection = address.driver == Driver::Sqlite  ? openSqlite(address.database, access)
                      : address.driver == Driver::Mysql ? openMysql(address, access)
                                                        : openPostgres(address, access);
    connection->cancelOn(std::move(stop));
    return connection;
}

} // namespace qs::sql
