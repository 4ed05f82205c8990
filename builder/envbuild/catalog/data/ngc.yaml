# What NVIDIA's NGC containers hold, by the release in their tags. A row holds until the next one.
# `unverified` marks a row whose first release is model-labelled, and was not read in a source.
sources:
  cuda: >-
    NVIDIA's release notes under https://docs.nvidia.com/deeplearning/frameworks/, whose containers of one month
    share their CUDA and Python. From 24.04, docs/introduction/compatibility.md in triton-inference-server/server.
    For 21.02 to 23.11, also public logs and Dockerfiles
  pytorch: >-
    The table of container versions in https://docs.nvidia.com/deeplearning/frameworks/pytorch-release-notes/rel_20-12.html.
    From 22.01, the compatibility matrix in NVIDIA's release notes of PyTorch for Jetson (SWE-SWDOCTFX-001-RELN, April 2026).
    For 21.03 to 23.06, the support matrix of triton-inference-server/model_navigator, and public logs and Dockerfiles
  tensorflow: >-
    https://docs.nvidia.com/deeplearning/frameworks/tensorflow-release-notes/, https://github.com/NVIDIA/tensorflow/releases,
    the containers' banners in public logs, and the versions of NVIDIA's wheels of the same month, such as 2.9.1+nv22.06
last_release: "26.03"
cuda:
  - {since: "19.03", version: "10.1"}
  - {since: "19.11", version: "10.2"}
  - {since: "20.06", version: "11.0"}
  - {since: "20.10", version: "11.1"}
  - {since: "21.02", version: "11.2"}
  - {since: "21.04", version: "11.3"}
  - {since: "21.07", version: "11.4"}
  - {since: "21.11", version: "11.5"}
  - {since: "22.01", version: "11.6", unverified: true}
  - {since: "22.05", version: "11.7"}
  - {since: "22.09", version: "11.8"}
  - {since: "23.01", version: "12.0"}
  - {since: "23.03", version: "12.1"}
  - {since: "23.08", version: "12.2"}
  - {since: "23.11", version: "12.3"}
  - {since: "24.03", version: "12.4"}
  - {since: "24.06", version: "12.5"}
  - {since: "24.08", version: "12.6"}
  - {since: "25.01", version: "12.8"}
  - {since: "25.04", version: "12.9"}
  - {since: "25.08", version: "13.0"}
  - {since: "25.12", version: "13.1"}
  - {since: "26.03", version: "13.2"}
python:
  - {since: "19.03", version: "3.6"}
  - {since: "20.12", version: "3.8"}
  - {since: "23.05", version: "3.10", unverified: true}
  - {since: "24.11", version: "3.12"}
# NVIDIA builds PyTorch from commits before a release, such as 2.1.0a0. A row names the series that they became.
pytorch:
  - {since: "19.08", version: "1.2"}
  - {since: "19.10", version: "1.3"}
  - {since: "19.11", version: "1.4"}
  - {since: "20.02", version: "1.5"}
  - {since: "20.06", version: "1.6"}
  - {since: "20.08", version: "1.7"}
  - {since: "20.11", version: "1.8"}
  - {since: "21.03", version: "1.9"}
  - {since: "21.07", version: "1.10"}
  - {since: "21.11", version: "1.11"}
  - {since: "22.03", version: "1.12"}
  - {since: "22.06", version: "1.13"}
  # These call themselves 1.14.0a0.
  - {since: "22.12", version: "2.0"}
  - {since: "23.04", version: "2.1"}
  # This one went back to the release 2.0.0.
  - {since: "23.05", version: "2.0"}
  - {since: "23.06", version: "2.1"}
  - {since: "23.11", version: "2.2"}
  - {since: "24.02", version: "2.3"}
  - {since: "24.05", version: "2.4"}
  - {since: "24.08", version: "2.5"}
  - {since: "24.11", version: "2.6"}
  - {since: "25.02", version: "2.7"}
  - {since: "25.05", version: "2.8"}
  - {since: "25.09", version: "2.9"}
  - {since: "25.11", version: "2.10"}
  - {since: "26.02", version: "2.11"}
tensorflow1:
  - {since: "19.11", version: "1.15"}
tensorflow2:
  - {since: "19.11", version: "2.0"}
  - {since: "20.02", version: "2.1", unverified: true}
  - {since: "20.06", version: "2.2"}
  - {since: "20.09", version: "2.3"}
  - {since: "21.02", version: "2.4"}
  - {since: "21.06", version: "2.5"}
  - {since: "21.09", version: "2.6"}
  - {since: "22.01", version: "2.7"}
  - {since: "22.03", version: "2.8"}
  - {since: "22.06", version: "2.9"}
  - {since: "22.10", version: "2.10"}
  - {since: "23.01", version: "2.11"}
  - {since: "23.04", version: "2.12", unverified: true}
  - {since: "23.08", version: "2.13"}
  - {since: "23.11", version: "2.14"}
  - {since: "24.02", version: "2.15"}
  - {since: "24.06", version: "2.16"}
  - {since: "24.11", version: "2.17", unverified: true}
