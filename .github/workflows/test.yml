name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup update stable
      - run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers webkit2gtk-driver xvfb xdotool wine wine64 gcc-mingw-w64-x86-64-win32
      - run: .ci/run
        env:
          CHROMIUM: google-chrome

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup update stable
      - run: cargo test --locked
      - run: python -m pip install ".[test]"
      # These machines have no GPU.
      - run: python -m pytest -k "not gpu"
