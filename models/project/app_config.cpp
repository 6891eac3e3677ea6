#include "project/app_config.h"

#include "base/error.h"
#include "base/text.h"

#include <QDir>
#include <QRegularExpression>
#include <QTimeZone>
#include <QVersionNumber>

namespace qs {
namespace {

using php::Value;
using Fields = std::initializer_list<std::pair<std::string, Value>>;

Value mapOf(Fields fields) {
    Value map = Value::array();
    for (const auto& [key, value] : fields) {
        map.add(key, value);
    }
    return map;
}

std::string installedVersion(const std::string& folder) {
    QFile source(toQString(folder + "/vendor/laravel/framework/src/Illuminate/Foundation/Application.php"));
    static const QRegularExpression constant(uR"(const VERSION = '([\d.]+)')"_qs);
    return source.open(QIODevice::ReadOnly)
               ? constant.match(QString::fromUtf8(source.read(8000))).captured(1).toStdString()
               : "";
}

/// Reads variables as the skeleton's config files do, and notes the defaults that it had to take.
class Skeleton {
public:
    Skeleton(const DotEnv& env, const std::string& folder)
        : m_env(env),
          m_folder(folder),
          m_slim(folder.empty() || QFile::exists(toQString(folder + "/bootstrap/providers.php"))) {}

    AppConfig read() {
        Value values = mapOf({{"version", Value::string(m_folder.empty() ? "" : installedVersion(m_folder))},
                              {"base_path", Value::string(m_folder)}});
        Value previousKeys = Value::array();
        for (std::string& key : split(given({"APP_PREVIOUS_KEYS"}).text, ',')) {
            previousKeys.append(Value::string(std::move(key)));
        }
        values.add("app", mapOf({{"env", m_folder.empty() ? given({"APP_ENV"}) : orAssumed({"APP_ENV"}, "production")},
                                 {"timezone", orAssumed({"APP_TIMEZONE"}, "UTC")},
                                 {"key", given({"APP_KEY"})},
                                 {"previous_keys", previousKeys}}));
        values.add("queue", queue()).add("cache", cache());
        if (!m_folder.empty()) {
            values.add("database", database());
            if (values["queue"]["default"].text == "redis" || values["cache"]["driver"].text == "redis") {
                values.add("redis", redis()).add("horizon", horizon());
            }
        }
        return {std::move(values), std::move(m_assumed)};
    }

private:
    Value given(std::initializer_list<std::string_view> names) const {
        for (const std::string_view name : names) {
            if (auto value = m_env.get(name)) {
                return Value::string(std::move(*value));
            }
        }
        return {};
    }

    Value orAssumed(std::initializer_list<std::string_view> names, const std::string& fallback) {
        if (Value value = given(names); !value.text.empty()) {
            return value;
        }
        m_assumed.emplace_back(*names.begin(), fallback);
        return Value::string(fallback);
    }

    Value queue() {
        const Value name = orAssumed({"QUEUE_CONNECTION"}, m_slim ? "database" : "sync");
        Value connections = mapOf({{"database", mapOf({{"driver", Value::string("database")},
                                                       {"connection", given({"DB_QUEUE_CONNECTION"})},
                                                       {"table", orAssumed({"DB_QUEUE_TABLE", "QUEUE_TABLE"}, "jobs")},
                                                       {"queue", orAssumed({"DB_QUEUE"}, "default")},
                                                       {"retry_after", orAssumed({"DB_QUEUE_RETRY_AFTER"}, "90")}})}});
        if (name.text != "database") {
            connections.add(name.text, m_folder.empty() ? Value() : broker(name.text).add("driver", name));
        }
        return mapOf({{"default", name},
                      {"connections", connections},
                      {"failed", mapOf({{"driver", orAssumed({"QUEUE_FAILED_DRIVER"}, "database-uuids")},
                                        {"table", orAssumed({"QUEUE_FAILED_TABLE"}, "failed_jobs")}})}});
    }

