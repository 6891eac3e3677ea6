#include "stores/mixed/layout.h"

#include "base/text.h"
#include "base/words.h"
#include "stores/beanstalk/job_store.h"
#include "stores/beanstalk/tubes.h"
#include "stores/redis/job_reader.h"
#include "stores/sqs/job_store.h"

#include <QUrl>

namespace qs::mixed {

Connection::Connection(Settings ownSettings, QueuePlace ownPlace)
    : settings(std::move(ownSettings)),
      place(std::move(ownPlace)),
      sightings(std::make_shared<redis::Sightings>()),
      memory(std::make_shared<sqs::Memory>()) {}

std::string Connection::location() const {
    if (const auto* keys = std::get_if<redis::Place>(&place)) {
        return cat(keys->address.text(), keys->prefix.empty() ? "" : "?prefix=", keys->prefix);
    }
    if (const auto* account = std::get_if<sqs::Address>(&place)) {
        return cat(account->prefix, account->suffix.empty() ? "" : "/*", account->suffix);
    }
    return table() ? cat(table()->name, " in ", table()->address.text())
                   : beanstalk::locationOf(std::get<net::Endpoint>(place));
}

bool Connection::isOnThisMachine() const {
    if (const auto* keys = std::get_if<redis::Place>(&place)) {
        return keys->address.nodes.front().isOnThisMachine();
    }
    if (const auto* account = std::get_if<sqs::Address>(&place)) {
        return net::isLoopback(QUrl(toQString(account->endpoint)).host().toStdString());
    }
    return table() ? table()->address.isOnThisMachine() : std::get<net::Endpoint>(place).isOnThisMachine();
}

std::string Connection::product() const {
    return std::array{"", "Redis", "SQS", "Beanstalkd"}.at(place.index());
}

Inabilities Connection::inabilities() const {
    if (std::holds_alternative<sqs::Address>(place)) {
        return sqs::inabilities();
    }
    return std::holds_alternative<net::Endpoint>(place) ? beanstalk::inabilities() : Inabilities();
}

std::string Connection::blindSpot() const {
    if (std::holds_alternative<net::Endpoint>(place)) {
        return cat("Beanstalkd cannot list its jobs, so only those among ", words::number(beanstalk::browsedIds),
                   " ids are found.");
    }
    return std::holds_alternative<sqs::Address>(place)
               ? "SQS cannot list the jobs that wait: its queues can only be sampled or purged."
               : "";
}

} // namespace qs::mixed
