# What exists for Linux aarch64, as changes to the other tables. The fields are described in docs/development.md.
sources:
  cuda: >-
    the nvidia-*-cu12 wheels on PyPI; the arm64 stages of NVIDIA's image recipes
    (gitlab.com/nvidia/container-images/cuda at 7ad4b0af), which have the same cuDNN as those for amd64
  frameworks: >-
    For all: the wheels on PyPI, with their metadata and device code.
    JAX: its plugins have the targets of those for x86-64, and some a Jetson's too. Its own index was not read.
    TensorFlow: up to 2.15 its wheel only requires tensorflow-cpu-aws, whose 2.11.1 is for Python 3.7 alone.
    PyTorch's own index was not read: its files are as public lock files and scripts record them, and a patch release
    is taken to have the builds of its series. Their targets are from RELEASE.md, and from pytorch/pytorch pull requests
    140844 (2.5 and 2.6), 146378 (2.7), 161257 (2.8), 162364 and 162455 (2.9) and 182849 (2.11 on)
cuda:
  toolkit_wheels: ">=12.3"
  cudnn_wheels: ">=9.1.1"
  images_admit_older_drivers: ">=12.4"
frameworks:
  jax:
    releases: ">=0.4.18"
    builds:
      - {name: cuda12-plugin, releases: ">=0.4.23,!=0.4.25,!=0.4.26,!=0.4.38"}
      - {name: cuda13-plugin, releases: ">=0.7.2"}
  tensorflow:
    releases: ">=2.10,!=2.11.1,!=2.15.0.post1"
  torch:
    releases: ">=1.8,!=1.9.1"
    newest_python: {"==1.13.*": 3.10, "==2.5.*": 3.12}
    cpu_on_pypi: "<2.11"
    holds_cuda: "<2.9"
    builds:
      - {name: cu124, releases: "==2.5.*", sm: [50, 80, 86, 89, 90], own_index: true, unverified: [cudnn, sm]}
      - {name: cu126, releases: "==2.6.*", sm: [90], own_index: true, unverified: [cudnn, sm]}
      - {name: cu128, releases: "==2.7.*", sm: [90, 100, 120], own_index: true, unverified: [cudnn, sm]}
      - {name: cu129, releases: "==2.8.*", sm: [80, 90, 100, 120], own_index: true, unverified: [cudnn, sm]}
      - {name: cu126, releases: ">=2.9", sm: [80, 90]}
      - {name: cu128, releases: ">=2.9", sm: [80, 90, 100, 120], own_index: true}
      - {name: cu130, releases: ">=2.9", sm: [80, 90, 100, 110, 120]}
      - {name: cu132, releases: ">=2.12,<2.15", sm: [80, 90, 100, 110, 120]}
      - {name: cu132, releases: ">=2.15", sm: [80, 90, 100, 110, 120], unverified: []}
      - {name: cu134, releases: ">=2.15", sm: [80, 90, 100, 110, 120], unverified: [cudnn, sm, exists]}
    wheel_tags:
      - {package: torch, versions: "<2.6", platform: linux, names_build: false}
      - {package: torch, versions: "<2.7", platform: linux}
      - {package: torchvision, versions: "<0.22", platform: linux, names_build: false}
      - {package: torchvision, versions: "<0.25", platform: manylinux_2_28, names_build: false}
      - {package: torchaudio, versions: "<2.7", platform: linux, names_build: false}
      - {package: torchaudio, versions: "<2.10", platform: manylinux_2_28, names_build: false}
