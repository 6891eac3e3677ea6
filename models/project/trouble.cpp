#include "project/trouble.h"

#include "base/error.h"

namespace qs {

std::string troubleWith(const std::function<void()>& attempt) {
    try {
        attempt();
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        return error.withAdvice();
    }
    return {};
}

} // namespace qs
