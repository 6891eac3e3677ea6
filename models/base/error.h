#pragma once

#include <stdexcept>
#include <string>

namespace qs {

/// Something the user must be told: what went wrong, and what to try.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, const std::string& advice = {})
        : std::runtime_error(message), m_advice(advice) {}

    std::string advice() const { return m_advice.what(); }
    std::string withAdvice() const { return advice().empty() ? what() : std::string(what()) + " " + advice(); }

private:
    // Unlike a string, this can be copied without throwing.
    std::runtime_error m_advice;
};

/// The database could not do its part. That says nothing about the job at hand, and may pass.
class StoreError : public Error {
public:
    using Error::Error;
};

/// The caller asked for the work to stop.
class Cancelled : public StoreError {
public:
    Cancelled() : StoreError("Cancelled.") {}
};

} // namespace qs
