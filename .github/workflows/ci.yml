name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # A newer one may bring new lints.
  RUST: "1.95"

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linked statically with musl, so that they run on any distribution.
          - { os: ubuntu-24.04, name: linux-x86-64, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, name: linux-arm64, target: aarch64-unknown-linux-musl }
          - { os: windows-2022, name: windows-x86-64, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { os: windows-11-arm, name: windows-arm64, target: aarch64-pc-windows-msvc, suffix: .exe }
          - { os: macos-15-intel, name: macos-x86-64, target: x86_64-apple-darwin }
          - { os: macos-15, name: macos-arm64, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
      BINARY: derakht-${{ matrix.name }}${{ matrix.suffix }}
      # So that the binary needs no Visual C++ runtime beside it.
      RUSTFLAGS: ${{ matrix.suffix && '-C target-feature=+crt-static' || '' }}
      # pip takes a static binary for either kind of Linux only if the wheel names both.
      TAGS: ${{ contains(matrix.target, 'musl') && '--compatibility manylinux2014 musllinux_1_2' || '' }}
    steps:
      - uses: actions/checkout@v6
        with:
          # A merge has no bench count of its own.
          fetch-depth: 0
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ env.RUST }}
          components: rustfmt, clippy
          targets: ${{ matrix.target }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo clippy --locked --all-targets --no-default-features -- -D warnings
      - run: cargo test --locked
      - run: pip install maturin chess stockfish pytest pytest-timeout
      - run: |
          read -ra tags <<< "$TAGS"
          maturin build --release --out downloads "${tags[@]}"
          cp "target/$CARGO_BUILD_TARGET/release/derakht${{ matrix.suffix }}" "downloads/$BINARY"
      - run: .ci/bench "downloads/$BINARY"
      - run: pip install downloads/*.whl && pytest --timeout 300 tests/python
      - uses: actions/upload-artifact@v6
        with:
          name: downloads-${{ matrix.name }}
          path: downloads

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ env.RUST }}
          components: clippy
          targets: wasm32-unknown-unknown
      - run: cargo clippy --locked --no-default-features --target wasm32-unknown-unknown -- -D warnings
      - run: cargo clippy --locked --no-default-features --target wasm32-unknown-unknown -- -D warnings --cfg npm
      - run: cargo build --locked --release
      - working-directory: web
        run: npm ci && npm run lint && npm run build && CHROMIUM=$(which google-chrome) npm test && npm pack
      - uses: actions/upload-artifact@v6
        with:
          name: downloads-npm
          path: web/*.tgz
      - uses: actions/upload-pages-artifact@v4
        with:
          path: web/site/dist

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [native, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: downloads-*
          merge-multiple: true
      - name: The tag names the version
        run: ls "derakht-${GITHUB_REF_NAME#v}.tgz"
      - run: gh release create "$GITHUB_REF_NAME" derakht-* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  site:
    needs: release
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
