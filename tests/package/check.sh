#!/usr/bin/env bash
# Installs a .deb, uses it from outside the checkout as a new user would, and removes it again.
# Usage: check.sh FILE.deb
set -euo pipefail

package=$(realpath "$1")
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
if [[ -e /usr/bin/queuescope ]]; then
    echo "Queuescope is installed already, and this check would remove it." >&2
    exit 1
fi
home=$(mktemp -d)
trap '"${as_root[@]}" dpkg --purge queuescope >/dev/null; rm -rf "$home"' EXIT
"${as_root[@]}" apt-get install -qq -y --no-install-recommends "$package" >/dev/null

cd "$home"
as_user() { env -i HOME="$home" PATH=/usr/bin:/bin LANG=C.UTF-8 "$@"; }
# Usage: expect PATTERN COMMAND...
expect() {
    local output
    output=$(as_user "${@:2}")
    grep -Eq -- "$1" <<<"$output" || {
        printf '%s\n' "$output" "The output of \"${*:2}\" lacks: $1" >&2
        exit 1
    }
}

expect "$(dpkg-deb --field "$package" Version)" queuescope --version
as_user queuescope sample "my shop.sqlite"
expect 'state="ready"\} [1-9]' queuescope status "my shop.sqlite" --prometheus
expect '"event":"done"' queuescope work "my shop.sqlite" --max-jobs 50 --json
expect '^Retried [1-9]' queuescope retry "my shop.sqlite" --all --yes

# The window stays up, and its worker stops cleanly at the signal.
as_user QT_QPA_PLATFORM=offscreen XDG_RUNTIME_DIR="$home" timeout --preserve-status 3 queuescope "my shop.sqlite"
compgen -G "$home/.local/state/queuescope/samples/*.samples" >/dev/null

desktop-file-validate /usr/share/applications/queuescope.desktop
test -s /usr/share/icons/hicolor/scalable/apps/queuescope.svg
test -s /usr/share/metainfo/queuescope.metainfo.xml
expect 'complete .* queuescope' cat /usr/share/bash-completion/completions/queuescope
# Slim systems leave out manuals as they unpack.
expect 'man1/queuescope\.1\.gz' dpkg-deb --contents "$package"
expect 'examples/queuescope-work\.service' dpkg-deb --contents "$package"
echo "The package works."
