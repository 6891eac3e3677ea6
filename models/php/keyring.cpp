#include "php/keyring.h"

#include "base/error.h"
#include "base/text.h"
#include "php/json.h"

#include <QMessageAuthenticationCode>
#include <QRegularExpression>

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <memory>
#include <mutex>

namespace qs::php {
namespace {

constexpr int gcmTagBytes = 16;

struct Sealed {
    std::string iv;
    std::string value;
    std::string mac;
    std::string tag;

    bool isGcm() const { return iv.size() == 12; }
};

unsigned char* bytesOf(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}
const unsigned char* bytesOf(const std::string& text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

Sealed unpack(std::string_view envelope) {
    const auto part = [](std::string_view text) {
        auto bytes = fromBase64(text);
        if (!bytes) {
            throw Error("The encrypted command is damaged.");
        }
        return std::move(*bytes);
    };
    const Value fields = decodeJson(part(envelope));
    Sealed sealed{part(fields["iv"].text), part(fields["value"].text), fields["mac"].text, part(fields["tag"].text)};
    if (sealed.isGcm() ? sealed.tag.size() != gcmTagBytes : sealed.iv.size() != 16) {
        throw Error("The encrypted command is damaged.");
    }
    return sealed;
}

std::string macOf(const Sealed& sealed, const std::string& key) {
    const QByteArray text = QByteArray::fromStdString(toBase64(sealed.iv) + toBase64(sealed.value));
    return QMessageAuthenticationCode::hash(text, QByteArray::fromStdString(key), QCryptographicHash::Sha256)
        .toHex()
        .toStdString();
}

/// Checks `sealed.tag` when decrypting GCM, and fills it when encrypting.
std::optional<std::string> runCipher(bool encrypting, const std::string& input, const std::string& key,
                                     Sealed& sealed) {
    const std::string name = cat("AES-", key.size() * 8, sealed.isGcm() ? "-GCM" : "-CBC");
    const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(EVP_CIPHER_CTX_new(),
                                                                                  EVP_CIPHER_CTX_free);
    const auto exchangeTag = [&](int direction) {
        return !sealed.isGcm() || EVP_CIPHER_CTX_ctrl(context.get(), direction, gcmTagBytes, sealed.tag.data()) == 1;
    };
    std::string output(input.size() + EVP_MAX_BLOCK_LENGTH, '\0');
    int head = 0;
    int tail = 0;
    const bool done =
        EVP_CipherInit_ex(context.get(), EVP_get_cipherbyname(name.c_str()), nullptr, bytesOf(key), bytesOf(sealed.iv),
                          encrypting ? 1 : 0) == 1 &&
        EVP_CipherUpdate(context.get(), bytesOf(output), &head, bytesOf(input), static_cast<int>(input.size())) == 1 &&
        (encrypting || exchangeTag(EVP_CTRL_GCM_SET_TAG)) &&
        EVP_CipherFinal_ex(context.get(), bytesOf(output) + head, &tail) == 1 &&
        (!encrypting || exchangeTag(EVP_CTRL_GCM_GET_TAG));
    output.resize(static_cast<std::size_t>(head) + static_cast<std::size_t>(tail));
    return done ? std::optional(std::move(output)) : std::nullopt;
}

} // namespace

struct Keyring::Lent {
    std::mutex mutex;
    std::vector<std::string> keys;

    std::vector<std::string> copy() {
        const std::scoped_lock lock(mutex);
        return keys;
    }
};

Keyring::Keyring() : m_lent(std::make_shared<Lent>()) {}

void Keyring::lend(std::string_view typed, std::string_view envelope) const {
    static const QRegularExpression line(uR"(^(?:(?:export\s+)?APP_\w+\s*=\s*)?(["']?)(.*)\1$)"_qs);
    const std::string setting = line.match(toQString(trimmed(typed))).captured(2).toStdString();
    Keyring alone;
    // A double click selects a key without its prefix.
    alone.add(setting.size() == 44 || setting.size() == 24 ? "base64:" + setting : setting);
    try {
        alone.decrypt(envelope);
    } catch (const Error&) {
        throw Error("This key does not decrypt the job.", "It may have been queued under an earlier key.");
    }
    const std::scoped_lock lock(m_lent->mutex);
    m_lent->keys.push_back(alone.m_keys.front());
}

std::size_t Keyring::lentCount() const {
    return m_lent->copy().size();
}

void Keyring::add(std::string_view setting) {
    constexpr std::string_view prefix = "base64:";
    std::string key =
        setting.starts_with(prefix) ? fromBase64(setting.substr(prefix.size())).value_or("") : std::string(setting);
    if (key.size() != 16 && key.size() != 32) {
        throw Error("An application key must be 16 or 32 bytes long.", "Check APP_KEY and APP_PREVIOUS_KEYS.");
    }
    m_keys.push_back(std::move(key));
}

std::string Keyring::decrypt(std::string_view envelope) const {
    std::vector<std::string> keys = m_lent->copy();
    keys.insert(keys.begin(), m_keys.begin(), m_keys.end());
    if (keys.empty()) {
        throw Error("The command is encrypted.", "Load the application's .env file to read it.");
    }
    Sealed sealed = unpack(envelope);
    for (const std::string& key : keys) {
        if (!sealed.isGcm() && macOf(sealed, key) != sealed.mac) {
            continue;
        }
        if (auto plain = runCipher(false, sealed.value, key, sealed)) {
            return std::move(*plain);
        }
    }
    throw Error("The command is encrypted with another key.", "Add that key to APP_PREVIOUS_KEYS.");
}

std::string Keyring::encrypt(std::string_view plain, std::string_view likeEnvelope) const {
    if (m_keys.empty()) {
        throw Error("The job must be encrypted, and APP_KEY is not known.", "Load the application's .env file.");
    }
    const bool gcm = !likeEnvelope.empty() && unpack(likeEnvelope).isGcm();
    Sealed sealed{.iv = std::string(gcm ? 12 : 16, '\0'), .tag = std::string(gcm ? gcmTagBytes : 0, '\0')};
    const bool random = RAND_bytes(bytesOf(sealed.iv), static_cast<int>(sealed.iv.size())) == 1;
    auto value = runCipher(true, std::string(plain), m_keys.front(), sealed);
    if (!random || !value) {
        throw Error("OpenSSL could not encrypt the job.");
    }
    sealed.value = std::move(*value);
    JsonWriter json;
    json.beginObject().key("iv").string(toBase64(sealed.iv)).key("value").string(toBase64(sealed.value));
    json.key("mac").string(gcm ? "" : macOf(sealed, m_keys.front())).key("tag").string(toBase64(sealed.tag));
    return toBase64(json.endObject().take());
}

} // namespace qs::php
