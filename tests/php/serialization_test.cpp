#include "payload/arguments.h"
#include "php/json.h"
#include "php/serialization.h"
#include "support/laravel.h"
#include "support/random_value.h"

#include <set>

namespace qs::test {
namespace {

using php::Type;
using php::Value;

/// PHP's var_dump(), which is how the corpus states what a value is.
class VarDump {
public:
    explicit VarDump(const Value& root) : m_references(root) {
        survey(root);
        dump(root, 0);
    }

    std::string text;

private:
    void survey(const Value& value) {
        if (value.isObject() || value.type == Type::Enum) {
            m_objectNumbers.emplace(value.identity, m_objectNumbers.size() + 1);
        } else if (value.type == Type::ValueReference) {
            m_shared.insert(static_cast<std::uint64_t>(value.number));
        }
        for (const php::Entry& entry : value.entries) {
            survey(entry.value);
        }
    }

    static std::string keyText(const Value& container, const php::Entry& entry) {
        if (container.isArray()) {
            return entry.integerKey ? entry.key : cat('"', entry.key, '"');
        }
        if (entry.visibility() == php::Visibility::Private) {
            return cat('"', entry.name(), "\":\"", entry.owner(), "\":private");
        }
        return cat('"', entry.name(), '"', entry.visibility() == php::Visibility::Protected ? ":protected" : "");
    }

    std::string heading(const Value& value) const {
        switch (value.type) {
        case Type::Null:
            return "NULL";
        case Type::Bool:
            return value.isTrue() ? "bool(true)" : "bool(false)";
        case Type::Int:
            return cat("int(", value.number, ')');
        case Type::Float:
            return cat("float(", *value.toText(), ')');
        case Type::String:
            return cat("string(", value.text.size(), ") \"", value.text, '"');
        case Type::Enum:
            return cat("enum(", std::string(value.text).insert(value.text.find(':'), ":"), ')');
        case Type::Array:
            return cat("array(", value.entries.size(), ") {");
        default:
            return cat("object(", value.text, ")#", m_objectNumbers.at(value.identity), " (", value.entries.size(),
                       ") {");
        }
    }

    void dump(const Value& stored, std::size_t indent) {
        const Value& value = m_references.resolve(stored);
        const std::string margin(indent, ' ');
        if (!m_open.insert(&value).second) {
            text += margin + "*RECURSION*\n";
            return;
        }
        text += cat(margin, m_shared.contains(value.identity) ? "&" : "", heading(value), '\n');
        for (const php::Entry& entry : value.entries) {
            text += cat(margin, "  [", keyText(value, entry), "]=>\n");
            dump(entry.value, indent + 2);
        }
        text += value.isArray() || value.isObject() ? margin + "}\n" : "";
        m_open.erase(&value);
    }

    php::References m_references;
    std::map<std::uint64_t, std::size_t> m_objectNumbers;
    std::set<std::uint64_t> m_shared;
    std::set<const Value*> m_open;
};

} // namespace

class SerializationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreesWithTheCorpus() {
        const std::string path = corpusFile("php-values.jsonl");
        if (path.empty()) {
            QSKIP("The corpus is not here.");
        }
        const std::vector<std::string> lines = split(readFile(path), '\n');
        QVERIFY(lines.size() > 100);
        for (const std::string& line : lines) {
            const Value sample = php::decodeJson(line);
            const std::string bytes = *fromBase64(sample["serialized_base64"].text);
            if (sample["invalid"].isTrue()) {
                VERIFY_CONTAINS(sample["name"].text + errorOf([&] { php::unserialize(bytes); }), "damaged at byte");
                continue;
            }
            const Value value = php::unserialize(bytes);
            COMPARE_TEXT(php::serialize(value), bytes);
            if (!sample["needs_class"].isTrue()) {
                COMPARE_TEXT(VarDump(value).text, sample.find("var_dump_base64")
                                                      ? *fromBase64(sample["var_dump_base64"].text)
                                                      : sample["var_dump"].text);
            }
        }
    }

    void randomValuesSurvivePhpByteForByte() {
        Dice dice(1);
        Value all = Value::array();
        for (int count = 0; count < 3000; ++count) {
            all.append(randomValue(dice, 4, true));
        }
        const std::string bytes = php::serialize(all);
        COMPARE_TEXT(throughPhp("serialize(unserialize($in))", bytes), bytes);
        COMPARE_TEXT(php::serialize(php::unserialize(bytes)), bytes);
    }

