# Python packages: installing them, and mixing their years. The fields are described in docs/explain.md.
- cause: api-removed
  decide: api
  match:
    - "'{module}' has no attribute '{name}'"
    - No module named '{module}'
    - cannot import name '{name}' from '{module}'
    - "`{module}` was removed in"
    - "AttributeError: {module} was removed in"
  unless: ["backend 'rocm': module", "backend 'tpu': module", "Error caught was", "to suppress this message. No module"]
  says: ""
  fix: ""
  example: "AttributeError: module 'jax' has no attribute 'tree_multimap'"
  source: Python's import system; numpy/numpy
- cause: api-removed
  match: ["cost_analysis(){...}None", "['flops']{...}'NoneType' object is not subscriptable"]
  says: With JAX's CUDA plugin, a function that is only lowered has no cost analysis, and gives None. CUDA's version is not the cause.
  fix: Call `.lower(...).compile().cost_analysis()`, and add `[0]` up to JAX 0.4.38.
  example: "    flops = analysis['flops']\nTypeError: 'NoneType' object is not subscriptable"
  source: jax-ml/jax issue 22713
- cause: api-removed
  match: ["Weights only load failed"]
  says: From PyTorch 2.6 on, torch.load reads only weights unless it is told otherwise.
  fix: "Use `framework: torch<2.6`, or pass weights_only=False for files that you trust."
  example: "_pickle.UnpicklingError: Weights only load failed."
  source: the wheel of torch 2.10.0
- cause: api-removed
  match: ["is not supported in Keras 3", "is not available with Keras 3", "is Keras 3, but this is not yet supported", A KerasTensor cannot be used as input to a TensorFlow function]
  says: The code is for Keras 2, and TensorFlow has Keras 3 from 2.16 on.
  fix: "Use `framework: tensorflow<2.16`; or `packages: [tf-keras]` with `env: {TF_USE_LEGACY_KERAS: 1}`."
  example: "ImportError: `keras.optimizers.legacy` is not supported in Keras 3."
  source: the wheel of keras 3.4.1
- cause: dependency-drift
  match: [unexpected keyword argument 'restore_with_serialized_types']
  says: Flax and Orbax do not match. Flax 0.7.0 to 0.8.2 passes an argument that this Orbax lacks, so the first checkpoint fails.
  fix: "Set `as_of` to the day of your JAX release, or pin both: `packages: [flax==0.7.5, orbax-checkpoint==0.4.3]`; with JAX 0.4.6, `packages: [flax==0.6.1]`."
  example: "TypeError: __init__() got an unexpected keyword argument 'restore_with_serialized_types'"
  source: jonbarron/camp_zipnerf issue 2
- cause: dependency-drift
  match:
    - compiled using NumPy 1.x cannot be run in
    - numpy.dtype size changed
    - numpy.ndarray size changed
    - _ARRAY_API not found
    - numpy.core.multiarray failed to import
    - numpy.core._multiarray_umath failed to import
    - module compiled against API version
    - "RuntimeError: Numpy is not available"
  says: A compiled package was built for another NumPy than the one installed.
  fix: "Set `as_of` to the code's day. For code from before June 2024, `constraints: [numpy<2]`."
  example: "ValueError: numpy.dtype size changed, may indicate binary incompatibility."
  source: numpy/numpy
- cause: dependency-drift
  match: [Descriptors cannot not be created directly, Descriptors cannot be created directly]
  says: protobuf 4 or later is installed, and a package's generated code predates it.
  fix: "Add `constraints: [protobuf<3.21]`, or set `as_of` to the code's day."
  example: "TypeError: Descriptors cannot be created directly."
  source: the wheel of protobuf 4.25.3; tensorflow/tensorflow issue 56266
- cause: dependency-drift
  match: ["from 'google.protobuf", "Protobuf Gencode/Runtime versions", "'MessageFactory' object has no attribute 'GetPrototype'"]
  says: protobuf is not of the age of the packages that use it.
  fix: Set `as_of` to the code's day.
  example: "ImportError: cannot import name 'runtime_version' from 'google.protobuf'"
  source: Python's import system, on protobuf's modules
