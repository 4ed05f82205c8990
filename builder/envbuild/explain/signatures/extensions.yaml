# Compiled extensions that do not load. The fields are described in docs/development.md.
- cause: abi-mismatch
  decide: symbol
  match:
    - "undefined symbol: _ZN2at"
    - "undefined symbol: _ZNK2at"
    - "undefined symbol: _ZN3c10"
    - "undefined symbol: _ZNK3c10"
    - "undefined symbol: _ZTIN3c10"
    - "undefined symbol: _ZTVN3c10"
    - "undefined symbol: _ZNSt15__exception_ptr"
    - "undefined symbol: _ZN5torch"
    - "undefined symbol: _ZNK5torch"
    - "undefined symbol: _ZTVN5torch"
    - "undefined symbol: _ZN6caffe2"
    - "undefined symbol: THP"
    - "undefined symbol: _ZTI{number}TH"
    - "undefined symbol: torch_"
    - "undefined symbol: aoti_torch"
    - "undefined symbol: _ZN10tensorflow"
    - "undefined symbol: _ZNK10tensorflow"
    - "undefined symbol: _ZTIN10tensorflow"
    - "undefined symbol: _ZN3tsl"
  unless: [Failed to load image Python extension]
  example: "ImportError: /opt/site-packages/torch_scatter/_scatter.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"
  source: glibc's loader, which prints it
- cause: abi-mismatch
  decide: rebuild
  module: torchvision
  match:
    - "operator torchvision::{name} does not exist"
    - "No such operator torchvision::"
    - Couldn't load custom C++ ops
    - "partially initialized module 'torchvision' has no attribute 'extension'"
    - "Could not run 'torchvision::{name}' with arguments from the 'CUDA' backend"
  says: torchvision was built for another release or build of torch than the installed one.
  fix: Both must come from the same index.
  example: "RuntimeError: operator torchvision::nms does not exist"
  source: the wheel of torchvision 0.20.1
- cause: abi-mismatch
  decide: rebuild
  module: xformers
  match: ["xFormers was built for: PyTorch {version}{...}(you have {other}"]
  says: xformers was built for torch {version}, and torch {other} is installed. Their Python and CUDA must be the same too.
  remedies: [constrain: "torch=={version}"]
  example: "xFormers was built for:\n PyTorch 2.3.0+cu121 with CUDA 1201 (you have 2.1.0+cu121)"
  source: xformers, which prints it
- cause: cpu-only-build
  decide: rebuild
  match:
    - Not compiled with GPU support
    - Not compiled with CUDA support
    - is not compiled with GPU support
    - "implementation for device cuda:{number} not found"
    - "xFormers wasn't build with CUDA support"
  unless: [TensorFlow was not]
  says: An extension was built without its CUDA code, as happens where its build sees no GPU or no nvcc.
  fix: The build needs CUDA_HOME, and FORCE_CUDA=1 where no GPU is visible.
  example: "RuntimeError: Not compiled with GPU support"
  source: detectron2, pytorch3d, mmcv and torch-scatter, which raise it
- cause: build-failed
  decide: rebuild
  match: ["name '_C' is not defined", "name '_ext' is not defined", "name 'MSDA' is not defined", "_cuda' is not defined"]
  says: An extension's compiled code was not built or did not load, and its package went on without it.
  fix: The build needs CUDA_HOME to name the toolkit.
  example: "NameError: name '_C' is not defined"
  source: Python, which raises it
- cause: cpu-only-build
  match: [The installed version of bitsandbytes was compiled without GPU support]
  level: likely
  says: bitsandbytes found no CUDA library of its own for this PyTorch, and fell back to the CPU.
  remedies: [constrain: bitsandbytes>=0.43]
  example: "UserWarning: The installed version of bitsandbytes was compiled without GPU support."
  source: bitsandbytes, which prints it
- cause: abi-mismatch
  decide: rebuild
  level: likely
  match: ["undefined symbol: _Py", "undefined symbol: Py", "Python version mismatch: module was compiled for"]
  says: An extension was built for another Python than this one.
  example: "ImportError: ops.so: undefined symbol: _PyThreadState_UncheckedGet"
  source: glibc's loader and pybind11, which print it
- cause: cuda-mismatch
  decide: rebuild
  match: ["undefined symbol: __cudaRegisterFatBinaryEnd", "undefined symbol: __cudaPopCallConfiguration", "undefined symbol: cudaSetupArgument"]
  says: An extension was compiled with another CUDA than the framework's.
  fix: CUDA_HOME must name the toolkit of the framework's CUDA.
  example: "ImportError: ops.so: undefined symbol: __cudaPopCallConfiguration"
  source: glibc's loader, which prints it
- cause: abi-mismatch
  level: symptom
  decide: fallback
  match: ["Error: {...}: undefined symbol:", "symbol lookup error:", "Error: dlopen({...}Symbol not found:"]
  unless: [Failed to load image Python extension, Warning]
  says: Compiled code loaded a different version of a library than it was built with.
  fix: Rebuild or reinstall the package that holds the file. `ldd FILE` shows which copies it loads; try `unset LD_LIBRARY_PATH`.
  example: "ImportError: fast.so: undefined symbol: ffi_type_pointer"
  source: glibc's loader, which prints it
- cause: abi-mismatch
  level: likely
  match: ["ImportError: DLL load failed", "[WinError 126]{...}Error loading", "[WinError 127]"]
  says: Windows cannot load compiled code. It was built for another framework or CUDA, or a DLL that it needs is missing.
  fix: Reinstall the package in the build for this framework and CUDA, and install the Visual C++ Redistributable.
  example: "ImportError: DLL load failed while importing _C"
  source: Python on Windows, which raises it
