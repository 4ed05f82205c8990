# Compiling a package or an extension. The fields are described in docs/development.md.
- cause: compiler-missing
  match:
    - CUDA_HOME environment variable is not set
    - CUDA_HOME does not exist, unable to compile
    - "nvcc: not found"
    - "nvcc: command not found"
    - nvcc was not found
    - "unable to execute '{...}nvcc': No such file"
    - nvcc binary could not be located
    - "No such file or directory: '{...}nvcc'"
    - "nvcc' failed: No such file"
    - No CMAKE_CUDA_COMPILER could be found
    - Failed to find nvcc
    - name 'bare_metal_version' is not defined
    - Cuda is not availabel
  says: A CUDA extension is being built, but nvcc, the CUDA compiler, was not found.
  remedies: [compilers: "true"]
  fix: >-
    Without a profile, run `conda install -c conda-forge cuda-toolkit` in the framework's CUDA version, or start from a devel
    image, and point CUDA_HOME at the toolkit.
  example: "OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root."
  source: the wheel of torch 2.10.0; the setup scripts of flash-attn and Deformable-DETR
- cause: compiler-missing
  match: [Failed to find C compiler, No working C++ compiler found, "cannot execute 'cc1plus'", "error trying to exec 'cc1plus'", No CMAKE_CXX_COMPILER could be found]
  says: A C or C++ compiler is needed, but none was found.
  remedies: [add-apt: build-essential]
  example: "RuntimeError: Failed to find C compiler. Please specify via CC environment variable."
  source: the wheels of triton 3.1.0 and torch 2.10.0; gcc
- cause: compiler-missing
  match: [Ninja is required to load C++ extensions]
  says: PyTorch needs ninja to compile an extension on first use, but ninja is missing.
  remedies: [add-package: ninja, add-apt: ninja-build]
  example: "RuntimeError: Ninja is required to load C++ extensions"
  source: the wheel of torch 2.10.0
- cause: compiler-missing
  match: [CMake must be installed to build, CMake is not installed on your system]
  says: A package is built with CMake, which is missing.
  remedies: [add-apt: cmake build-essential]
  example: "RuntimeError: CMake must be installed to build the following extensions: dlib"
  source: setup scripts that follow pybind11's example
- cause: compiler-missing
  match: ["can't find Rust compiler"]
  says: A package has no wheel for this Python, and building it needs Rust.
  remedies: [add-conda: rust]
  fix: An older Python, or a newer release of that package, has a wheel.
  example: "error: can't find Rust compiler"
  source: setuptools-rust, which prints it
- cause: compiler-missing
  match: ["Microsoft Visual C++ {version} or greater is required", "Error checking compiler version for cl"]
  says: A C++ compiler is needed, and Windows has none on PATH.
  fix: Install Visual Studio's C++ Build Tools, and put cl.exe on PATH; or use a Linux container.
  example: "error: Microsoft Visual C++ 14.0 or greater is required."
  source: setuptools, which prints it
- cause: build-failed
  match: ["unsupported GNU version! gcc versions later than {number}"]
  says: gcc is too new for this nvcc, which supports up to gcc {number}.
  remedies: [add-conda: "gxx={number}", compilers: "true"]
  fix: "Or `apt-get install gcc-{number} g++-{number}`, and build with CC=gcc-{number} CXX=g++-{number}."
  example: "#error -- unsupported GNU version! gcc versions later than 10 are not supported!"
  source: CUDA's host_config.h
- cause: build-failed
  match: ["is greater than the maximum required version by CUDA", parameter packs not expanded with]
  says: gcc is too new for this nvcc.
  remedies: [add-conda: gxx=10, compilers: "true"]
  fix: "Or `apt-get install gcc-10 g++-10`, and build with CC=gcc-10 CXX=g++-10."
  example: "std_function.h:435:145: error: parameter packs not expanded with '...':"
  source: the wheel of torch 2.10.0; gcc
- cause: build-failed
  match: [with a too old version of GCC, "You need C++17 to compile PyTorch", "C++17 or later compatible compiler is required"]
  says: PyTorch's headers need C++17, and the compiler is too old or is told to use C++14.
  remedies: [add-conda: gxx=11]
  fix: If the setup script passes -std=c++14, change that to -std=c++17.
  example: "#error C++17 or later compatible compiler is required to use PyTorch."
  source: PyTorch's headers
