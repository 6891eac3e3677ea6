#pragma once

#include "connections/saved.h"
#include "items/background.h"
#include "items/opened_source.h"
#include "project/location.h"
#include "views/dialogs/dialog.h"

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace qs {

/// Describes a source, tests it, and saves it if it is given a name.
class ConnectionDialog : public Dialog {
public:
    using Handler = std::function<void(const SaveResult&)>;

    /// `request` may be empty, a source to save, or a saved connection to edit.
    ConnectionDialog(QWidget* parent, SourceOpener opener, SourceRequest request, Handler done);

protected:
    void confirm() override;

private:
    QLineEdit* addField(const QString& title, const std::string& text, const QString& hint);
    void addNameAndColour();
    void addButtons();
    SshLocation typedLocation() const;
    /// What the fields say. Throws Error.
    SourceRequest draft() const;
    void followFields();
    void movePasswordOutOfUrl();
    void test();
    /// Shows the Error, if `step` throws one.
    void attempt(const std::function<void()>& step);
    void report(Tone tone, const std::string& text);

    SourceOpener m_opener;
    SourceRequest m_request;
    Handler m_done;
    QFormLayout* m_form;
    QLineEdit* m_source = nullptr;
    QLineEdit* m_ssh = nullptr;
    QLineEdit* m_password = nullptr;
    QLineEdit* m_key = nullptr;
    QLineEdit* m_php = nullptr;
    QLineEdit* m_name = nullptr;
    QComboBox* m_colour;
    Switch* m_usePhp;
    Switch* m_readOnly;
    QPushButton* m_test;
    QPushButton* m_forget;
    QLabel* m_outcomeIcon;
    QLabel* m_outcome;
    bool m_saving = false;
    Background m_background;
    Ticket m_working;
};

} // namespace qs
