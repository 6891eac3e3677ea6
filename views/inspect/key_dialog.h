#pragma once

#include "items/job_reader.h"
#include "views/dialogs/dialog.h"

class QLineEdit;

namespace qs {

/// Asks for the key of the job on show, and stays open until one fits.
class KeyDialog : public Dialog {
public:
    KeyDialog(QWidget* parent, JobReader& reader);

protected:
    void confirm() override;

private:
    JobReader& m_reader;
    QLineEdit* m_key;
    QLabel* m_error;
};

} // namespace qs
