#!/bin/bash
# Build the source archive and the wheels into dist/, on Debian Bookworm.
# Usage: scripts/build_wheels.sh [TARGET...]
# The targets are bookworm-aarch64, trixie-aarch64, bookworm-x86_64 and trixie-x86_64; by default, all four.
# It needs apt's python3-venv, g++ and g++-aarch64-linux-gnu, and uses ccache if that is installed.
set -euo pipefail
source "$(dirname "$0")/other_debian.sh"

case ${1:-} in -h | --help) usage && exit ;; esac
[ $# -gt 0 ] || set -- {bookworm,trixie}-{aarch64,x86_64}
for name; do
    choose_target "$name"
    command -v "$machine-linux-gnu-g++" >/dev/null || fail "apt's g++-${machine/_/-}-linux-gnu is needed"
done

tools=$work/tools
[ -x "$tools/bin/pip" ] || /usr/bin/python3 -m venv "$tools"
"$tools/bin/pip" install --quiet 'auditwheel>=6.3' build cmake ninja patchelf pybind11 scikit-build-core
export PATH=$tools/bin:$PATH
if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi

quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }; }

# Only Python's headers come from the target. The C and C++ libraries are this machine's, so the wheel runs on
# this release and every later one.
build_wheel() {
    local folder=$work/$target headers=$work/$target/headers
    unpack_system
    mkdir -p "$headers"
    cp -Rp "$system/usr/include/python$python_version/." "$headers"
    cp -p "$system/usr/include/$machine-linux-gnu/python$python_version/pyconfig.h" "$headers"
    cat >"$folder/target.cmake" <<END
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR $machine)
set(CMAKE_CXX_COMPILER $machine-linux-gnu-g++)
set(CMAKE_FIND_ROOT_PATH "$headers")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)  # or CMake takes this machine's libpython
set(PYBIND11_USE_CROSSCOMPILING ON CACHE BOOL "")
set(Python_INCLUDE_DIR "$headers" CACHE PATH "" FORCE)
set(PYTHON_IS_DEBUG OFF)
set(PYTHON_MODULE_DEBUG_POSTFIX "")
set(PYTHON_MODULE_EXTENSION .cpython-${python_version/./}-$machine-linux-gnu.so)
END
    rm -rf "$folder/wheel"
    quietly python -m build --wheel --no-isolation --outdir "$folder/wheel" "$project" \
        -C build-dir="$folder/cmake" -C cmake.toolchain-file="$folder/target.cmake" -C cmake.python-hints=false \
        -C wheel.tags="$python_tag-$python_tag-linux_$machine"
    rm -f "$project"/dist/edgegait-*-"$python_tag"-*_"$machine".whl
    quietly auditwheel repair --wheel-dir "$project/dist" "$folder"/wheel/*.whl
    target_wheel
}

quietly python -m build --sdist --no-isolation --outdir "$project/dist" "$project"
for name; do
    choose_target "$name"
    build_wheel
done
