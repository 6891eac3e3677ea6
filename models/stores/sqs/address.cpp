#include "stores/sqs/address.h"

#include "base/error.h"
#include "base/text.h"

#include <QDir>
#include <QUrl>

namespace qs::sqs {
namespace {

constexpr std::string_view fifoEnding = ".fifo";

std::string variable(const char* name) {
    return qEnvironmentVariable(name).toStdString();
}

/// QSettings would read the slashes, commas and semicolons in a secret as its own syntax.
Credentials readProfile(const char* pathVariable, const char* usualName, const std::string& section) {
    QFile file(qEnvironmentVariable(pathVariable, QDir::homePath() + u"/.aws/"_qs + QLatin1String(usualName)));
    Credentials found;
    bool inside = false;
    for (const std::string& line : split(file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "", '\n')) {
        inside = line.starts_with('[') ? line.starts_with(cat('[', section, ']')) : inside;
        const std::size_t equals = line.find('=');
        for (const auto& [name, field] : {std::pair{"aws_access_key_id", &found.key},
                                          {"aws_secret_access_key", &found.secret},
                                          {"aws_session_token", &found.token}}) {
            if (inside && equals != notFound && trimmed(std::string_view(line).substr(0, equals)) == name) {
                *field = trimmed(std::string_view(line).substr(equals + 1));
            }
        }
    }
    return found;
}

bool isComplete(const Credentials& credentials) {
    return !credentials.key.empty() && !credentials.secret.empty();
}

} // namespace

std::string originOf(std::string_view url) {
    const QUrl parsed(toQString(url), QUrl::StrictMode);
    if (!parsed.isValid() || parsed.host().isEmpty() || (parsed.scheme() != u"http" && parsed.scheme() != u"https")) {
        return {};
    }
    return parsed.toString(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment)
        .toStdString();
}

std::string Address::urlOf(std::string_view queue) const {
    if (contains(queue, "://")) {
        if (const std::string origin = originOf(queue);
            origin.empty() || (origin != endpoint && origin != originOf(prefix))) {
            throw Error(cat("The queue ", queue, " is not at the configured endpoint, ", endpoint, '.'));
        }
        return std::string(queue);
    }
    const bool fifo = queue.ends_with(fifoEnding);
    queue.remove_suffix(fifo ? fifoEnding.size() : 0);
    return cat(prefix, '/', queue, queue.ends_with(suffix) ? "" : suffix, fifo ? fifoEnding : "");
}

std::string Address::nameOf(std::string_view url) const {
    std::string_view name = url.substr(url.rfind('/') + 1);
    const bool fifo = name.ends_with(fifoEnding);
    name.remove_suffix(fifo ? fifoEnding.size() : 0);
    name.remove_suffix(name.size() > suffix.size() && name.ends_with(suffix) ? suffix.size() : 0);
    const std::string shortest = cat(name, fifo ? fifoEnding : "");
    return urlOf(shortest) == url ? shortest : std::string(url);
}

Credentials credentialsFor(const Address& address) {
    Credentials found = address.credentials;
    if (!isComplete(found) && address.profile.empty()) {
        found = {variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY"), variable("AWS_SESSION_TOKEN")};
    }
    std::string profile = address.profile.empty() ? variable("AWS_PROFILE") : address.profile;
    profile = profile.empty() ? "default" : profile;
    if (!isComplete(found)) {
        found = readProfile("AWS_SHARED_CREDENTIALS_FILE", "credentials", profile);
    }
    if (!isComplete(found)) {
        found = readProfile("AWS_CONFIG_FILE", "config", profile == "default" ? profile : "profile " + profile);
    }
    if (!isComplete(found)) {
        throw Error(cat("No keys for SQS were found, and the AWS profile \"", profile, "\" has none."),
                    "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. For a role or single sign-on, `aws configure "
                    "export-credentials --format env` prints them.");
    }
    return found;
}

bool isMetadataAddress(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("\0\0\0\0\0\0\0\0\0\0\xff\xff"sv)) {
        bytes.remove_prefix(12);
    }
    // 169.254.0.0/16, and fd00:ec2::/32.
    return bytes.starts_with(bytes.size() == 4 ? "\xa9\xfe"sv : "\xfd\0\x0e\xc2"sv);
}

} // namespace qs::sqs
