#pragma once

#include "items/worker_control.h"
#include "views/dialogs/dialog.h"

class QPlainTextEdit;

namespace qs {

/// Queues what a JSON description says, starting from a template. It stays open when the description is wrong.
class DispatchDialog : public Dialog {
public:
    DispatchDialog(QWidget* parent, Session& session, const WorkerSetup& setup,
                   std::function<void(const std::vector<Dispatched>&)> dispatched);

protected:
    void confirm() override;

private:
    Session& m_session;
    std::string m_handlersFile;
    std::function<void(const std::vector<Dispatched>&)> m_dispatched;
    QPlainTextEdit* m_editor;
    Switch* m_strict;
    QLabel* m_error;
    Ticket m_ticket;
};

} // namespace qs
