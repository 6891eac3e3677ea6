#pragma once

#include <map>
#include <optional>
#include <string>

namespace qs {

/// A .env file, read by the rules of Laravel's parser.
class DotEnv {
public:
    DotEnv() = default;
    /// Throws an Error that names the file and the line, but never a value.
    DotEnv(std::string_view text, std::string_view fileName);

    /// As in a running application, a variable of this process then beats the file's.
    void letEnvironmentWin() { m_environmentWins = true; }
    /// As env(): empty when the name is not set, or is set to null.
    std::optional<std::string> get(std::string_view name) const;

private:
    std::map<std::string, std::string, std::less<>> m_values;
    bool m_environmentWins = false;
};

} // namespace qs
