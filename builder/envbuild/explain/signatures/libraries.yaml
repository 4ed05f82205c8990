# Shared libraries. The fields are described in docs/development.md.
- cause: library-missing
  decide: libraries
  match:
    - Could not load dynamic library '{library}'
    - Could not load library {library}
    - Could not dlopen library '{library}'
    - "{library}: cannot open shared object file"
    - "{library} not found in the system path"
    - "ImportError: {library}:"
    - "OSError: {library}:"
    - "Could not find module '{library}'"
    - Library {library} is not found
    - "Error loading shared library {library}: No such file"
    - Unable to load any of {...}{library}
  unless: [Failed to load image Python extension, undefined symbol, "not found (required by", executable stack, static TLS]
  example: "ImportError: libcublas.so.11: cannot open shared object file: No such file or directory"
  source: the wheels of tensorflow 2.11.0 and torch 2.10.0
- cause: library-missing
  match: ["Unable to load {name}. Is it installed?", "The {name} library was not found"]
  says: JAX cannot load {name}. It is absent, of another major version, or hidden by LD_LIBRARY_PATH.
  fix: "`envbuild audit --path ENVIRONMENT` shows which. `{init}` writes a profile that has it."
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
  remedies: [cuda.cudnn: "{other}"]
  fix: "Without a profile, install cuDNN {other} (`conda install -c conda-forge cudnn`), and remove other copies from LD_LIBRARY_PATH."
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
  fix: "Run `unset LD_LIBRARY_PATH`, and keep one cuDNN. `envbuild audit --path ENVIRONMENT` shows the copies."
  example: "libcudnn_ops_train.so.8: undefined symbol: _ZN5cudnn3ops26JoinInternalPriorityStream"
  source: the wheel of torch 2.10.0; skypilot-org/skypilot issue 2692
- cause: cuda-mismatch
  match: ["The detected CUDA version ({version}) mismatches the version that was used to compile PyTorch ({other})"]
  says: An extension is being built with nvcc {version} for a PyTorch of CUDA {other}.
  remedies: [compilers: "true"]
  fix: >-
    That installs the matching nvcc. Without a profile, install the toolkit of CUDA {other} and point CUDA_HOME at it, or use
    a PyTorch that was built for CUDA {version}.
  example: "The detected CUDA version (11.8) mismatches the version that was used to compile PyTorch (12.1)."
  source: the wheel of torch 1.12.1
- cause: cuda-mismatch
  decide: rebuild
  match:
    - compiled with different CUDA versions
    - compiled with different CUDA major versions
  says: PyTorch and a package that extends it were built for different CUDA versions.
  fix: Both must come from the same index, or be built with the same CUDA.
  example: "Detected that PyTorch and torchvision were compiled with different CUDA major versions."
  source: the wheel of torchvision 0.20.1
- cause: cuda-mismatch
  match: [with a version of Cuda that does not match the version used to compile Pytorch]
  says: apex needs an nvcc of exactly the CUDA version that PyTorch was built with.
  remedies: [compilers: "true"]
  fix: Without a profile, install that toolkit and point CUDA_HOME at it, or comment out the check in its setup.py.
  example: "Cuda extensions are being compiled with a version of Cuda that does not match the version used to compile Pytorch binaries."
  source: NVIDIA/apex, which raises it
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
  fix: "Run `unset LD_LIBRARY_PATH`. `envbuild audit --path ENVIRONMENT` shows the copies."
  example: "libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12"
  source: pytorch/pytorch issue 144244; jax-ml/jax
- cause: system-library-missing
  match: ["version `GLIBCXX_{version}' not found", "version `CXXABI_{version}' not found"]
  says: A library needs a newer libstdc++ ({version}) than the one that was loaded.
  remedies: [add-conda: libstdcxx-ng]
  fix: If the system's own is new enough, preload it, or remove the older libstdc++.so.6 from the conda environment.
  example: "ImportError: /lib/x86_64-linux-gnu/libstdc++.so.6: version `GLIBCXX_3.4.29' not found"
  source: glibc's loader, which prints it
- cause: system-library-missing
  decide: glibc
  match: ["version `GLIBC_{version}' not found"]
  says: A library needs glibc {version}, which is newer than this system's.
  example: "ImportError: /lib64/libc.so.6: version `GLIBC_2.32' not found (required by /opt/a.so)"
  source: glibc's loader, which prints it
