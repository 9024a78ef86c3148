name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        image: ["python:3.15-bookworm", "debian:bookworm"] # the second has the oldest Python that a Pi does
    runs-on: ${{ matrix.runner }}
    container:
      image: ${{ matrix.image }}
      options: --init # the tests start servers, whose ends something must reap
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/test.sh
