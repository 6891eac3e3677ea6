#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace qs::php {

/// An application's keys, and Laravel's encryption with them.
class Keyring {
public:
    Keyring();
    // It has no move, which would leave it without its lent keys.
    Keyring(const Keyring&) = default;
    Keyring& operator=(const Keyring&) = default;

    /// `setting` is written as in APP_KEY. The first key added is the current one. Throws Error.
    void add(std::string_view setting);
    bool isEmpty() const { return m_keys.empty(); }

    /// Gives this keyring and all its copies, on any thread, a key that decrypts `envelope`. It is never used to
    /// encrypt. `typed` may be a line of a .env file. Throws Error when it does not fit.
    void lend(std::string_view typed, std::string_view envelope) const;
    std::size_t lentCount() const;

    static bool looksEncrypted(std::string_view text) { return text.starts_with("eyJ"); }

    /// CBC or GCM, with whichever key fits. Throws Error.
    std::string decrypt(std::string_view envelope) const;
    /// With the current key. `likeEnvelope` is another ciphertext of the application, whose mode is copied.
    std::string encrypt(std::string_view plain, std::string_view likeEnvelope = {}) const;

private:
    struct Lent;

    std::vector<std::string> m_keys;
    std::shared_ptr<Lent> m_lent;
};

} // namespace qs::php
