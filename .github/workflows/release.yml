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
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-26-intel, macos-latest, windows-latest, windows-11-arm]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      BUILD_COMMAND: cargo install --locked --path crates/lifework-cli --features gpu --root built --target-dir built/target
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: dtolnay/rust-toolchain@stable
      - run: python .ci/notices.py
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out wheels
          manylinux: auto
          # Built in the wheel's container, the command runs on clusters whose C library is older than the runner's.
          before-script-linux: ${{ env.BUILD_COMMAND }}
      - name: Build the command for macOS
        if: runner.os == 'macOS'
        run: $BUILD_COMMAND
      - name: Build the command for Windows
        if: runner.os == 'Windows'
        env:
          # A fresh Windows lacks Visual C++'s runtime. The wheel uses the one that comes with Python.
          RUSTFLAGS: -C target-feature=+crt-static
        run: |
          $BUILD_COMMAND
          if grep -qi vcruntime140.dll built/bin/life.exe; then exit 1; fi
      - name: Try the wheel
        run: |
          python -m pip install wheels/*.whl
          life samples/garden 100 | cmp - samples/garden-100.txt
      - name: Try the command, and pack it
        run: |
          name="life-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH"
          mkdir "$name" dist
          cp wheels/*.whl dist
          cp -R built/bin/life* README.md CHANGELOG.md LICENSE-* docs samples "$name"
          "$name/life" samples/garden 100 | cmp - samples/garden-100.txt
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile -c "dist/$name.zip" "$name"
          else
            tar czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/*

  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: dtolnay/rust-toolchain@stable
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Try the source package
        run: |
          python -m pip install dist/*.tar.gz
          life samples/garden 100 | cmp - samples/garden-100.txt
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist/*.tar.gz

  draft:
    needs: [build, source]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
          path: files
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" files/*
        env:
          GH_TOKEN: ${{ github.token }}
