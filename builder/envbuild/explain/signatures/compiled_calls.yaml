# Calls of compiled extensions that were built from other sources than the code expects. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: dependency-drift
  level: likely
  match: ["causal_conv1d_fwd(): incompatible function arguments", "causal_conv1d_bwd(): incompatible function arguments"]
  says: mamba-ssm, or the repository's copy of it, calls another release of causal-conv1d than the installed one.
  fix: Install the two from the same time, such as causal-conv1d==1.1.1 with mamba-ssm==1.1.0, or the repository's own copies. Or uninstall causal-conv1d, which is optional.
  example: "TypeError: causal_conv1d_fwd(): incompatible function arguments."
  source: hustvl/Vim issue 41
- cause: dependency-drift
  level: possible
  match:
    - GaussianRasterizationSettings.__new__()
    - = rasterizer({...}values to unpack
    - GaussianRasterizer.forward() got an unexpected
  says: Many repositories have their own fork of diff-gaussian-rasterization under one name, and another's is installed.
  fix: Run `pip uninstall diff-gaussian-rasterization`, and install this repository's submodule, after `git submodule update --init --recursive`.
  example: "TypeError: GaussianRasterizationSettings.__new__() got an unexpected keyword argument 'antialiasing'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [dot() got an unexpected keyword argument 'trans_b', dot() got an unexpected keyword argument 'trans_a']
  says: The kernel is for a development release of Triton 2.0, whose dot could transpose.
  fix: Write `tl.dot(q, tl.trans(k))`. Or run `pip uninstall triton`, if the model then falls back on PyTorch's attention, as DNABERT-2 does.
  example: "TypeError: dot() got an unexpected keyword argument 'trans_b'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [Failed in nopython mode pipeline]
  unless: [Warning, falling back]
  says: Numba cannot compile this function. From 0.59 on, @jit no longer falls back on Python's objects.
  remedies: [constrain: numba<0.59]
  fix: Or pass forceobj=True to the decorator, or remove it.
  example: "numba.core.errors.TypingError: Failed in nopython mode pipeline (step: nopython frontend)"
  source: the wheels of numba 0.58 and 0.59
- cause: dependency-drift
  level: possible
  match: ["OutOfResources: out of resource: shared memory"]
  says: A Triton kernel needs more shared memory than this GPU has. The need differs between releases of Triton.
  fix: Lower the kernel's block sizes or num_stages, or use the triton release that the code was written for.
  example: "triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 101376."
  source: triton, which raises it
- cause: dependency-drift
  level: possible
  match: [CUDNN_STATUS_NOT_SUPPORTED. This error may appear if you passed in a non-contiguous]
  says: cuDNN has no kernel for this input. It is not contiguous, or is very large.
  fix: Call `.contiguous()` on it, lower the batch size, or set `torch.backends.cudnn.enabled = False`.
  example: "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_SUPPORTED. This error may appear if you passed in a non-contiguous input."
  source: torch, which raises it
