#include "base/os.h"

#include <sys/mman.h>
#include <sys/prctl.h>

#include <csignal>

namespace qs::os {

void dieWithParent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int openAnonymousFile() {
    return memfd_create("queuescope", MFD_CLOEXEC);
}

} // namespace qs::os
