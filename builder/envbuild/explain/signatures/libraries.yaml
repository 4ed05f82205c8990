# Shared libraries. The fields are described in docs/explain.md.
- cause: library-missing
  decide: libraries
  match:
    - Could not load dynamic library '{library}'
    - Could not dlopen library '{library}'
    - "{library}: cannot open shared object file"
    - "{library} not found in the system path"
    - Library {library} is not found
    - Unable to load any of {...}{library}
  says: ""
  fix: ""
  example: "ImportError: libcublas.so.11: cannot open shared object file: No such file or directory"
  source: the wheels of tensorflow 2.11.0 and torch 2.10.0
- cause: library-missing
  match: ["Unable to load {name}. Is it installed?", "The {name} library was not found"]
  says: JAX cannot load {name}. It is absent, of another major version, or hidden by LD_LIBRARY_PATH.
  fix: "`envbuild audit --path ENVIRONMENT` tells which. `{init}` writes a profile that has it."
  example: "RuntimeError: Unable to load cuSPARSE. Is it installed?"
  source: jax-ml/jax
- cause: library-missing
  level: symptom
  match: [Cannot dlopen some GPU libraries, Skipping registering GPU devices]
  says: TensorFlow could not load all CUDA libraries, and runs on the CPU.
  fix: "TF_CPP_MAX_VLOG_LEVEL=1 names them, and so does `envbuild audit --path ENVIRONMENT`."
  example: Skipping registering GPU devices...
  source: the wheel of tensorflow 2.11.0
- cause: cudnn-mismatch
  match:
    - "Loaded runtime CuDNN library: {version}{...}but source was compiled with: {other}"
    - PyTorch was compiled against {other}{...}but found runtime version {version}
    - PyTorch was compiled against {other}{...}but linked against {version}
  says: The cuDNN that was loaded ({version}) is not one that the framework accepts. It was built with {other}.
  fix: "Take other copies off LD_LIBRARY_PATH. `{init}` pins a cuDNN that fits."
  example: "Loaded runtime CuDNN library: 8.2.1 but source was compiled with: 8.6.0."
  source: the wheels of tensorflow 2.11.0 and torch 2.10.0
- cause: cudnn-mismatch
  match:
    - cuDNN version incompatibility
    - "libcudnn{...}undefined symbol"
    - "undefined symbol: cudnn"
    - Cannot load symbol cudnn
    - CUDNN_STATUS_VERSION_MISMATCH
    - CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH
    - Outdated cuDNN installation found
    - Found cuDNN version {number}, but JAX was built against
  says: The cuDNN that was loaded is too old, or its parts come from two installations.
  fix: "Keep one cuDNN, and unset LD_LIBRARY_PATH. `envbuild audit --path ENVIRONMENT` shows the copies."
  example: "libcudnn_ops_train.so.8: undefined symbol: _ZN5cudnn3ops26JoinInternalPriorityStream"
  source: the wheel of torch 2.10.0; skypilot-org/skypilot issue 2692
- cause: cuda-mismatch
  match: ["The detected CUDA version ({version}) mismatches the version that was used to compile PyTorch ({other})"]
  says: An extension is being built with nvcc {version} for a PyTorch of CUDA {other}.
  fix: "`compilers: true` in a profile brings the nvcc that matches."
  example: "The detected CUDA version (11.8) mismatches the version that was used to compile PyTorch (12.1)."
  source: the wheel of torch 1.12.1
- cause: cuda-mismatch
  match:
    - compiled with different CUDA versions
    - compiled with different CUDA major versions
    - with a version of Cuda that does not match the version used to compile Pytorch
  says: PyTorch and a package that extends it were built for different CUDA versions.
  fix: "Put both in one profile, which takes them from one index: `{init}`."
  example: "Detected that PyTorch and torchvision were compiled with different CUDA major versions."
  source: the wheel of torchvision 0.20.1
- cause: cuda-mismatch
  match:
    - "undefined symbol: __nvJitLink"
    - "undefined symbol: cublasLt"
    - "symbol cublasLt{...}not defined in file"
    - "undefined symbol: nccl"
    - "undefined symbol: cupti"
    - "libcublas.so{...}undefined symbol"
    - "undefined symbol: cudaGraph"
    - Outdated {name} installation found
    - but JAX was built against version
  says: CUDA libraries of different releases were loaded together, most often the machine's toolkit before the wheels' own.
  fix: "Unset LD_LIBRARY_PATH. `envbuild audit --path ENVIRONMENT` shows the copies."
  example: "libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12"
  source: pytorch/pytorch issue 144244; jax-ml/jax
- cause: system-library-missing
  match: ["version `GLIBCXX_{version}' not found", "version `CXXABI_{version}' not found", "version `GLIBC_{version}' not found"]
  says: A library needs a newer libstdc++ or glibc ({version}) than the one that was loaded.
  fix: "Use a newer base. An image from `{init}` has wheels that fit its glibc, and a current libstdc++."
  example: "ImportError: /lib/x86_64-linux-gnu/libstdc++.so.6: version `GLIBCXX_3.4.29' not found"
  source: glibc's loader, which prints it
- cause: system-library-missing
  match: ["No such file or directory: 'ffmpeg'", "Program 'ffmpeg' is not found", "ffmpeg: not found"]
  says: The ffmpeg program is missing. The package of that name on PyPI is not it.
  fix: "Add `apt: [ffmpeg]` to the profile."
  example: "FileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'"
  source: Python's subprocess, which raises it
