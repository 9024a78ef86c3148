#!/bin/bash
# Install edgegait away from the checkout in three ways: from the wheel, from the source archive and from a git URL.
# Each must hold exactly the package's files, and give the same demo. It compiles three times.
# Usage: scripts/check_package.sh   (it checks the last commit, not changes made since)
set -euo pipefail
source "$(dirname "$0")/other_debian.sh"

[ $# = 0 ] || { usage && exit 2; }
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export EDGEGAIT_HOME=$folder/home
if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi

git clone --quiet "$project" checkout
git -C checkout ls-files | sort >committed
sed -n 's#^python/##p' committed >packaged
checkout/scripts/build_wheels.sh "bookworm-$(uname -m)"
mv checkout/dist .
rm -rf checkout

tar -tzf dist/*.tar.gz | cut -d/ -f2- | grep -vx PKG-INFO | sort | comm -23 - committed | diff /dev/null - ||
    fail "the source archive holds files that are not committed"

/usr/bin/python3 -m venv venv
declare -A sources=([wheel]=$(echo dist/*.whl) [sdist]=$(echo dist/*.tar.gz) [git]="git+file://$project")
for way in wheel sdist git; do
    venv/bin/pip install --quiet "${sources[$way]}"
    venv/bin/pip show --files edgegait | sed -n 's/^  //p' >installed
    grep -q 'dist-info/.*LICENSE$' installed || fail "the $way has no licence"
    grep -Ev '^\.\./|dist-info/|\.pyc$|^edgegait/_core\..*\.so$' installed | sort | diff packaged - ||
        fail "the $way lacks the files marked <, and should not have those marked >"

    # With none of the extras, every command must still load.
    venv/bin/edgegait --help >/dev/null
    venv/bin/edgegait demo --json --output "$way.png" >"$way.json" 2>errors || fail "$(cat errors)"
    grep -q '"outcome": "known"' "$way.json" || fail "the $way's demo named nobody"
    diff wheel.json "$way.json"
    cmp wheel.png "$way.png"
    venv/bin/pip uninstall --quiet --yes edgegait
    echo "ok: the $way holds the package's $(wc -l <packaged) files, and gives the same demo"
done
