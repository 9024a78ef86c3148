#!/bin/bash
# Install or upgrade edgegait as a service on Pi OS or Debian, Bookworm or Trixie. The gallery and settings are kept.
set -euo pipefail

usage() {
    cat <<'END'
Usage: sudo scripts/install.sh [--wheels FOLDER] [--user NAME]

It takes the wheel in dist/ that suits this machine, and compiles only if there is none.

  --wheels FOLDER  Install from the wheels in FOLDER alone, with no network and no compiler.
  --user NAME      The account that may use edgegait. By default it is the one that ran sudo.
END
}

fail() {
    echo "install.sh: $*" >&2
    exit 2
}

project=$(dirname "$(dirname "$(realpath "$0")")")
prefix=/opt/edgegait
state=/var/lib/edgegait
units=(edgegait.service edgegait-page.service edgegait-page.path)
compiler_mb=450 # the most that one compiler process takes; CMake gets by with less on a small board
owner=${SUDO_USER:-}
wheels=

while [ $# -gt 0 ]; do
    case $1 in
    --wheels | --user) [ $# -gt 1 ] || fail "$1 needs a value; see --help" ;;&
    --wheels) wheels=$(realpath -m "$2") && shift ;;
    --user) owner=$2 && shift ;;
    -h | --help) usage && exit ;;
    *) fail "unknown option $1; see --help" ;;
    esac
    shift
done

[ "$(id -u)" = 0 ] || fail "run it with sudo"
[ -z "$owner" ] || id "$owner" >/dev/null 2>&1 || fail "there is no account named $owner"
[ -z "$wheels" ] || compgen -G "$wheels/edgegait-*.whl" >/dev/null || fail "$wheels holds no edgegait wheel"
umask 022
# Trixie keeps /tmp in memory, of which a Zero 2 W has none to spare.
export PATH=$PATH:/usr/sbin:/sbin TMPDIR=/var/tmp PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1

