#include "app/command.h"

int main(int argc, char** argv) {
    return qs::runCommandLine(argc, argv);
}
