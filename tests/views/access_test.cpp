#include "app/sources.h"
#include "connections/saved.h"
#include "sample/sample.h"
#include "support/brokers.h"
#include "support/suite.h"
#include "support/window.h"
#include "views/source_view.h"

#include <QAbstractSpinBox>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QTabBar>

#include <cmath>

namespace qs::test {

/// What every screen owes to someone with no mouse, a screen reader, weak eyes or a small display.
class AccessTest : public QObject {
    Q_OBJECT

    static QString describe(const QWidget* widget) {
        return u"%1 \"%2\""_qs.arg(QLatin1String(widget->metaObject()->className()), widget->objectName());
    }

    /// The parts that Qt builds a control from belong to that control.
    static bool isControl(const QWidget* widget) {
        const QWidget* outer = widget->parentWidget();
        const bool isPart = qobject_cast<const QLineEdit*>(outer) || qobject_cast<const QComboBox*>(outer) ||
                            qobject_cast<const QAbstractSpinBox*>(outer) ||
                            qobject_cast<const QAbstractItemView*>(outer) ||
                            (qobject_cast<const QTabBar*>(outer) && widget->inherits("QToolButton"));
        const auto kinds = {"QAbstractButton",   "QLineEdit", "QComboBox",      "QAbstractSpinBox",
                            "QAbstractItemView", "QTextEdit", "QPlainTextEdit", "QTabBar"};
        return !isPart && widget->isVisible() && widget->isEnabled() &&
               std::ranges::any_of(kinds, [&](const char* kind) { return widget->inherits(kind); });
    }

    /// Where the Tab key really goes.
    static std::set<const QWidget*> reachedByTab(QWidget& top) {
        top.activateWindow();
        if (!QTest::qWaitFor([&] { return QApplication::activeWindow() == &top; })) {
            throw Error("The window did not become active.");
        }
        std::set<const QWidget*> reached;
        for (int press = 0; press < 200; ++press) {
            QTest::keyClick(top.focusWidget() ? top.focusWidget() : &top, Qt::Key_Tab);
            reached.insert(top.focusWidget());
        }
        return reached;
    }

    void audit(QWidget& top, const QString& screen) {
        QCoreApplication::processEvents();
        std::vector<QPointer<QWidget>> controls;
        for (QWidget* widget : top.findChildren<QWidget*>()) {
            if (widget->window() == &top && isControl(widget)) {
                controls.emplace_back(widget);
            }
        }
        const std::set<const QWidget*> reached = reachedByTab(top);
        for (QWidget* control : controls) {
            if (!control || !isControl(control)) {
                continue;
            }
            ++m_audited;
            // A combo box gives its current text as its name, and its own as its description.
            const bool named =
                !QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name).trimmed().isEmpty() ||
                !control->accessibleName().isEmpty();
            for (const auto& [holds, fault] :
                 {std::pair{named, "has no name"}, {reached.contains(control), "is out of the Tab key's reach"}}) {
                if (!holds) {
                    m_faults << u"%1: %2 %3"_qs.arg(screen, describe(control), QLatin1String(fault));
                }
            }
        }
        // What a desktop's panel and the title bar leave of 1280x720.
        const QSize needed = top.isModal() ? top.size() : top.minimumSizeHint();
        if (needed.width() > 1280 || needed.height() > 650) {
            m_faults << u"%1 needs %2x%3"_qs.arg(screen).arg(needed.width()).arg(needed.height());
        }
    }

    void auditPage(Window& window, const PageInfo& page) {
        window.click(cat("go", page.title).c_str());
        if (const auto* list = qobject_cast<TableView*>(window.visible("list")); list && page.id != PageId::History) {
            window.clickRow("list", 0);
        }
        if (page.id == PageId::Jobs || page.id == PageId::Failed) {
            window.find("summary");
        }
        audit(window, QLatin1String(page.title));
        for (auto* tabs : window.find(cat(page.name, "Page").c_str()).findChildren<QTabBar*>()) {
            for (int index = 1; index < tabs->count() && tabs->isVisible(); ++index) {
                if (tabs->isTabVisible(index)) {
                    tabs->setCurrentIndex(index);
                    audit(window, QLatin1String(page.title) + u" > "_qs + tabs->tabText(index));
                }
            }
        }
    }

    void auditDialog(Window& window, const QKeySequence& keys) {
        window.activateWindow();
        QTRY_VERIFY(QApplication::activeWindow() == &window);
        QTest::keySequence(&window, keys);
        QTRY_VERIFY(QApplication::activeModalWidget());
        QWidget& dialog = *QApplication::activeModalWidget();
        audit(dialog, dialog.objectName());
        QTest::keyClick(&dialog, Qt::Key_Escape);
        QVERIFY(!QApplication::activeModalWidget());
    }

