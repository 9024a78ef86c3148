#!/bin/bash
# Make dist/edgegait-VERSION-TARGET.tar, which installs edgegait on a device that is never online.
# Usage: scripts/make_bundle.sh --system FOLDER   for the system under FOLDER, such as a Pi's card in a card reader
#        scripts/make_bundle.sh TARGET            for plain Debian, such as bookworm-aarch64 or trixie-aarch64
# Only the first way brings picamera2, which is in the archive that Pi OS's own apt settings name.
# It needs what build_wheels.sh needs, and apt's dpkg-dev.
set -euo pipefail
source "$(dirname "$0")/other_debian.sh"

card=
case $#:${1:-} in
2:--system)
    card=$(realpath "$2")
    [ -f "$card/var/lib/dpkg/status" ] || fail "$2 holds no Debian or Pi OS system; on a card, it is the one named rootfs"
    codename=$(sed -n 's/^VERSION_CODENAME=//p' "$card/usr/lib/os-release")
    case $(dpkg-query --admindir="$card/var/lib/dpkg" --show --showformat '${Architecture}' dpkg) in
    arm64) choose_target "$codename-aarch64" ;;
    amd64) choose_target "$codename-x86_64" ;;
    *) fail "$2 holds a 32-bit system, and bundles are for 64-bit ones" ;;
    esac
    ;;
1:-h | 1:--help) usage && exit ;;
1:[!-]*) choose_target "$1" ;;
*) fail "name a target, or a system with --system; see --help" ;;
esac
command -v dpkg-scanpackages >/dev/null || fail "apt's dpkg-dev is needed"

"$project/scripts/build_wheels.sh" "$target"
wheel=$(target_wheel)
name=$(basename "$wheel" | cut -d- -f1,2)-$target
bundle=$work/$target/bundle/$name
rm -rf "${bundle%/*}"
mkdir -p "$bundle"/{debs,scripts}

add_debian_packages() {
    local packages=(python3 python3-venv python3-numpy ca-certificates) package
    apt_state=$work/$target/bundle/apt
    start_apt "$card"
    for package in python3-picamera2 python3-gpiozero python3-lgpio; do
        if target_apt install --simulate "$package" >/dev/null 2>&1; then packages+=("$package"); fi
    done
    [[ ${packages[*]} = *picamera2* ]] ||
        echo "This bundle has no picamera2, so a Pi camera module works only if that is installed already." >&2
    target_apt install --download-only "${packages[@]}"
    # A package that the system has may have to be upgraded along with a new one.
    [ -z "$card" ] || target_apt install --download-only -o Dir::State::status="$card/var/lib/dpkg/status" "${packages[@]}"
    mv "$apt_state"/archives/*.deb "$bundle/debs"
    printf '%s\n' "${packages[@]}" >"$bundle/debs/wanted"
    (cd "$bundle/debs" && dpkg-scanpackages . >Packages 2>/dev/null)
}

# The installer keeps apt's numpy, so the other wheels are chosen to suit it.
add_wheels() {
    # pip reads markers for the Python that it runs on, and an older one needs the more packages.
    "$work/tools/bin/pip" download --quiet "${pip_for_target[@]}" --dest "$bundle/wheels" "${wheel}[ui]" "numpy==$(debian_numpy)"
    rm "$bundle"/wheels/numpy-*.whl
}

add_debian_packages
add_wheels
cp -R "$project"/{CHANGELOG.md,LICENSE,LICENSE-APACHE,README.md,docs,homeassistant,systemd} "$bundle"
cp "$project"/scripts/{install,uninstall}.sh "$bundle/scripts"
cp "$project/scripts/install_bundle.sh" "$bundle/install.sh"
echo "$release $architecture" >"$bundle/target"
sums=$(cd "$bundle" && find . -type f -exec sha256sum {} +)
echo "$sums" >"$bundle/SHA256SUMS"
tar -C "${bundle%/*}" --owner=0 --group=0 --mode=go=rX -cf "$project/dist/$name.tar" "$name"
rm -rf "${bundle%/*}"

cat <<END

Copy dist/$name.tar to the device, and run there:

  tar -xf $name.tar
  sudo $name/install.sh
END
