#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace qs {

/// Takes off what a copy put around a payload or a serialized value: quotes, escapes, a code fence, the row that it
/// was a column of. It adds a sentence to `steps` for each, and leaves text that it does not recognise as it is.
std::string unwrapPasted(std::string_view text, std::vector<std::string>& steps);

} // namespace qs
