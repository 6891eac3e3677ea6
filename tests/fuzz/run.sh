#!/usr/bin/env bash
# Fuzzes the payload readers under ASan and UBSan. Needs clang-19 and libclang-rt-19-dev.
# Usage: tests/fuzz/run.sh [SECONDS] [FOLDER OF SEEDS]...
set -euo pipefail
cd "$(dirname "$0")/../.."
out=build/fuzz
mkdir -p "$out/corpus"
printf '#include "%s"\n' models/base/{text,words}.cpp models/{php,payload}/*.cpp \
    models/queue/{exception,inspection,notes}.cpp tests/fuzz/reader_fuzz.cpp >"$out/all.cpp"
read -ra libraries <<<"$(pkg-config --cflags --libs Qt6Core libcrypto)"
clang++-19 -std=c++20 -O1 -gline-tables-only -fPIC -w -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer,address,undefined \
    -fno-sanitize-recover=all -I. -Imodels "$out/all.cpp" "${libraries[@]}" -lsimdjson -o "$out/reader_fuzz"
"$out/reader_fuzz" -max_total_time="${1:-60}" -max_len=2000 -timeout=10 -dict=tests/fuzz/php.dict \
    -artifact_prefix="$out/" "$out/corpus" "${@:2}"
