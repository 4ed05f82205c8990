# Faults that another environment would not fix. The fields are described in docs/development.md.
- &own
  cause: not-environment
  level: own-code
  match: [device-side assert triggered, "Assertion `t >= 0 && t < n_classes` failed", "Assertion `srcIndex < srcSelectDimSize` failed"]
  says: A GPU kernel got an index out of range, such as a label beyond the number of classes.
  fix: Run on the CPU, or with CUDA_LAUNCH_BLOCKING=1, to see the line.
  example: "RuntimeError: CUDA error: device-side assert triggered"
  source: the wheel of nvidia-cuda-runtime-cu12 12.4.127; milesial/Pytorch-UNet issue 258
- <<: *own
  decide: misuse
  match:
    - Expected all tensors to be on the same device
    - All input tensors must be on the same device
    - "expected device {...} but got device"
    - Expected object of device type
    - Expected object of backend
    - "and weight type ({...}) should be the same"
    - "CUDA error: invalid device ordinal"
  says: A tensor is on the wrong device.
  fix: Move the model and its inputs to one device that exists with `.to(device)`, and make new tensors with `device=`.
  example: "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cpu and cuda:1!"
  source: the wheel of torch 2.10.0
- <<: *own
  decide: misuse
  match: [device type tensor to numpy, can't convert CUDA tensor to numpy]
  says: A tensor on the GPU was passed to NumPy.
  fix: Call `.cpu()` on it first.
  example: "TypeError: can't convert cuda:0 device type tensor to numpy."
  source: the wheel of torch 2.10.0
- <<: *own
  decide: shapes
  match:
    - shapes cannot be multiplied
    - must match the size of tensor
    - is invalid for input of size
    - size mismatch
    - "Shapes ({...}are incompatible"
    - is incompatible with the layer
    - Incompatible shapes
    - Dimensions must be equal
    - could not be broadcast together
    - cannot reshape array of
    - could not broadcast input array from shape
    - requires contracting dimensions to have the same shape
    - to match target batch_size
    - stack expects each tensor to be equal size
    - Sizes of tensors must match except in dimension
    - "Given groups={number}, weight of size"
  says: The shapes of two tensors do not match.
  fix: Print the shapes at the last line of your own code in the traceback.
  example: "RuntimeError: mat1 and mat2 shapes cannot be multiplied (64x10 and 20x5)"
  source: the wheels of torch 2.10.0 and tensorflow 2.11.0
- <<: *own
  match:
    - TracerBoolConversionError
    - TracerArrayConversionError
    - TracerIntegerConversionError
    - ConcretizationTypeError
    - UnexpectedTracerError
    - NonConcreteBooleanIndexError
    - JAX arrays are immutable
    - OperatorNotAllowedInGraphError
  says: Traced code does something that works only on concrete values.
  fix: Mark the argument as static, or use the framework's own control flow.
  example: "jax.errors.ConcretizationTypeError: Abstract tracer value encountered where concrete value is expected"
  source: jax-ml/jax
- <<: *own
  decide: misuse
  match:
    - does not require grad and does not have a grad_fn
    - No gradients provided for any variable
  says: The loss does not depend on any parameter that is trained.
  fix: >-
    Check for frozen parameters, detach() and no_grad(). With gradient checkpointing and adapters, call
    `model.enable_input_require_grads()`, or pass use_reentrant=False.
  example: "RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn"
  source: the wheels of torch 2.10.0 and tensorflow 2.11.0
- <<: *own
  decide: misuse
  match: [Trying to backward through the graph a second time]
  says: A second backward pass went through a graph that the first has freed.
  fix: Call `.detach()` on what is kept from the earlier step, or pass retain_graph=True to the first pass.
  example: "RuntimeError: Trying to backward through the graph a second time"
  source: the wheel of torch 2.10.0
- <<: *own
  decide: misuse
  match: [expected scalar type, Expected object of scalar type, Only Tensors of floating point, must have the same dtype, "and bias type ({...}) should be the same", Index put requires the source and destination dtypes match]
  says: The types of two tensors do not match.
  fix: Convert one of them, with `.float()`, `.long()` or `.to(other.dtype)`, or run the model under torch.autocast.
  example: "RuntimeError: expected scalar type Half but found Float"
  source: the wheel of torch 2.10.0
- <<: *own
  decide: misuse
  match: [Expected to have finished reduction in the prior iteration]
  says: Some parameters got no gradient, and DistributedDataParallel waits for them.
  fix: Pass find_unused_parameters=True, or freeze the parameters that the loss does not use.
  example: "RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one."
  source: the wheel of torch 2.10.0
- <<: *own
  level: maybe-own-code
  decide: ordinary
  match: ["NameError: name", "ZeroDivisionError:", "IndexError:", "KeyError:", "IndentationError:", "UnboundLocalError:"]
  says: This is an ordinary Python error, and nothing in the log points to the environment.
  fix: Start from the last line of your own code in the traceback.
  example: "  File \"train.py\", line 3\n    modle.fit()\nNameError: name 'modle' is not defined"
  source: the built-in exceptions of Python
- <<: *own
  level: maybe-own-code
  match: [most likely due to a circular import, "' is not a package"]
  says: One of your files has the name of a package and hides it, or two of them import each other.
  fix: Rename that file, and delete its __pycache__.
  example: "AttributeError: partially initialized module 'mine' has no attribute 'x' (most likely due to a circular import)"
  source: Python's import system
- <<: *own
  level: maybe-own-code
  decide: data
  match:
    - "FileNotFoundError: [Errno 2] No such file or directory: '"
    - "IsADirectoryError:"
    - "!_src.empty() in function"
    - "!ssize.empty() in function"
    - num_samples should be a positive integer value, but got num_samples=0
  says: A file that the code reads was not found.
  fix: Check the path, the working folder and the mounts, and that the data set was downloaded.
  example: "FileNotFoundError: [Errno 2] No such file or directory: 'data/train.csv'"
  source: Python, OpenCV and PyTorch, which raise it
- <<: *own
  match: [Cannot re-initialize CUDA in forked subprocess]
  says: A worker process uses the GPU, which a forked process cannot do.
  fix: Keep the data set on the CPU, set num_workers=0, or call `torch.multiprocessing.set_start_method("spawn")`.
  example: "RuntimeError: Cannot re-initialize CUDA in forked subprocess."
  source: the wheel of torch 2.10.0
- <<: *own
  match: ["Error(s) in loading state_dict"]
  says: The checkpoint does not match the model.
  fix: >-
    Compare the configuration with the checkpoint's. Keys that differ only in `module.` were saved from DataParallel.
    If the model comes from a library such as timm, use the release that the checkpoint was saved with.
    Pass strict=False only if the listed keys do not matter.
  example: "RuntimeError: Error(s) in loading state_dict for Net:"
  source: the wheel of torch 2.10.0
- <<: *own
  level: maybe-own-code
  decide: anywhere
  match: [one of the variables needed for gradient computation]
  says: A tensor was changed in place before the backward pass that needs it.
  fix: Run with `torch.autograd.set_detect_anomaly(True)` to see which, and write `x = x + y` for `x += y`.
  example: "RuntimeError: one of the variables needed for gradient computation has been modified"
  source: torch, which raises it
- <<: *own
  match: [Expected more than 1 value per channel when training]
  says: Batch normalisation got a batch of one sample, most often an epoch's last.
  fix: Pass drop_last=True to the DataLoader, and use a batch size of at least 2 on each GPU.
  example: "ValueError: Expected more than 1 value per channel when training, got input size torch.Size([1, 256, 1, 1])"
  source: torch, which raises it
- <<: *own
  match: ["IndexError: Target {number} is out of bounds", index out of range in self, "index {number} is out of bounds for dim"]
  says: An index is too large for its tensor. Usually a label or a token ID is beyond the size of the model's output or embedding.
  fix: Set the number of classes, or resize the embedding, to suit the data. Labels start at 0.
  example: "IndexError: Target 10 is out of bounds."
  source: torch, which raises it
- <<: *own
  match: [Default process group has not been initialized, Default process group is not initialized]
  says: The code expects a distributed launcher, and was started without one.
  fix: Start it with `torchrun --nproc_per_node=1`, call init_process_group, or replace SyncBN with BN.
  example: "RuntimeError: Default process group has not been initialized, please make sure to call init_process_group."
  source: torch, which raises it
- <<: *own
  match: ["Can't pickle local object", "Can't pickle <function <lambda>", before the current process has finished its bootstrapping phase]
  says: Worker processes are started afresh, as on Windows, on macOS and from Python 3.14 on, and the code expects a fork.
  fix: Set num_workers=0. Or define what the workers use at the top of a module, and guard the script with `if __name__ == "__main__"`.
  example: "AttributeError: Can't pickle local object 'main.<locals>.<lambda>'"
  source: Python's pickle and multiprocessing
- <<: *own
  match: ["Parent directory {...} does not exist"]
  says: The folder for the checkpoint does not exist.
  fix: Create it first, with `mkdir -p` or os.makedirs.
  example: "RuntimeError: Parent directory out does not exist."
  source: torch, which raises it
- <<: *own
  level: maybe-own-code
  decide: ordinary
  match: [AssertionError]
  says: An assertion in the code itself failed. These usually check a path, the configuration or the data.
  fix: Read the condition on the last line of the traceback, and correct the path, setting or data that it checks.
  example: "  File \"train.py\", line 3\n    assert len(images) > 0\nAssertionError"
  source: the built-in exceptions of Python
- <<: *own
  match: [grad can be implicitly created only for scalar outputs]
  says: backward() was called on a loss with several elements. DataParallel, for example, returns one for each GPU.
  fix: Reduce the loss first, with `loss.mean().backward()`.
  example: "RuntimeError: grad can be implicitly created only for scalar outputs"
  source: torch, which raises it
