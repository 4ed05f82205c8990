# Common mistakes in starting or resuming a run, which another environment would not fix. The fields are described in docs/development.md.
- cause: not-environment
  level: own-code
  match:
    - environment variable RANK expected
    - environment variable MASTER_ADDR expected
    - environment variable WORLD_SIZE expected
    - "KeyError: 'LOCAL_RANK'"
    - "KeyError: 'RANK'"
    - "KeyError: 'WORLD_SIZE'"
  says: The code expects the variables that a distributed launcher sets.
  fix: Start it with `torchrun --nproc_per_node=1`.
  example: "KeyError: 'LOCAL_RANK'"
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match:
    - parameter group that doesn't match the size of optimizer's group
    - state dict has a different number of parameter groups
  says: The checkpoint's optimizer had other parameters than this one.
  fix: Freeze the same layers as in the first run, or load only the model's weights.
  example: "ValueError: loaded state dict contains a parameter group that doesn't match the size of optimizer's group"
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [param 'initial_lr' is not specified]
  says: A scheduler was given last_epoch before the optimizer's state was loaded.
  fix: Load the optimizer's state first, or set `initial_lr` in each of its param_groups.
  example: "KeyError: \"param 'initial_lr' is not specified in param_groups[0] when resuming an optimizer\""
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [cudnn RNN backward can only be called in training mode]
  says: A recurrent layer is differentiated in evaluation mode.
  fix: Call `model.train()` first, or set `torch.backends.cudnn.enabled = False`.
  example: "RuntimeError: cudnn RNN backward can only be called in training mode"
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [Half without overflow]
  says: A constant, such as a mask's -1e9, does not fit float16.
  fix: Use `torch.finfo(x.dtype).min`, or -1e4.
  example: "RuntimeError: value cannot be converted to type at::Half without overflow"
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [FlashAttention only support fp16 and bf16]
  says: FlashAttention got float32.
  fix: Load the model in bfloat16 or float16, or run it under torch.autocast.
  example: "RuntimeError: FlashAttention only support fp16 and bf16 data type"
  source: flash-attn, which raises it
- cause: not-environment
  level: own-code
  match: [but torch.cuda.device_count() is 1, but torch.cuda.device_count() is 2, but torch.cuda.device_count() is 4]
  says: The checkpoint was saved from a GPU that this machine lacks.
  fix: Pass map_location="cpu" to torch.load.
  example: "RuntimeError: Attempting to deserialize object on CUDA device 1 but torch.cuda.device_count() is 1."
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [BCELoss are unsafe to autocast]
  says: Binary cross-entropy on probabilities does not work with mixed precision.
  fix: Use BCEWithLogitsLoss without the sigmoid, or turn autocast off around the loss.
  example: "RuntimeError: torch.nn.functional.binary_cross_entropy and torch.nn.BCELoss are unsafe to autocast."
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [all elements of input should be between 0 and 1]
  says: Binary cross-entropy got NaN, or values that are not probabilities.
  fix: Apply a sigmoid or use BCEWithLogitsLoss, and check the model's output for NaN.
  example: "RuntimeError: all elements of input should be between 0 and 1"
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [multi-target not supported]
  says: Cross-entropy got a target with an extra axis.
  fix: Pass the classes' indices, with `.squeeze(1)` or `.argmax(1)`.
  example: "RuntimeError: 0D or 1D target tensor expected, multi-target not supported"
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [times. The specified number of total steps is]
  says: The scheduler was stepped more often than it was set up for.
  fix: Raise total_steps, or step it once for each step of the optimizer.
  example: "ValueError: Tried to step 101 times. The specified number of total steps is 100"
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [Repo id must be in the form 'repo_name', Repo id must use alphanumeric chars]
  says: A local path does not exist, so it was taken for the name of a model on the Hub.
  fix: Check the path and the working folder, and that the model was downloaded.
  example: "HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': './ckpt/model'."
  source: huggingface-hub, which raises it
- cause: not-environment
  level: own-code
  match: [Cannot access gated repo for url, You are trying to access a gated repo]
  says: The model or data set needs a login, and an accepted licence.
  fix: Accept its licence on the Hub, and set HF_TOKEN.
  example: "GatedRepoError: 401 Client Error. Cannot access gated repo for url"
  source: huggingface-hub, which raises it
- cause: not-environment
  level: own-code
  match:
    - DataParallel' object has no attribute 'generate'
    - DataParallel' object has no attribute 'save_pretrained'
    - DataParallel' object has no attribute 'config'
    - DataParallel' object has no attribute 'device'
    - DataParallel' object has no attribute 'fc'
  says: The model is wrapped for several GPUs, and the wrapper lacks the model's own attributes.
  fix: Read it from `model.module`.
  example: "AttributeError: 'DataParallel' object has no attribute 'generate'"
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [only batches of spatial targets supported]
  says: The loss wants one class index for each pixel, and the target has another dimension.
  fix: Convert the masks to one channel of class indices, and remove that dimension with `squeeze`.
  example: "RuntimeError: only batches of spatial targets supported (3D tensors) but got targets of dimension: 4"
  source: torch, which raises it