- cause: system-library-missing
  decide: programs
  match:
    - "No such file or directory: '{name}'"
    - "{name}: command not found"
    - "{name}: not found"
    - "command '{name}' failed: No such file"
    - unable to execute '{name}'
    - Program '{name}' is not found
  example: "FileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'"
  source: Python's subprocess, the shells and setuptools, which print it
- cause: system-library-missing
  match: [Could not load libtorchcodec, No ffmpeg exe could be found, ffmpeg was not found but is required, Cannot find installation of real FFmpeg]
  says: The FFmpeg program is missing. `pip install ffmpeg` does not provide it.
  remedies: [add-apt: ffmpeg, add-conda: ffmpeg]
  fix: torchcodec must also be the release for the installed torch.
  example: "RuntimeError: No ffmpeg exe could be found."
  source: torchcodec, imageio, transformers and scikit-video, which raise it
- cause: system-library-missing
  match: [sndfile library not found]
  says: The system library libsndfile is missing.
  remedies: [add-apt: libsndfile1, add-conda: libsndfile]
  example: "OSError: sndfile library not found"
  source: soundfile, which raises it
- cause: system-library-missing
  match: [Failed to load GLFW3 shared library]
  says: The system library GLFW is missing.
  remedies: [add-apt: libglfw3]
  example: "ImportError: Failed to load GLFW3 shared library."
  source: glfw, which raises it
- cause: system-library-missing
  match: [failed to find libmagic]
  says: The system library libmagic is missing.
  remedies: [add-apt: libmagic1]
  example: "ImportError: failed to find libmagic."
  source: python-magic, which raises it
- cause: system-library-missing
  match: [Unable to find zbar shared library]
  says: The system library ZBar is missing.
  remedies: [add-apt: libzbar0]
  example: "ImportError: Unable to find zbar shared library"
  source: pyzbar, which raises it
- cause: system-library-missing
  match: [MagickWand shared library not found]
  says: The system library ImageMagick is missing.
  remedies: [add-apt: libmagickwand-dev]
  example: "ImportError: MagickWand shared library not found."
  source: Wand, which raises it
- cause: system-library-missing
  match: [PortAudio library not found]
  says: The system library PortAudio is missing.
  remedies: [add-apt: libportaudio2]
  example: "OSError: PortAudio library not found"
  source: sounddevice, which raises it
- cause: system-library-missing
  decide: headers
  match: ["fatal error: {name}: No such file or directory", "fatal error: '{name}' file not found"]
  example: "fatal error: GL/osmesa.h: No such file or directory"
  source: gcc and clang, which print it
- cause: out-of-memory
  match:
    - CUDA out of memory
    - "CUDA error: out of memory"
    - CUDA_ERROR_OUT_OF_MEMORY
    - cudaErrorMemoryAllocation
    - OOM when allocating tensor
    - RESOURCE_EXHAUSTED
    - "Resource exhausted: Out of memory"
    - Out of memory while trying to allocate
    - CUBLAS_STATUS_ALLOC_FAILED
    - CUDNN_STATUS_ALLOC_FAILED
    - Dst tensor is not initialized
    - cuda runtime error (2)
  says: The GPU's memory is full. JAX and TensorFlow reserve most of it on start-up, so another process may hold it.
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
  says: A CUDA library could not start, or could not allocate its workspace. Most often the GPU's memory is already full.
  fix: >-
    Lower the batch size, or look in `nvidia-smi` for other processes. For JAX and TensorFlow, set
    `env: {XLA_PYTHON_CLIENT_PREALLOCATE: "false", TF_FORCE_GPU_ALLOW_GROWTH: "true"}`.
  example: "Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR"
  source: the wheels of torch 2.10.0 and tensorflow 2.11.0
- cause: cudnn-mismatch
  level: symptom
  match:
    - Failed to get convolution algorithm
    - DNN library initialization failed
    - CUDNN_STATUS_NOT_INITIALIZED
    - unable to find an engine to execute this computation
    - Failed to determine best cudnn convolution algorithm
    - CUDNN_STATUS_EXECUTION_FAILED
    - CUDNN_STATUS_MAPPING_ERROR
    - "cuDNN error: CUDNN_STATUS_SUCCESS"
    - "cuDNN error: CUDNN_STATUS_INTERNAL_ERROR"
  says: cuDNN failed.
  detail: It is the wrong version, has no code for this GPU, or ran out of memory.
  fix: "The earlier lines of the log show which, and so does `envbuild audit --path ENVIRONMENT`."
  example: "FAILED_PRECONDITION: DNN library initialization failed. Look at the errors above for more details."
  source: the wheels of tensorflow 2.11.0 and jax-cuda12-pjrt 0.4.38
