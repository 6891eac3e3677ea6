#pragma once

#include "views/widgets/basics.h"

#include <QDialog>

namespace qs {

/// A heading, a body, Cancel and one other button. It deletes itself when closed.
class Dialog : public QDialog {
public:
    Dialog(QWidget* parent, const QString& objectName, const QString& heading, const QString& confirmText,
           ButtonRole confirmRole = ButtonRole::Primary);

    QVBoxLayout& body() { return *m_body; }
    QPushButton& confirmButton() { return *m_confirm; }
    void addParagraph(const std::string& text);
    void addWarning(const std::string& text);

protected:
    void showEvent(QShowEvent* event) override;
    /// The confirming button was pressed.
    virtual void confirm() { accept(); }

private:
    QVBoxLayout* m_body;
    QPushButton* m_confirm;
};

/// Asks without blocking, and calls `confirmed` only on a yes.
void askFirst(QWidget* parent, const std::string& question, const std::vector<std::string>& paragraphs,
              const QString& confirmText, ButtonRole role, const std::function<void()>& confirmed);

} // namespace qs
