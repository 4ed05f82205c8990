# Python packages: installing them, and mixing old and new ones. The fields are described in docs/development.md.
- cause: api-removed
  decide: names
  match:
    - "module '{module}' has no attribute '{name}'"
    - "module '{module}' from '{...}' has no attribute '{name}'"
    - No module named '{module}'
    - cannot import name '{name}' from '{module}'
    - "ImportError: cannot import name '{name}'"
    - "AttributeError: 'module' object has no attribute '{name}'"
    - "Can't get attribute '{name}' on <module '{module}'"
    - "`{module}` was removed in"
    - "AttributeError: {module} was removed in"
    - "AttributeError: {module} is deprecated"
  unless: ["backend 'rocm': module", "backend 'tpu': module", "Error caught was", "to suppress this message. No module"]
  example: "AttributeError: module 'jax' has no attribute 'tree_multimap'"
  source: Python's import system; numpy/numpy
- cause: api-removed
  decide: members
  match: ["'{module}' object has no attribute '{name}'", "type object '{module}' has no attribute '{name}'", "AttributeError: {module} has no attribute {name}"]
  example: "AttributeError: 'DataFrame' object has no attribute 'iteritems'"
  source: Python, which raises it
- cause: api-removed
  decide: keywords
  match:
    - "{module}() got an unexpected keyword argument '{name}'"
    - "{module}() missing {number} required positional argument: '{name}'"
    - "{module}() missing {number} required keyword-only argument: '{name}'"
    - "<locals>.{module}() got an unexpected keyword argument '{name}'"
    - "TypeError: got an unexpected keyword argument '{name}'"
    - "`model_kwargs` are not used by the model: ['{name}'"
    - ") doesn't have a '{name}' key"
    - "{module}(): missing a required argument: '{name}'"
  example: "TypeError: Trainer.__init__() got an unexpected keyword argument 'gpus'"
  source: Python, which raises it
- cause: api-removed
  decide: arguments
  match:
    - "{module}() takes {...}positional argument"
    - "<locals>.{module}() takes {...}positional argument"
    - "{module}() missing {number} required positional arguments"
    - "{module}(): too many positional arguments"
    - "{module}() got multiple values for argument"
    - "{module}() got multiple values for keyword argument"
  example: "TypeError: on_epoch_end() takes 3 positional arguments but 4 were given"
  source: Python, which raises it
- cause: package-missing
  level: likely
  decide: metadata
  match:
    - "PackageNotFoundError: No package metadata was found for {requirement}"
    - "The '{requirement}' distribution was not found and is required"
  says: The distribution {requirement} is not installed.
  fix: If it is the repository's own, run `pip install -e .` there.
  example: "importlib.metadata.PackageNotFoundError: No package metadata was found for tqdm"
  source: importlib.metadata and pkg_resources, which raise it
- cause: api-removed
  match: ["cost_analysis(){...}None", "['flops']{...}'NoneType' object is not subscriptable"]
  says: With JAX's CUDA plugin, a function that is only lowered has no cost analysis, and gives None. CUDA's version is not the cause.
  fix: Call `.lower(...).compile().cost_analysis()`, and add `[0]` up to JAX 0.4.38.
  example: "    flops = analysis['flops']\nTypeError: 'NoneType' object is not subscriptable"
  source: jax-ml/jax issue 22713
- cause: api-removed
  match: ["Weights only load failed"]
  says: From PyTorch 2.6 on, torch.load loads only weights by default.
  remedies: [env.TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD: "1", constrain: torch<2.6]
  fix: Or pass weights_only=False. Each of these lets a checkpoint run code, so do it only for files that you trust.
  example: "_pickle.UnpicklingError: Weights only load failed."
  source: the wheel of torch 2.10.0
- cause: api-removed
  match: ["is not supported in Keras 3", "is not available with Keras 3", "is Keras 3, but this is not yet supported", Keras 3 only supports V3, "Unrecognized keyword arguments passed to", A KerasTensor cannot be used as input to a TensorFlow function]
  says: The code is for Keras 2, and TensorFlow has Keras 3 from 2.16 on.
  remedies: [constrain: tensorflow<2.16]
  fix: "Or `pip install tf-keras`, and set TF_USE_LEGACY_KERAS=1."
  example: "ImportError: `keras.optimizers.legacy` is not supported in Keras 3."
  source: the wheel of keras 3.4.1
- cause: dependency-drift
  match: [unexpected keyword argument 'restore_with_serialized_types']
  says: Flax and Orbax do not match. Flax 0.7.0 to 0.8.2 passes an argument that this Orbax lacks, so the first checkpoint fails.
  remedies: [constrain: orbax-checkpoint==0.4.3]
  fix: "That suits Flax 0.7.5. With JAX 0.4.6, use `packages: [flax==0.6.1]`, which needs no Orbax."
  example: "TypeError: __init__() got an unexpected keyword argument 'restore_with_serialized_types'"
  source: jonbarron/camp_zipnerf issue 2