- cause: cuda-mismatch
  level: symptom
  match: [CUBLAS_STATUS_EXECUTION_FAILED, CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_NOT_SUPPORTED, the GPU program failed to execute, Blas GEMM launch failed, Blas xGEMM launch failed]
  says: cuBLAS failed.
  detail: It is too old for this GPU, ran out of memory, or reported the error of an earlier kernel.
  fix: Run again with CUDA_LAUNCH_BLOCKING=1, and compare versions with `envbuild check`.
  example: "failed to run cuBLAS routine: CUBLAS_STATUS_EXECUTION_FAILED"
  source: the wheel of torch 2.10.0
- cause: system-library-missing
  match: [You appear to be missing MuJoCo]
  says: mujoco-py needs the MuJoCo program, which is not a Python package.
  fix: Unpack MuJoCo 2.1.0 into ~/.mujoco/mujoco210 (in a profile, in `setup`), or name its folder in MUJOCO_PY_MUJOCO_PATH.
  example: "Exception: You appear to be missing MuJoCo."
  source: mujoco-py, which raises it
- cause: library-missing
  match: ["Missing path to your environment variable{...}Please add following line"]
  says: mujoco-py needs a folder on LD_LIBRARY_PATH.
  fix: Add the folder that the message names, such as ~/.mujoco/mujoco210/bin or /usr/lib/nvidia, to LD_LIBRARY_PATH.
  example: "Exception: Missing path to your environment variable. Current values LD_LIBRARY_PATH= Please add following line to .bashrc:"
  source: mujoco-py, which raises it
- cause: library-missing
  match: ["dlopen libnvcuvid.so failed"]
  says: DALI cannot load the driver's video decoder. A container gets it only with the `video` capability.
  remedies: [env.NVIDIA_DRIVER_CAPABILITIES: "compute,utility,video"]
  example: "dlopen libnvcuvid.so failed!. Please install GPU dirver"
  source: DALI, as Lightning-Universe/Pose-app issue 10 shows it
- cause: library-missing
  level: symptom
  match: [CUDA Setup failed despite GPU being available, CUDA Setup failed despite CUDA being available]
  says: bitsandbytes found no CUDA runtime, or has no library for this CUDA version.
  remedies: [constrain: bitsandbytes>=0.43]
  fix: Later releases use PyTorch's own CUDA. `python -m bitsandbytes` shows what it looks for.
  example: "RuntimeError: CUDA Setup failed despite GPU being available."
  source: bitsandbytes, which raises it
- cause: dependency-drift
  match: ["MKL_THREADING_LAYER=INTEL is incompatible with libgomp"]
  says: MKL's threading layer clashes with GNU OpenMP, which another package has loaded.
  remedies: [env.MKL_THREADING_LAYER: GNU, env.MKL_SERVICE_FORCE_INTEL: "1"]
  example: "Error: mkl-service + Intel(R) MKL: MKL_THREADING_LAYER=INTEL is incompatible with libgomp.so.1 library."
  source: mkl-service, which prints it
- cause: library-duplicated
  match: ["OMP: Error #15: Initializing"]
  says: Two copies of the OpenMP runtime were loaded.
  remedies: [env.KMP_DUPLICATE_LIB_OK: "TRUE"]
  fix: That only hides the clash. To remove it, install NumPy and the framework with the same installer.
  example: "OMP: Error #15: Initializing libiomp5.so, but found libiomp5.so already initialized."
  source: Intel's OpenMP runtime, which prints it
- cause: cudnn-mismatch
  level: symptom
  match: [Loaded runtime CuDNN library]
  says: The cuDNN that was loaded is not one that the framework accepts.
  fix: "Remove other copies from LD_LIBRARY_PATH. `{init}` pins a cuDNN that fits."
  example: "Loaded runtime CuDNN library: 7005"
  source: the wheel of tensorflow 2.11.0
- cause: library-missing
  level: symptom
  match: [DNN library is not found]
  says: cuDNN was not found, or the one that was found does not fit.
  fix: "Install it, and put its folder on LD_LIBRARY_PATH. `{init}` writes a profile that has it."
  example: "UNIMPLEMENTED: DNN library is not found."
  source: the wheel of tensorflow 2.11.0
