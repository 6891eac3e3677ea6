#pragma once

#include "stores/net/endpoint.h"

#include <functional>
#include <memory>
#include <stop_token>

struct ssl_st;

namespace qs::net {

/// A connection whose waits can be cancelled and, unlike QSslSocket, that can pass between threads.
/// Every call may throw StoreError, after which the socket must be dropped.
class Socket {
public:
    /// `title` stands before its messages. `stop` must outlive it.
    Socket(Endpoint endpoint, std::string title, const std::stop_token& stop);

    void send(std::string_view bytes);
    /// Without its CR LF.
    std::string readLine();
    /// That many bytes, and the CR LF after them.
    std::string readBlock(std::int64_t bytes);
    /// Between exchanges: the server has hung up, or has said something unasked.
    bool isStale() const;

    [[noreturn]] void fail(std::string_view cause, const std::string& advice = {}) const;
    [[noreturn]] void failOnNonsense() const;

private:
    struct Descriptor {
        int number = -1;

        Descriptor() = default;
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor() { reset(-1); }
        void reset(int other);
    };

    void connect();
    /// Returns errno, or 0.
    int connectTo(const void* address, unsigned length);
    void startTls();
    /// Repeats an OpenSSL call, moving its bytes, until it succeeds.
    int driveTls(const std::function<int()>& step);
    void await(short events) const;
    void sendRaw(std::string_view bytes);
    std::size_t receiveRaw(char* into, std::size_t most);
    void fill();

    Endpoint m_endpoint;
    std::string m_title;
    const std::stop_token& m_stop;
    Descriptor m_descriptor;
    std::shared_ptr<ssl_st> m_tls;
    std::string m_received;
    std::size_t m_taken = 0;
};

} // namespace qs::net
