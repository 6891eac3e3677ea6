#!/usr/bin/env bash
# Takes the manual's screenshots of the sample. Needs xvfb, xauth, xdotool and imagemagick, and a built program.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
if [[ ${1:-} != --inside ]]; then
    exec xvfb-run -a -s '-screen 0 1320x820x24' ./make.sh --inside
fi

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
export XDG_CONFIG_HOME=$home XDG_STATE_HOME=$home XDG_RUNTIME_DIR=$home TMPDIR=$home
mkdir "$home/queuescope"

# Usage: shoot NAME THEME SECONDS [xdotool's arguments]
shoot() {
    printf '[General]\ntheme=%s\n' "$2" >"$home/queuescope/settings.ini"
    ../../build/queuescope --page "$1" &
    sleep "$3"
    xdotool "${@:4}"
    sleep 0.5
    import -window root -strip "$1.png"
    kill $!
    wait $! || true
}

shoot failed Light 17 mousemove 480 560 click 1
shoot problems Light 6 mousemove 200 790
shoot overview Dark 52 mousemove 200 790
