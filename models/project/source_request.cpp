#include "project/source_request.h"

namespace qs {

SourceRequest filledIn(SourceRequest request, const SourceRequest& earlier) {
    request.usePhp = request.usePhp && (!request.phpCommand.empty() || earlier.usePhp);
    for (const auto field : {&SourceRequest::envFile, &SourceRequest::connection, &SourceRequest::laravelVersion,
                             &SourceRequest::phpCommand, &SourceRequest::databaseHost}) {
        request.*field = (request.*field).empty() ? earlier.*field : request.*field;
    }
    for (const auto field : {&SourceRequest::cachePrefix, &SourceRequest::tablePrefix}) {
        request.*field = request.*field ? request.*field : earlier.*field;
    }
    request.readOnly = request.readOnly || earlier.readOnly;
    return request;
}

} // namespace qs
