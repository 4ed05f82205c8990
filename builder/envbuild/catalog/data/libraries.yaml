# The shared libraries of CUDA and of the frameworks, for the audit. The fields are described in docs/development.md.
sources:
  sonames: the files in NVIDIA's wheels and conda-forge's toolkits
  frameworks: the dynamic sections of the wheels; TensorFlow's dlopen_checker.cc; JAX's _check_cuda_versions; openxla/xla pull request 7884
  ptx: the release history in NVIDIA's PTX ISA manual
# Each row changes the one before it, from that CUDA version on.
sonames:
  9.2: {cudart: 9.2, cublas: 9.2, cufft: 9.2, curand: 9.2, cusolver: 9.2, cusparse: 9.2}
  10.0: {cudart: 10.0, cublas: 10.0, cufft: 10.0, curand: 10.0, cusolver: 10.0, cusparse: 10.0}
  10.1: {cudart: 10.1, cublas: 10, cufft: 10, curand: 10, cusolver: 10, cusparse: 10}
  10.2: {cudart: 10.2, nvrtc: 10.2}
  11.0: {cudart: 11.0, cublas: 11, cublasLt: 11, cusparse: 11, nvrtc: 11.0}
  11.1: {cusolver: 11, nvrtc: 11.1}
  11.2: {nvrtc: 11.2}
  12.0: {cudart: 12, cublas: 12, cublasLt: 12, cufft: 11, cusparse: 12, cupti: 12, nvrtc: 12, nvjpeg: 12, nppc: 12,
         nppicc: 12, nppig: 12}
  13.0: {cudart: 13, cublas: 13, cublasLt: 13, cufft: 12, cusolver: 12, cupti: 13, nvrtc: 13, nvjpeg: 13, nppc: 13,
         nppicc: 13, nppig: 13}
# The extras of cuda-toolkit, with the wheel that each installs and the libraries in it.
toolkit_parts:
  cublas: {wheel: cublas, libraries: [cublas, cublasLt]}
  cudart: {wheel: cuda-runtime, libraries: [cudart]}
  cufft: {wheel: cufft, libraries: [cufft]}
  curand: {wheel: curand, libraries: [curand]}
  cusolver: {wheel: cusolver, libraries: [cusolver]}
  cusparse: {wheel: cusparse, libraries: [cusparse]}
  npp: {wheel: npp, libraries: [nppc, nppicc, nppig]}
  nvjpeg: {wheel: nvjpeg, libraries: [nvjpeg]}
  nvrtc: {wheel: cuda-nvrtc, libraries: [nvrtc]}
# The parts that each major version of cuDNN loads on demand.
cudnn_parts:
  8: [ops_infer, ops_train, cnn_infer, cnn_train, adv_infer, adv_train]
  9: [graph, ops, cnn, adv, heuristic, engines_precompiled, engines_runtime_compiled]
# All training needs these.
core: [cublas, cublasLt, cudnn, cudnn_ops*, cudnn_cnn*]
# Made for some GPUs only, and not called on the others.
optional: [cusparseLt, nvshmem*, torch_nvshmem, cufile*, cusolverMg, mosaic_gpu_runtime, cupti, cufftw]
# Loaded only by some programs, so that their absence is no fault.
on_demand: [nccl, cusparseLt]
frameworks:
  jax:
    packages: [jaxlib]
    folders: [jaxlib, jax_plugins, jax_cuda*]
    core: [xla_cuda_plugin.so, xla_extension.so]
    loads: [cudart, cublas, cublasLt, cufft, cusolver, cusparse, cupti, cudnn]
    finds_wheels_since: 0.6.0
    compiles: true
    own_ptxas_first_since: 0.4.24
  torch:
    packages: [torch]
    folders: [torch]
    core: [libtorch_cuda.so, libtorch_cuda_cu.so, libtorch_cuda_cpp.so, libtorch.so]
    finds_wheels_since: 1.13.1
  tensorflow:
    packages: [tensorflow-gpu, tensorflow, tf-nightly, tensorflow-cpu]
    folders: [tensorflow, tensorflow_core]
    core: [libtensorflow_framework.so.*, libtensorflow_cc.so.*, _pywrap_tensorflow_internal.so]
    loads: [cudart, cublas, cublasLt, cufft, cusolver, cusparse, cudnn]
    also_loads_before: {curand: 2.13.0}
    compiles: true
    compiles_on_request_before: 2.11.0
    own_ptxas_first_since: 2.16.0
# The first CUDA, and so the first driver, that knows each PTX version.
ptx:
  {6.0: 9.0, 6.1: 9.1, 6.2: 9.2, 6.3: 10.0, 6.4: 10.1, 6.5: 10.2, 7.0: 11.0, 7.1: 11.1, 7.2: 11.2, 7.3: 11.3,
   7.4: 11.4, 7.5: 11.5, 7.6: 11.6, 7.7: 11.7, 7.8: 11.8, 8.0: 12.0, 8.1: 12.1, 8.2: 12.2, 8.3: 12.3,
   8.4: 12.4, 8.5: 12.5, 8.6: 12.7, 8.7: 12.8, 8.8: 12.9, 9.0: 13.0, 9.1: 13.1, 9.2: 13.2, 9.3: 13.3,
   9.4: 13.4, 9.5: 13.5}
# The columns of the audit's table.
generations: [3.7, 5.2, 6.1, 7.0, 7.5, 8.0, 8.6, 8.9, 9.0, 10.0, 12.0]
