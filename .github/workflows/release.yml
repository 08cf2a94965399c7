name: Build a release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-latest, windows-latest, windows-11-arm]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: dtolnay/rust-toolchain@stable
      - run: python .ci/notices.py
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: auto
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          life samples/garden 100
      - name: Build the command
        run: |
          cargo install --locked --path crates/lifework-cli --features gpu --root built --target-dir built/target
          name="life-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH"
          mkdir "$name" archive
          cp built/bin/life* README.md LICENSE-* "$name"
          "$name/life" samples/garden 100
          tar czf "archive/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            dist/*.whl
            archive/*

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" dist/* archive/*
        env:
          GH_TOKEN: ${{ github.token }}
