#include "stores/sqs/client.h"

#include "base/text.h"

#include <QRandomGenerator>
#include <QScopeGuard>

#include <curl/curl.h>
#include <netinet/in.h>

#include <condition_variable>
#include <numeric>

namespace qs::sqs {
namespace {

constexpr int mostTries = 5;

std::size_t keepBody(char* bytes, std::size_t /*itemSize*/, std::size_t count, void* body) {
    // Ten messages of 1 MiB, with every byte escaped.
    constexpr std::size_t largestBody = 70'000'000;
    return static_cast<std::string*>(body)->append(bytes, count).size() > largestBody ? 0 : count;
}

/// This sees the address that a name has been resolved to.
curl_socket_t openUnlessMetadata(void* /*data*/, curlsocktype /*purpose*/, curl_sockaddr* target) {
    const auto bytesOf = [](const auto& address) {
        return std::string_view(reinterpret_cast<const char*>(&address), sizeof address);
    };
    const std::string_view bytes = target->family == AF_INET
                                       ? bytesOf(reinterpret_cast<const sockaddr_in*>(&target->addr)->sin_addr)
                                       : bytesOf(reinterpret_cast<const sockaddr_in6*>(&target->addr)->sin6_addr);
    return isMetadataAddress(bytes) ? CURL_SOCKET_BAD
                                    : socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol);
}

/// Null unless it is a JSON object. Some calls answer with no body.
php::Value objectIn(const std::string& body) {
    try {
        return body.empty()                     ? php::Value::array()
               : trimmed(body).starts_with('{') ? php::decodeJson(body)
                                                : php::Value();
    } catch (const Error&) {
        return {};
    }
}

} // namespace

php::Value objectOf(std::initializer_list<std::pair<const char*, std::string>> fields) {
    php::Value object = php::Value::array();
    for (const auto& [name, text] : fields) {
        if (!text.empty()) {
            object.add(name, php::Value::string(text));
        }
    }
    return object;
}

/// The multi handle keeps the connection, and lets a wait be cancelled.
struct Client::Transfer {
    std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi{curl_multi_init(), curl_multi_cleanup};
    std::unique_ptr<CURL, void (*)(CURL*)> easy{curl_easy_init(), curl_easy_cleanup};
};

Client::Client(const Address& address, const std::stop_token& stop) : m_address(address), m_stop(stop) {}

Client::~Client() = default;

php::Value Client::call(std::string_view action, const php::Value& request) {
    const std::string body = php::encodeJson(request);
    for (int tries = 1;; ++tries) {
        const Response response = post(action, body, request["WaitTimeSeconds"].number);
        php::Value answer = objectIn(response.body);
        if (response.status == 200 && !answer.isNull()) {
            return answer;
        }
        const std::string& type = answer["__type"].text;
        const std::string code = type.substr(type.find('#') + 1);
        const bool passes = response.status >= 500 || response.status == 429 || contains(code, "Throttl");
        if (passes && tries < mostTries) {
            backOff(tries);
            continue;
        }
        if (code.empty()) {
            throw StoreError(cat(m_address.endpoint, ": The answer makes no sense (HTTP ", response.status, ")."),
                             "Is that an SQS endpoint?");
        }
        const std::string said = answer["message"].text + answer["Message"].text;
        const std::string& queue = request["QueueUrl"].text;
        const std::string message = cat(queue.empty() ? m_address.endpoint : queue, ": ",
                                        withoutSecrets(cat(code, said.empty() ? "" : ": ", said)));
        if (passes) {
            throw StoreError(message);
        }
        throw Refusal(message, response.status == 403 ? "Check the keys, their permissions and the region." : "",
                      contains(code, "QueueDoesNotExist") || contains(code, "NonExistentQueue"));
    }
}

