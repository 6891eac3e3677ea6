#pragma once

#include "queue/job.h"
#include "queue/settings.h"
#include "stores/sqs/address.h"

namespace qs::sqs {

/// From Laravel 13.9 a message may only point at a payload in the application's cache, which its PHP can reach.
struct Overflow {
    const Address& address;
    const Settings& settings;
    const std::stop_token& stop;

    /// With the payload in place of the pointer, if it can be had.
    Job resolved(Job row) const;
    /// For a job that is over, if the application wants that.
    void forget(const Job& row) const;
    /// The message as it was received.
    static std::string bodyOf(const Job& row);
};

} // namespace qs::sqs
