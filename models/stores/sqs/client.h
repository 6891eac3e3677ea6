#pragma once

#include "base/error.h"
#include "php/json.h"
#include "queue/stores.h"
#include "stores/sqs/address.h"

#include <stop_token>

namespace qs::sqs {

/// SQS understood the request, and said no.
class Refusal : public StoreError {
public:
    Refusal(const std::string& message, const std::string& advice, bool queueIsMissing)
        : StoreError(message, advice), m_queueIsMissing(queueIsMissing) {}

    bool queueIsMissing() const { return m_queueIsMissing; }

private:
    bool m_queueIsMissing;
};

/// An object with these fields, except those that are empty text.
php::Value objectOf(std::initializer_list<std::pair<const char*, std::string>> fields);

/// Signs and sends requests, to the address's endpoint alone. Every call may throw StoreError.
class Client {
public:
    /// Both must outlive it.
    Client(const Address& address, const std::stop_token& stop);
    ~Client();

    /// It tries again, a few times, when SQS throttles it or has a fault.
    php::Value call(std::string_view action, const php::Value& request);
    /// For up to ten entries, which get their Id here. Whatever SQS does not confirm is missed.
    Misses callBatch(std::string_view action, const std::string& queueUrl, std::vector<php::Value> entries);

private:
    struct Transfer;
    struct Response {
        long status = 0;
        std::string body;
    };

    Response post(std::string_view action, const std::string& body, Seconds wait);
    void backOff(int tries) const;
    /// SQS quotes the request, token and all, when a signature does not match.
    std::string withoutSecrets(const std::string& text) const;

    const Address& m_address;
    const std::stop_token& m_stop;
    Credentials m_credentials;
    std::unique_ptr<Transfer> m_transfer;
};

} // namespace qs::sqs
