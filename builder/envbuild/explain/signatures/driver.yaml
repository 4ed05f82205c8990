# The driver, and its meeting with CUDA. The fields are described in docs/development.md.
- cause: driver-too-old
  match:
    - driver on your system is too old
    - driver version is insufficient
    - cudaErrorInsufficientDriver
    - CUDA driver is too old
    - API call is not supported in the installed CUDA driver
  says: The program was built for a newer CUDA than the NVIDIA driver supports.
  fix: "Use a build for this driver: `{init}`."
  example: "UserWarning: CUDA initialization: The NVIDIA driver on your system is too old (found version 11020)."
  source: the wheels of torch 2.10.0 and nvidia-cuda-runtime-cu12 12.4.127
- cause: driver-too-old
  match: ["unsatisfied condition: cuda>={version}"]
  says: The image requires a driver that supports CUDA {version}, so the container toolkit refuses to start it.
  fix: "Use a base image that is no newer than the driver: `{init}` chooses one."
  example: "nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.4, please update your driver"
  source: google-deepmind/alphafold3 issue 141
- cause: driver-too-old
  match: ["requirement error: unsatisfied condition: brand", "requirement error: unsatisfied condition: driver"]
  says: The image's NVIDIA_REQUIRE_CUDA does not allow this driver. The message names only its last alternative.
  fix: "Use a base image that is no newer than the driver: `{init}` chooses one."
  example: "nvidia-container-cli: requirement error: unsatisfied condition: brand = tesla"
  source: NVIDIA/libnvidia-container, which prints it
- cause: driver-too-old
  match: ["libcuda.so{...}undefined symbol: cu", "undefined symbol: cuTensorMapEncodeTiled", "undefined symbol: cuGetProcAddress"]
  says: The program calls a driver function that this driver does not have yet.
  fix: "Use a build for this driver: `{init}`."
  example: "ImportError: _C.so: undefined symbol: cuTensorMapEncodeTiled"
  source: glibc's loader, which prints it
- cause: driver-mismatch
  match: [forward compatibility was attempted, "Error 804:", CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE]
  says: >-
    Error 804: a libcuda newer than the driver was loaded, which only data-center GPUs allow. An nvidia/cuda image that is
    newer than the driver brings one; so does a driver update before the reboot.
  fix: "Reboot if the driver was just updated. Otherwise use an image that fits the driver: `{init}`."
  example: "failed call to cuInit: CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE"
  source: the wheel of nvidia-cuda-runtime-cu12 12.4.127
- cause: driver-mismatch
  match: ["Error 803:", unsupported display driver / cuda driver combination, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH]
  says: "Error 803: the libcuda that was loaded does not belong to the running driver."
  fix: Remove /usr/local/cuda/compat from LD_LIBRARY_PATH, or reboot if the driver was just updated.
  example: "Error 803: system has unsupported display driver / cuda driver combination"
  source: the wheel of nvidia-cuda-runtime-cu12 12.4.127
- cause: driver-mismatch
  match: ["kernel version {version} does not match DSO version {other}"]
  says: The running driver is {version}, but the libcuda that was loaded belongs to driver {other}.
  fix: Reboot if the driver was just updated. Otherwise remove that libcuda (often in /usr/local/cuda/compat).
  example: "kernel version 450.51.6 does not match DSO version 460.32.3 -- cannot find working devices"
  source: the wheel of tensorflow 2.11.0
- cause: driver-mismatch
  match: [Driver/library version mismatch, "API mismatch: the client has the version"]
  says: The driver's libraries were updated, but the old kernel module is still loaded.
  fix: Reboot, or unload and reload the nvidia kernel modules.
  example: "Failed to initialize NVML: Driver/library version mismatch"
  source: nvidia-smi, which prints it
- cause: driver-mismatch
  match: [CUDA driver is a stub library, CUDA_ERROR_STUB_LIBRARY, "failed call to cuInit: UNKNOWN ERROR (34)"]
  says: The libcuda that was loaded is the toolkit's stub, which is only for linking.
  fix: Remove the toolkit's stubs folder from LD_LIBRARY_PATH.
  example: "Error 34: CUDA driver is a stub library"
  source: the wheel of nvidia-cuda-runtime-cu12 12.4.127
- cause: driver-mismatch
  match: [system not yet initialized, cudaErrorSystemNotReady, "fabric manager NVIDIA GPU driver interface version", CUDA_ERROR_SYSTEM_NOT_READY]
  says: "Error 802: on a machine with NVSwitch, the fabric manager is not running or does not match the driver."
  fix: "Install nvidia-fabricmanager in the driver's exact version, and run `sudo systemctl start nvidia-fabricmanager`."
  example: "Error 802: system not yet initialized"
  source: the CUDA runtime's error 802
