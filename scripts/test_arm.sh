#!/bin/bash
# Test the aarch64 wheels under QEMU, and check that they give the same names as the x86-64 wheel.
# Usage: scripts/test_arm.sh [bookworm|trixie] [PYTEST_ARGUMENT...]
# Bookworm has Python 3.11 and apt's numpy 1.24; Trixie has Python 3.13 and the newest numpy. By default both run.
# With no arguments for pytest, the folders that work in real time are left out, since emulation can't keep up.
# It needs what build_wheels.sh needs, and apt's qemu-user. With GAIT_DATA set, real recordings are compared too.
set -euo pipefail
source "$(dirname "$0")/other_debian.sh"

releases=(bookworm trixie)
case ${1:-} in
-h | --help) usage && exit ;;
bookworm | trixie) releases=("$1") && shift ;;
esac
[ $# -gt 0 ] || set -- --ignore=tests/service --ignore=tests/web
declare -A numpy=([bookworm]=debian [trixie]=newest)
export OPENBLAS_NUM_THREADS=1
cd "$project"

scripts/build_wheels.sh bookworm-x86_64 "${releases[@]/%/-aarch64}"
choose_target bookworm-x86_64
native=$work/$target/venv
[ -x "$native/bin/pip" ] || /usr/bin/python3 -m venv "$native"
"$native/bin/pip" install --quiet "$(target_wheel)"
"$native/bin/pip" install --quiet --no-deps --force-reinstall "$(target_wheel)"

failed=()
for name in "${releases[@]}"; do
    choose_target "$name-aarch64"
    install_emulated "${numpy[$name]}"
    "$native/bin/python" scripts/compare_names.py "$emulated" || failed+=("the names on $name")
    "$emulated" -m pytest --quiet -p no:cacheprovider --timeout=3000 "$@" || failed+=("the tests on $name")
done
[ ${#failed[@]} = 0 ] || { printf 'FAILED: %s\n' "${failed[@]}" && exit 1; }
