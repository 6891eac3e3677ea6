#pragma once

#include <QPlainTextEdit>

#include <optional>

namespace qs {

/// Read-only monospace text of up to some 100 KB. It is laid out only once it is seen.
class CodeView : public QPlainTextEdit {
public:
    explicit CodeView(const QString& objectName);

    /// `markedCharacters` from the byte `mark` on are shown as the place of an error.
    void setBytes(std::string_view bytes, std::optional<std::size_t> mark = {}, int markedCharacters = 1);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void fill();

    std::string m_text;
    std::optional<std::size_t> m_mark;
    int m_markedCharacters = 1;
    bool m_stale = false;
};

} // namespace qs
