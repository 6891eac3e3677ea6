#pragma once

#include "base/error.h"
#include "base/text.h"

#include <QFileInfo>
#include <QTemporaryDir>
#include <QTest>

#include <map>
#include <memory>
#include <random>
#include <source_location>

namespace qs::test {

/// By the name of the file that defines them.
std::map<QString, std::function<std::unique_ptr<QObject>()>>& suites();

template <typename Suite>
bool registerSuite(std::source_location place = std::source_location::current()) noexcept {
    suites()[QFileInfo(place.file_name()).baseName()] = [] { return std::make_unique<Suite>(); };
    return true;
}

/// Keeps a run's settings, journals and windows away from the user's.
class Sandbox {
public:
    Sandbox();
    ~Sandbox();

private:
    QTemporaryDir m_folder;
};

/// The message and advice of the Error that `action` throws; empty when it throws none.
std::string errorOf(const std::function<void()>& action);

/// Seeded, so a failure repeats.
class Dice {
public:
    explicit Dice(unsigned seed) : m_engine(seed) {}

    int below(int limit) { return static_cast<int>(m_engine() % static_cast<unsigned>(limit)); }
    bool oneIn(int chances) { return below(chances) == 0; }
    std::uint64_t bits() { return m_engine(); }
    template <typename Item>
    Item pick(std::initializer_list<Item> items) {
        return items.begin()[below(static_cast<int>(items.size()))];
    }

private:
    std::mt19937_64 m_engine;
};

} // namespace qs::test

/// Compares as text, so that a failure shows both sides whatever kind of string they are.
#define COMPARE_TEXT(actual, expected)                                                                                 \
    QCOMPARE(QByteArray::fromStdString(qs::cat(actual)), QByteArray::fromStdString(qs::cat(expected)))

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string whole = qs::cat(text);                                                                       \
        QVERIFY2(qs::contains(whole, part),                                                                            \
                 qs::cat('"', qs::shortened(whole, 3000), "\" lacks \"", part, '"').c_str());                          \
    } while (false)
