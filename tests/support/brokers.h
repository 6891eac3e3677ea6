#pragma once

#include "base/text.h"
#include "support/database.h"
#include "support/process.h"

/// Real servers, on loopback ports of their own. Each ends with its object.
namespace qs::test {

/// A program that is waited for until it listens.
class Daemon {
public:
    virtual ~Daemon() = default;

    int port() const { return m_port; }
    void start();
    void stop() { m_process.reset(); }
    void signal(int number) { m_process->signal(number); }

protected:
    Daemon();
    std::string file(std::string_view name) const { return m_folder.filePath(toQString(name)).toStdString(); }

    Words m_command;

private:
    QTemporaryDir m_folder;
    int m_port;
    std::unique_ptr<Process> m_process;
};

class RedisServer : public Daemon {
public:
    enum class Kind { Plain, Tls, ClusterNode };

    /// With TLS, only the user "app" may log in, and only to keys that start with "app".
    explicit RedisServer(Kind kind = Kind::Plain);
    static constexpr std::string_view password = "p@ss/word";

    /// Three primaries.
    static std::vector<std::unique_ptr<RedisServer>> startCluster();

    /// What redis-cli prints, with spaces for line ends.
    std::string cli(Words arguments) const;
    std::string authority() const { return file("server.crt"); }
    /// With the key prefix "app-".
    std::string url() const;
    /// Lines for the .env file of tests/laravel.
    std::string settings() const;

private:
    Kind m_kind;
    int m_busPort;
};

class BeanstalkServer : public Daemon {
public:
    BeanstalkServer();

    std::string url() const { return cat("beanstalkd://127.0.0.1:", port(), "?queue=default"); }
    std::string settings() const {
        return cat("BEANSTALKD_QUEUE_HOST=127.0.0.1\nBEANSTALKD_QUEUE_PORT=", port(), '\n');
    }
};

/// It stands in for SQS.
class Moto : public Daemon {
public:
    /// `./run test` installs it where micromamba is at hand.
    static bool isInstalled();
    static constexpr const char* absence = "moto is not installed; ./run test installs it with micromamba.";

    Moto();

    /// `request` is JSON.
    php::Value call(std::string_view action, std::string_view request) const;
    /// `attributes` are the members of a JSON object.
    void createQueue(std::string_view name, std::string_view attributes = {}) const;
    void deleteAllQueues() const;
    std::string prefix() const { return cat("http://127.0.0.1:", port(), "/123456789012"); }
    std::string url(std::string_view queue = "default") const;
    std::string settings() const;
};

/// The URL of SQS at a port of this machine.
std::string sqsUrlAt(int port, std::string_view queue = "default");

/// Jobs in a broker, and all else in an SQLite file.
class BrokerDatabase : public Database {
public:
    /// `url` must have a query. The application's cache is in that file too, unless `hasOwnCache`.
    explicit BrokerDatabase(const std::string& url, bool hasOwnCache = false);

    /// Runs a command of Queuescope on it.
    Finished run(Words arguments, const std::string& input = {}) const;
};

/// "ready delayed reserved expired failed", of all queues.
std::string countsOf(const Source& source);
std::vector<Job> allRows(JobList& list, const Scan& scan = {});
/// The `label` arguments of those jobs, joined by spaces.
std::string labelsOf(std::span<const Job> rows);

} // namespace qs::test
