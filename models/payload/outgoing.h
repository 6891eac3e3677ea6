#pragma once

#include "payload/command.h"
#include "payload/job_options.h"
#include "php/keyring.h"

/// Writing payloads, as Laravel's dispatcher and queue:retry do.
namespace qs {

std::string randomUuid();
/// Sorts by time, like the ids of Laravel's batches.
std::string orderedUuid();

struct OutgoingJob {
    php::Value command;
    /// They go into the envelope, ahead of those in the command's own properties.
    JobOptions options;
    /// The ciphertext of the job that led to this one, if that was encrypted: this one then is, too.
    std::string encryptedLike;
};

struct EnvelopeFields {
    std::string uuid;
    JobOptions options;
    UnixTime createdAt = 0;
    std::optional<Seconds> delay;
    bool encrypted = false;
};

/// Throws Error when the job cannot be stored.
std::string writePayload(const OutgoingJob& job, const EnvelopeFields& fields, const php::Keyring& keys);

/// The bytes that queue:retry pushes for this envelope.
std::string retriedPayload(php::Value envelope, std::optional<UnixTime> renewedDeadline);

php::Value modelIdentifier(const ModelReference& model);

/// Makes `links` follow `head`. `queue` is for the links that name none.
OutgoingJob chainJobs(OutgoingJob head, std::vector<OutgoingJob> links, const std::string& queue,
                      php::Value catchCallbacks);
/// The first of the command's remaining links, carrying the rest. Throws Error when it cannot be read.
std::optional<OutgoingJob> nextLink(const php::Value& command);

/// A callback, of a batch or a chain, that dispatches `job`: `[Bus::chain([$job]), 'dispatch']` in PHP.
php::Value dispatchingCallback(OutgoingJob job);
/// The job that a callback dispatches; empty for a closure and for anything else that only PHP can call.
std::optional<OutgoingJob> jobOfCallback(const php::Value& callback);

} // namespace qs