- cause: dependency-drift
  match:
    - compiled using NumPy 1.x cannot be run in
    - _ARRAY_API not found
    - "RuntimeError: Numpy is not available"
    - Unable to convert function return value to a Python type! The signature was () -> handle
  says: A compiled package was built for NumPy 1, and NumPy 2 is installed.
  remedies: [constrain: numpy<2]
  example: "A module that was compiled using NumPy 1.x cannot be run in NumPy 2.0.0 as it may crash."
  source: numpy/numpy
- cause: abi-mismatch
  match: [numpy.dtype size changed]
  unless: [RuntimeWarning]
  says: A compiled package was built for NumPy 1, and NumPy 2 is installed.
  remedies: [constrain: numpy<2]
  fix: Or rebuild that package against this NumPy, with `pip install --force-reinstall --no-binary NAME NAME`.
  example: "ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88"
  source: Cython's check of imported types
- cause: abi-mismatch
  match: ["ValueError: numpy.ndarray size changed", "ValueError: numpy.ufunc size changed", "has the wrong size, try recompiling", module compiled against API version]
  says: A compiled package was built for a newer NumPy than the one installed.
  decide: numpy
  fix: Or rebuild that package against this NumPy, with `pip install --force-reinstall --no-binary NAME NAME`.
  example: "RuntimeError: module compiled against API version 0x10 but this version of numpy is 0xe"
  source: numpy/numpy; Cython's check of imported types
- cause: dependency-drift
  level: likely
  match: [numpy.core.multiarray failed to import, numpy.core._multiarray_umath failed to import]
  says: A compiled package was built for another NumPy than the one installed, most often for NumPy 1.
  remedies: [constrain: numpy<2]
  example: "ImportError: numpy.core.multiarray failed to import"
  source: numpy/numpy
- cause: dependency-drift
  match: ["No module named 'numpy._core", is not a known BitGenerator module]
  says: A file was pickled with NumPy 2, or a package was built for it, and an older NumPy is installed.
  remedies: [constrain: numpy>=2, constrain: numpy>=1.26.1]
  example: "ModuleNotFoundError: No module named 'numpy._core'"
  source: Python's pickle, on NumPy's modules
- cause: api-removed
  level: likely
  match: [The requested array has an inhomogeneous shape]
  says: From NumPy 1.24 on, an array of lists of different lengths is an error.
  remedies: [constrain: numpy<1.24]
  fix: Or pass dtype=object, if the lengths are meant to differ.
  example: "ValueError: setting an array element with a sequence. The requested array has an inhomogeneous shape"
  source: numpy/numpy
- cause: dependency-drift
  match: [Descriptors cannot not be created directly, Descriptors cannot be created directly]
  says: protobuf 4 or later is installed, and a package's generated code predates it.
  remedies: [constrain: protobuf<3.21, env.PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION: python]
  example: "TypeError: Descriptors cannot be created directly."
  source: the wheel of protobuf 4.25.3; tensorflow/tensorflow issue 56266
- cause: dependency-drift
  match: ["Protobuf Gencode/Runtime{...}gencode {version} runtime"]
  says: A package's code was generated for protobuf {version}, and an older one is installed.
  remedies: [constrain: "protobuf>={version}"]
  example: "Detected incompatible Protobuf Gencode/Runtime versions when loading a.proto: gencode 5.28.3 runtime 5.27.0."
  source: protobuf, which raises it
- cause: dependency-drift
  match: ["module 'scipy.linalg' has no attribute 'tri"]
  says: SciPy 1.13 removed functions that JAX imports before 0.4.24.
  remedies: [constrain: scipy<1.13]
  example: "AttributeError: module 'scipy.linalg' has no attribute 'tril'"
  source: jax-ml/jax jax/_src/scipy/linalg.py at 0.4.23
- cause: dependency-drift
  decide: jaxlib
  match:
    - but this version of jax requires version
    - is newer than and incompatible with jax version
    - it is not compatible with the installed jaxlib version
    - Mismatched PJRT plugin PJRT API version
    - Unexpected PJRT_{name} size
  says: jax, jaxlib and the CUDA plugin are of different releases.
  fix: "`{init}` pins all of them together. With pip, install jax and its extra in one command: `pip install -U 'jax[cuda12]'`."
  example: "RuntimeError: jaxlib is version 0.4.13, but this version of jax requires version >= 0.4.19."
  source: jax-ml/jax
