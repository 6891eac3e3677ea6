#!/usr/bin/env bash
# Builds the tests with sanitizers in build/address or build/thread, and runs them. Run ./run test first.
# Usage: tests/sanitize.sh address|thread [ctest's arguments]
set -euo pipefail
cd "$(dirname "$0")/.."
case ${1:-} in
address)
    flags='-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'
    suites=.
    ;;
thread)
    # Qt is not instrumented, so its own locks would be reported as races. The engine uses the standard library's.
    flags=-fsanitize=thread
    suites='engine|runner|promises'
    ;;
*)
    echo "Usage: $0 address|thread [ctest's arguments]" >&2
    exit 2
    ;;
esac
out=build/$1
cmake -B "$out" -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-g1 $flags"
cmake --build "$out" --parallel "$(nproc)" --target queuescope_tests
ln -sfn ../moto "$out/moto"
export LSAN_OPTIONS=suppressions=$PWD/tests/leaks.supp:print_suppressions=0
# ThreadSanitizer takes the parent of a vfork() for its child.
export TSAN_OPTIONS=halt_on_error=1:die_after_fork=0
ctest --test-dir "$out" --output-on-failure --parallel 2 -R "$suites" "${@:2}"