- cause: dependency-drift
  match: ["module 'scipy.linalg' has no attribute 'tri"]
  says: SciPy 1.13 removed functions that JAX imports before 0.4.24.
  fix: "Add `constraints: [scipy<1.13]`."
  example: "AttributeError: module 'scipy.linalg' has no attribute 'tril'"
  source: jax-ml/jax jax/_src/scipy/linalg.py at 0.4.23
- cause: dependency-drift
  match:
    - but this version of jax requires version
    - is newer than and incompatible with jax version
    - it is not compatible with the installed jaxlib version
    - Mismatched PJRT plugin PJRT API version
    - Unexpected PJRT_{name} size
  says: jax, jaxlib and the CUDA plugin are of different releases.
  fix: "`{init}` pins all of them together."
  example: "RuntimeError: jaxlib is version 0.4.13, but this version of jax requires version >= 0.4.19."
  source: jax-ml/jax
- cause: dependency-drift
  match:
    - operator torchvision::nms does not exist
    - Couldn't load custom C++ ops
    - "undefined symbol: _ZN2at"
    - "undefined symbol: _ZNK2at"
    - "undefined symbol: _ZN3c10"
    - "undefined symbol: _ZNK3c10"
    - "undefined symbol: _ZN5torch"
    - "undefined symbol: _ZNK5torch"
    - "undefined symbol: _ZN6caffe2"
    - "undefined symbol: _ZN10tensorflow"
    - "undefined symbol: _ZNK10tensorflow"
    - "undefined symbol: _ZN3tsl"
  says: A compiled extension was built for another release of the framework.
  fix: "Lock them together, with `as_of` at the framework's day; build your own with `compilers: true`."
  example: "RuntimeError: operator torchvision::nms does not exist"
  source: the wheel of torchvision 0.20.1; glibc's loader
- cause: dependency-drift
  match: ["undefined symbol: iJIT_NotifyEvent"]
  says: conda's PyTorch met an MKL from 2024.1 on, which lacks a symbol that it links.
  fix: "Use `mkl<2024.1`, or the wheels: `{init}`."
  example: "libtorch_cpu.so: undefined symbol: iJIT_NotifyEvent"
  source: glibc's loader, which prints it
- cause: dependency-drift
  match: [Cannot convert a symbolic Tensor, "This version of TensorFlow Probability requires TensorFlow"]
  level: likely
  says: A package is newer than this TensorFlow can work with.
  fix: Set `as_of` to the day of the TensorFlow release.
  example: "NotImplementedError: Cannot convert a symbolic Tensor (lstm/strided_slice:0) to a numpy array."
  source: TensorFlow and TensorFlow Probability, which raise it
- cause: dependency-drift
  match: [ResolutionImpossible, have conflicting dependencies, UnsatisfiableError, Could not solve for environment specs]
  says: The requirements contradict each other.
  fix: "Set `as_of` to the code's day. `overrides` forces a version, and `exclude` drops a package."
  example: "ERROR: ResolutionImpossible"
  source: pypa/pip; conda
- cause: dependency-drift
  level: notice
  match: [dependency resolver does not currently take into account]
  says: pip installed packages whose requirements conflict with those already there.
  fix: Install everything in one step, as a lock does.
  example: "ERROR: pip's dependency resolver does not currently take into account all the packages that are installed."
  source: pypa/pip
- cause: wheel-unavailable
  match:
    - Could not find a version that satisfies the requirement {requirement}
    - No matching distribution found for {requirement}
    - there is no version of {requirement}
    - "{requirement} is not a supported wheel on this platform"
    - "{requirement} has no wheels with a matching"
    - "{requirement} was not found in the package registry"
  says: >-
    The index has no {requirement} for this Python and platform. Old releases have no wheels for new Pythons, and CUDA builds
    with a + in their version, like all old jaxlibs, are only on their makers' own indexes.
  fix: "For a framework, `{init}` chooses the Python and the index. For another package, set `python` or `indexes`."
  example: "ERROR: No matching distribution found for tensorflow==1.15.0"
  source: pypa/pip and uv
- cause: wheel-unavailable
  match: [PackagesNotFoundError, ResolvePackageNotFound, package has been removed, "The 'sklearn' PyPI package is deprecated"]
  says: A package, or that exact build of it, is not published for this platform, or has been withdrawn.
  fix: "`envbuild init REPOSITORY` drops build strings, and replaces withdrawn names."
  example: "ResolvePackageNotFound:\n  - libgfortran==3.0.1=h93005f0_2"
  source: conda, and the placeholder packages on PyPI
