#include "base/files.h"
#include "payload/arguments.h"
#include "payload/closure.h"
#include "payload/php_source.h"
#include "php/serialization.h"
#include "queue/inspection.h"
#include "support/random_value.h"

namespace qs::test {

class SalvageTest : public QObject {
    Q_OBJECT

    static std::string swapped(const std::string& text, std::string_view from, std::string_view to) {
        return QByteArray::fromStdString(text).replace(QByteArrayView(from), QByteArrayView(to)).toStdString();
    }

    /// With every visibility, a chain link that has them too, and text that looks like the end of a string.
    static std::string sampleCommand() {
        const auto job = [](const std::string& name, const std::string& city) {
            php::Value object = php::Value::object(name);
            object.add(php::propertyKey("city", php::Visibility::Protected, name), php::Value::string(city));
            object.add(php::propertyKey("count", php::Visibility::Private, name), php::Value::integer(1234));
            return object.add("note", php::Value::string("it's \"so\"; 📚"));
        };
        php::Value command = job("App\\Jobs\\Ship", "Zürich");
        command.add("chained",
                    php::Value::array().append(php::Value::string(php::serialize(job("App\\Next", "Bern")))));
        return php::serialize(command);
    }

    static std::string jsonText(const std::string& text) {
        return php::encodeJson(php::Value::string(text), php::JsonWriter::Escapes::SlashesAndUnicode);
    }

    static std::string samplePayload(const std::string& command = sampleCommand()) {
        return cat(
            R"({"uuid":"u-1","job":"Illuminate\\Queue\\CallQueuedHandler@call","data":{"commandName":"App\\Jobs\\Ship","command":)",
            jsonText(command), "}}");
    }

private Q_SLOTS:
    void readsWhatPeoplePaste_data() {
        QTest::addColumn<QByteArray>("text");
        const std::string payload = samplePayload();
        const std::string command = sampleCommand();
        const std::string quoted = jsonText(payload);
        const std::string pretty = php::indentJson(payload);
        const std::string_view nul("\0", 1);
        for (const auto& [name, text] : std::initializer_list<std::pair<const char*, std::string>>{
                 {"pretty", "\ufeff" + swapped(pretty, "\n", "\r\n")},
                 {"no-break spaces", swapped(pretty, "  ", "\u00a0\u00a0")},
                 {"JSON string", quoted},
                 {"JSON string twice", jsonText(quoted)},
                 {"escaped without quotes", quoted.substr(1, quoted.size() - 2)},
                 {"CSV cell", cat('"', swapped(payload, "\"", "\"\""), '"')},
                 {"SQL string", cat('\'', swapped(payload, "'", "''"), "',")},
                 {"mysqldump", cat('\'', swapped(quoted.substr(1, quoted.size() - 2), "'", "\\'"), '\'')},
                 {"mysql --batch", swapped(payload, "\\", "\\\\")},
                 {"var_export", throughPhp("var_export($in, true)", payload)},
                 {"var_export of the command", throughPhp("var_export($in, true)", command)},
                 {"var_dump", cat("string(", payload.size(), ") \"", payload, "\"\n")},
                 {"tinker", cat("+\"payload\": \"", payload, "\",")},
                 {"code fence", cat("```json\n", pretty, "\n```")},
                 {"row", cat(R"([{"id": 3, "queue": "a", "payload": )", quoted, "}]")},
                 {"SQS message", cat(R"({"Messages": [{"Body": )", quoted, "}]}")},
                 {"wrapped by a terminal", cat(payload.substr(0, 150), '\n', payload.substr(150))},
                 {"trailing comma", swapped(pretty, "\n}", ",\n}")},
                 {"curly quotes", swapped(payload, "{\"uuid\"", "{“uuid”")},
                 {"log line", cat("[2027-01-02 10:00:00] local.INFO: queued ", payload, " []")},
                 {"command", command},
                 {"command as JSON has it", cat("\"command\": ", jsonText(command))},
                 {"base64", toBase64(command)},
                 {"NULs dropped", swapped(command, nul, "")},
                 {"NULs as spaces", swapped(command, nul, " ")},
                 {"NULs spelled", swapped(command, nul, "\\x00")},
                 {"NULs dropped from a payload", swapped(payload, "\\u0000", "")}}) {
            QTest::newRow(name) << QByteArray::fromStdString(text);
        }
    }

    void readsWhatPeoplePaste() {
        QFETCH(QByteArray, text);
        const Recovered recovered = recoverPasted(text.toStdString(), {});
        COMPARE_TEXT(recovered.payload.problem, "");
        COMPARE_TEXT(php::serialize(recovered.data()), sampleCommand());
    }

    void aRepairIsStatedAndNeverMakesARowRunnable() {
        const std::string edited =
            samplePayload(swapped(swapped(sampleCommand(), "Zürich", "Chur"), "Bern", "Lausanne"));
        const Recovered pasted = recoverPasted(edited, {});
        COMPARE_TEXT(join(pasted.repairs, " "), "Corrected the stated length of 2 strings.");
        COMPARE_TEXT(cat(pasted.data()["city"].text, ' ', chainOf(pasted.data()).at(0)["city"].text), "Chur Lausanne");
        VERIFY_CONTAINS(recoverStored(edited, {}).payload.problem, "damaged at byte");
        QVERIFY(!readPayload(edited, {}).command);
        QVERIFY(recoverPasted(samplePayload(), {}).repairs.empty());
        COMPARE_TEXT(join(php::salvageSerialized("a:3:{i:0;N;}").repairs, ""), "Corrected 1 count of entries.");
        VERIFY_CONTAINS(php::salvageSerialized(R"(a:1:{i:0;s:1:"ab";i:1;s:1:"c";})").damage->cause, "several readings");
    }