- cause: driver-not-loaded
  match: [couldn't communicate with the NVIDIA driver, "nvml error: driver not loaded"]
  says: The driver's kernel module is not loaded.
  fix: Reboot. If that fails, reinstall the driver for the running kernel; Secure Boot can also block it.
  example: "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."
  source: nvidia-smi, which prints it
- cause: no-container-runtime
  level: likely
  match:
    - Found no NVIDIA driver
    - The NVIDIA Driver was not detected
    - kernel driver does not appear to be running on this host
    - "failed call to cuInit: UNKNOWN ERROR (303)"
  says: No NVIDIA driver was found. Either the container was started without GPUs, or the machine has no driver.
  fix: Start it with `envbuild run`, `docker run --gpus all` or `apptainer exec --nv`. On a cluster, use a GPU node.
  example: "RuntimeError: Found no NVIDIA driver on your system."
  source: the wheels of torch 2.10.0 and tensorflow 2.11.0
- cause: gpu-lost
  match: [Unable to determine the device handle, GPU has fallen off the bus, uncorrectable ECC error encountered]
  says: The GPU itself has failed, or the driver has lost contact with it.
  fix: Power-cycle the machine, and look for Xid errors in `dmesg`.
  example: "RuntimeError: CUDA error: uncorrectable ECC error encountered"
  source: the wheel of nvidia-cuda-runtime-cu12 12.4.127; nvidia-smi
- cause: gpu-busy
  match: [busy or unavailable]
  says: The GPU is in exclusive mode and another process has it, or it is in MIG mode with no instance.
  fix: "`nvidia-smi` shows who has it. Choose a free one with `envbuild run --gpus N`."
  example: "RuntimeError: CUDA error: all CUDA-capable devices are busy or unavailable"
  source: the wheel of nvidia-cuda-runtime-cu12 12.4.127
- cause: gpu-not-visible
  level: likely
  match: [CUDA_ERROR_NO_DEVICE, no CUDA-capable device is detected, No CUDA GPUs are available, No visible GPU devices]
  says: No GPU is visible to this process.
  fix: Check CUDA_VISIBLE_DEVICES, the container's `--gpus` and the scheduler's allocation. `envbuild doctor` lists the GPUs.
  example: "RuntimeError: No CUDA GPUs are available"
  source: the wheels of torch 2.10.0 and nvidia-cuda-runtime-cu12 12.4.127
- cause: driver-mismatch
  level: likely
  match: ["CUDA unknown error - this may be due to an incorrectly set up environment", "cuInit: CUDA_ERROR_UNKNOWN"]
  says: The driver cannot start CUDA. That is common after a suspend, or when nvidia_uvm is not loaded.
  fix: Run `sudo rmmod nvidia_uvm; sudo modprobe nvidia_uvm`, or reboot.
  example: "failed call to cuInit: CUDA_ERROR_UNKNOWN: unknown error"
  source: the wheel of torch 2.10.0
- cause: cpu-only-build
  match:
    - a CUDA-enabled jaxlib is not installed
    - Torch not compiled with CUDA enabled
    - PyTorch is not linked with support for cuda devices
    - Cannot initialize CUDA without ATen_cuda library
    - module 'torch._C' has no attribute '_cuda_
    - module 'jaxlib.xla_extension' has no attribute 'GpuAllocatorConfig'
    - Backend 'cuda' is not in the list of known backends
    - TensorFlow was not compiled with CUDA support
  unless: ["backend 'rocm': module"]
  says: The installed build has no CUDA support. Plain `pip install jax`, and conda without a CUDA pin, give such a build.
  fix: "`{init}` writes a profile with the CUDA build."
  example: "AssertionError: Torch not compiled with CUDA enabled"
  source: the wheel of torch 2.10.0; jax-ml/jax
- cause: cpu-only-build
  level: likely
  match:
    - No GPU/TPU
    - Could not find registered platform with name
    - no platforms that are instances of gpu are present
    - Unknown backend cuda
    - Unknown backend gpu
  says: JAX has no GPU backend, and runs on the CPU. Most often its jaxlib is the CPU build, which dependencies pull in.
  fix: "`{init}` writes a profile with the CUDA build. TF_CPP_MIN_LOG_LEVEL=0 shows any other reason."
  example: "WARNING:absl:No GPU/TPU found, falling back to CPU."
  source: the wheel of jax-cuda12-pjrt 0.4.38; jax-ml/jax
- cause: wrong-device
  level: likely
  installed: trax>=1.3.9
  says: From 1.3.9 on, Trax's trainer puts the optimizer's state on the CPU, and training follows it there although JAX sees the GPU.
  remedies: [constrain: trax==1.3.8]
  example: trax==1.4.1
  source: google/trax trax/optimizers/trainer.py, from commit 6d444e57
- cause: library-missing
  level: notice
  match: [Could not find cuda drivers on your machine]
  says: TensorFlow found no CUDA runtime. That matters only if it should use the GPU.
  fix: "In that case, run `pip install 'tensorflow[and-cuda]'`; `{init}` writes a profile that has it."
  example: "Could not find cuda drivers on your machine, GPU will not be used."
  source: TensorFlow, which prints it
