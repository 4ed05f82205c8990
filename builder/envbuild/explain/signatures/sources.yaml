# What a compiler, a linker or Python does not find in the sources. The fields are described in docs/development.md.
- cause: build-failed
  level: symptom
  decide: undeclared
  match:
    - 'error: identifier "{name}" is undefined'
    - "error: '{name}' was not declared"
    - "error: '{name}' has not been declared"
    - "error: '{name}' does not name a type"
    - "error: '{name}' is not a member of"
    - "error: use of undeclared identifier '{name}'"
  says: The compiler does not know {name}.
  detail: The sources were written for another release of a library, or of the compiler.
  fix: "Run `envbuild init REPOSITORY` to get the versions from when the code was written."
  example: 'error: identifier "nothing" is undefined'
  source: nvcc, gcc and clang, which print it
- cause: build-failed
  decide: linker
  match: ["ld: cannot find -l{name}"]
  example: "/usr/bin/ld: cannot find -lcurand: No such file or directory"
  source: deepspeedai/DeepSpeed issue 7174
- cause: system-library-missing
  decide: cmake
  match:
    - "Could NOT find {name} (missing:"
    - Could not find a package configuration file provided by "{name}"
  says: CMake cannot find {name}.
  fix: If it is installed, name its prefix in CMAKE_PREFIX_PATH.
  example: "  Could NOT find OpenGL (missing: OPENGL_INCLUDE_DIR)"
  source: CMake, which prints it
- cause: build-failed
  match: ['no instance of overloaded function "atomicAdd"']
  says: The code needs a newer GPU than the oldest that it is being compiled for.
  fix: Name only your GPU in TORCH_CUDA_ARCH_LIST, and remove older ones from the setup script's -gencode options.
  example: 'error: no instance of overloaded function "atomicAdd" matches the argument list'
  source: nvcc, which prints it
- cause: build-failed
  level: likely
  match: ["torch_extensions/{...}.so: cannot open shared object file"]
  says: PyTorch compiles this extension at its first use, and that failed, in this run or an earlier one.
  remedies: [compilers: "true"]
  fix: Delete ~/.cache/torch_extensions and run one process, which shows the compiler's error.
  example: "ImportError: /root/.cache/torch_extensions/py38_cu117/utils/utils.so: cannot open shared object file"
  source: deepspeedai/DeepSpeed issue 3356
- cause: dependency-drift
  decide: syntax
  match: ["SyntaxError: invalid syntax", "SyntaxError: f-string"]
  example: "match kind:\n^\nSyntaxError: invalid syntax"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  decide: rebuild
  match: ["(): incompatible function arguments. The following argument types are supported"]
  says: A compiled function was called with other arguments than it takes. Most often it comes from a different release than its caller.
  example: "TypeError: fwd(): incompatible function arguments. The following argument types are supported:"
  source: pybind11, which raises it