    void soundValuesAreLeftAsTheyAreAndAWrongLengthIsFound() {
        Dice dice(11);
        int repaired = 0;
        for (int round = 0; round < 3000; ++round) {
            php::Value value = php::Value::array();
            value.append(randomValue(dice, 3, true))
                .append(php::Value::string("edited"))
                .append(randomValue(dice, 3, true));
            const std::string bytes = php::serialize(value);
            const php::Salvage sound = php::salvageSerialized(bytes);
            QVERIFY(!sound.damage && sound.repairs.empty());
            COMPARE_TEXT(php::serialize(sound.value), bytes);
            const php::Salvage mended =
                php::salvageSerialized(swapped(bytes, "s:6:\"edited", cat("s:", 7 + dice.below(40), ":\"edited")));
            if (!mended.damage) {
                COMPARE_TEXT(php::serialize(mended.value), bytes);
                ++repaired;
            }
        }
        QCOMPARE(repaired, 3000);
    }

    void aCutAnywhereGivesItsOffsetAndNothingFalse() {
        for (const std::string& full : {samplePayload(), sampleCommand()}) {
            for (std::size_t size = 2; size < full.size(); ++size) {
                const Recovered recovered = recoverPasted(full.substr(0, size), {});
                VERIFY_CONTAINS(cat(full.substr(0, size), recovered.payload.problem), "cut short");
                QCOMPARE(recovered.damage->offset, recovered.bytes.size());
                const php::Value* count = recovered.data().find("count");
                QVERIFY(count ? count->number == 1234 : size < full.find("note"));
            }
        }
    }

    void refusesPastItsLimits() {
        VERIFY_CONTAINS(recoverPasted(std::string(maxInputBytes + 1, '['), {}).payload.problem, "limit of 64 MB");
        VERIFY_CONTAINS(recoverPasted(std::string(100'000, '['), {}).payload.problem, "limit of 512");
        QVERIFY(!recoverPasted(std::string(100'000, '['), {}).bare);
        std::string nested;
        for (int level = 0; level < 20'000; ++level) {
            nested += "a:2:{i:0;s:0:\"\";i:1;s:1:\"";
        }
        VERIFY_CONTAINS(recoverPasted(nested, {}).payload.problem, "limit of 512");
    }

    void opensEveryFormOfClosure() {
        const std::string fields = R"({s:3:"use";a:1:{s:1:"n";i:7;}s:8:"function";s:11:"fn () => $n";})";
        const std::string native = R"(O:46:"Laravel\SerializableClosure\Serializers\Native":2:)" + fields;
        const auto holding = [](const std::string& name, const std::string& inner) {
            return cat("O:", name.size(), ":\"", name, R"(":1:{s:12:"serializable";)", inner, '}');
        };
        const auto opis = [](const std::string& body) {
            return cat(R"(C:32:"Opis\Closure\SerializableClosure":)", body.size(), ":{", body, '}');
        };
        const std::string outer = "Laravel\\SerializableClosure\\SerializableClosure";
        for (const std::string& bytes : {holding(outer, native),
                                         holding(outer, holding("Laravel\\SerializableClosure\\Serializers\\Signed",
                                                                php::serialize(php::Value::string(native)))),
                                         opis("a:2:" + fields), opis("@aGFzaA==.a:2:" + fields),
                                         opis(cat("@{\"closure\":", jsonText("a:2:" + fields), '}'))}) {
            COMPARE_TEXT(outlineValue(openClosure(php::unserialize(bytes)).value()),
                         "Closure\n  code: \"fn () => $n\"\n  use: [1 item]\n    n: 7\n");
        }
    }

    void copiedPhpGivesTheValueBack() {
        Dice dice(12);
        php::Value all = php::Value::array().append(php::Value::string("'.die(1).'{$in}\xff\\"));
        for (int count = 0; count < 1000; ++count) {
            all.append(randomValue(dice, 3, true));
        }
        COMPARE_TEXT(throughPhp("serialize(eval(\"return $in;\"))", phpSourceOf(all)), php::serialize(all));
        COMPARE_TEXT(phpSourceOf(php::unserialize(R"(O:10:"*/die();/*":0:{})")), "(object) []");
    }

    void masksSecretsWhereverTheyAre() {
        for (const char* name : {"password", "newPassword", "api_key", "apiKey", "remember_token", "X-Api-Key",
                                 "--secret", "Authorization", "two_factor_recovery_codes", "pin"}) {
            QVERIFY2(isSecretName(name), name);
        }
        for (const char* name : {"token_id", "tokenizer", "passenger", "key", "shipping", "secretary", "author"}) {
            QVERIFY2(!isSecretName(name), name);
        }
        const Inspection inspection(
            recoverPasted(samplePayload(swapped(swapped(sampleCommand(), "city", "pass"), "count", "token")), {}), {},
            Secrets::Masked);
        const std::string shown = outlineValue(inspection.data) + outlineValue(inspection.payload().envelope) +
                                  inspection.chain.at(0).arguments;
        QVERIFY(inspection.masked && contains(shown, "it's"));
        QVERIFY2(!contains(shown, "rich") && !contains(shown, "Bern") && !contains(shown, "1234"), shown.c_str());
    }
};

const bool salvageSuite = registerSuite<SalvageTest>();

} // namespace qs::test

#include "salvage_test.moc"
