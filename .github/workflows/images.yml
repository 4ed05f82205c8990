name: Images

on:
  push:
    branches: [main]
    paths: [builder/**, dockerfiles/**, profiles/**]
  # Builds from nothing and publishes nothing, to notice a base tag or a wheel that has vanished.
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  list:
    runs-on: ubuntu-24.04
    outputs:
      profiles: ${{ steps.list.outputs.profiles }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - id: list
        run: |
          make .venv/ready
          profiles=$(make --silent profiles)
          echo "profiles=$profiles" >> "$GITHUB_OUTPUT"

  image:
    needs: list
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
      packages: write
    strategy:
      fail-fast: false
      matrix:
        profile: ${{ fromJSON(needs.list.outputs.profiles) }}
    env:
      PROFILE: ${{ matrix.profile }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Free disk space
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc /opt/hostedtoolcache
      - name: Complete the hashes, build, audit and smoke-test
        if: github.event_name == 'schedule' || github.ref != 'refs/heads/main'
        run: make image
      - name: The same, and publish
        if: github.event_name != 'schedule' && github.ref == 'refs/heads/main'
        env:
          TOKEN: ${{ github.token }}
        run: |
          echo "$TOKEN" | docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
          ENVBUILD_REGISTRY="ghcr.io/${GITHUB_REPOSITORY,,}" make publish

  gpu:
    needs: image
    # Set this variable to a JSON list of the profiles that fit the runner's GPU.
    if: vars.GPU_PROFILES != ''
    runs-on: [self-hosted, linux, x64]
    permissions:
      contents: read
      packages: read
    strategy:
      fail-fast: false
      max-parallel: 1
      matrix:
        profile: ${{ fromJSON(vars.GPU_PROFILES) }}
    env:
      PROFILE: ${{ matrix.profile }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Pull the published image, and smoke-test it on the GPU
        env:
          TOKEN: ${{ github.token }}
          # This runner outlives the job, so the login goes into a folder that is emptied after it.
          DOCKER_CONFIG: ${{ runner.temp }}/docker
        run: |
          echo "$TOKEN" | docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin
          ENVBUILD_REGISTRY="ghcr.io/${GITHUB_REPOSITORY,,}" make gpu-smoke