    Value broker(const std::string& driver) {
        if (driver == "sqs") {
            return mapOf({{"key", given({"AWS_ACCESS_KEY_ID", "SQS_KEY"})},
                          {"secret", given({"AWS_SECRET_ACCESS_KEY", "SQS_SECRET"})},
                          {"token", given({"AWS_SESSION_TOKEN"})},
                          {"profile", given({"AWS_PROFILE"})},
                          {"region", given({"AWS_DEFAULT_REGION", "SQS_REGION"})},
                          {"prefix", given({"SQS_PREFIX"})},
                          {"suffix", given({"SQS_SUFFIX"})},
                          {"queue", orAssumed({"SQS_QUEUE"}, "default")}});
        }
        if (driver == "beanstalkd") {
            return mapOf({{"host", orAssumed({"BEANSTALKD_QUEUE_HOST"}, "localhost")},
                          {"port", given({"BEANSTALKD_QUEUE_PORT"})},
                          {"queue", orAssumed({"BEANSTALKD_QUEUE"}, "default")},
                          {"retry_after", orAssumed({"BEANSTALKD_QUEUE_RETRY_AFTER"}, "90")}});
        }
        return driver != "redis" ? Value::array()
                                 : mapOf({{"connection", given({"REDIS_QUEUE_CONNECTION", "QUEUE_REDIS_CONNECTION"})},
                                          {"queue", orAssumed({"REDIS_QUEUE"}, "default")},
                                          {"retry_after", orAssumed({"REDIS_QUEUE_RETRY_AFTER"}, "90")}});
    }

    Value redis() {
        Value usual = mapOf({{"url", given({"REDIS_URL"})},
                             {"host", orAssumed({"REDIS_HOST"}, "127.0.0.1")},
                             {"port", given({"REDIS_PORT"})},
                             {"username", given({"REDIS_USERNAME"})},
                             {"password", given({"REDIS_PASSWORD"})}});
        Value cached = usual;
        // An upgraded application keeps the config files, and so the prefix, that it began with.
        QFile config(toQString(m_folder + "/config/database.php"));
        const bool hyphens = config.open(QIODevice::ReadOnly) && config.readAll().contains("-database-");
        const Value prefix = given({"REDIS_PREFIX"});
        return mapOf(
            {{"options", mapOf({{"prefix", prefix.isString()
                                               ? prefix
                                               : orAssumed({"REDIS_PREFIX"}, hyphens ? slug(u'-') + "-database-"
                                                                                     : slug(u'_') + "_database_")}})},
             {"default", usual.add("database", orAssumed({"REDIS_DB"}, "0"))},
             {"cache", cached.add("database", orAssumed({"REDIS_CACHE_DB"}, "1"))}});
    }

    Value horizon() {
        return QFile::exists(toQString(m_folder + "/config/horizon.php"))
                   ? mapOf({{"prefix", orAssumed({"HORIZON_PREFIX"}, slug(u'_') + "_horizon:")}})
                   : Value();
    }

    /// Str::slug() of the application's name.
    std::string slug(QChar separator) const {
        static const QRegularExpression dropped(uR"([^a-z0-9\s_-])"_qs);
        static const QRegularExpression gaps(uR"([\s_-]+)"_qs);
        const QString name =
            toQString(m_env.get("APP_NAME").value_or("laravel")).normalized(QString::NormalizationForm_KD);
        return name.toLower().remove(dropped).split(gaps, Qt::SkipEmptyParts).join(separator).toStdString();
    }

    /// The default prefix has changed three times, so none is assumed.
    Value cache() {
        const Value store = orAssumed({"CACHE_STORE", "CACHE_DRIVER"}, m_slim ? "database" : "file");
        if (store.text == "redis") {
            return mapOf(
                {{"name", store},
                 {"driver", store},
                 {"prefix", given({"CACHE_PREFIX"})},
                 {"connection", Value::string(m_env.get("REDIS_CACHE_CONNECTION").value_or("cache"))},
                 {"lock_connection", Value::string(m_env.get("REDIS_CACHE_LOCK_CONNECTION").value_or("default"))}});
        }
        return mapOf({{"name", store},
                      {"driver", store},
                      {"prefix", given({"CACHE_PREFIX"})},
                      {"connection", given({"DB_CACHE_CONNECTION"})},
                      {"table", given({"DB_CACHE_TABLE"})},
                      {"lock_connection", given({"DB_CACHE_LOCK_CONNECTION"})},
                      {"lock_table", given({"DB_CACHE_LOCK_TABLE"})},
                      {"path", Value::string(m_folder.empty() ? "" : m_folder + "/storage/framework/cache/data")}});
    }