    void phpsOwnObjectsAndReferencesSurviveByteForByte() {
        const std::string bytes = throughPhp(R"((function () {
            eval('enum Suit { case Hearts; case Spades; } class Base { private $a; protected $b; public $c;
                  function fill($f) { $this->a = $f(); $this->b = $f(); $this->c = $f(); } }
                  class Child extends Base { private $a = 1; }');
            mt_srand(5);
            $objects = [];
            $make = function ($depth) use (&$make, &$objects) {
                switch (mt_rand(0, $depth > 0 ? 7 : 3)) {
                    case 0: return pack('N', mt_rand());
                    case 1: return Suit::cases()[mt_rand(0, 1)];
                    case 2: return $objects ? $objects[mt_rand(0, count($objects) - 1)] : -INF;
                    case 3: return new DateTimeImmutable('@' . mt_rand());
                    case 4: $list = [$make($depth - 1), $make($depth - 1)]; $list[] = &$list[0]; return $list;
                    case 5: return new ArrayObject([$make($depth - 1)]);
                    default: $objects[] = $object = new Child(); $object->fill(fn () => $make($depth - 1)); return $object;
                }
            };
            return serialize(array_map(fn () => $make(4), range(1, 300)));
        })())",
                                             "");
        QVERIFY(bytes.size() > 20'000 && contains(bytes, ";R:") && contains(bytes, ";r:") && contains(bytes, ";E:"));
        COMPARE_TEXT(php::serialize(php::unserialize(bytes)), bytes);
    }

    void writesAndReadsJsonAsPhpDoes() {
        Dice dice(2);
        Value all = Value::array();
        for (int count = 0; count < 3000; ++count) {
            all.append(randomValue(dice, 4, false));
        }
        const std::string json = php::encodeJson(all, php::JsonWriter::Escapes::SlashesAndUnicode);
        COMPARE_TEXT(json, throughPhp("json_encode(unserialize($in))", php::serialize(all)));
        COMPARE_TEXT(php::encodeJson(all, php::JsonWriter::Escapes::Slashes),
                     throughPhp("json_encode(unserialize($in), JSON_UNESCAPED_UNICODE)", php::serialize(all)));
        COMPARE_TEXT(php::serialize(php::decodeJson(json)), throughPhp("serialize(json_decode($in, true))", json));
    }

    void damagedTextIsRefusedOrReadConsistently() {
        Dice dice(3);
        int refused = 0;
        for (int round = 0; round < 20000; ++round) {
            std::string bytes = php::serialize(randomValue(dice, 3, true));
            const auto place = static_cast<std::size_t>(dice.below(static_cast<int>(bytes.size())));
            bytes.replace(place, static_cast<std::size_t>(dice.below(3)),
                          dice.pick({"", "9", "r:1;", "R:2;", "C:1:\"A\":2:{N;}", "\"", "{"}));
            std::string again;
            if (errorOf([&] { again = php::serialize(php::unserialize(bytes)); }).empty()) {
                COMPARE_TEXT(php::serialize(php::unserialize(again)), again);
            } else {
                ++refused;
            }
        }
        QVERIFY(refused > 10000);
    }

    void refusesNestingPastTheLimit() {
        std::string deep;
        for (int level = 0; level < 100000; ++level) {
            deep += "a:1:{i:0;";
        }
        VERIFY_CONTAINS(errorOf([&] { php::unserialize(deep); }), "limit of 512");
        VERIFY_CONTAINS(errorOf([] { php::decodeJson(std::string(100000, '[')); }), "limit of 512");
    }

    void referencesAreRenumberedAfterAnEdit() {
        Value value = php::unserialize(R"(a:3:{i:0;N;i:1;O:8:"stdClass":0:{}i:2;r:3;})");
        value.set("0", php::unserialize("a:1:{i:0;b:1;}"));
        COMPARE_TEXT(php::serialize(value), R"(a:3:{i:0;a:1:{i:0;b:1;}i:1;O:8:"stdClass":0:{}i:2;r:4;})");
    }

    void referencesCannotMultiplyWithoutEnd() {
        std::string bytes = R"(a:60:{i:0;O:1:"A":0:{})";
        for (int level = 1, slot = 2; level < 60; slot += level++ == 1 ? 1 : 3) {
            bytes += cat("i:", level, R"(;O:1:"A":2:{s:1:"a";r:)", slot, R"(;s:1:"b";r:)", slot, ";}");
        }
        const Value value = php::unserialize(bytes + '}');
        php::JsonWriter json;
        writePlainJson(json, value, value);
        const std::string text = json.take();
        VERIFY_CONTAINS(text, R"([{"__class":"A"},{"__class":"A","a":{"__class":"A"},"b":{"__class":"A"}})");
        QVERIFY(contains(text, "__reference") && text.size() < 64'000'000);
    }
};

const bool serializationSuite = registerSuite<SerializationTest>();

} // namespace qs::test

#include "serialization_test.moc"
