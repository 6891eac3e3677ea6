#pragma once

#include "payload/payload.h"

namespace qs {

/// A new value for an argument that is text, a number, true, false or null.
struct ArgumentEdit {
    /// "order.total", or "author.id" for a model.
    std::string path;
    /// Text stays text. For any other argument this is JSON, and for a null it may be either.
    std::string value;
};

using ArgumentEdits = std::vector<ArgumentEdit>;

/// The arguments that can be edited, with their values now.
ArgumentEdits editableArguments(const Payload& payload);

/// Changes the command and the envelope; an encrypted command is encrypted again. Throws an Error that names the cause.
void applyEdits(Payload& payload, const ArgumentEdits& edits, const php::Keyring& keys);

} // namespace qs
