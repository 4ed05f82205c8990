# The nvidia/cuda tags that plans use: one for each CUDA minor version.
sources:
  images: NVIDIA's recipes (gitlab.com/nvidia/container-images/cuda at 7ad4b0af) and a listing of the registry made on 2026-05-05
  glibc: the libc6 package of each distribution release
# NVIDIA_REQUIRE_CUDA admits a driver that knows the image's CUDA, any driver from any_driver_from on, and
# the branches in older_drivers: for all GPUs, all but GeForce (professional), or data-center ones.
images:
  - {cuda: 11.0.3, ubuntu: 20.04, cudnn_tag: cudnn8, cudnn: 8.0.5.39, older_drivers: {datacenter: [418]}, end_of_life: true}
  - {cuda: 11.1.1, ubuntu: 20.04, cudnn_tag: cudnn8, cudnn: 8.0.5.39, older_drivers: {datacenter: [418, 450]}, end_of_life: true}
  - {cuda: 11.2.2, ubuntu: 20.04, cudnn_tag: cudnn8, cudnn: 8.1.1.33, older_drivers: {datacenter: [418, 450]}, end_of_life: true}
  - {cuda: 11.3.1, ubuntu: 20.04, cudnn_tag: cudnn8, cudnn: 8.2.1.32, any_driver_from: 450, older_drivers: {datacenter: [418]}, end_of_life: true}
  - {cuda: 11.4.3, ubuntu: 20.04, cudnn_tag: cudnn8, cudnn: 8.2.4.15}
  - {cuda: 11.5.2, ubuntu: 20.04, cudnn_tag: cudnn8, cudnn: 8.3.3.40, older_drivers: {all: [470]}}
  - {cuda: 11.6.2, ubuntu: 20.04, cudnn_tag: cudnn8, cudnn: 8.4.0.27, older_drivers: {all: [470]}}
  - {cuda: 11.7.1, ubuntu: 22.04, cudnn_tag: cudnn8, cudnn: 8.5.0.96, older_drivers: {all: [470]}}
  - {cuda: 11.8.0, ubuntu: 22.04, cudnn_tag: cudnn8, cudnn: 8.9.6.50, older_drivers: {all: [470]}}
  - {cuda: 12.0.1, ubuntu: 22.04, cudnn_tag: cudnn8, cudnn: 8.8.0.121, older_drivers: {all: [470]}}
  - {cuda: 12.1.1, ubuntu: 22.04, cudnn_tag: cudnn8, cudnn: 8.9.0.131, older_drivers: {all: [470, 525]}}
  - {cuda: 12.2.2, ubuntu: 22.04, cudnn_tag: cudnn8, cudnn: 8.9.6.50, older_drivers: {all: [470, 525]}}
  - {cuda: 12.3.2, ubuntu: 22.04, cudnn_tag: cudnn9, cudnn: 9.0.0.312, older_drivers: {all: [470, 525, 535]}}
  - {cuda: 12.4.1, ubuntu: 22.04, cudnn_tag: cudnn, cudnn: 9.1.0.70, older_drivers: {all: [470, 525, 535]}}
  - {cuda: 12.5.1, ubuntu: 22.04, cudnn_tag: cudnn, cudnn: 9.2.1.18, older_drivers: {professional: [470, 535, 550]}}
  - {cuda: 12.6.3, ubuntu: 22.04, cudnn_tag: cudnn, cudnn: 9.5.1.17, older_drivers: {professional: [470, 535, 550]}}
  - {cuda: 12.8.1, ubuntu: 22.04, cudnn_tag: cudnn, cudnn: 9.8.0.87, older_drivers: {professional: [470, 535, 550, 560, 565]}}
  - {cuda: 12.9.1, ubuntu: 22.04, cudnn_tag: cudnn, cudnn: 9.10.2.21, older_drivers: {professional: [535, 550, 560, 565, 570]}}
  - {cuda: 13.0.0, ubuntu: 22.04, cudnn_tag: cudnn, cudnn: 9.12.0.46, older_drivers: {professional: [535, 550, 565, 570, 575]}}
  - {cuda: 13.1.2, ubuntu: 22.04, cudnn_tag: cudnn, unverified: [older_drivers]}
  - {cuda: 13.2.1, ubuntu: 22.04, cudnn_tag: cudnn, unverified: [older_drivers]}
# The glibc of a base image is found by looking for these keys in its name.
glibc:
  {ubuntu18.04: 2.27, ubuntu20.04: 2.31, ubuntu22.04: 2.35, ubuntu24.04: 2.39, bionic: 2.27, focal: 2.31,
   jammy: 2.35, noble: 2.39, debian11: 2.31, debian12: 2.36, debian13: 2.41, bullseye: 2.31, bookworm: 2.36,
   trixie: 2.41}
