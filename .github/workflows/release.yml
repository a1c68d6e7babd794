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
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: macos-latest, name: macos-arm64 }
          - { runner: windows-latest, name: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: lightcone-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked --release
      - name: Run a pattern
        run: target/release/lightcone run patterns/r-pentomino.rle --generations 1103 | grep "population 116,"
      - name: Make the archive
        run: |
          mkdir dist "$ARCHIVE"
          cp -r README.md LICENSE-APACHE LICENSE-MIT docs "$ARCHIVE"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/lightcone.exe "$ARCHIVE"
            7z a "dist/$ARCHIVE.zip" "$ARCHIVE"
          else
            cp target/release/lightcone "$ARCHIVE"
            tar czf "dist/$ARCHIVE.tar.gz" "$ARCHIVE"
          fi
      - name: Make the Debian package
        if: runner.os == 'Linux'
        run: packaging/deb && cp target/*.deb dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    needs: build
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
