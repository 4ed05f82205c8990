# Code for the GPU, and the compilers that make it. The fields are described in docs/development.md.
- cause: no-kernel-image
  decide: kernels
  match:
    - is not compatible with the current PyTorch installation
    - PyTorch no longer supports this GPU
    - no kernel image is available
    - NO_BINARY_FOR_GPU
    - cudaErrorNoKernelImageForDevice
    - invalid device function
    - CUDA_ERROR_INVALID_PTX
    - a PTX JIT compilation failed
    - device kernel image is invalid
    - CUDNN_STATUS_ARCH_MISMATCH
    - CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH
    - CUBLAS_STATUS_ARCH_MISMATCH
    - invalid value for --gpu-architecture
  says: Some part of the program has no code that this GPU can run.
  fix: "`{init}` chooses a build for this GPU."
  example: "RuntimeError: CUDA error: no kernel image is available for execution on the device"
  source: the wheels of torch 2.10.0 and nvidia-cuda-runtime-cu12 12.4.127
- cause: no-kernel-image
  level: likely
  decide: kernels
  match:
    - Minimum and Maximum cuda capability supported by this version of PyTorch
    - does not include kernels for this GPU
    - The following list shows the CCs this version of PyTorch was built for
  says: PyTorch warns that it was not built for this GPU.
  fix: "`{init}` chooses a build for this GPU."
  example: "Your installed torch==2.13.0+cu130 does not include kernels for this GPU."
  source: the wheel of torch 2.10.0; pytorch/pytorch issue 172629
- cause: gpu-too-old
  match:
    - minimum required Cuda capability
    - The minimum cuda capability supported by this library is
    - which is too old to be supported by the triton GPU compiler
    - requires .target sm_{number} or higher
  says: The GPU is older than this code supports.
  fix: "Turn that feature off, or use an older release: `{init}`."
  example: "The minimum required Cuda capability is 3.5."
  source: the wheels of tensorflow 2.11.0 and torch 2.10.0
- cause: gpu-too-new
  match: ["ptxas does not support CC", ptxas too old, "requires CUDA_VERSION >= {number}", "is not a recognized processor for this target"]
  says: The CUDA toolkit is older than the GPU, and does not support it.
  fix: "Use a newer CUDA: `{init}`."
  example: "Falling back to the CUDA driver for PTX compilation; ptxas does not support CC 8.9"
  source: the wheels of jax-cuda12-pjrt 0.4.38 and tensorflow 2.11.0
- cause: gpu-too-new
  level: likely
  match: ["failed to get PTX kernel{...}CUDA_ERROR_NOT_FOUND", Could not find the corresponding function]
  says: XLA cannot load the kernel that it compiled. That happens when its ptxas is older than the GPU.
  fix: "Use a newer CUDA: `{init}`."
  example: 'failed to get PTX kernel "fusion" from module: CUDA_ERROR_NOT_FOUND: named symbol not found'
  source: the wheel of tensorflow 2.11.0; google-deepmind/alphafold issue 863
- cause: gpu-too-new
  level: notice
  match: [was not built with CUDA kernel binaries compatible with compute capability]
  says: TensorFlow has no machine code for this GPU, so the driver compiles its PTX. That is slow at first, and can fail.
  fix: "`{init}` chooses a release with machine code for it, if there is one."
  example: "TensorFlow was not built with CUDA kernel binaries compatible with compute capability 12.0."
  source: the wheel of tensorflow 2.11.0
- cause: compiler-too-new
  match: [unsupported toolchain, UNSUPPORTED_PTX_VERSION, cudaErrorUnsupportedPtxVersion]
  says: The driver was given PTX from a newer CUDA than it supports.
  fix: "Use a CUDA that is no newer than the driver's: `{init}`."
  example: "CUDA error: the provided PTX was compiled with an unsupported toolchain."
  source: the wheel of nvidia-cuda-runtime-cu12 12.4.127
- cause: compiler-too-new
  level: notice
  match: ["which is older than the ptxas CUDA version", "which is older than the PTX compiler version"]
  says: ptxas is newer than the driver, so XLA compiles on one thread. That is slower, and otherwise harmless.
  fix: ""
  example: "The NVIDIA driver's CUDA version is 12.4 which is older than the PTX compiler version (12.6.20)."
  source: jax-ml/jax issues 19821 and 20133
- cause: cuda-mismatch
  match: ["Unsupported .version {version}; current version is '{other}'"]
  says: The ptxas that was found supports PTX up to {other}, but the framework writes {version}. It is from an older toolkit.
  fix: Remove that toolkit from PATH. `envbuild audit --path ENVIRONMENT` shows the environment's own.
  example: "ptxas fatal : Unsupported .version 8.3; current version is '7.5'"
  source: jax-ml/jax issue 6799