    static QColor over(const QColor& ground, const QColor& wash) {
        const auto mixed = [&](float below, float above) { return std::lerp(below, above, wash.alphaF()); };
        return QColor::fromRgbF(mixed(ground.redF(), wash.redF()), mixed(ground.greenF(), wash.greenF()),
                                mixed(ground.blueF(), wash.blueF()));
    }

    /// As WCAG 2 defines it.
    static double contrastOf(const QColor& one, const QColor& other) {
        const auto linear = [](double value) {
            return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
        };
        const auto light = [&](const QColor& color) {
            return (0.2126 * linear(color.redF())) + (0.7152 * linear(color.greenF())) +
                   (0.0722 * linear(color.blueF())) + 0.05;
        };
        return std::max(light(one), light(other)) / std::min(light(one), light(other));
    }

    QStringList m_faults;
    int m_audited = 0;

private Q_SLOTS:
    void init() {
        m_faults.clear();
        m_audited = 0;
    }

    void cleanup() {
        for (const QString& fault : m_faults) {
            qWarning().noquote() << fault;
        }
        QCOMPARE(m_faults.size(), 0);
    }

    void everyControlIsNamedAndReachedAndFits() {
        const Database database;
        const std::string shop = database.file("shop.sqlite");
        sample::writeDatabase(shop);
        saveConnection({.location = database.path(), .saved = {.name = "saved", .colour = "blue"}});
        Window window(openWithHandlers);
        window.resize(1280, 650);
        window.openSource({.location = shop});
        window.find("goJobs");
        for (const PageInfo& page : pageInfos) {
            if (window.visible(cat("go", page.title).c_str())) {
                auditPage(window, page);
            }
        }
        window.click("goFailed");
        window.clickRow("list", 0);
        window.find("list").setFocus();
        for (const QKeySequence& keys :
             {QKeySequence(Qt::Key_Delete), QKeySequence(Qt::CTRL | Qt::Key_E), QKeySequence(Qt::CTRL | Qt::Key_N),
              QKeySequence(Qt::CTRL | Qt::Key_L), QKeySequence(Qt::CTRL | Qt::Key_Comma)}) {
            auditDialog(window, keys);
        }
        window.find<QTabBar>("sourceTabs").setCurrentIndex(0);
        audit(window, u"Welcome"_qs);
        QVERIFY(m_audited > 300);
    }

    void soAreThoseOfTheBrokersPages() {
        const BeanstalkServer beanstalk;
        const RedisServer redis;
        for (const auto& [url, page] :
             {std::pair{beanstalk.url(), PageId::Queues}, {redis.url() + "&horizon=horizon:", PageId::Horizon}}) {
            const BrokerDatabase database(url);
            database.dispatch({scripted("a")});
            Window window(openWithHandlers);
            window.openSource(database.request);
            auditPage(window, infoOf(page));
        }
        QVERIFY(m_audited > 20);
    }

    void textMeetsWcagAaOnEveryGround() {
        for (const ThemeMode mode : {ThemeMode::Light, ThemeMode::Dark}) {
            const Theme theme(mode);
            const ThemeColors& all = colors();
            const auto require = [&](const QColor& ink, const QColor& ground, double least) {
                if (contrastOf(ink, ground) < least) {
                    m_faults << u"%1 on %2: %3"_qs.arg(ink.name(), ground.name()).arg(contrastOf(ink, ground));
                }
            };
            for (const QColor& ground : {all.window, all.surface, all.sidebar, all.hover, all.selection}) {
                require(all.accent, ground, 4.5);
                for (const Tone tone : {Tone::Neutral, Tone::Muted, Tone::Ready, Tone::Waiting, Tone::Active,
                                        Tone::Good, Tone::Warning, Tone::Bad}) {
                    require(all.of(tone), ground, 4.5);
                    // A pill, and a banner.
                    require(all.of(tone), over(ground, all.washOf(tone)), 4.5);
                    require(all.text, over(ground, all.washOf(tone)), 4.5);
                }
            }
            // The sidebar's hovered rows.
            for (const QColor& ink : {all.text, all.muted, all.warning, all.bad}) {
                require(ink, all.border, 4.5);
            }
            require(Qt::white, all.action, 4.5);
            require(Qt::white, all.lift, 4.5);
        }
    }
};

const bool accessSuite = registerSuite<AccessTest>();

} // namespace qs::test

#include "access_test.moc"
