#include "support/window.h"

#include "base/text.h"
#include "views/widgets/banner.h"

#include <QApplication>
#include <QTest>
#include <QTextBrowser>

namespace qs::test {

Window::Window(SourceOpener opener) : MainWindow(std::move(opener)) {
    show();
    if (!QTest::qWaitForWindowActive(this)) {
        throw Error("The window did not appear.");
    }
}

QWidget* Window::visible(const char* name) const {
    const QWidget* top = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : this;
    for (QWidget* widget : top->findChildren<QWidget*>(QLatin1String(name))) {
        if (widget->isVisible()) {
            return widget;
        }
    }
    return nullptr;
}

void Window::click(const char* name) {
    if (!QTest::qWaitFor([&] { return waitFor(name).isEnabled(); }, 20000)) {
        throw Error(cat(name, " stayed disabled."));
    }
    // A widget that has just been shown has no size until it is laid out.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    QTest::mouseClick(&waitFor(name), Qt::LeftButton);
}

void Window::clickRow(const char* table, int row, int column, Qt::KeyboardModifiers modifiers) {
    auto& view = find<TableView>(table);
    if (!QTest::qWaitFor([&] { return view.model()->rowCount() > row; }, 20000)) {
        throw Error(cat(table, " has no row ", row, '.'));
    }
    view.scrollTo(view.model()->index(row, column));
    QTest::mouseClick(view.viewport(), Qt::LeftButton, modifiers,
                      view.visualRect(view.model()->index(row, column)).center());
}

void Window::type(const char* field, const QString& text) {
    QWidget& widget = waitFor(field);
    widget.setFocus();
    QTest::keyClick(&widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&widget, text);
}

std::string Window::textOf(const char* name) {
    QWidget& widget = waitFor(name);
    if (const auto* banner = dynamic_cast<Banner*>(&widget)) {
        return banner->text().toStdString();
    }
    if (const auto* browser = qobject_cast<QTextBrowser*>(&widget)) {
        return browser->toPlainText().toStdString();
    }
    return (widget.property("text").toString() + widget.property("plainText").toString() +
            widget.accessibleDescription())
        .trimmed()
        .toStdString();
}

std::string Window::columnText(const char* table, int column) {
    const QAbstractItemModel& model = *find<QAbstractItemView>(table).model();
    QStringList texts;
    for (int row = 0; row < model.rowCount(); ++row) {
        texts << model.index(row, column).data().toString();
    }
    return texts.join(u',').toStdString();
}

QWidget& Window::waitFor(const char* name) const {
    if (!visible(name) && !QTest::qWaitFor([&] { return visible(name) != nullptr; }, 20000)) {
        throw Error(cat("No widget \"", name, "\" appeared."));
    }
    return *visible(name);
}

} // namespace qs::test
