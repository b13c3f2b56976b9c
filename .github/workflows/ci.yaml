name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: .ci/run
      - name: Build and test the archive
        if: github.ref_type == 'tag'
        run: |
          archive=$(scripts/release)
          # The tag and the version in Cargo.toml must agree.
          [[ $archive == */agenda-mcp-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz ]]
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: archive
          path: dist/*.tar.gz
          if-no-files-found: error
