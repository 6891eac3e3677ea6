#pragma once

#include "views/widgets/basics.h"

class QMenu;

namespace qs {

/// The actions on a list: some as buttons, the rest under More, and all in the list's context menu.
class ActionBar : public QWidget {
public:
    explicit ActionBar(QWidget& list);

    struct Look {
        QString name;
        QString text;
        QString icon;
        ButtonRole role = ButtonRole::Normal;
        QKeySequence keys;
    };

    /// The button follows its action's text, tooltip and state.
    QAction* addButton(const Look& look, const std::function<void()>& act);
    QAction* addToMenu(const Look& look, const std::function<void()>& act);
    void addSeparator();
    /// The reason takes the place of the action.
    static void refuse(QAction* action, const std::string& reason);
    /// Unless it is refused.
    static void enable(QAction* action, bool enabled);

private:
    QAction* makeAction(const Look& look, const std::function<void()>& act);

    QWidget& m_list;
    QHBoxLayout* m_layout;
    QMenu* m_menu;
    QPushButton* m_more;
};

} // namespace qs
