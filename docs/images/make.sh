#!/usr/bin/env bash
# Takes the manual's screenshots of the sample. Needs xvfb, xauth, xdotool, imagemagick and sqlite3, and a built program.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
if [[ ${1:-} != --inside ]]; then
    exec xvfb-run -a -s '-screen 0 1440x900x24' ./make.sh --inside
fi

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
export XDG_CONFIG_HOME=$home XDG_STATE_HOME=$home XDG_RUNTIME_DIR=$home TMPDIR=$home
mkdir "$home/queuescope"
source=

# Usage: shoot NAME THEME SECONDS [xdotool's arguments]
shoot() {
    printf '[General]\ntheme=%s\n' "$2" >"$home/queuescope/settings.ini"
    ../../build/queuescope --page "$1" ${source:+"$source"} &
    sleep "$3"
    xdotool "${@:4}"
    sleep 0.5
    import -window "$(xdotool search --onlyvisible --name Queuescope | tail -n 1)" -strip "$1.png"
    kill $!
    wait $! || true
}

shoot failed Light 17 mousemove 480 560 click 1
shoot overview Dark 52 mousemove 100 700

# A shop whose workers died ten minutes ago, and whose exports were deleted by hand.
source=$home/shop.sqlite
../../build/queuescope sample "$source"
sqlite3 "$source" "UPDATE jobs SET available_at = available_at - 600, created_at = created_at - 600;
    UPDATE jobs SET attempts = 1, reserved_at = available_at WHERE id IN (SELECT id FROM jobs LIMIT 2);
    DELETE FROM jobs WHERE queue IN ('exports', 'reports')"
shoot problems Light 5 mousemove 100 700
