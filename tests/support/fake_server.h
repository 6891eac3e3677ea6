#pragma once

#include "php/value.h"

#include <functional>
#include <mutex>
#include <thread>

namespace qs::test {

/// A server on loopback that answers as a test tells it, one connection at a time and on a thread of its own.
class FakeServer {
public:
    /// Gets all that has come on the connection. Returns what to say before hanging up, or nothing to go on waiting.
    using Script = std::function<std::optional<std::string>(const std::string& received)>;

    explicit FakeServer(Script script);

    int port() const { return m_port; }

private:
    int m_port = 0;
    std::jthread m_thread;
};

/// For what moto lacks: throttling, paging, partly failed batches, the deduplication window and refusals.
class FakeSqs {
public:
    struct Request {
        std::string action;
        php::Value body;
        std::string headers;
    };

    struct Response {
        std::string body = "{}";
        int status = 200;
        std::string moreHeaders;
    };

    /// Returns nothing for the usual answer: one empty queue, and success for every entry.
    using Script = std::function<std::optional<Response>(const Request&)>;

    explicit FakeSqs(Script script = {});

    int port() const { return m_server.port(); }
    /// With that action, or all.
    std::vector<Request> requests(std::string_view action = {});
    /// Confirms the entries for which `fault` gives no JSON members, and fails the others with those.
    static Response batchAnswer(const Request& request, const std::function<std::string(const php::Value&)>& fault);

private:
    std::optional<std::string> answer(const std::string& received);

    Script m_script;
    std::mutex m_mutex;
    std::vector<Request> m_requests;
    FakeServer m_server;
};

} // namespace qs::test
