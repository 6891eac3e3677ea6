#pragma once

#include <QPlainTextEdit>

namespace qs {

/// Read-only monospace text, in which a trace's vendor frames are dimmed. It is laid out only once it is seen.
class CodeView : public QPlainTextEdit {
public:
    explicit CodeView(const QString& objectName);

    void setBytes(std::string_view bytes);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void fill();

    std::string m_text;
    bool m_stale = false;
};

} // namespace qs
