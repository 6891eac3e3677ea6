#include "monitor/job_report.h"
#include "php/json.h"
#include "queue/job_export.h"
#include "support/laravel.h"
#include "support/suite.h"

namespace qs::test {

/// `show`, `decode` and `export`.
class ShowTest : public QObject {
    Q_OBJECT

    static std::string noteCodes(const php::Value& shown) {
        std::vector<std::string> codes;
        for (const php::Entry& note : shown["notes"].entries) {
            codes.push_back(note.value["code"].text);
        }
        return join(codes, " ");
    }

    static php::Value shown(const Words& arguments) { return queuescope(arguments).rows().at(0); }

private Q_SLOTS:
    void onlyTheProjectsOwnWordMakesARowGone() {
        const Laravel app;
        app.query("CREATE TABLE gift_cards (code TEXT PRIMARY KEY, cents INTEGER)");
        app.query("CREATE TABLE vouchers (id TEXT)");
        app.query("INSERT INTO gift_cards VALUES ('007', 500)");
        app.dispatchInPhp(
            {R"({"job": "App\\Jobs\\ScriptedJob", "arguments": {"label": "a", "extra": {"$model": "App\\Models\\Voucher", "id": "007"}}})"});
        app.query("UPDATE gift_cards SET cents = 250");
        const Words show = app.command({"show", "job", "1", "--json"});
        php::Value model = shown(show)["models"]["0"];
        COMPARE_TEXT(cat(model["status"].text, ' ', model["table"].text, ' ', model["row"]["cents"].number),
                     "exists gift_cards 250");

        const php::Value guessed = shown({"show", app.path(), "job", "1", "--json"});
        COMPARE_TEXT(cat(guessed["models"]["0"]["status"].text, ' ', noteCodes(guessed)),
                     "not-found model-not-found model-refetched");
        VERIFY_CONTAINS(guessed["models"]["0"]["remark"].text, "guessed by Laravel's convention");

        app.query("DELETE FROM gift_cards");
        COMPARE_TEXT(noteCodes(shown(show)), "missing-model model-refetched");
        app.workInPhp();
        VERIFY_CONTAINS(app.query("SELECT exception FROM failed_jobs"), "ModelNotFoundException");
    }

    void notesSizeAndStrictMode() {
        const Database database;
        database.dispatch(
            {cat(R"({"job": "App\\Big", "arguments": {"id": 1, "csv": ")", std::string(90'000, 'x'), "\"}}"),
             R"({"callable": ["App\\Mailer", "send", {"to": 1}], "maravel": true})"});
        const php::Value big = shown({"show", database.path(), "job", "1", "--json", "--strict"});
        COMPARE_TEXT(noteCodes(big), "serialized-object large-payload");
        VERIFY_CONTAINS(big["notes"]["1"]["message"].text, "By property: csv 90 KB, id 4 B");
        VERIFY_CONTAINS(big["notes"]["1"]["message"].text, "limit on SQLite");
        COMPARE_TEXT(noteCodes(shown({"show", database.path(), "job", "1", "--json"})), "large-payload");
        COMPARE_TEXT(noteCodes(shown({"show", database.path(), "job", "2", "--json", "--strict"})), "");
    }

    void aCutPayloadIsShownAsFarAsItGoes() {
        const Database database;
        database.dispatch({R"({"job": "App\\Ship", "arguments": {"city": "Bern", "street": "Marktgasse"}})"});
        database.query("UPDATE jobs SET payload = substr(payload, 1, instr(payload, 'gasse') - 1)");
        const std::string payload = database.query("SELECT payload FROM jobs");
        const Finished decoded = queuescope({"decode", "--json"}, payload);
        QCOMPARE(decoded.status, 1);
        for (const php::Value& job : {decoded.rows().at(0), shown({"show", database.path(), "job", "1", "--json"})}) {
            COMPARE_TEXT(php::encodeJson(job["data"]), R"({"__class":"App\\Ship","city":"Bern","street":"Markt"})");
            COMPARE_TEXT(php::encodeJson(job["damage"]),
                         cat(R"({"in":"payload","offset":)", payload.size(), R"(,"cause":"it is cut short"})"));
        }
        VERIFY_CONTAINS(queuescope({"decode"}, payload).out, "Around that byte");
        const Finished repaired = queuescope({"decode", "--json"}, R"(a:1:{i:0;s:9:"Bern";})");
        COMPARE_TEXT(cat(repaired.status, ' ', noteCodes(repaired.rows().at(0))), "0 repaired");
    }

