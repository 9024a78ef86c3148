#!/bin/bash
# Install in a clean Debian system that has a network: from a release's installer archive, and then from source.
# Usage: sudo scripts/check_install.sh bookworm|trixie FOLDER   (a new folder; about 1.5 GB go in it)
# systemd does not run in there: check_system.sh checks the service. It needs debootstrap and what build_wheels.sh needs.
set -euo pipefail
source "$(dirname "$0")/debian_root.sh"
source "$(dirname "$0")/other_debian.sh"

[ $# = 2 ] || { usage && exit 2; }
[ ! -e "$2" ] || fail "$2 exists already, and the check needs a clean system"
# The other wheel is one that the installer must pass over.
"$project/scripts/make_release.sh" "$1"-{aarch64,x86_64} >/dev/null
make_root "$1" "$2"
tar -C "$root/root" -xf "$project/dist/edgegait-$version-installer.tar.gz"

install_from() { inside env SUDO_USER=owner "$1/scripts/install.sh" >"$root/log" 2>&1 || fail "see $root/log"; }
# The owner's shell is older than the install, so it is not in the new group yet.
as_owner() { inside setpriv --reuid owner --regid owner --clear-groups --reset-env "$@"; }
works() {
    inside /opt/edgegait/venv/bin/python -c 'import numpy; assert numpy.__file__.startswith("/usr/lib")'
    as_owner edgegait demo --json --output /tmp/demo.png 2>"$root/log" | grep '"outcome": "known"' >/dev/null
}

inside useradd --create-home owner
# As on a Pi, where picamera2 brings numpy.
inside apt-get install --yes --no-install-recommends python3-numpy systemd >"$root/log" 2>&1
install_from "/root/edgegait-$version"
[ ! -e "$root/usr/bin/g++" ]
grep -Fx '  edgegait page on' "$root/log" >/dev/null
inside systemd-analyze verify --recursive-errors=no /etc/systemd/system/edgegait{,-page}.service
[ "$(inside systemctl is-enabled edgegait.service edgegait-page.path | uniq)" = enabled ]
grep -q _EDGEGAIT_COMPLETE "$root/usr/local/share/bash-completion/completions/edgegait"
works
echo "ok: the installer archive needs no compiler, keeps apt's numpy, and ends with the next step"

echo "# mine" >>"$root/var/lib/edgegait/settings.toml"
install_from /src
[ "$(find "$root/opt/edgegait" -maxdepth 1 -name 'release-*' | wc -l)" = 1 ]
grep -qx "# mine" "$root/var/lib/edgegait/settings.toml"
works
echo "ok: a checkout compiles and keeps the settings"

echo 'message(FATAL_ERROR broken)' >"$root/src/CMakeLists.txt"
if (install_from /src) 2>/dev/null; then fail "a broken source was installed"; fi
[ "$(find "$root/opt/edgegait" -maxdepth 1 -name 'release-*' | wc -l)" = 1 ]
as_owner edgegait list
echo "ok: an upgrade that fails to build leaves the old version working"
