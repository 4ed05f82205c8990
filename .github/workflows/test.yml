name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.10", "3.13"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: ${{ matrix.python }}
      - name: Free disk space for the images
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc
      # Ubuntu 24.04 allows user namespaces only to programs with an AppArmor profile, and conda-forge's Apptainer has none.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # As root, since the tests make their base image with mmdebstrap.
      - name: Lint and test
        run: sudo --preserve-env=CI make --jobs=2 --keep-going test-online test-quick test-apptainer PYTHON="$PYTHON"
        env:
          PYTHON: ${{ steps.python.outputs.python-path }}

  # These tests start an engine of their own, which cannot run beside the runner's.
  containerd:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: "3.13"
      - name: Free disk space for the images
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc
      - name: Stop the runner's Docker, and remove its bridge
        run: |
          sudo systemctl stop docker.socket docker.service containerd.service
          sudo ip link delete docker0
      - name: Test
        run: sudo --preserve-env=CI make test-containerd PYTHON="$PYTHON"
        env:
          PYTHON: ${{ steps.python.outputs.python-path }}
