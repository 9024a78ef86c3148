#!/bin/bash
# Install all that the tests need, and run them: the linters, the kernels, the fuzzing, then pytest on the wheel.
# GAIT_DATA names a folder of real recordings; the tests that need it skip without it.
# WITH_TRAINING=1 installs PyTorch too, so that the tests of `edgegait train` run.
source "$(dirname "$0")/environment.sh"

need_packages ca-certificates doctest-dev ffmpeg git qemu-user shellcheck \
    mosquitto openssl systemd iproute2 python3-gi gir1.2-gst-rtsp-server-1.0 \
    gstreamer1.0-plugins-good gstreamer1.0-plugins-bad chromium fonts-dejavu-core
case $(dpkg --print-architecture) in
amd64) need_packages g++-aarch64-linux-gnu g++-arm-linux-gnueabihf ;;
arm64) need_packages g++-arm-linux-gnueabihf ;;
esac
install_edgegait ".[test,lint${WITH_TRAINING:+,train}]" --config-settings=cmake.define.EDGEGAIT_WERROR=ON
command -v ntfy >/dev/null || scripts/fetch_ntfy.sh .venv/bin

scripts/lint.sh & # mypy spends minutes on numpy's overloads, on one core
linting=$!
scripts/test_kernels.sh
scripts/test_fuzz.sh
wait $linting
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 pytest --numprocesses auto --maxprocesses 4 --dist loadfile
