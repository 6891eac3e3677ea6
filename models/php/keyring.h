#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qs::php {

/// An application's keys, and Laravel's encryption with them.
class Keyring {
public:
    /// `setting` is written as in APP_KEY. The first key added is the current one. Throws Error.
    void add(std::string_view setting);
    bool isEmpty() const { return m_keys.empty(); }

    static bool looksEncrypted(std::string_view text) { return text.starts_with("eyJ"); }

    /// CBC or GCM, with whichever key fits. Throws Error.
    std::string decrypt(std::string_view envelope) const;
    /// With the current key. `likeEnvelope` is another ciphertext of the application, whose mode is copied.
    std::string encrypt(std::string_view plain, std::string_view likeEnvelope = {}) const;

private:
    std::vector<std::string> m_keys;
};

} // namespace qs::php
