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
      # As root, since the tests make their base image with mmdebstrap.
      - name: Lint and test
        run: sudo --preserve-env=CI make test PYTHON="$PYTHON"
        env:
          PYTHON: ${{ steps.python.outputs.python-path }}