- cause: dependency-drift
  match: ["undefined symbol: iJIT_NotifyEvent"]
  says: conda's PyTorch needs a symbol that MKL removed in 2024.1.
  remedies: [add-conda: mkl<2024.1]
  fix: "Or use PyTorch's wheels, which need no MKL: `{init}`."
  example: "libtorch_cpu.so: undefined symbol: iJIT_NotifyEvent"
  source: glibc's loader, which prints it
- cause: dependency-drift
  match: [Cannot convert a symbolic Tensor]
  level: likely
  says: TensorFlow before 2.5 does not work with NumPy 1.20 or later.
  remedies: [constrain: numpy<1.20]
  example: "NotImplementedError: Cannot convert a symbolic Tensor (lstm/strided_slice:0) to a numpy array."
  source: TensorFlow, which raises it
- cause: dependency-drift
  decide: requirement
  match:
    - is required for a normal functioning of this module
    - is used but incompatible. Please install
    - This version of TensorFlow Probability requires TensorFlow
    - "VersionConflict: ("
    - "is installed but {requirement} is required by"
  says: A package rejects the installed version of another package.
  fix: Install the version that the message names.
  example: "ImportError: tokenizers>=0.14,<0.19 is required for a normal functioning of this module, but found tokenizers==0.19.1."
  source: transformers, OpenMMLab's packages and pkg_resources, which raise it
- cause: dependency-drift
  match: [ResolutionImpossible, have conflicting dependencies, "The conflict is caused by:", UnsatisfiableError, Could not solve for environment specs]
  says: The requirements contradict each other.
  fix: "Set `as_of` to the date on which the code was written. `overrides` forces a version, and `exclude` drops a package."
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
  decide: unavailable
  match:
    - Could not find a version that satisfies the requirement {requirement}
    - No matching distribution found for {requirement}
    - there is no version of {requirement}
    - "{requirement} is not a supported wheel on this platform"
    - "{requirement} has no wheels with a matching"
    - "{requirement} was not found in the package registry"
  says: >-
    The index has no {requirement} for this Python and platform. Old releases have no wheels for new Pythons, and CUDA builds
    with a + in their version, like all old jaxlibs, are only on the projects' own indexes.
  fix: "For a framework, `{init}` chooses the Python and the index. For another package, set `python` or `indexes`."
  example: "ERROR: No matching distribution found for tensorflow==1.15.0"
  source: pypa/pip and uv
- cause: wheel-unavailable
  match: [PackagesNotFoundError, ResolvePackageNotFound, package has been removed]
  says: A package, or that exact build of it, is not published for this platform, or has been withdrawn.
  fix: "`envbuild init REPOSITORY` drops build strings, and replaces withdrawn names."
  example: "ResolvePackageNotFound:\n  - libgfortran==3.0.1=h93005f0_2"
  source: conda, and the placeholder packages on PyPI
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
  remedies: [constrain: torch<1.11]
  fix: Or port the extension to ATen, by removing that include.
  example: "fatal error: THC/THC.h: No such file or directory"
  source: gcc, which prints it
- cause: dependency-drift
  match: ["'str' object has no attribute 'decode'"]
  context: [hdf5, keras_version, model_config, f.attrs]
  says: Keras before 2.5 cannot read its files with h5py 3.
  remedies: [constrain: h5py<3]
  example: "File \"keras/saving/hdf5_format.py\", line 9, in load\nAttributeError: 'str' object has no attribute 'decode'"
  source: Python, which raises it
- cause: dependency-drift
  match: ["unsupported operand type(s) for |: 'type' and", "unsupported operand type(s) for |: '{name}' and 'NoneType'"]
  says: The code's type annotations need Python 3.10 or later.
  remedies: [python: "3.10"]
  fix: If they are in a package, an older release of that package also works.
  example: "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'"
  source: Python, which raises it
- cause: dependency-drift
  match: ["'type' object is not subscriptable", "'ABCMeta' object is not subscriptable"]
  level: likely
  says: The code's type annotations need Python 3.9 or later.
  remedies: [python: "3.9"]
  fix: If they are in a package, an older release of that package also works.
  example: "TypeError: 'type' object is not subscriptable"
  source: Python, which raises it
- cause: dependency-drift
  match: [cannot enable executable stack as shared object requires]
  says: glibc 2.41 and later no longer load libraries that ask for an executable stack, as old wheels do.
  remedies: [base_image: "ubuntu:22.04"]
  fix: Or clear the flag with `patchelf --clear-execstack LIBRARY`.
  example: "ImportError: libtorch_cpu.so: cannot enable executable stack as shared object requires: Invalid argument"
  source: glibc's loader, which prints it