- cause: build-failed
  match:
    - namespace "std" has no member "uint
    - identifier "uint{number}_t" is undefined
    - "'uint{number}_t' does not name a type"
    - "'uint{number}_t' was not declared"
    - "_t' is not a member of 'std'"
    - did you forget to '#include <cstdint>'
  says: The code relies on <cstdint> coming with other headers, as it did before gcc 13.
  remedies: [env.NVCC_PREPEND_FLAGS: -include cstdint, add-conda: gxx=11]
  fix: "Or add `#include <cstdint>` to the file that the error names."
  example: 'rasterizer.h(24): error: namespace "std" has no member "uintptr_t"'
  source: nvcc and gcc, which print it
- cause: build-failed
  match: [identifier "FLT_MAX" is undefined, "'FLT_MAX' was not declared"]
  says: The code relies on <cfloat> coming with CUDA's headers, as it did in older toolkits.
  remedies: [env.NVCC_PREPEND_FLAGS: -include cfloat]
  fix: "Or add `#include <float.h>` to the file that the error names."
  example: 'simple_knn.cu(90): error: identifier "FLT_MAX" is undefined'
  source: nvcc, which prints it
- cause: build-failed
  match: ["'AT_CHECK' was not declared", identifier "AT_CHECK" is undefined]
  says: The extension uses AT_CHECK, which PyTorch removed in 1.5.
  remedies: [constrain: torch<1.5]
  fix: Or replace AT_CHECK with TORCH_CHECK in its sources.
  example: "error: 'AT_CHECK' was not declared in this scope"
  source: gcc, which prints it
- cause: build-failed
  match: ["DeprecatedTypeProperties' to 'c10::ScalarType'", 'DeprecatedTypeProperties" to "c10::ScalarType" exists']
  says: The extension dispatches on tensor.type(), which recent releases of PyTorch no longer accept.
  remedies: [constrain: torch<2.6]
  fix: Or replace .type() with .scalar_type() in its AT_DISPATCH lines.
  example: "error: cannot convert 'const at::DeprecatedTypeProperties' to 'c10::ScalarType'"
  source: gcc and nvcc, which print it
- cause: build-failed
  decide: targets
  match: ["arch_list[-1] += '+PTX'", Unknown compute capability. Specify the target compute capabilities]
  says: No GPU is visible while the extension is built, so it does not know what to compile for.
  example: "    arch_list[-1] += '+PTX'\nIndexError: list index out of range"
  source: the wheel of torch 2.10.0; tiny-cuda-nn's setup script
- cause: build-failed
  match: ["cannot find -lcuda\n", "cannot find -lcuda:"]
  says: The linker cannot find libcuda.so.
  remedies: [env.LIBRARY_PATH: "/.singularity.d/libs:/usr/local/nvidia/lib64:/usr/local/cuda/lib64/stubs"]
  fix: These are the driver's folders under Apptainer's --nv and on GKE, and the stub that only a complete toolkit has.
  example: "/usr/bin/ld: cannot find -lcuda: No such file or directory"
  source: ld, which prints it
- cause: no-container-runtime
  match: ["libcuda.so cannot found"]
  says: Triton cannot find libcuda in the loader's cache. Either the container has no GPUs, or it is Triton 2.1, which ignores LD_LIBRARY_PATH.
  fix: >-
    Start it with `envbuild run`, `docker run --gpus all` or `apptainer exec --nv`. envbuild's images patch Triton 2.1;
    elsewhere install 2.2 or later, or run `ldconfig FOLDER` with the driver's folder.
  example: "AssertionError: libcuda.so cannot found!"
  source: the wheels of triton 2.1.0 and 2.2.0
- cause: out-of-memory
  match: ["Killed signal terminated program cc1plus", "Killed (program cc1plus)", "'cicc' died due to signal 9"]
  says: The compilers ran out of the machine's memory.
  remedies: [env.MAX_JOBS: "2"]
  example: "c++: fatal error: Killed signal terminated program cc1plus"
  source: gcc and nvcc, which print it
- cause: dependency-drift
  match: ["'extras_require' must be a dictionary whose", "wheel.vendored.packaging._tokenizer.ParserSyntaxError"]
  says: An old package is being built with a recent setuptools or wheel, which rejects its requirements.
  remedies: [constrain: setuptools<66]
  fix: "It needs `wheel<0.40` and `pip<24.1` too. With pip, install these first, and pass --no-build-isolation."
  example: "error in gym setup command: 'extras_require' must be a dictionary whose values are strings"
  source: setuptools, which prints it
