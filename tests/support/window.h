#pragma once

#include "views/main_window.h"
#include "views/widgets/table_view.h"

namespace qs::test {

/// The real window, driven by mouse and keyboard events. Each step waits for its widget, and throws if it never comes.
class Window : public MainWindow {
public:
    explicit Window(SourceOpener opener);

    /// The visible widget of that name, in the topmost dialog if there is one.
    template <typename Widget = QWidget>
    Widget& find(const char* name) {
        return dynamic_cast<Widget&>(waitFor(name));
    }
    QWidget* visible(const char* name) const;

    void click(const char* name);
    void clickRow(const char* table, int row, int column = 1, Qt::KeyboardModifiers modifiers = {});
    void type(const char* field, const QString& text);

    std::string textOf(const char* name);
    /// One column of a table, joined by commas.
    std::string columnText(const char* table, int column);

private:
    QWidget& waitFor(const char* name) const;
};

} // namespace qs::test
