#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace qs::php {

/// JSON without the faults that copying and editing by hand put into it.
class MendedJson {
public:
    explicit MendedJson(std::string_view original);

    const std::string& text() const { return m_text; }
    std::vector<std::string> repairs() const { return {m_repairs.begin(), m_repairs.end()}; }
    std::size_t originalOffset(std::size_t offset) const;

private:
    void copyString();
    void copyEscape();
    void copyWideCharacters();
    void replace(std::size_t length, std::string_view with, std::string_view repair);

    std::string_view m_original;
    std::size_t m_at = 0;
    std::string m_text;
    std::set<std::string_view> m_repairs;
    /// After each change: the offsets in the mended text and in the original.
    std::vector<std::pair<std::size_t, std::size_t>> m_changes{{0, 0}};
};

} // namespace qs::php
