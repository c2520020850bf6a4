name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: test "$GITHUB_REF_NAME" = "v$(jq -r .version server.json)"
      - run: .ci/run

  build:
    needs: check
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo xtask bundle
      - run: target/release/postulo-mcp --demo doctor
      - name: Pack the binary with its shell completions
        run: |
          mkdir -p postulo-mcp/completions
          cp LICENSE README.md postulo-mcp/
          cp "target/release/postulo-mcp$([ "$RUNNER_OS" = Windows ] && echo .exe)" postulo-mcp/
          for shell in bash zsh fish powershell; do
            target/release/postulo-mcp completions "$shell" > "postulo-mcp/completions/postulo-mcp.$shell"
          done
          bundles=(target/bundle/*.mcpb)
          tar czf "${bundles[0]%.mcpb}.tar.gz" postulo-mcp
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/bundle/*

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Fill in the registry's entry
        working-directory: dist
        run: |
          sha256sum -- * > ../SHA256SUMS && mv ../SHA256SUMS .
          jq --rawfile sums SHA256SUMS \
            --arg name "io.github.$GITHUB_REPOSITORY" \
            --arg base "https://github.com/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME/" '
            .packages[0] as $package | .name = $name | .packages = [
              $sums | split("\n")[] | select(endswith(".mcpb")) | split("  ")
              | $package + {identifier: ($base + .[1]), fileSha256: .[0]}
            ]' ../server.json > server.json
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md dist/*
        env:
          GH_TOKEN: ${{ github.token }}