    Value database() {
        const Value name = orAssumed({"DB_CONNECTION"}, m_slim ? "sqlite" : "mysql");
        Value connection =
            mapOf({{"driver", name}, {"url", given({"DB_URL", "DATABASE_URL"})}, {"prefix", given({"DB_PREFIX"})}});
        if (name.text == "sqlite") {
            connection.add("database", orAssumed({"DB_DATABASE"}, "database/database.sqlite"));
        } else {
            connection.add("host", orAssumed({"DB_HOST"}, "127.0.0.1"))
                .add("port", given({"DB_PORT"}))
                .add("unix_socket", given({"DB_SOCKET"}));
            connection.add("database", orAssumed({"DB_DATABASE"}, m_slim ? "laravel" : "forge"));
            connection.add("username", orAssumed({"DB_USERNAME"}, m_slim ? "root" : "forge"))
                .add("password", given({"DB_PASSWORD"}));
            connection.add("sslmode", given({"DB_SSLMODE"})).add("sslrootcert", given({"MYSQL_ATTR_SSL_CA"}));
        }
        return mapOf({{"default", name}, {"connections", mapOf({{name.text, connection}})}});
    }

    const DotEnv& m_env;
    const std::string& m_folder;
    /// The skeleton of Laravel 11 and later, whose defaults differ.
    bool m_slim;
    std::vector<std::pair<std::string, std::string>> m_assumed;
};

/// From "12.41", "12", or "Lumen (10.0.4) (Laravel Components ^10.0)".
std::optional<LaravelVersion> versionIn(const std::string& text) {
    static const QRegularExpression number(uR"(\d+(\.\d+)*)"_qs);
    const QVersionNumber version = QVersionNumber::fromString(number.match(toQString(text)).captured());
    if (version.majorVersion() < 8) {
        return std::nullopt;
    }
    return LaravelVersion{version.majorVersion(), version.segmentCount() > 1 ? version.minorVersion() : 999};
}

LockKeyFormat lockKeyFormatOf(LaravelVersion version) {
    if (version.first <= 10) {
        return LockKeyFormat::Joined;
    }
    if (version >= LaravelVersion{12, 54}) {
        return LockKeyFormat::Hashed;
    }
    return version >= LaravelVersion{12, 41} ? LockKeyFormat::Named : LockKeyFormat::Separated;
}

} // namespace

AppConfig askApplication(const PhpCommand& command, const std::stop_token& stop) {
    Bridge bridge(command, mapOf({{"mode", Value::string("describe")}}));
    return {awaitMessage(bridge, stop)};
}

AppConfig assumeFromEnv(const DotEnv& env, const std::string& folder) {
    return Skeleton(env, folder).read();
}

Settings settingsOf(const AppConfig& config, const std::string& connection, const SourceRequest& request) {
    const Value& app = config.values["app"];
    const Value& queue = config.values["queue"]["connections"][connection];
    const Value& cache = config.values["cache"];
    const auto version =
        versionIn(request.laravelVersion.empty() ? config.values["version"].text : request.laravelVersion);
    Settings settings{.connection = request.connection.empty() ? connection : request.connection,
                      .defaultQueue = queue["queue"].text.empty() ? "default" : queue["queue"].text,
                      .timeZone = app["timezone"].text,
                      .production = app["env"].text == "production",
                      .cachePrefix = request.cachePrefix || !cache["prefix"].isString() ? request.cachePrefix
                                                                                        : cache["prefix"].text,
                      .lockKeyFormat = version ? std::optional(lockKeyFormatOf(*version)) : std::nullopt,
                      .laravelVersion = version,
                      .cacheStore = cache["name"].text,
                      .cacheIsInDatabase = cache["driver"].text == "database",
                      .fixedNow = request.now};
    if (!request.laravelVersion.empty() && !settings.lockKeyFormat) {
        throw Error(cat('"', request.laravelVersion, "\" is not a Laravel version from 8 on."),
                    "Write 10, 12 or 12.41.");
    }
    const auto retryAfter = queue["retry_after"].isNull() ? 60 : queue["retry_after"].toInteger();
    if (!retryAfter || *retryAfter < 1 || *retryAfter > longestSpan) {
        throw Error(cat("The queue's retry_after", queue["driver"].text == "database" ? " (DB_QUEUE_RETRY_AFTER)" : "",
                        " must be a number of seconds."));
    }
    settings.retryAfter = *retryAfter;
    if (settings.timeZone != "UTC" && !QTimeZone(QByteArray::fromStdString(settings.timeZone)).isValid()) {
        throw Error(cat("The application's time zone (APP_TIMEZONE), \"", settings.timeZone, "\", is not known here."));
    }
    std::vector<std::string> keys{request.appKey, app["key"].text};
    for (const php::Entry& key : app["previous_keys"].entries) {
        keys.push_back(key.value.text);
    }
    std::erase(keys, "");
    std::ranges::for_each(keys, [&](const std::string& key) { settings.keys.add(key); });
    return settings;
}

} // namespace qs
