#pragma once

#include "stores/net/endpoint.h"

#include <string>

namespace qs::sql {

enum class Driver { Sqlite, Mysql, Postgres };

/// How to reach one database.
struct Address {
    Driver driver = Driver::Sqlite;
    /// For SQLite, the file's absolute path.
    std::string database;
    std::string host;
    int port = 0;
    std::string socket;
    std::string user;
    std::string password;
    /// PostgreSQL's schemas, separated by commas.
    std::string searchPath;
    /// MySQL's session time zone, in which it reads `failed_at`.
    std::string timeZone;

    enum class Tls {
        Off,
        /// PostgreSQL's default: used when the server offers it.
        IfOffered,
        VerifyAuthority,
        VerifyHost,
    };
    Tls tls = Tls::Off;
    /// Empty for the system's authorities.
    std::string tlsAuthority;
    std::string tlsCertificate;
    std::string tlsKey;
    /// Set when the address is as another machine sees it.
    std::shared_ptr<net::Route> route;

    /// For messages, and for telling databases apart. It has no password.
    std::string text() const;
    bool isOnThisMachine() const;

    bool operator==(const Address&) const = default;
};

} // namespace qs::sql
