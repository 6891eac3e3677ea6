#include "views/widgets/action_bar.h"

#include "views/theme.h"

#include <QAction>
#include <QMenu>

namespace qs {

ActionBar::ActionBar(QWidget& list)
    : m_list(list),
      m_layout(makeLayout<QHBoxLayout>(this, {}, 6)),
      m_menu(new QMenu(this)),
      m_more(makeButton(u"more"_qs, {}, u"more"_qs)) {
    m_more->setAccessibleName(u"More actions"_qs);
    m_more->setToolTip(m_more->accessibleName());
    m_menu->setObjectName(u"moreMenu"_qs);
    m_menu->setToolTipsVisible(true);
    m_layout->addWidget(m_more);
    m_more->hide();
    connect(m_more, &QPushButton::clicked, this, [this] {
        m_menu->popup(m_more->mapToGlobal(m_more->rect().bottomRight() + QPoint(-m_menu->sizeHint().width(), 4)));
    });
    list.setContextMenuPolicy(Qt::ActionsContextMenu);
}

QAction* ActionBar::makeAction(const Look& look, const std::function<void()>& act) {
    auto* action = new QAction(look.icon.isEmpty() ? QIcon() : themedIcon(look.icon), look.text, this);
    action->setObjectName(look.name + u"Action"_qs);
    action->setShortcut(look.keys);
    action->setShortcutContext(look.keys == QKeySequence::Delete ? Qt::WidgetShortcut : Qt::WindowShortcut);
    action->setAutoRepeat(false);
    connect(action, &QAction::triggered, this, act);
    m_list.addAction(action);
    return action;
}

QAction* ActionBar::addButton(const Look& look, const std::function<void()>& act) {
    QAction* action = makeAction(look, act);
    QPushButton* button = makeButton(look.name, look.text, look.icon, look.role);
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    const auto follow = [action, button, look] {
        if (button->property("shown") != action->text()) {
            button->setProperty("shown", action->text());
            restyleButton(button, action->text(), look.icon, look.role);
        }
        button->setEnabled(action->isEnabled());
        button->setToolTip(action->property("refused").toBool() ? action->toolTip()
                                                                : look.keys.toString(QKeySequence::NativeText));
    };
    connect(action, &QAction::changed, button, follow);
    follow();
    m_layout->insertWidget(m_layout->count() - 1, button);
    setTabOrder(button, m_more);
    return action;
}

QAction* ActionBar::addToMenu(const Look& look, const std::function<void()>& act) {
    QAction* action = makeAction(look, act);
    m_menu->addAction(action);
    m_more->show();
    return action;
}

void ActionBar::addSeparator() {
    m_list.addAction(m_menu->addSeparator());
}

void ActionBar::refuse(QAction* action, const std::string& reason) {
    action->setProperty("refused", true);
    action->setToolTip(plainTooltip(displayText(reason)));
    action->setEnabled(false);
}

void ActionBar::enable(QAction* action, bool enabled) {
    action->setEnabled(enabled && !action->property("refused").toBool());
}

} // namespace qs