apt_install() { DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"; }
version_in() { "$1/bin/python" -I -c 'from importlib.metadata import version; print(version("edgegait"))'; }

install_packages() {
    local packages=(python3 python3-venv ca-certificates) name
    apt-get update
    # Pi OS has these and plain Debian does not. They must come from apt, which matches them to the system's libcamera.
    for name in python3-picamera2 python3-gpiozero python3-lgpio; do
        if apt-get install --simulate "$name" >/dev/null 2>&1; then packages+=("$name"); fi
    done
    apt_install "${packages[@]}"
}

# The wheel of this very source, if dist/ has one that suits this Python and processor. No index is ever asked for
# edgegait by name.
built_wheel() {
    local version wheel
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$project/pyproject.toml")
    for wheel in "$project/dist/edgegait-$version"-*.whl; do
        [ -f "$wheel" ] || continue
        if [ -e "$project/.git" ]; then
            [ -z "$(find "$project"/{cpp,python} -type f -newer "$wheel" ! -name '*.pyc' -print -quit)" ] || continue
        fi
        if "$release/bin/pip" install --dry-run --no-index --no-deps "$wheel" >/dev/null 2>&1; then
            echo "$wheel"
            return
        fi
    done
}

prepare_to_compile() {
    echo "No built wheel suits this machine, so edgegait will be compiled. That takes some minutes."
    apt_install g++ python3-dev
    local jobs=$(($(awk '/^MemAvailable/ {print $2}' /proc/meminfo) / 1024 / compiler_mb))
    export CMAKE_BUILD_PARALLEL_LEVEL=$((jobs < 1 ? 1 : jobs > $(nproc) ? $(nproc) : jobs))
}

# The new version is built beside the old one, which keeps working if anything fails.
build_release() {
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "Python 3.11 or later is needed"
    mkdir -p "$prefix"
    release=$(mktemp -d "$prefix/release-XXXXXX")
    trap 'rm -rf "$release"' EXIT
    chmod 755 "$release"
    /usr/bin/python3 -m venv --system-site-packages "$release" || fail "apt's python3-venv is needed"

    # apt's picamera2 is compiled against apt's numpy, and breaks under another.
    local wanted=() numpy wheel
    if numpy=$(/usr/bin/python3 -I -c 'import numpy; print(numpy.__version__)' 2>/dev/null); then
        wanted=("numpy==$numpy")
        # Later OpenCVs demand numpy 2, which pip would learn by downloading each of them.
        [[ $numpy != 1.* ]] || wanted+=('opencv-python-headless<4.12')
    fi
    if [ -n "$wheels" ]; then
        wanted+=(--no-index --find-links "$wheels" 'edgegait[ui]')
    else
        wheel=$(built_wheel)
        [ -n "$wheel" ] || prepare_to_compile
        wanted+=(--prefer-binary "${wheel:-$project}[ui]")
    fi
    "$release/bin/pip" install "${wanted[@]}" || fail "pip could not install the new version; nothing was changed"

    "$release/bin/python" -I -c 'import av, cv2, edgegait._core' || fail "the new version does not load; nothing was changed"
    if /usr/bin/python3 -I -c 'import picamera2' 2>/dev/null; then
        "$release/bin/python" -I -c 'import picamera2' || fail "the new version breaks picamera2; nothing was changed"
    fi
}

make_accounts() {
    local group
    for group in edgegait edgegait-verify video gpio; do groupadd --system --force "$group"; done
    id edgegait >/dev/null 2>&1 ||
        useradd --system --gid edgegait --home-dir "$state" --no-create-home --shell /usr/sbin/nologin edgegait
    if [ -n "$owner" ] && [ "$owner" != root ]; then usermod --append --groups edgegait "$owner"; fi

    install -d -m 2770 -o edgegait -g edgegait "$state"
    if [ ! -e "$state/settings.toml" ]; then
        install -m 660 -o edgegait -g edgegait "$project/systemd/settings.toml" "$state/"
    fi
}

switch_to_release() {
    ln -sfn "$(basename "$release")" "$prefix/venv"
    trap - EXIT
    install -D -m 755 "$project/systemd/edgegait.sh" /usr/local/bin/edgegait
    _EDGEGAIT_COMPLETE=bash_source "$release/bin/edgegait" |
        install -D -m 644 /dev/stdin /usr/local/share/bash-completion/completions/edgegait
    install -m 755 "$project/scripts/uninstall.sh" "$prefix/"
    install -D -m 644 -t /etc/systemd/system "${units[@]/#/$project/systemd/}"
    # The page's path unit only watches for `edgegait page on`. Until then nothing listens.
    if command -v systemctl >/dev/null; then systemctl enable --quiet edgegait.service edgegait-page.path; fi
    if [ -d /run/systemd/system ]; then
        systemctl daemon-reload
        systemctl restart edgegait || failed_to_start=true
        systemctl try-restart edgegait-page.service
        systemctl start edgegait-page.path
    fi
    find "$prefix" -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
}

say_what_is_next() {
    echo
    if [ -n "$old_version" ]; then
        echo "edgegait is upgraded from $old_version to $(version_in "$release"). Its gallery and settings are kept."
    else
        echo "edgegait $(version_in "$release") is installed, with its settings in $state/settings.toml."
    fi
    if [ -z "$old_version" ] && [ "${owner:-root}" = root ]; then
        echo "To let an account other than root use it, run:  sudo adduser NAME edgegait"
    fi
    [ -d /run/systemd/system ] || echo "systemd is not running here, so the service has not been started."
    if $failed_to_start; then
        echo "The service did not start. To see why, run:  edgegait doctor"
        exit 1
    elif [ -n "$old_version" ]; then
        echo "CHANGELOG.md says what is new. Next, check the door with:  edgegait doctor"
    else
        cat <<END
Next, run:

  edgegait page on

and scan its code with your phone. The page leads you through aiming the camera, enrolling and a first alert.
If anything seems wrong, run:  edgegait doctor
END
    fi
}

old_version=$(version_in "$prefix/venv" 2>/dev/null) || old_version=
failed_to_start=false
[ -n "$wheels" ] || install_packages
build_release
make_accounts
switch_to_release
say_what_is_next
