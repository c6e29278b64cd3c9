# Builds a binary for each platform when a version is tagged, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, platform: linux-x86_64 }
          - { os: macos-14, platform: macos-aarch64 }
          - { os: windows-2022, platform: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - run: rustup toolchain install stable --profile minimal
      - run: cargo +stable build --release --locked
      - name: Check the examples
        run: |
          target/release/interleaf jpf-configs/jpf-counter-safe.jpf
          status=0
          target/release/interleaf jpf-configs/jpf-counter.jpf || status=$?
          test "$status" = 1
      - run: tar -czf "interleaf-${{ matrix.platform }}.tar.gz" LICENSE -C target/release "interleaf${{ matrix.suffix }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: interleaf-*.tar.gz

  maven:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - uses: actions/download-artifact@v4
        with:
          path: maven/binaries/platforms
      - run: for folder in maven/binaries/platforms/*/; do tar -xzf "$folder"/*.tar.gz -C "$folder"; done
      - run: mvn --batch-mode -f maven deploy -Prelease -Dgpg.skip "-DaltDeploymentRepository=staged::file://$PWD/target/staged"
      - run: tar -czf interleaf-maven-repository.tar.gz -C target/staged .
      - uses: actions/upload-artifact@v4
        with:
          name: maven
          path: interleaf-*.tar.gz

  publish:
    if: github.ref_type == 'tag'
    needs: maven
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