- cause: wheel-unavailable
  level: symptom
  match: [Failed building wheel for, metadata-generation-failed, "Getting requirements to build wheel did not run", The build backend returned an error]
  says: A package has no wheel for this Python, and building it failed.
  fix: "Set `python` and `as_of` to those of the code's day, which had wheels; or add what the build lacks to `apt`."
  example: "error: metadata-generation-failed"
  source: pypa/pip and uv
- cause: hash-mismatch
  match: [Hash mismatch for, DO NOT MATCH THE HASHES, SHA256 doesn't match]
  says: A download differs from the lock.
  fix: Check the mirror. If the file was really replaced, run `envbuild lock --upgrade`.
  example: "ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE."
  source: pypa/pip and uv
- cause: wheel-unavailable
  match: [does not appear to be a Python project]
  says: A repository that is listed as a package has no setup.py or pyproject.toml, and cannot be installed.
  fix: Move it from `packages` to `source`, with `into` set to the name by which it is imported.
  example: "tools does not appear to be a Python project, as neither `pyproject.toml` nor `setup.py` are present"
  source: uv
- cause: api-removed
  match: ["THC/THC{...}No such file"]
  says: The extension includes THC, which PyTorch removed in 1.11.
  fix: "Use `framework: torch<1.11`, or port the extension to ATen."
  example: "fatal error: THC/THC.h: No such file or directory"
  source: gcc, which prints it
- cause: api-removed
  match: ["env.step({...}too many values to unpack (expected 4)"]
  says: From Gym 0.26 on, step() returns five values.
  fix: "Add `constraints: [gym<0.26]`."
  example: "    obs, reward, done, info = env.step(action)\nValueError: too many values to unpack (expected 4)"
  source: Python, which raises it
- cause: api-removed
  match: ["TrainingArguments.__init__() got an unexpected keyword argument", "Trainer.__init__() got an unexpected keyword argument"]
  level: likely
  says: This release of the training library no longer takes an argument that the code passes.
  fix: "`envbuild init REPOSITORY` takes the versions of the code's day."
  example: "TypeError: Trainer.__init__() got an unexpected keyword argument 'gpus'"
  source: Python, which raises it
- cause: dependency-drift
  match: ["hdf5_format.py{...}'str' object has no attribute 'decode'"]
  says: Keras before 2.5 cannot read its files with h5py 3.
  fix: "Add `constraints: [h5py<3]`."
  example: "File \"keras/saving/hdf5_format.py\", line 9, in load\nAttributeError: 'str' object has no attribute 'decode'"
  source: Python, which raises it
- cause: dependency-drift
  match: ["'extras_require' must be a dictionary whose", "Cython.Compiler.Errors.CompileError", "use_2to3 is invalid"]
  says: An old package is being built with a setuptools or Cython of today, which rejects it.
  fix: Set `as_of` to the package's day, which dates the build tools too.
  example: "error in gym setup command: use_2to3 is invalid."
  source: setuptools and Cython, which print it
- cause: dependency-drift
  match: ["unsupported operand type(s) for |: 'type' and", "'type' object is not subscriptable"]
  level: likely
  says: The code's type annotations need a newer Python than this one.
  fix: "Raise `python` in the profile; or, if it is in a package, set `as_of` to this Python's day."
  example: "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'"
  source: Python, which raises it
- cause: dependency-drift
  match: [cannot enable executable stack as shared object requires]
  says: glibc 2.41 and later no longer load libraries that ask for an executable stack, as old wheels do.
  fix: "Use an older base, such as `base_image: ubuntu:22.04`."
  example: "ImportError: libtorch_cpu.so: cannot enable executable stack as shared object requires: Invalid argument"
  source: glibc's loader, which prints it
- cause: package-missing
  match: ["pip-build-env{...}No module named 'torch'"]
  says: The package imports torch while it is built, and pip builds it apart from your environment.
  fix: "Set `compilers: true`, and install it in `setup` with `pip install --no-build-isolation`."
  example: "File \"/tmp/pip-build-env-1/overlay/setuptools/build_meta.py\", line 9\nModuleNotFoundError: No module named 'torch'"
  source: pypa/pip