- cause: dependency-drift
  match: [use_2to3 is invalid]
  says: An old package is being built with setuptools 58 or later, which has no use_2to3.
  remedies: [constrain: setuptools<58]
  fix: With pip, install that first, and pass --no-build-isolation.
  example: "error in demjson setup command: use_2to3 is invalid."
  source: setuptools, which prints it
- cause: dependency-drift
  match: [Cython.Compiler.Errors.CompileError, "AttributeError: cython_sources", "has no attribute 'cython_sources'"]
  says: An old package is being built with Cython 3, which rejects it.
  remedies: [constrain: cython<3]
  fix: With pip, install that first, and pass --no-build-isolation.
  example: "Cython.Compiler.Errors.CompileError: mujoco_py/cymj.pyx"
  source: Cython, which prints it
- cause: dependency-drift
  match: ["Compatibility with CMake < 3.5 has been removed"]
  says: An old project is being built with CMake 4, which rejects it.
  remedies: [env.CMAKE_POLICY_VERSION_MINIMUM: "3.5", constrain: cmake<4]
  example: "Compatibility with CMake < 3.5 has been removed from CMake."
  source: CMake, which prints it
- cause: dependency-drift
  match: [Please use pip<24.1 if you need to use this version]
  says: A package's metadata is invalid, and pip refuses that from 24.1 on.
  remedies: [constrain: pip<24.1]
  example: "Please use pip<24.1 if you need to use this version."
  source: pypa/pip
- cause: wheel-unavailable
  match: ["The 'sklearn' PyPI package is deprecated"]
  says: sklearn is the name of a module. The package to install is scikit-learn.
  remedies: [exclude: sklearn, add-package: scikit-learn]
  example: "The 'sklearn' PyPI package is deprecated, use 'scikit-learn'"
  source: that package's setup script
- cause: wheel-unavailable
  decide: python
  match: ["requires a different Python: {version} not in", "Python version ({version}) does not satisfy Python"]
  says: A package does not accept Python {version}.
  fix: Or use a release of the package that supports this Python.
  example: "ERROR: Package 'a' requires a different Python: 3.8.10 not in '>=3.9'"
  source: pypa/pip and uv
- cause: build-failed
  level: symptom
  match:
    - Failed building wheel for
    - finished with status 'error'
    - Failed to build installable wheels
    - metadata-generation-failed
    - The build backend returned an error
    - Error compiling objects for extension
    - "Error building extension '"
    - "error: command '{...}' failed with exit"
    - detected in the compilation of
    - was not declared in this scope
    - compilation terminated.
    - CMake Error at
    - "make: *** [{...}] Error"
    - did not run successfully
    - "ninja: build stopped: subcommand failed"
    - "collect2: error: ld returned"
    - "error: no instance of overloaded function"
    - "error: no suitable conversion function"
    - "error: no matching function for call to"
  says: Building a package failed.
  detail: The first error from the compiler or from its setup script shows why.
  fix: "If it had wheels when the code was written, set `python` and `as_of` to that time. If it extends PyTorch, list it under `extensions`."
  example: "error: metadata-generation-failed"
  source: pypa/pip, uv and the wheel of torch 2.10.0
- cause: compiler-missing
  match: [Failed to preprocess host compiler properties]
  level: likely
  says: nvcc cannot run the C++ compiler that it was given.
  remedies: [add-apt: build-essential]
  fix: If the setup script names a compiler with -ccbin, install that one or remove the option.
  example: "nvcc fatal   : Failed to preprocess host compiler properties."
  source: nvcc, which prints it
- cause: cuda-mismatch
  match: ["nvcc fatal : Unknown option '-{...}generate-dependencies-with-compile", "Value 'c++{number}' is not defined for option 'std'"]
  says: The nvcc on PATH is older than the CUDA that PyTorch was built with.
  remedies: [compilers: "true"]
  fix: Without a profile, install the toolkit of PyTorch's CUDA, and point CUDA_HOME and PATH at it.
  example: "nvcc fatal   : Value 'c++17' is not defined for option 'std'"
  source: nvcc, which prints it
