name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The older container lets the program run on systems with glibc 2.35.
          - { runner: ubuntu-24.04, container: "ubuntu:22.04", name: linux-x86_64 }
          - { runner: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: lightcone-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - name: Install the tools
        if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install -y build-essential ca-certificates curl dpkg-dev python3
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: packaging/notices
      - run: cargo build --locked --release
      - name: Run a pattern
        run: target/release/lightcone run patterns/r-pentomino.rle --generations 1103 | grep "population 116,"
      - name: Make the archive
        run: |
          mkdir dist "$ARCHIVE"
          cp -r README.md LICENSE-APACHE LICENSE-MIT docs "$ARCHIVE"
          cp crates/window/src/dialogs/notices.txt "$ARCHIVE/NOTICES.txt"
          cp target/release/lightcone "$ARCHIVE"
          if [ "$RUNNER_OS" = macOS ]; then packaging/macos && cp -R target/lightcone.app "$ARCHIVE"; fi
          tar czf "dist/$ARCHIVE.tar.gz" "$ARCHIVE"
      - name: Make the Debian package
        if: runner.os == 'Linux'
        run: packaging/deb && cp target/*.deb dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  windows:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-win32 zip
      - run: packaging/windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows-x86_64
          path: target/lightcone-windows-x86_64.zip

  publish:
    needs: [build, windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
