#!/usr/bin/env bash
# Usage: moc_suite.sh MOC SUITE.cpp OUTPUT.moc
# The moc of Qt 6.4 loses its way in raw strings, so it is shown only the suite's class and the names of its slots.
set -euo pipefail
{
    echo 'namespace qs::test {'
    grep -E '^class .*public QObject' "$2"
    echo 'Q_OBJECT private Q_SLOTS:'
    sed -nE '/^private Q_SLOTS:/,/^};/ s/^(    void \w+\(\)).*/\1;/p' "$2"
    echo '}; }'
} | "$1" -i -o "$3"
