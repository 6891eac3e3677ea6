#include "payload/arguments.h"
#include "payload/closure.h"
#include "payload/php_source.h"
#include "php/serialization.h"
#include "queue/exception.h"
#include "queue/inspection.h"

#include <cstdlib>

namespace {

void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

std::optional<qs::php::Value> readStrictly(std::string_view bytes) {
    try {
        return qs::php::unserialize(bytes);
    } catch (const qs::Error&) {
        return std::nullopt;
    }
}

void showEveryWay(qs::Recovered recovered) {
    const qs::Inspection inspection(std::move(recovered), {.strict = true}, qs::Secrets::Masked);
    const auto& damage = inspection.recovered.damage;
    require(!damage || damage->offset <= (inspection.recovered.damageIsInCommand ? inspection.recovered.commandBytes
                                                                                 : inspection.recovered.bytes)
                                             .size());
    qs::php::JsonWriter json;
    qs::writePlainJson(json, inspection.data, inspection.data);
    qs::php::indentJson(json.take());
    qs::outlineValue(inspection.data);
    qs::phpSourceOf(inspection.data);
    qs::summarizeData(inspection.data);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string_view bytes(data, size);
    if (const auto value = readStrictly(bytes)) {
        const std::string again = qs::php::serialize(*value);
        require(qs::php::serialize(qs::php::unserialize(again)) == again);
    }
    showEveryWay(qs::recoverPasted(bytes, {}));
    showEveryWay(qs::recoverStored(bytes, {}));
    qs::parseTraces(bytes);
    qs::dedented(bytes);
    return 0;
}
