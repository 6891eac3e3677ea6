#pragma once

#include "queue/inspection.h"
#include "views/widgets/basics.h"

class QStackedWidget;

namespace qs {

class CodeView;

/// The payload or the command inside it, as text or hex, a page at a time. It opens at the damage, and marks it.
class BytesView : public QWidget {
public:
    BytesView();

    void setInspection(std::shared_ptr<const Inspection> inspection);

private:
    const std::string& bytes() const;
    std::optional<std::size_t> damageOffset() const;
    void showFirstPage();
    void showPage(std::size_t page);

    std::shared_ptr<const Inspection> m_inspection;
    std::size_t m_page = 0;
    QPushButton* m_command;
    QPushButton* m_hex;
    QPushButton* m_previous;
    QPushButton* m_next;
    QLabel* m_position;
    QStackedWidget* m_stack;
    CodeView* m_code;
};

} // namespace qs
