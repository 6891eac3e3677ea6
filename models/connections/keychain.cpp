#include "connections/keychain.h"

#include "base/text.h"
#include "connections/main_thread.h"

#include <qt6keychain/keychain.h>

namespace qs::keychain {
namespace {

/// What was read, if the job succeeded. QtKeychain's jobs all belong to one thread.
template <typename Job>
std::optional<std::string> runJob(const std::string& entry, const std::string& secret, const std::stop_token& stop) {
    const auto start = [entry, secret](const auto& deliver) {
        auto* job = new Job(u"Queuescope"_qs);
        job->setKey(toQString(entry));
        job->setInsecureFallback(false);
        if constexpr (std::is_same_v<Job, QKeychain::WritePasswordJob>) {
            job->setTextData(toQString(secret));
        }
        QObject::connect(job, &QKeychain::Job::finished, [job, deliver] {
            std::string text;
            if constexpr (std::is_same_v<Job, QKeychain::ReadPasswordJob>) {
                text = job->textData().toStdString();
            }
            deliver(job->error() == QKeychain::NoError ? std::optional(text) : std::nullopt);
        });
        job->start();
    };
    return awaitFromMainThread<std::optional<std::string>>(start, stop);
}

} // namespace

std::optional<std::string> read(const std::string& entry, const std::stop_token& stop) {
    const auto secret = runJob<QKeychain::ReadPasswordJob>(entry, {}, stop);
    return secret > "" ? secret : std::nullopt;
}

bool write(const std::string& entry, const std::string& secret, const std::stop_token& stop) {
    return runJob<QKeychain::WritePasswordJob>(entry, secret, stop).has_value();
}

void erase(const std::string& entry, const std::stop_token& stop) {
    runJob<QKeychain::DeletePasswordJob>(entry, {}, stop);
}

} // namespace qs::keychain
