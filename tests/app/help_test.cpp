#include "app/help.h"
#include "app/spelling.h"
#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"

namespace qs::test {

class HelpTest : public QObject {
    Q_OBJECT

    static std::vector<Command> everyCommand() {
        std::vector<Command> commands = terminalCommands();
        commands.push_back(windowCommand());
        return commands;
    }

    /// What Bash offers at the end of the line.
    static std::string completed(const std::string& line) {
        const std::string script = queuescope({"completion", "bash"}).out + R"(
            COMP_LINE=$1 COMP_POINT=${#1}
            read -ra COMP_WORDS <<<"$1x"
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            COMP_WORDS[-1]=${COMP_WORDS[-1]%x}
            _queuescope
            echo -n "${COMPREPLY[*]}")";
        const Finished result = Process("bash", {"-s", line}, {}, script).finish();
        return result.out + result.err;
    }

private Q_SLOTS:
    void everyCommandHasExamplesThatItAccepts() {
        for (const Command& command : everyCommand()) {
            QVERIFY2(!examplesOf(command).empty(), command.name.c_str());
            for (const Example& example : examplesOf(command)) {
                QCommandLineParser parser;
                parser.addOptions(allOptionsOf(command));
                QVERIFY2(parser.parse(
                             QProcess::splitCommand("queuescope " + toQString(example.arguments).replace(u'\'', u'"'))),
                         example.line().c_str());
                const auto given = static_cast<std::size_t>(parser.positionalArguments().size());
                QVERIFY2(given >= command.leastArguments && given <= command.mostArguments, example.line().c_str());
                if (parser.optionNames().contains(u"filter")) {
                    COMPARE_TEXT(errorOf([&] { const Filter filter(parser.value(u"filter"_qs).toStdString()); }), "");
                }
            }
        }
        VERIFY_CONTAINS(queuescope({"help", "retry"}).out,
                        "  # Correct an argument first\n  queuescope retry . 1204 --set total=129.5\n");
    }

    void aMistypedWordGetsASuggestion() {
        for (const auto& [words, advice] : std::vector<std::pair<Words, std::string>>{
                 {{"stauts", "."}, "Did you mean \"status\"?"},
                 {{"docter"}, "Did you mean \"doctor\"?"},
                 {{"help", "Retyr"}, "Did you mean \"retry\"?"},
                 {{"queue:work", "--queue", "mail"}, "Did you mean \"work\"?"},
                 {{"retry", ".", "--all", "--dryrun"}, "Did you mean --dry-run?"},
                 {{"--page", "problem"}, "Did you mean \"problems\"?"}}) {
            const Finished result = queuescope(words);
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.err, advice);
        }
        const std::string unlike = queuescope({"xylophone", "."}).err;
        VERIFY_CONTAINS(unlike, "There is no command \"xylophone\".");
        QVERIFY(!contains(unlike, "Did you mean"));
    }

    void aFileThatIsNamedLikeACommandIsStillOpened() {
        const Database database;
        QFile::copy(toQString(database.path()), toQString(database.file("stats")));
        VERIFY_CONTAINS(Process("env", {"-i", programPath(), "stats"}, database.file("")).finish().err, "no display");
    }

    void oneSlipIsOneEdit() {
        Dice dice(11);
        for (int round = 0; round < 500; ++round) {
            std::string word;
            for (int length = 2 + dice.below(8); length > 0; --length) {
                word += dice.pick({'a', 'b', 'c'});
            }
            std::string typed = word;
            const auto at = static_cast<std::size_t>(dice.below(static_cast<int>(word.size()) - 1));
            const std::array<std::function<void()>, 4> slips{[&] { typed.erase(at, 1); },
                                                             [&] { typed.insert(at, "z"); }, [&] { typed[at] = 'z'; },
                                                             [&] { std::swap(typed[at], typed[at + 1]); }};
            slips.at(static_cast<std::size_t>(dice.below(4)))();
            QCOMPARE(editDistance(word, typed), typed == word ? 0U : 1U);
            QCOMPARE(editDistance(typed, word), editDistance(word, typed));
            QCOMPARE(editDistance(word, "zz" + word + "z"), 3U);
        }
    }

    void theManualPageHasEveryCommandAndOption() {
        const Finished page =
            Process("groff", {"-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n"}, {}, queuescope({"manual"}).out)
                .finish();
        COMPARE_TEXT(page.err, "");
        for (const Command& command : everyCommand()) {
            VERIFY_CONTAINS(page.out, usageOf(command));
            VERIFY_CONTAINS(page.out, examplesOf(command).at(0).line());
            for (const QCommandLineOption& option : allOptionsOf(command)) {
                VERIFY_CONTAINS(page.out, flagOf(option));
            }
        }
    }

    void bashCompletesCommandsOptionsAndKeywords() {
        COMPARE_TEXT(completed("queuescope ret"), "retry");
        COMPARE_TEXT(completed("queuescope work . --con"), "--concurrency --connection");
        COMPARE_TEXT(completed("queuescope batch shop re"), "retry repair");
        COMPARE_TEXT(completed("queuescope connections "), "list add test remove");
        COMPARE_TEXT(completed("queuescope completion "), "bash zsh fish");
        COMPARE_TEXT(completed("queuescope delete ") + completed("queuescope delete --filter "), "");
    }
};

const bool helpSuite = registerSuite<HelpTest>();

} // namespace qs::test

#include "help_test.moc"