- cause: system-library-missing
  match: ["fatal error: {name}.h: No such file or directory"]
  unless: [THC/THC]
  level: likely
  says: A package is being compiled, and the header {name}.h is missing.
  fix: "Add the -dev package that has it to `apt` in the profile."
  example: "fatal error: GL/osmesa.h: No such file or directory"
  source: gcc, which prints it
- cause: out-of-memory
  match:
    - CUDA out of memory
    - "CUDA error: out of memory"
    - CUDA_ERROR_OUT_OF_MEMORY
    - cudaErrorMemoryAllocation
    - OOM when allocating tensor
    - "RESOURCE_EXHAUSTED: Out of memory"
    - "RESOURCE_EXHAUSTED: Failed to allocate"
    - "Resource exhausted: Out of memory"
    - Out of memory while trying to allocate
    - CUBLAS_STATUS_ALLOC_FAILED
    - CUDNN_STATUS_ALLOC_FAILED
    - Dst tensor is not initialized
    - cuda runtime error (2)
  says: The GPU's memory is full. JAX and TensorFlow each take most of it at their start, so another process may hold it.
  fix: >-
    Lower the batch size, or look in `nvidia-smi` for other processes. To share a GPU, set
    `env: {XLA_PYTHON_CLIENT_PREALLOCATE: "false", TF_FORCE_GPU_ALLOW_GROWTH: "true"}`.
  example: "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
  source: the wheels of torch 2.10.0, tensorflow 2.11.0 and nvidia-cuda-runtime-cu12 12.4.127
- cause: out-of-memory
  level: likely
  match:
    - CUBLAS_STATUS_NOT_INITIALIZED
    - "Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR"
    - cusolverDnCreate{...}failed
    - CUSOLVER_STATUS_INTERNAL_ERROR{...}cusolverDnCreate
    - "gpusolverDnCreate(&handle) failed"
    - Unable to find a valid cuDNN algorithm to run convolution
    - ran out of memory trying to allocate
  unless: [this is not a failure]
  says: A CUDA library could not start or find room to work. Most often the GPU's memory is already full.
  fix: >-
    Lower the batch size, or look in `nvidia-smi` for other processes. For JAX and TensorFlow, set
    `env: {XLA_PYTHON_CLIENT_PREALLOCATE: "false", TF_FORCE_GPU_ALLOW_GROWTH: "true"}`.
  example: "Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR"
  source: the wheels of torch 2.10.0 and tensorflow 2.11.0
- cause: out-of-memory
  match: [oom-kill event, oom_kill event, OOMKilled, "is killed by signal: Killed", "DefaultCPUAllocator: can't allocate memory", "returned a non-zero code: 137"]
  says: The machine's or the job's own memory ran out, not the GPU's.
  fix: Ask for more memory, or use fewer data-loading workers.
  example: "slurmstepd: error: Detected 1 oom-kill event(s) in step 42.batch cgroup."
  source: the wheel of torch 2.10.0; Docker Engine 20.10
- cause: shared-memory
  match:
    - out of shared memory
    - insufficient shared memory (shm)
    - "is killed by signal: Bus error"
    - unable to write to file </torch_
    - unable to allocate shared memory
    - Error while creating shared memory segment
    - failed to extend /dev/shm
  says: /dev/shm is full. Docker gives a container 64 MB of it, and data loaders pass their batches through it.
  fix: "`envbuild run` sets it. With `docker run`, pass `--shm-size 8g`."
  example: "RuntimeError: unable to write to file </torch_612_3310>: No space left on device (28)"
  source: the wheel of torch 2.10.0
- cause: cudnn-mismatch
  level: symptom
  match:
    - Failed to get convolution algorithm
    - DNN library initialization failed
    - DNN library is not found
    - CUDNN_STATUS_NOT_INITIALIZED
    - unable to find an engine to execute this computation
    - Failed to determine best cudnn convolution algorithm
    - CUDNN_STATUS_EXECUTION_FAILED
  says: cuDNN failed. It is of the wrong version, has no code for this GPU, or found no free memory.
  fix: "The lines before this one tell which, and so does `envbuild audit --path ENVIRONMENT`."
  example: "FAILED_PRECONDITION: DNN library initialization failed. Look at the errors above for more details."
  source: the wheels of tensorflow 2.11.0 and jax-cuda12-pjrt 0.4.38
- cause: cuda-mismatch
  level: symptom
  match: [CUBLAS_STATUS_EXECUTION_FAILED, Blas GEMM launch failed, Blas xGEMM launch failed]
  says: cuBLAS failed. It is too old for this GPU, found no free memory, or met the error of an earlier kernel.
  fix: Run again with CUDA_LAUNCH_BLOCKING=1, and compare versions with `envbuild check`.
  example: "failed to run cuBLAS routine: CUBLAS_STATUS_EXECUTION_FAILED"
  source: the wheel of torch 2.10.0
- cause: system-library-missing
  match: [You appear to be missing MuJoCo]
  says: mujoco-py needs the MuJoCo program, which is not a Python package.
  fix: Unpack it in `setup`, and name its folder in MUJOCO_PY_MUJOCO_PATH under `env`.
  example: "Exception: You appear to be missing MuJoCo."
  source: mujoco-py, which raises it
