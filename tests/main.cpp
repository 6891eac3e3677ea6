#include "project/ssh/askpass.h"
#include "support/suite.h"

#include <QApplication>

int main(int argc, char** argv) {
    if (const auto asked = qs::ssh::runAsAskpass(argc, argv)) {
        return *asked;
    }
    const qs::test::Sandbox sandbox;
    const QApplication application(argc, argv);
    QStringList arguments = QApplication::arguments();
    const auto suite = qs::test::suites().find(arguments.value(1));
    if (suite == qs::test::suites().end()) {
        qCritical("Usage: queuescope_tests NAME_test [Qt Test's options]");
        return 2;
    }
    arguments.removeAt(1);
    return QTest::qExec(suite->second().get(), arguments);
}