    void showsABatchsCallbacks() {
        const Laravel app;
        app.dispatchInPhp({cat(R"({"batch": [)", scripted("a"), R"(], "then": "all done", "allowFailures": true})")});
        const php::Value batch =
            shown({"show", app.path(), "batch", app.query("SELECT id FROM job_batches"), "--json"});
        COMPARE_TEXT(cat(batch["closures"]["0"]["path"].text, ' ', batch["closures"]["0"]["use"]["description"].text),
                     "then.0 all done");
        VERIFY_CONTAINS(batch["closures"]["0"]["code"].text, "RunLog::add($description);");
        QVERIFY(batch["data"]["allowFailures"].isTrue());
    }

    void escapesAndFormulasStayText() {
        const Database database;
        database.addFailures(1);
        database.query("UPDATE failed_jobs SET queue = '=1+2', exception = 'E: @cmd ' || char(27) || '[2J ``` <b>' || "
                       "char(10) || '# x in /a.php:1', "
                       "payload = replace(json_set(payload, '$.displayName', '-2' || char(27, 155) || '[31m`'), "
                       "'s:2:\\\"f1', 's:2:\\\"\\u001bc')");
        for (const Words& words :
             {Words{"show", database.path(), "failed", "1"}, Words{"show", database.path(), "failed", "1", "--json"},
              Words{"show", database.path(), "failed", "1", "--as", "markdown"},
              Words{"show", database.path(), "failed", "1", "--as", "php"}, Words{"export", database.path(), "failed"},
              Words{"export", database.path(), "failed", "--format", "csv"}}) {
            const Finished result = queuescope(words);
            QVERIFY2(result.status == 0 && !result.out.empty() && !contains(result.out, "\x1b") &&
                         !contains(result.out, "\u009b"),
                     join(words, " ").c_str());
        }
        VERIFY_CONTAINS(queuescope({"show", database.path(), "failed", "1", "--as", "markdown"}).out,
                        "````text\nE: @cmd");
        const std::string csv = queuescope({"export", database.path(), "failed", "--format", "csv"}).out;
        for (const char* cell : {",\"'=1+2\",", ",\"'-2", ",\"'@cmd"}) {
            VERIFY_CONTAINS(csv, cell);
        }
        COMPARE_TEXT(csvText("007") + csvText("1e5") + csvText(" +a") + csvText("a \"b\""),
                     R"("'007""'1e5""' +a""a ""b""")");
    }

    void exportsTheMatchesToANewPrivateFile() {
        const Database database;
        database.addFailures(3);
        const std::string file = database.file("out.jsonl");
        const Words words{"export", database.path(), "failed", "--filter", "-arg.label:f2", "--output", file};
        VERIFY_CONTAINS(queuescope(words).err, "Wrote 2 failed jobs");
        const std::vector<php::Value> rows = Finished{.out = readFile(file)}.rows();
        COMPARE_TEXT(cat(rows.size(), rows.at(0)["data"]["label"].text, rows.at(1)["data"]["label"].text), "2f3f1");
        QVERIFY(!(QFileInfo(toQString(file)).permissions() & (QFile::ReadGroup | QFile::ReadOther)));
        VERIFY_CONTAINS(queuescope(words).err, "exists already");
    }

    void aFrameIsLookedForInsideTheProjectOnly() {
        const std::string project = QFileInfo(toQString(sourceFile("tests/laravel"))).canonicalFilePath().toStdString();
        COMPARE_TEXT(fileInProject("/var/www/releases/7/app/Models/User.php", project),
                     project + "/app/Models/User.php");
        for (const char* file : {"/var/www/vendor/acme/app/Models/User.php", "/x/../../resources/bridge/Project.php",
                                 "/var/www/artisan"}) {
            COMPARE_TEXT(fileInProject(file, project), "");
        }
    }
};

const bool showSuite = registerSuite<ShowTest>();

} // namespace qs::test

#include "show_test.moc"