- cause: compiler-missing
  match:
    - libdevice not found
    - libdevice is required by this HLO module but was not found
    - Can't find libdevice
  says: XLA cannot find libdevice, a part of the CUDA toolkit that it compiles with. Runtime images and conda's toolkit lack it.
  remedies: [compilers: "true"]
  fix: "Without a profile, run `conda install -c conda-forge cuda-nvcc`, and set XLA_FLAGS=--xla_gpu_cuda_data_dir to the folder that holds nvvm."
  example: "INTERNAL: libdevice not found at ./libdevice.10.bc"
  source: the wheels of tensorflow 2.11.0 and jax-cuda12-pjrt 0.4.38
- cause: compiler-missing
  match:
    - Couldn't invoke ptxas
    - Failed to launch ptxas
    - Couldn't get ptxas version
    - Couldn't get ptxas/nvlink version
    - Couldn't find a suitable version of ptxas
    - No PTX compilation
    - Couldn't invoke nvlink
    - Cannot find ptxas
  says: ptxas, the toolkit's assembler, is not where the framework looks. Runtime images and conda's toolkit lack it.
  remedies: [compilers: "true"]
  fix: "Without a profile, run `conda install -c conda-forge cuda-nvcc`, or put the toolkit's bin folder on PATH."
  example: "Couldn't get ptxas version string: INTERNAL: Couldn't invoke ptxas --version"
  source: the wheels of tensorflow 2.11.0 and jax-cuda12-pjrt 0.4.38; jax-ml/jax issue 7239
- cause: gpu-too-new
  decide: architecture
  match:
    - Unsupported gpu architecture 'compute_{sm}'
    - Unsupported gpu architecture 'sm_{sm}'
    - Value 'sm_{sm}{...}' is not defined for option 'gpu-
    - Unknown CUDA arch ({capability}
  example: "nvcc fatal : Unsupported gpu architecture 'compute_86'"
  source: nvcc and ptxas, which print it; the wheel of torch 2.10.0
- cause: gpu-too-old
  match: [FlashAttention only supports Ampere GPUs or newer, "Expected is_sm80 || is_sm90 to be true"]
  says: FlashAttention 2 needs an Ampere GPU or a later one.
  fix: Choose another attention, such as attn_implementation="sdpa" or "eager" in transformers. flash-attn 1 runs on Turing.
  example: "RuntimeError: FlashAttention only supports Ampere GPUs or newer."
  source: flash-attn, which raises it
- cause: gpu-too-old
  match:
    - Bfloat16 is only supported on GPUs with compute capability of at least
    - Current CUDA Device does not support bfloat16
    - "Your setup doesn't support bf16/gpu"
    - "Feature '.bf16' requires .target sm_80"
  says: bfloat16 needs an Ampere GPU or a later one.
  fix: Use float16 (fp16, or --dtype half) or float32. From 0.19 on, trl needs bf16=False for that.
  example: "RuntimeError: Current CUDA Device does not support bfloat16. Please switch dtype to float16."
  source: the wheel of torch 2.10.0; vLLM and transformers, which raise it
- cause: gpu-too-new
  level: likely
  match: ["cuFFT error: CUFFT_INTERNAL_ERROR"]
  says: cuFFT failed. Up to CUDA 11.7 it fails on Ada and Hopper GPUs, and any version fails when the GPU's memory is full.
  fix: "Use a build for CUDA 11.8 or later: `{init}`."
  example: "RuntimeError: cuFFT error: CUFFT_INTERNAL_ERROR"
  source: the wheel of torch 2.10.0
- cause: gpu-too-new
  level: possible
  decide: cublas
  match: [Floating point exception, "Signal 8 (SIGFPE)", "Signals.SIGFPE", "exitcode: -8", "exits with return code = -8"]
  says: On the H20, the cuBLAS of CUDA 12.1 and 12.2 divides by zero in some half-precision matrix products.
  remedies: [override: nvidia-cublas-cu12==12.4.5.8]
  fix: Or use a build of the framework for CUDA 12.4 or later.
  example: "Caught signal 8 (Floating point exception: integer divide by zero)"
  source: hiyouga/LlamaFactory issue 2750; huggingface/diffusers issue 11241; pytorch/pytorch issue 152017
- cause: gpu-too-new
  level: possible
  match: [Unexpected MMA layout version found]
  says: Triton 2.0 does not support Hopper GPUs, such as the H100.
  remedies: [constrain: torch>=2.1]
  fix: That brings Triton 2.1.
  example: "Assertion failed: Unexpected MMA layout version found"
  source: triton, which prints it
- cause: gpu-too-new
  level: possible
  match: [cublasLt ran into an error]
  says: The 8-bit matrix product of bitsandbytes failed. Before 0.45 it does not support Hopper GPUs, such as the H100.
  remedies: [constrain: bitsandbytes>=0.45]
  fix: Or load the model in 4 or 16 bits.
  example: "Exception: cublasLt ran into an error!"
  source: bitsandbytes, which raises it
