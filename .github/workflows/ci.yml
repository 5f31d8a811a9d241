name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:
  # The long matrices.
  schedule:
    - cron: '17 3 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # The interop tests use Debian's packages.
    container:
      image: node:20-bookworm
      # bubblewrap, which the judge uses, makes namespaces of its own.
      options: --init --cap-add SYS_ADMIN --security-opt apparmor=unconfined --security-opt seccomp=unconfined --security-opt systempaths=unconfined
    timeout-minutes: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 240 || 45 }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/product-bff-tools
            ~/.cache/go-build
            ~/go/pkg/mod
            ~/.m2/repository
            ~/.npm
          key: tools-${{ hashFiles('.ci/lib.sh', '.ci/setup/*', 'package-lock.json', 'test/interop/**/pom.xml', 'test/interop/kafka/clients/**') }}
      - run: bash .ci/run "$FLAG"
        env:
          FLAG: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && '--full' || '' }}
