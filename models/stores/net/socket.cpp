#include "stores/net/socket.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "stores/net/route.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <utility>

namespace qs::net {
namespace {

using Chunk = std::array<char, 65'536>;

std::string systemMessage(int number) {
    return std::generic_category().message(number);
}

std::string lastTlsError() {
    const char* reason = ERR_reason_error_string(ERR_peek_last_error());
    return reason ? reason : "the connection was closed";
}

} // namespace

bool isLoopback(std::string_view host) {
    return host == "localhost" || host == "::1" ||
           (host.starts_with("127.") && host.find_first_not_of("0123456789.") == notFound);
}

std::string Endpoint::text() const {
    return cat(!socket.empty() ? cat('(', socket, ')')
                               : cat(contains(host, ":") ? cat('[', host, ']') : host, ':', port),
               viaText(route));
}

bool Endpoint::isOnThisMachine() const {
    return !route && (!socket.empty() || isLoopback(host));
}

void Socket::Descriptor::reset(int other) {
    if (const int earlier = std::exchange(number, other); earlier >= 0) {
        close(earlier);
    }
}

Socket::Socket(Endpoint endpoint, std::string title, const std::stop_token& stop)
    : m_endpoint(std::move(endpoint)), m_title(std::move(title)), m_stop(stop) {
    connect();
    if (m_endpoint.tls.on) {
        startTls();
    }
}

void Socket::send(std::string_view bytes) {
    if (m_stop.stop_requested()) {
        throw Cancelled();
    }
    if (!m_tls) {
        sendRaw(bytes);
        return;
    }
    while (!bytes.empty()) {
        const int most = static_cast<int>(std::min(bytes.size(), sizeof(Chunk)));
        bytes.remove_prefix(
            static_cast<std::size_t>(driveTls([&] { return SSL_write(m_tls.get(), bytes.data(), most); })));
    }
}

std::string Socket::readLine() {
    constexpr std::size_t longestLine = 65'536;
    std::size_t end = 0;
    while ((end = m_received.find("\r\n", m_taken)) == notFound) {
        if (m_received.size() - m_taken > longestLine) {
            failOnNonsense();
        }
        fill();
    }
    const std::size_t start = std::exchange(m_taken, end + 2);
    return m_received.substr(start, end - start);
}

std::string Socket::readBlock(std::int64_t bytes) {
    constexpr std::int64_t largestBlock = 1 << 30;
    if (bytes < 0 || bytes > largestBlock) {
        failOnNonsense();
    }
    const auto size = static_cast<std::size_t>(bytes);
    while (m_received.size() - m_taken < size + 2) {
        fill();
    }
    if (m_received.compare(m_taken + size, 2, "\r\n") != 0) {
        failOnNonsense();
    }
    return m_received.substr(std::exchange(m_taken, m_taken + size + 2), size);
}

bool Socket::isStale() const {
    pollfd watched{m_descriptor.number, POLLIN, 0};
    return m_taken < m_received.size() || poll(&watched, 1, 0) != 0;
}

void Socket::fail(std::string_view cause, const std::string& advice) const {
    throw StoreError(cat(m_title, ": ", cause, cause.ends_with('.') ? "" : "."), advice);
}

void Socket::failOnNonsense() const {
    fail("The answer makes no sense", "Is another kind of server listening there, or one that wants TLS?");
}

void Socket::connect() {
    int error = 0;
    const std::string path =
        m_endpoint.route ? m_endpoint.route->entranceTo(m_endpoint, Route::Entrance::Socket).socket : m_endpoint.socket;
    if (!path.empty()) {
        sockaddr_un address{.sun_family = AF_UNIX};
        path.copy(address.sun_path, sizeof address.sun_path - 1);
        error = connectTo(&address, sizeof address);
    } else {
        const addrinfo wanted{.ai_socktype = SOCK_STREAM};
        addrinfo* found = nullptr;
        if (const int code = getaddrinfo(m_endpoint.host.c_str(), cat(m_endpoint.port).c_str(), &wanted, &found)) {
            fail(gai_strerror(code), "Check the host's name.");
        }
        const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
        do {
            error = connectTo(found->ai_addr, found->ai_addrlen);
            found = found->ai_next;
        } while (error != 0 && found);
    }
    if (error != 0) {
        fail(systemMessage(error), "Is the server running?");
    }
}

int Socket::connectTo(const void* address, unsigned length) {
    const auto* general = static_cast<const sockaddr*>(address);
    m_descriptor.reset(socket(general->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    const int on = 1;
    setsockopt(m_descriptor.number, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (::connect(m_descriptor.number, general, length) != 0 && errno != EINPROGRESS) {
        return errno;
    }
    await(POLLOUT);
    int error = 0;
    socklen_t size = sizeof error;
    getsockopt(m_descriptor.number, SOL_SOCKET, SO_ERROR, &error, &size);
    return error;
}

void Socket::startTls() {
    const Endpoint::Tls& tls = m_endpoint.tls;
    const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    const std::string& keyFile = tls.key.empty() ? tls.certificate : tls.key;
    const bool loaded = (tls.authority.empty() ? SSL_CTX_set_default_verify_paths(context.get())
                                               : SSL_CTX_load_verify_file(context.get(), tls.authority.c_str())) == 1 &&
                        (tls.certificate.empty() ||
                         (SSL_CTX_use_certificate_chain_file(context.get(), tls.certificate.c_str()) == 1 &&
                          SSL_CTX_use_PrivateKey_file(context.get(), keyFile.c_str(), SSL_FILETYPE_PEM) == 1));
    if (!loaded) {
        fail("A certificate or its key cannot be read");
    }
    m_tls.reset(SSL_new(context.get()), SSL_free);
    // With these between it and the socket, OpenSSL neither waits nor raises SIGPIPE.
    SSL_set_bio(m_tls.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    std::string name = tls.peerName.empty() ? m_endpoint.host : tls.peerName;
    SSL_ctrl(m_tls.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
    if (name.empty() || SSL_set1_host(m_tls.get(), name.c_str()) != 1) {
        fail("TLS needs a host name to verify");
    }
    driveTls([&] { return SSL_connect(m_tls.get()); });
}

int Socket::driveTls(const std::function<int()>& step) {
    Chunk chunk;
    while (true) {
        ERR_clear_error();
        const int result = step();
        if (result <= 0 && SSL_get_error(m_tls.get(), result) != SSL_ERROR_WANT_READ) {
            const long verdict = SSL_get_verify_result(m_tls.get());
            fail("TLS failed: " + (verdict == X509_V_OK ? lastTlsError() : X509_verify_cert_error_string(verdict)),
                 SSL_is_init_finished(m_tls.get()) == 1
                     ? ""
                     : "TLS was asked for, so the server must offer it with a certificate that can be verified.");
        }
        for (int size = 0; (size = BIO_read(SSL_get_wbio(m_tls.get()), chunk.data(), sizeof chunk)) > 0;) {
            sendRaw({chunk.data(), static_cast<std::size_t>(size)});
        }
        if (result > 0) {
            return result;
        }
        BIO_write(SSL_get_rbio(m_tls.get()), chunk.data(), static_cast<int>(receiveRaw(chunk.data(), sizeof chunk)));
    }
}

void Socket::await(short events) const {
    const auto deadline = Steady::now() + m_endpoint.patience;
    pollfd watched{m_descriptor.number, events, 0};
    while (poll(&watched, 1, 50) <= 0) {
        if (m_stop.stop_requested()) {
            throw Cancelled();
        }
        if (Steady::now() > deadline) {
            fail("The server does not answer");
        }
    }
}

void Socket::sendRaw(std::string_view bytes) {
    while (!bytes.empty()) {
        if (const ssize_t sent = ::send(m_descriptor.number, bytes.data(), bytes.size(), MSG_NOSIGNAL); sent >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(sent));
        } else if (errno == EAGAIN) {
            await(POLLOUT);
        } else {
            fail(systemMessage(errno));
        }
    }
}

std::size_t Socket::receiveRaw(char* into, std::size_t most) {
    await(POLLIN);
    const ssize_t size = recv(m_descriptor.number, into, most, 0);
    if (size <= 0) {
        fail("The server closed the connection");
    }
    return static_cast<std::size_t>(size);
}

void Socket::fill() {
    m_received.erase(0, std::exchange(m_taken, 0));
    Chunk chunk;
    const auto decrypt = [&] { return SSL_read(m_tls.get(), chunk.data(), sizeof chunk); };
    m_received.append(chunk.data(),
                      m_tls ? static_cast<std::size_t>(driveTls(decrypt)) : receiveRaw(chunk.data(), sizeof chunk));
}

} // namespace qs::net