Misses Client::callBatch(std::string_view action, const std::string& queueUrl, std::vector<php::Value> entries) {
    std::vector<std::size_t> open(entries.size());
    std::iota(open.begin(), open.end(), 0);
    Misses misses;
    for (int tries = 1; !open.empty(); ++tries) {
        php::Value list = php::Value::array();
        for (const std::size_t index : open) {
            list.append(entries[index].set("Id", php::Value::string(cat(index))));
        }
        const php::Value answer = call(action, objectOf({{"QueueUrl", queueUrl}}).add("Entries", std::move(list)));
        std::erase_if(open, [&](std::size_t index) {
            const auto entryIn = [&](const char* outcome) {
                const std::vector<php::Entry>& all = answer[outcome].entries;
                const auto found =
                    std::ranges::find(all, cat(index), [](const auto& one) { return one.value["Id"].text; });
                return found == all.end() ? nullptr : &found->value;
            };
            const php::Value* failed = entryIn("Failed");
            if (failed && !(*failed)["SenderFault"].isTrue() && tries < mostTries) {
                return false;
            }
            if (failed) {
                misses[index] =
                    "SQS refused it: " + withoutSecrets(cat((*failed)["Code"].text, ": ", (*failed)["Message"].text));
            } else if (!entryIn("Successful")) {
                misses[index] = "SQS did not confirm it.";
            }
            return true;
        });
        if (!open.empty()) {
            backOff(tries);
        }
    }
    return misses;
}

Client::Response Client::post(std::string_view action, const std::string& body, Seconds wait) {
    // A profile's temporary keys are renewed in its file.
    m_credentials = credentialsFor(m_address);
    m_transfer = m_transfer ? std::move(m_transfer) : std::make_unique<Transfer>();
    CURL* easy = m_transfer->easy.get();
    CURLM* multi = m_transfer->multi.get();
    curl_slist* headers = nullptr;
    for (const std::string& header :
         {cat("X-Amz-Target: AmazonSQS.", action), cat("Content-Type: application/x-amz-json-1.0"),
          m_credentials.token.empty() ? "" : "X-Amz-Security-Token: " + printable(m_credentials.token)}) {
        headers = header.empty() ? headers : curl_slist_append(headers, header.c_str());
    }
    Response response;
    curl_easy_setopt(easy, CURLOPT_URL, (m_address.endpoint + '/').c_str());
    // A proxy only tunnels HTTPS, but would read a plain request.
    curl_easy_setopt(easy, CURLOPT_NOPROXY, m_address.endpoint.starts_with("https:") ? nullptr : "*");
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, openUnlessMetadata);
    curl_easy_setopt(easy, CURLOPT_AWS_SIGV4, cat("aws:amz:", m_address.region, ":sqs").c_str());
    curl_easy_setopt(easy, CURLOPT_USERNAME, m_credentials.key.c_str());
    curl_easy_setopt(easy, CURLOPT_PASSWORD, m_credentials.secret.c_str());
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, body.c_str());
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, keepBody);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &response.body);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, static_cast<long>(m_address.patience.count() + (wait * 1000)));
    curl_multi_add_handle(multi, easy);
    const auto tidy = qScopeGuard([&] {
        curl_multi_remove_handle(multi, easy);
        curl_slist_free_all(headers);
    });
    for (int running = 1; running > 0; curl_multi_poll(multi, nullptr, 0, running > 0 ? 50 : 0, nullptr)) {
        if (m_stop.stop_requested()) {
            throw Cancelled();
        }
        curl_multi_perform(multi, &running);
    }
    int left = 0;
    const CURLMsg* end = curl_multi_info_read(multi, &left);
    if (const CURLcode result = end ? end->data.result : CURLE_GOT_NOTHING; result != CURLE_OK) {
        throw StoreError(
            cat(m_address.endpoint, ": ",
                result == CURLE_OPERATION_TIMEDOUT ? "The server does not answer" : curl_easy_strerror(result), '.'));
    }
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &response.status);
    return response;
}

void Client::backOff(int tries) const {
    const int longest = 50 << tries;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(
        lock, m_stop, std::chrono::milliseconds(QRandomGenerator::global()->bounded(longest / 2, longest)),
        [] { return false; });
}

std::string Client::withoutSecrets(const std::string& text) const {
    QString safe = toQString(text.substr(0, text.find('\n'))).trimmed();
    for (const std::string* secret : {&m_credentials.secret, &m_credentials.token, &m_credentials.key}) {
        if (!secret->empty()) {
            safe.replace(toQString(*secret), u"…"_qs);
        }
    }
    return shortened(safe.toStdString(), 400) + (safe.endsWith(u'.') ? "" : ".");
}

} // namespace qs::sqs
