#pragma once

#include "items/table_model.h"

#include <QFrame>

class QLineEdit;

namespace qs {

class TableView;

struct PaletteCommand {
    QString title;
    /// Where it lives: "File", "This page".
    QString group;
    QString keys;
    std::function<void()> run;
};

/// The enabled actions of a menu bar, a menu or a list, with those of their submenus.
std::vector<PaletteCommand> commandsOf(const QWidget& owner, const QString& group = {});

/// Finds a command by a few of its letters, and runs it. It deletes itself when closed.
class CommandPalette : public QFrame {
public:
    CommandPalette(QWidget* window, std::vector<PaletteCommand> commands);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showMatches(const QString& typed);
    void run(int row);

    std::vector<PaletteCommand> m_commands;
    SmallTableModel* m_matches;
    QLineEdit* m_field;
    TableView* m_list;
};

} // namespace qs
