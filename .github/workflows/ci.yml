name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Everything: style, types, the tests, the real vendor CLIs on mocks, faults, and the installs.
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: Let the sandboxes of Codex and of proofs start
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The tests and the installs on later versions of Node, and on macOS. The vendor suite is for Linux only.
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, node: 24 }
          - { os: macos-latest, node: 22 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - name: Let the sandbox of proofs start
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q && sudo apt-get install -q -y bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo REFUSE_SKIPS=1 >> "$GITHUB_ENV"
      - run: npm test
      - run: npm run test:install

  # No tests: their support code needs a POSIX system. This builds, installs the tarball and plays the demo.
  windows:
    runs-on: windows-latest
    timeout-minutes: 15
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm pack
      - run: npm install --global ./council-room-*.tgz
      - name: The demo finds its planted faults
        working-directory: ${{ runner.temp }}
        run: |
          council demo --output result.json
          node -e "assert.equal(require('./result.json').outcome, 'fail')"
