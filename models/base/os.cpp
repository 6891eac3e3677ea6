#include "base/os.h"

#include <malloc.h>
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

void returnLargeBlocks() {
    mallopt(M_MMAP_THRESHOLD, 1'000'000);
    mallopt(M_TRIM_THRESHOLD, 4'000'000);
}

} // namespace qs::os
