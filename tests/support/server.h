#pragma once

#include "stores/sql/address.h"
#include "support/process.h"

#include <QTemporaryDir>

namespace qs::test {

int freePort();
/// For openssl to make a certificate for 127.0.0.1 that is its own authority.
Words certificateArguments(const std::string& keyFile, const std::string& certificateFile);

/// Debian's MariaDB or PostgreSQL, on loopback and in a temporary folder. It ends with the test program.
class Server {
public:
    /// Started on first use.
    static Server& of(sql::Driver driver);
    static void stopAll();

    explicit Server(sql::Driver driver);
    ~Server();

    /// A new, empty database, and a user for it whose password needs encoding in a URL.
    sql::Address createDatabase();
    static std::string urlOf(const sql::Address& address);
    std::string socket() const;
    /// Of the authority that signed its certificate, which is for 127.0.0.1.
    std::string authority() const { return file("server.crt"); }

    void start(bool withTls = false);
    void stop();

private:
    std::string file(std::string_view name) const;
    void runAsOwner(const Words& command) const;
    static Words asOwner(Words command);
    sql::Address administrator() const;

    sql::Driver m_driver;
    QTemporaryDir m_folder;
    int m_port;
    int m_databases = 0;
    std::unique_ptr<Process> m_process;
};

} // namespace qs::test
