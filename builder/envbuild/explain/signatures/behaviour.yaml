# Calls that a later release refuses, and files that another release wrote. The fields are described in docs/development.md.
- cause: api-removed
  match: [Legacy autograd function with non-static forward method]
  unless: [UserWarning, will be removed in]
  says: From PyTorch 1.5 on, an autograd Function must have static methods.
  remedies: [constrain: torch<1.5]
  fix: Or mark forward and backward as @staticmethod, and call the class's `apply`.
  example: "RuntimeError: Legacy autograd function with non-static forward method is deprecated."
  source: torch, which raises it
- cause: api-removed
  match: ["IndexError: invalid index of a 0-dim tensor"]
  says: The code is for PyTorch before 0.4, where a loss was a tensor with one element.
  fix: Replace `.data[0]` with `.item()`.
  example: "IndexError: invalid index of a 0-dim tensor."
  source: torch, which raises it
- cause: api-removed
  level: possible
  match: ["zero-dimensional tensor (at position", iteration over a 0-d tensor, len() of a 0-d tensor, but tensor has no dimensions]
  says: The code treats a scalar tensor as a vector. That worked before PyTorch 0.4, and can also be a bug in new code.
  fix: Use torch.stack in place of torch.cat, or add a dimension with `.view(1)`. Check for a `.squeeze()` on a batch of one.
  example: "TypeError: iteration over a 0-d tensor"
  source: torch, which raises it
- cause: api-removed
  match: [torch.utils.ffi is deprecated]
  says: The extension is built with torch.utils.ffi, which PyTorch 1.0 dropped.
  remedies: [constrain: torch<1.0]
  fix: Or use a branch of the repository for PyTorch 1.0. torchvision.ops has NMS and RoIAlign.
  example: "ImportError: torch.utils.ffi is deprecated."
  source: torch, which raises it
- cause: api-removed
  match: [Integer division of tensors using div or / is no longer supported]
  says: PyTorch 1.6 refuses to divide tensors of integers with /.
  remedies: [constrain: torch<1.6]
  fix: Or write //, or torch.floor_divide.
  example: "RuntimeError: Integer division of tensors using div or / is no longer supported"
  source: torch, which raises it
- cause: api-removed
  match: ["operator, with a bool tensor is not supported", "operator, with two bool tensors is not supported"]
  says: From PyTorch 1.2 on, comparisons give tensors of bool, which cannot be subtracted.
  remedies: [constrain: torch<1.2]
  fix: Or write `~mask` for `1 - mask`.
  example: "RuntimeError: Subtraction, the `-` operator, with a bool tensor is not supported."
  source: torch, which raises it
- cause: api-removed
  match: [stft requires the return_complex parameter, istft requires a complex-valued input tensor]
  unless: [UserWarning]
  says: From PyTorch 2.0 on, stft and istft work with complex tensors.
  remedies: [constrain: torch<2]
  fix: Or pass return_complex=True, and convert with torch.view_as_real and torch.view_as_complex.
  example: "RuntimeError: stft requires the return_complex parameter be given for real inputs"
  source: torch, which raises it
- cause: api-removed
  level: possible
  match: [view size is not compatible with input tensor's size and stride]
  says: A tensor is not contiguous. If the code ran for its authors, their PyTorch used another memory layout.
  fix: Replace `.view(` with `.reshape(`, or call `.contiguous()` first.
  example: "RuntimeError: view size is not compatible with input tensor's size and stride"
  source: torch, which raises it
- cause: api-removed
  level: possible
  match: ["result type Float can't be cast to the desired output type", indices should be either on cpu or on the same device]
  says: PyTorch 1.12 and 1.13 became stricter about the types and devices of arguments. Older code, such as YOLO's, fails this way.
  remedies: [constrain: torch<1.12]
  fix: Or convert the argument, with `.long()` or `.to(device)`.
  example: "RuntimeError: result type Float can't be cast to the desired output type long int"
  source: torch, which raises it
- cause: api-removed
  level: possible
  match: ["'numpy.float64' object cannot be interpreted as an in", "numpy.float64{...}cannot be safely interpreted"]
  says: From NumPy 1.18 on, a count such as linspace's must be an integer. Old pycocotools passes a float.
  remedies: [constrain: numpy<1.18]
  fix: Or wrap the count in int(), or upgrade the package that passes it.
  example: "TypeError: 'numpy.float64' object cannot be interpreted as an integer"
  source: numpy, which raises it
- cause: api-removed
  match: [cannot be loaded when allow_pickle=False]
  says: From NumPy 1.16.3 on, numpy.load refuses to load Python objects by default.
  fix: Pass allow_pickle=True. That lets the file run code, so do it only for files that you trust.
  example: "ValueError: Object arrays cannot be loaded when allow_pickle=False"
  source: numpy, which raises it
- cause: dependency-drift
  match: [kMaxSupportedFileFormatVersion, "is a zip archive (did you mean to use torch.jit.load"]
  says: The checkpoint was written by a newer PyTorch. The zip format came with 1.6.
  remedies: [constrain: torch>=1.6]
  fix: Or save it again with _use_new_zipfile_serialization=False.
  example: "RuntimeError: a.pth is a zip archive (did you mean to use torch.jit.load()?)"
  source: torch, which raises it
- cause: dependency-drift
  match: ["unsupported pickle protocol: 5", future feature annotations is not defined]
  says: The code, or a file that it reads, is for a newer Python than this one.
  remedies: [python: "3.8"]
  example: "ValueError: unsupported pickle protocol: 5"
  source: Python, which raises it
- cause: api-removed
  match: ["async=True){...}SyntaxError"]
  says: From Python 3.7 on, async is a keyword.
  fix: Replace `async=True` with `non_blocking=True`.
  example: "    x = x.cuda(async=True)\nSyntaxError: invalid syntax"
  source: Python, which raises it
- cause: dependency-drift
  match: ["Unrecognized keyword arguments: ['batch_shape']"]
  says: The model was saved by Keras 3, and Keras 2 reads it.
  remedies: [constrain: tensorflow>=2.16]
  example: "ValueError: Unrecognized keyword arguments: ['batch_shape']"
  source: keras, which raises it
- cause: dependency-drift
  match: [object was created by an older version of PyG]
  says: The data set was processed by PyTorch Geometric 1.
  remedies: [constrain: torch-geometric<2]
  fix: Or delete its `processed` folder, so that it is made again.
  example: "RuntimeError: The 'data' object was created by an older version of PyG."
  source: torch-geometric, which raises it
- cause: dependency-drift
  match: ["urllib3 v2{...}only supports OpenSSL 1.1.1+"]
  unless: [NotOpenSSLWarning]
  says: This Python's OpenSSL is too old for urllib3 2.
  remedies: [constrain: urllib3<2]
  example: "ImportError: urllib3 v2.0 only supports OpenSSL 1.1.1+"
  source: urllib3, which raises it
- cause: not-environment
  level: maybe-own-code
  match: [failed finding central directory, "invalid load key, '", "deserializing header: HeaderTooLarge", "deserializing header: MetadataIncompleteBuffer", pickle data was truncated]
  says: A checkpoint is truncated, or is a web page or a Git LFS pointer.
  fix: Compare its size with the original's, and download it again, or run `git lfs pull`.
  example: "RuntimeError: PytorchStreamReader failed reading zip archive: failed finding central directory"
  source: torch, pickle and safetensors, which raise it
