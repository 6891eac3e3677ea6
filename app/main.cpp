#include "app/command.h"
#include "project/ssh/askpass.h"

int main(int argc, char** argv) {
    const auto asked = qs::ssh::runAsAskpass(argc, argv);
    return asked ? *asked : qs::runCommandLine(argc, argv);
}
