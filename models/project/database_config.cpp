#include "project/database_config.h"

#include "base/error.h"
#include "base/text.h"

#include <QDir>
#include <QUrl>
#include <QUrlQuery>

namespace qs {
namespace {

void applyUrl(php::Value& connection, const std::string& text) {
    const QUrl url(toQString(text), QUrl::StrictMode);
    // A raw #, ? or / in the password cuts the URL short, and what is left would show in messages.
    if (!url.isValid() || url.hasFragment() || url.path(QUrl::FullyEncoded).contains(u'@') ||
        (url.query().contains(u'@') && url.userName().isEmpty() && url.path().isEmpty())) {
        throw Error("The URL is not valid.",
                    "In a password, write @ as %40, / as %2F, # as %23, ? as %3F and % as %25.");
    }
    const auto set = [&](std::string_view key, const QString& value) {
        if (!value.isEmpty()) {
            connection.set(key, php::Value::string(value.toStdString()));
        }
    };
    set("driver", url.scheme());
    set("host", url.host());
    set("port", url.port() > 0 ? QString::number(url.port()) : QString());
    set("username", url.userName());
    set("password", url.password());
    set("database", url.path().mid(1));
    for (const auto& [key, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded)) {
        connection.set(key.toStdString(), php::Value::string(value.toStdString()));
    }
}

sql::Driver driverNamed(const std::string& name) {
    static const std::map<std::string_view, sql::Driver> drivers{
        {"sqlite", sql::Driver::Sqlite},     {"sqlite3", sql::Driver::Sqlite},     {"mysql", sql::Driver::Mysql},
        {"mysql2", sql::Driver::Mysql},      {"mariadb", sql::Driver::Mysql},      {"pgsql", sql::Driver::Postgres},
        {"postgres", sql::Driver::Postgres}, {"postgresql", sql::Driver::Postgres}};
    if (!drivers.contains(name)) {
        throw Error(cat("A \"", name, "\" database cannot be opened."),
                    "Queuescope opens SQLite, MySQL, MariaDB and PostgreSQL.");
    }
    return drivers.at(name);
}

/// The first of these keys that is set; the first item of a list of hosts.
std::string firstOf(const php::Value& connection, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        const php::Value& value = connection[key];
        if (std::string text = (value.isArray() ? value["0"] : value).toText().value_or(""); !text.empty()) {
            return text;
        }
    }
    return {};
}

sql::Address::Tls tlsOf(const php::Value& connection, const sql::Address& address) {
    using Tls = sql::Address::Tls;
    const bool mysql = address.driver == sql::Driver::Mysql;
    const QString stated =
        toQString(firstOf(connection, {"sslmode", "ssl-mode", "ssl_mode", "sslMode", "ssl", "tls", "sslaccept"}));
    const QString mode =
        (stated.isEmpty() && !mysql ? qEnvironmentVariable("PGSSLMODE") : stated).toLower().replace(u'_', u'-');
    if (QStringList{"disable", "disabled", "false", "0", "off"}.contains(mode)) {
        return Tls::Off;
    }
    if (QStringList{"", "allow", "prefer", "preferred"}.contains(mode)) {
        // For PDO's MySQL driver, naming a certificate is the way to ask for TLS.
        const bool named = !address.tlsAuthority.empty() || !address.tlsCertificate.empty();
        return mysql && named ? Tls::VerifyHost : mysql ? Tls::Off : Tls::IfOffered;
    }
    return mode == u"verify-ca" ? Tls::VerifyAuthority : Tls::VerifyHost;
}

} // namespace

php::Value flattenConnection(php::Value connection) {
    if (const std::string url = connection["url"].text; !url.empty()) {
        applyUrl(connection, url);
    }
    const php::Value write = connection["write"].isList() ? connection["write"]["0"] : connection["write"];
    for (const php::Entry& entry : write.entries) {
        connection.set(entry.key, entry.value);
    }
    return connection;
}

sql::Address addressOf(const php::Value& connection, const std::string& folder,
                       const std::shared_ptr<net::Route>& route) {
    const auto path = [&](std::initializer_list<std::string_view> keys) {
        const std::string given = firstOf(connection, keys);
        return given.empty()
                   ? given
                   : QDir::cleanPath(QDir(toQString(folder)).absoluteFilePath(toQString(given))).toStdString();
    };
    sql::Address address{.driver = driverNamed(connection["driver"].text), .route = route};
    if (address.driver == sql::Driver::Sqlite && route) {
        throw Error("An SQLite file cannot be opened through SSH.", "Run Queuescope's commands on that server.");
    }
    if (address.driver == sql::Driver::Sqlite) {
        const QFileInfo file(toQString(path({"database"})));
        if (!file.isFile()) {
            throw Error(cat("There is no file ", file.filePath().toStdString(), '.'), "Has `php artisan migrate` run?");
        }
        address.database = file.canonicalFilePath().toStdString();
        return address;
    }
    const bool mysql = address.driver == sql::Driver::Mysql;
    address.database = firstOf(connection, {"database"});
    address.host = firstOf(connection, {"host"});
    address.port = static_cast<int>(parseInteger(firstOf(connection, {"port"})).value_or(mysql ? 3306 : 5432));
    address.socket = firstOf(connection, {"unix_socket", "socket"});
    address.user = firstOf(connection, {"username", "user"});
    address.password = firstOf(connection, {"password"});
    address.timeZone = mysql ? firstOf(connection, {"timezone"}) : "";
    address.tlsAuthority = path({"sslrootcert", "ssl-ca", "ssl_ca", "sslca"});
    address.tlsCertificate = path({"sslcert", "ssl-cert", "ssl_cert"});
    address.tlsKey = path({"sslkey", "ssl-key", "ssl_key"});
    address.tls = tlsOf(connection, address);
    const php::Value& schemas = connection.find("search_path") ? connection["search_path"] : connection["schema"];
    address.searchPath = mysql ? "" : schemas.text;
    for (const php::Entry& schema : schemas.entries) {
        address.searchPath += cat(address.searchPath.empty() ? "" : ",", schema.value.text);
    }
    std::erase_if(address.searchPath, [](char character) { return character == '"' || character == '\''; });
    if (address.database.empty()) {
        throw Error("The connection names no database.", "Write it as mysql://user@host/database.");
    }
    return address;
}

} // namespace qs
