# CUDA toolkits, drivers and cuDNN on Linux x86_64.
sources:
  toolkits: the driver table of NVIDIA's CUDA release notes; `ptxas --help` of 11.8, 12.9 and 13.5; the cuda-toolkit and nvcc wheels on PyPI
  drivers: the same table, and the release history in NVIDIA's PTX ISA manual
  cudnn: NVIDIA's cuDNN support matrices, and the device code in the nvidia-cudnn wheels of 8.7, 8.8 and 9.11
  cudnn_wheels: the nvidia-cudnn wheels on PyPI, less 9.10.0 and 9.10.1, which JAX rejects
  ptxas_wheels: the nvidia-cuda-nvcc-cu11 wheels on PyPI; conda-forge has no ptxas before CUDA 12
  pythons: the first release of each Python, from python.org
  nccl: makefiles/common.mk at the tags of NVIDIA/nccl, and the device code in nvidia-nccl-cu12 2.32.7
  faults: >-
    CUDA 10: tensorflow/tensorflow issues 44832 and 43718, NVlabs/stylegan2-ada 61, alexanderkroner/saliency 25.
    TensorFlow on capability 12: tensorflow/tensorflow issues 90291, 99592, 101746 and 111958, for 2.16 and later.
    JAX on Blackwell: cantinilab/stories issue 5, NVIDIA-Digital-Bio/Proteina-Complexa issue 54 and 3587jjh/HuRo
    pull request 3, for 0.4.26 to 0.4.30. Earlier releases are taken to fail too, since their compiler is older.
    cuFFT: pytorch/pytorch issues 88038 and 89556. NVRTC: pytorch/pytorch issue 87595, fixed in 1.13.
    Those reports are from Ada; CUDA first knows Hopper in the same release.
    cuBLAS: the warning that XLA prints, and NVIDIA's patch notes as quoted in pytorch/pytorch pull request 178333.
    CUDA 13.1 has cuBLAS 13.2, and PyTorch takes the patched 13.1.1 from 2.12 on (the wheels' metadata).
    NCCL: as under `nccl`, with the version that each PyTorch pins
  packages: the metadata of cuda-toolkit on PyPI, and conda-forge's CUDA packages
# driver: shipped with the toolkit. oldest_driver: the floor under minor-version compatibility.
# sm: the lowest and highest target. wheels: the release of the cuda-toolkit package that pins its libraries.
toolkits:
  - {version: 9.2, driver: 396.26, oldest_driver: 396.26, sm: [30, 72]}
  - {version: 10.0, driver: 410.48, oldest_driver: 410.48, sm: [30, 75]}
  - {version: 10.1, driver: 418.39, oldest_driver: 418.39, sm: [30, 75]}
  - {version: 10.2, driver: 440.33, oldest_driver: 440.33, sm: [30, 75]}
  - {version: 11.0, driver: 450.51.05, oldest_driver: 450.36.06, sm: [35, 80]}
  - {version: 11.1, driver: 455.23, oldest_driver: 450.80.02, sm: [35, 86]}
  - {version: 11.2, driver: 460.27.03, oldest_driver: 450.80.02, sm: [35, 86]}
  - {version: 11.3, driver: 465.19.01, oldest_driver: 450.80.02, sm: [35, 86]}
  - {version: 11.4, driver: 470.42.01, oldest_driver: 450.80.02, sm: [35, 87]}
  - {version: 11.5, driver: 495.29.05, oldest_driver: 450.80.02, sm: [35, 87]}
  - {version: 11.6, driver: 510.39.01, oldest_driver: 450.80.02, sm: [35, 87]}
  - {version: 11.7, driver: 515.43.04, oldest_driver: 450.80.02, sm: [35, 87]}
  - {version: 11.8, driver: 520.61.05, oldest_driver: 450.80.02, sm: [35, 90], wheels: 11.8.0, date: 2022-10-03}
  - {version: 12.0, driver: 525.60.13, oldest_driver: 525.60.13, sm: [50, 90], wheels: 12.0.1, date: 2022-12-08}
  - {version: 12.1, driver: 530.30.02, oldest_driver: 525.60.13, sm: [50, 90], wheels: 12.1.1, date: 2023-02-28}
  - {version: 12.2, driver: 535.54.03, oldest_driver: 525.60.13, sm: [50, 90], wheels: 12.2.2, date: 2023-06-28}
  - {version: 12.3, driver: 545.23.06, oldest_driver: 525.60.13, sm: [50, 90], wheels: 12.3.2, date: 2023-10-19}
  - {version: 12.4, driver: 550.54.14, oldest_driver: 525.60.13, sm: [50, 90], wheels: 12.4.1, date: 2024-03-06}
  - {version: 12.5, driver: 555.42.02, oldest_driver: 525.60.13, sm: [50, 90], wheels: 12.5.1, date: 2024-05-21}
  - {version: 12.6, driver: 560.28.03, oldest_driver: 525.60.13, sm: [50, 90], wheels: 12.6.3, date: 2024-08-01}
  - {version: 12.8, driver: 570.26, oldest_driver: 525.60.13, sm: [50, 120], wheels: 12.8.1, date: 2025-01-23}
  - {version: 12.9, driver: 575.51.03, oldest_driver: 525.60.13, sm: [50, 121], wheels: 12.9.1, date: 2025-05-01}
  - {version: 13.0, driver: 580.65.06, oldest_driver: 580, sm: [75, 121], wheels: 13.0.2, date: 2025-08-04}
  - {version: 13.1, driver: 590.44.01, oldest_driver: 580, sm: [75, 121], wheels: 13.1.1, date: 2025-12-05}
  - {version: 13.2, driver: 595.45.04, oldest_driver: 580, sm: [75, 121], wheels: 13.2.2, date: 2026-03-09}
  - {version: 13.3, driver: 610.43.02, oldest_driver: 580, sm: [75, 121], wheels: 13.3.1, date: 2026-05-26}
  - {version: 13.4, driver: 615, oldest_driver: 580, sm: [75, 121], wheels: 13.4.3, date: 2026-09-09}
  - {version: 13.5, driver: 620, oldest_driver: 580, sm: [75, 121], wheels: 13.5.0, date: 2026-11-04}
# The newest CUDA that each driver branch supports. An unlisted branch counts as the one below it.
drivers:
  {384: 9.0, 387: 9.1, 390: 9.1, 396: 9.2, 410: 10.0, 418: 10.1, 440: 10.2, 450: 11.0, 455: 11.1, 460: 11.2,
   465: 11.3, 470: 11.4, 495: 11.5, 510: 11.6, 515: 11.7, 520: 11.8, 525: 12.0, 530: 12.1, 535: 12.2,
   545: 12.3, 550: 12.4, 555: 12.5, 560: 12.6, 565: 12.7, 570: 12.8, 575: 12.9, 580: 13.0, 590: 13.1,
   595: 13.2, 610: 13.3, 615: 13.4, 620: 13.5}
# Each row holds from its version to the next row. sm: the lowest target and the highest with machine code.
cudnn:
  - {since: 7.0, sm: [30, 75]}
  - {since: 8.0, sm: [30, 86]}
  - {since: 8.6, sm: [35, 90]}
  - {since: 8.8, sm: [50, 90]}
  - {since: 9.7, sm: [50, 121]}
  - {since: 9.11, sm: [75, 121]}
cudnn_wheels:
  - {version: 8.5.0.96, date: 2022-08-10, cuda: [11]}
  - {version: 8.6.0.163, date: 2022-10-03, cuda: [11]}
  - {version: 8.7.0.84, date: 2022-11-30, cuda: [11]}
  - {version: 8.8.1.3, date: 2023-03-09, cuda: [11, 12]}
  - {version: 8.9.6.50, date: 2023-11-01, cuda: [11, 12]}
  - {version: 8.9.7.29, date: 2023-12-05, cuda: [12]}
  - {version: 9.0.0.312, date: 2024-04-19, cuda: [11, 12]}
  - {version: 9.1.1.17, date: 2024-05-14, cuda: [11, 12]}
  - {version: 9.2.1.18, date: 2024-07-10, cuda: [11, 12]}
  - {version: 9.3.0.75, date: 2024-08-05, cuda: [11, 12]}
  - {version: 9.4.0.58, date: 2024-09-06, cuda: [11, 12]}
  - {version: 9.5.1.17, date: 2024-10-25, cuda: [11, 12]}
  - {version: 9.6.0.74, date: 2024-12-03, cuda: [11, 12]}
  - {version: 9.7.1.26, date: 2025-02-06, cuda: [11, 12]}
  - {version: 9.8.0.87, date: 2025-03-06, cuda: [11, 12]}
  - {version: 9.9.0.52, date: 2025-05-02, cuda: [11, 12]}
  - {version: 9.10.2.21, date: 2025-06-06, cuda: [11, 12]}
  - {version: 9.11.1.4, date: 2025-08-15, cuda: [12]}
  - {version: 9.12.0.46, date: 2025-08-07, cuda: [12, 13]}
  - {version: 9.13.1.26, date: 2025-09-26, cuda: [12, 13]}
  - {version: 9.14.0.64, date: 2025-10-09, cuda: [12, 13]}
  - {version: 9.15.1.9, date: 2025-11-12, cuda: [12, 13]}
  - {version: 9.16.0.29, date: 2025-11-14, cuda: [12, 13]}
  - {version: 9.17.1.4, date: 2025-12-22, cuda: [12, 13]}
  - {version: 9.18.1.3, date: 2026-01-23, cuda: [12, 13]}
  - {version: 9.19.0.56, date: 2026-02-03, cuda: [12, 13]}
  - {version: 9.20.0.48, date: 2026-03-09, cuda: [12, 13]}
  - {version: 9.21.1.3, date: 2026-04-21, cuda: [12, 13]}
  - {version: 9.22.0.52, date: 2026-05-08, cuda: [12, 13]}
  - {version: 9.23.2.1, date: 2026-06-16, cuda: [12, 13]}
  - {version: 9.24.1.1, date: 2026-09-01, cuda: [12, 13]}
  - {version: 9.25.1.1, date: 2026-08-28, cuda: [12, 13]}
  - {version: 9.26.1.1, date: 2026-10-07, cuda: [12, 13]}
  - {version: 9.27.0.42, date: 2026-09-29, cuda: [12, 13]}
  - {version: 9.28.1.4, date: 2026-11-06, cuda: [12, 13]}
  - {version: 9.29.0.40, date: 2026-12-04, cuda: [12, 13]}
ptxas_wheels: [11.7.99, 11.8.89]
pythons:
  3.7: 2018-06-27
  3.8: 2019-10-14
  3.9: 2020-10-05
  3.10: 2021-10-04
  3.11: 2022-10-24
  3.12: 2023-10-02
  3.13: 2024-10-07
  3.14: 2025-10-07
  3.15: 2026-10-01
# The releases of NCCL that drop GPUs.
nccl:
  - {since: 2.28, date: 2025-09-02, lowest_sm: 60}
# A fault gives a warning. With rules_out the planner looks for another stack, and `fails` makes it an error.
# Of the faults that rule a stack out, the first is reported.
faults:
  - cause: gpu-too-new
    sm: [80, 999]
    frameworks: {tensorflow: "<2"}
    rules_out: fails
    effect: TensorFlow 1 needs CUDA 10.0, whose libraries predate that GPU. It finds the GPU, but public reports then
      show "Blas GEMM launch failed" or silently wrong numbers
    fix: TensorFlow 2 runs most such code through tensorflow.compat.v1, but has no tensorflow.contrib. To keep
      TensorFlow 1 on this machine, pass --cpu.
  - cause: gpu-too-new
    cuda: "<11"
    sm: [80, 999]
    rules_out: fails
    effect: its libraries predate that GPU, and public reports show cuBLAS failures and silently wrong numbers
    fix: Use a release that is built for CUDA 11 or later.
  - cause: gpu-too-new
    sm: [120, 999]
    frameworks: {tensorflow: ">=2.16,<2.23"}
    rules_out: fails
    effect: it has no machine code for that GPU, and public reports show its PTX failing with CUDA_ERROR_INVALID_PTX
  - cause: gpu-too-new
    sm: [120, 999]
    frameworks: {tensorflow: "<2.16"}
    rules_out: doubtful
    effect: neither it nor its cuDNN has machine code for that GPU, where the PTX of later releases is reported to fail
  - cause: gpu-too-new
    sm: [100, 999]
    frameworks: {jax: "<0.4.31"}
    rules_out: fails
    effect: its compiler predates that GPU, and public reports show ptxas failing on the first kernel
    fix: Use JAX 0.6.0 or later.
  - cause: gpu-too-new
    sm: [100, 999]
    frameworks: {jax: ">=0.4.31,<0.6"}
    rules_out: doubtful
    effect: it has no machine code for that GPU, so the driver must compile its PTX, which is slow and may fail
    fix: Use JAX 0.6.0 or later, or run `envbuild smoke` on that GPU before a long job.
  - cause: gpu-too-new
    cuda: ">=11,<11.8"
    sm: [89, 999]
    effect: cuFFT does not support that GPU, so Fourier transforms can fail with CUFFT_INTERNAL_ERROR
    fix: Use CUDA 11.8 or later, if the code needs them.
  - cause: gpu-too-new
    cuda: ">=11,<11.8"
    sm: [89, 999]
    frameworks: {torch: "<1.13"}
    effect: NVRTC does not support that GPU, so TorchScript and operations that compile at run time, such as prod, fail
    fix: Use PyTorch 1.13 or later, if the code needs them.
  - cause: wrong-result
    cuda: ">=12.8,<13.1"
    sm: [100, 119]
    frameworks: {jax: ">=0", tensorflow: ">=0", torch: "<2.12"}
    library: [cublas, ">=12.8,<13.2,!=13.1.1.*,!=13.1.2.*"]
    effect: cuBLAS 12.8 to 13.1 can give silently wrong results while a kernel runs on another stream
    fix: Use cuBLAS 13.2 or later, which comes with CUDA 13.1 and needs driver 580, or keep to one stream.
  - cause: gpu-too-old
    cuda: ">=12,<13"
    sm: [50, 59]
    frameworks: {jax: ">=0.7.2", torch: ">=2.11"}
    effect: NCCL 2.28 and later start at sm_60, so training on several GPUs fails
    fix: Train on one GPU, or use JAX up to 0.7.1 or PyTorch up to 2.10.
packages:
  # The extras of cuda-toolkit that XLA needs, by the major version that adds them.
  toolkit_extras:
    11: [cublas, cudart, cufft, cupti, curand, cusolver, cusparse, nvcc, nvrtc]
    12: [nvjitlink]
    13: [crt, nvvm]
  # The wheels that cuda-toolkit pins, without "nvidia-" and the suffix of the CUDA version.
  toolkit_wheels: [cuda-crt, cuda-cupti, cuda-nvcc, cuda-nvrtc, cuda-runtime, nvjitlink, nvtx, nvvm, cublas, cufft,
    cufile, curand, cusolver, cusparse, npp, nvjpeg]
  conda_libraries: [cuda-cudart, cuda-cupti, cuda-nvcc-tools, cuda-nvrtc, nccl, libcublas, libcufft, libcurand,
    libcusolver, libcusparse, libnvjitlink]
  conda_compiler: [cuda-nvcc-impl, cuda-cudart-dev, libcublas-dev, libcurand-dev, libcusolver-dev, libcusparse-dev]
  # NCCL opens libibverbs and libmlx5 by name. Without them it silently connects nodes over TCP.
  infiniband: [ibverbs-providers]
  # The variables of a profile's `env` that steer a compiler, and so also hold where extensions are compiled.
  build_variables: [MAX_JOBS, NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS, TCNN_CUDA_ARCHITECTURES, TORCH_CUDA_ARCH_LIST]
