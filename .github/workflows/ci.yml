name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86-64 }
          - { os: ubuntu-24.04-arm, name: linux-arm64 }
          - { os: windows-2022, name: windows-x86-64, suffix: .exe, flags: -C target-feature=+crt-static }
          - { os: windows-11-arm, name: windows-arm64, suffix: .exe, flags: -C target-feature=+crt-static }
          - { os: macos-15-intel, name: macos-x86-64 }
          - { os: macos-15, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    env:
      # On Windows, so that the binary needs no Visual C++ runtime beside it.
      RUSTFLAGS: ${{ matrix.flags }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          # A merge has no bench count of its own.
          fetch-depth: 0
      - uses: dtolnay/rust-toolchain@master
        with:
          # A newer one may bring new lints.
          toolchain: "1.95"
          components: rustfmt, clippy
          targets: wasm32-unknown-unknown
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo clippy --locked --all-targets --no-default-features -- -D warnings
      - if: matrix.name == 'linux-x86-64'
        run: cargo clippy --locked --no-default-features --target wasm32-unknown-unknown -- -D warnings
      - run: cargo test --locked
      - run: cargo build --locked --release
      - run: .ci/bench
      - if: matrix.name == 'linux-x86-64'
        working-directory: web
        run: npm ci && npm run lint && CHROMIUM=$(which google-chrome) npm test
      - run: cp "target/release/derakht${{ matrix.suffix }}" "derakht-${{ matrix.name }}${{ matrix.suffix }}"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.name }}
          path: derakht-*

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" derakht-* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
