name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      # The image has Chromium too, but its ChromeDriver matches Chrome.
      CHROMIUM: google-chrome
      # Pinned, because each release of clippy has new warnings.
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      # The job is not root, so set-up installs no system package. The image has all that it needs but this one.
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends pgbouncer
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/tokenway
            ~/.cargo/registry
            target
          key: rust-${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('Cargo.lock', 'scripts/setup/**') }}
          restore-keys: rust-${{ env.RUSTUP_TOOLCHAIN }}-
      - run: bash .ci/run
