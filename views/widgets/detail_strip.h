#pragma once

#include "views/widgets/basics.h"

namespace qs {

/// Below a table: what its selected row means, with buttons that lead on.
class DetailStrip : public QFrame {
public:
    explicit DetailStrip(const QString& objectName);

    /// It is hidden while it has no text.
    void describe(const std::string& text, const std::string& footnote = {});
    QPushButton* addButton(const QString& name, const QString& text);

private:
    QLabel* m_text = makeWrappingLabel({}, TextRole::Body);
    ElidedLabel* m_footnote;
    QHBoxLayout* m_row;
};

} // namespace qs
