#pragma once

#include "queue/job.h"

#include <functional>
#include <vector>

namespace qs {

enum class Detail {
    /// Neither payload nor exception.
    Columns,
    Payload,
    Everything,
};

/// Text that every wanted row has in one of these columns, in either case, unless its payload is encrypted.
struct Narrowing {
    /// The base64 of {"iv":, with which every ciphertext starts.
    static constexpr std::string_view ciphertextStart = "eyJpdiI6";

    /// Letters, digits and punctuation that no JSON writer escapes.
    std::string marker;
    bool inPayload = false;
    bool inException = false;
    bool inQueue = false;
};

struct Scan {
    bool newestFirst = false;
    std::optional<std::string> queue;
    Detail detail = Detail::Everything;
    /// A store may ignore this: the filter judges every row that it is given.
    std::optional<Narrowing> narrowing;
    /// A store that can tell says now and then how far it is, from 0 to 1, while no read is open.
    std::function<void(double)> progress;
};

/// Gets rows a slice at a time, while no read is open. Returns false to stop.
using SliceVisitor = std::function<bool(std::vector<Job>&)>;

} // namespace qs
