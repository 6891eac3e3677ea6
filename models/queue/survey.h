#pragma once

#include "queue/decoded_job.h"
#include "queue/workspace.h"

namespace qs {

/// Visits each row with its payload, and then those added meanwhile: a job that is released during a scan gets a new
/// row behind its end, and would else be missed. `visit` may run on another thread, and must not use the stores.
void surveyJobs(Workspace& workspace, JobKind kind, const std::function<void(const DecodedJob&)>& visit);

/// Why a job may be waiting that a survey does not find; empty when it finds them all.
std::string whyJobsMayBeUnseen(Workspace& workspace);

} // namespace qs
