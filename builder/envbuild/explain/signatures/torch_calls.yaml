# Calls that some releases of PyTorch, torchvision and torchaudio refuse. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: dependency-drift
  level: possible
  match:
    - Layer.forward() got an unexpected keyword argument 'is_causal'
    - Layer.forward() got an unexpected keyword argument 'tgt_is_causal'
    - forward() got an unexpected keyword argument 'memory_is_causal'
  says: From PyTorch 2.0 on, TransformerEncoder passes is_causal to its layers, and the code's own layer does not take it.
  remedies: [constrain: torch<2]
  fix: Or add `is_causal=False` or `**kwargs` to the layer's forward. If PyTorch is older than 2.0, upgrade it instead.
  example: "TypeError: TransformerEncoderLayer.forward() got an unexpected keyword argument 'is_causal'"
  source: the wheels of torch 1.13 and 2.0
- cause: dependency-drift
  level: possible
  match: [object has no attribute 'self_attn', object has no attribute 'batch_first']
  context: [self_attn.batch_first]
  says: From PyTorch 2.1 on, TransformerEncoder and TransformerDecoder read `self_attn.batch_first` of their first layer, and the code's own layer has none.
  remedies: [constrain: torch<2.1]
  fix: Or give the layer that attribute, or loop over the layers yourself.
  example: "    length = _get_seq_len(src, self.layers[0].self_attn.batch_first)\nAttributeError: 'MyLayer' object has no attribute 'self_attn'"
  source: the wheels of torch 2.0 and 2.1
- cause: api-removed
  level: possible
  match: ["torch.fft({...}'module' object is not callable"]
  says: From PyTorch 1.8 on, torch.fft is only a module.
  remedies: [constrain: torch<1.8]
  fix: Or call torch.fft.fft2 and its like, which take complex tensors.
  example: "    x = torch.fft(x, 2)\nTypeError: 'module' object is not callable"
  source: Python, which raises it
- cause: dependency-drift
  level: likely
  match: [is_autocast_enabled() takes no arguments]
  says: A package such as transformers passes a device to is_autocast_enabled, which PyTorch takes from 2.4 on.
  remedies: [constrain: torch>=2.4]
  fix: Or use an older release of that package.
  example: "TypeError: torch.is_autocast_enabled() takes no arguments (1 given)"
  source: the wheels of torch 2.3 and 2.4
- cause: dependency-drift
  match: [Dynamo is not supported on Python 3.12, Python 3.12+ not yet supported for torch.compile]
  says: torch.compile supports Python 3.12 from PyTorch 2.4 on.
  remedies: [constrain: torch>=2.4, python: "3.11"]
  fix: Or remove the call of torch.compile.
  example: "RuntimeError: Dynamo is not supported on Python 3.12+"
  source: the wheels of torch 2.3 and 2.4
- cause: dependency-drift
  match: [Dynamo is not supported on Python 3.13]
  says: torch.compile supports Python 3.13 from PyTorch 2.6 on.
  remedies: [constrain: torch>=2.6, python: "3.12"]
  fix: Or remove the call of torch.compile.
  example: "RuntimeError: Dynamo is not supported on Python 3.13+"
  source: the wheels of torch 2.5 and 2.6
- cause: dependency-drift
  match: [Python 3.11+ not yet supported for torch.compile]
  says: torch.compile supports Python 3.11 from PyTorch 2.1 on.
  remedies: [constrain: torch>=2.1, python: "3.10"]
  fix: Or remove the call of torch.compile.
  example: "RuntimeError: Python 3.11+ not yet supported for torch.compile"
  source: the wheels of torch 2.0 and 2.1
- cause: dependency-drift
  level: possible
  decide: fallback
  match: [torch._dynamo.exc., torch._inductor.exc.]
  says: torch.compile failed. What it can compile differs between releases of PyTorch and Triton.
  remedies: [env.TORCHDYNAMO_DISABLE: "1"]
  fix: That runs the model without torch.compile. Or use the torch release that the code was written for, with the Triton that it requires.
  example: "torch._dynamo.exc.BackendCompilerFailed: backend='inductor' raised:"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Failed to export the model with torch.export, torch.onnx._internal.exporter._errors]
  says: From PyTorch 2.9 on, torch.onnx.export uses a new exporter by default.
  remedies: [constrain: torch<2.9]
  fix: Or pass dynamo=False.
  example: "TorchExportError: Failed to export the model with torch.export."
  source: the wheels of torch 2.8 and 2.9
- cause: dependency-drift
  match: [use_libuv was requested but PyTorch was]
  says: From PyTorch 2.4 on, the distributed store uses libuv, which the builds for Windows lack.
  remedies: [env.USE_LIBUV: "0", constrain: torch<2.4]
  example: "RuntimeError: use_libuv was requested but PyTorch was build without libuv support"
  source: the wheels of torch 2.3 and 2.4
- cause: dependency-drift
  level: possible
  match: ["derivative for aten::_scaled_dot_product"]
  says: From PyTorch 2.0 on, attention uses fused kernels, which have no second derivative.
  remedies: [constrain: torch<2]
  fix: Or run it under `torch.nn.attention.sdpa_kernel(SDPBackend.MATH)`, or call `torch.backends.cuda.enable_mem_efficient_sdp(False)` and `enable_flash_sdp(False)`.
  example: "RuntimeError: derivative for aten::_scaled_dot_product_efficient_attention_backward is not implemented"
  source: the wheels of torch 1.13 and 2.0
- cause: dependency-drift
  level: possible
  match: [No available kernel. Aborting execution]
  says: The code allows only attention kernels that do not support this GPU, type or mask.
  fix: Allow the plain kernel too, with enable_math=True or SDPBackend.MATH, or remove the sdp_kernel context.
  example: "RuntimeError: No available kernel. Aborting execution."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Expected to mark a variable ready only once]
  says: Gradient checkpointing, or a part of the model that runs twice, does not work with this set-up of DistributedDataParallel.
  fix: Pass use_reentrant=False to the checkpoint, which needs PyTorch 1.11. Or set find_unused_parameters=False or static_graph=True, or turn gradient checkpointing off.
  example: "RuntimeError: Expected to mark a variable ready only once."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Checkpointing is not compatible with .grad(), torch.utils.checkpoint is incompatible with .grad()]
  says: The older form of gradient checkpointing does not work with autograd.grad.
  fix: Pass use_reentrant=False to the checkpoint, which needs PyTorch 1.11.
  example: "RuntimeError: Checkpointing is not compatible with .grad()"
  source: the wheels of torch 1.10 and 1.11
- cause: dependency-drift
  level: possible
  match:
    - Recomputed values for the following tensors have different metadata
    - A different number of tensors was saved during the original forward
  says: From PyTorch 2.1 on, gradient checkpointing checks that both passes agree. They do not under ZeRO 3, or with a cache.
  fix: Pass use_reentrant=True, in gradient_checkpointing_kwargs for transformers, and use_cache=False.
  example: "CheckpointError: torch.utils.checkpoint: Recomputed values for the following tensors have different metadata"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  decide: fallback
  match: [not implemented for 'Half']
  says: This operation does not support float16 here. On the CPU, older releases of PyTorch support few that do.
  fix: Check that the model is on the GPU. On the CPU, use float32 with `.float()`, or upgrade torch.
  example: "RuntimeError: \"LayerNormKernelImpl\" not implemented for 'Half'"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [unscale_cuda" not implemented for 'BFloat16']
  says: GradScaler is for float16, and these gradients are bfloat16.
  fix: Turn the GradScaler off, or train with bf16 in place of fp16.
  example: "RuntimeError: \"_amp_foreach_non_finite_check_and_unscale_cuda\" not implemented for 'BFloat16'"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["\" not implemented for 'BFloat16'", Got unsupported ScalarType BFloat16]
  unless: [unscale_cuda]
  says: This operation does not support bfloat16 in this release of PyTorch. NumPy has no such type at all.
  fix: Convert the tensor with `.float()` first, or upgrade torch.
  example: "TypeError: Got unsupported ScalarType BFloat16"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match:
    - not implemented for 'Int'
    - not implemented for 'Long'
    - not implemented for 'Bool'
    - not implemented for 'Byte'
    - index" not implemented for 'Float'
  says: This operation does not take a tensor of this type. Older releases of PyTorch converted more, and NumPy's integers have 32 bits on Windows.
  fix: Convert labels and indices with `.long()`, and other values with `.float()`.
  example: "RuntimeError: \"nll_loss_forward_reduce_cuda_kernel_2d_index\" not implemented for 'Int'"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["in __array__{...}device type tensor to numpy", "return self.numpy(){...}device type tensor to numpy"]
  says: A tensor on the GPU was passed to NumPy or Matplotlib. Older releases took its numbers one by one, and later ones ask for an array.
  fix: Call `.cpu()` on it first, or `.item()` on a single number.
  example: "    return self.numpy()\nTypeError: can't convert cuda:0 device type tensor to numpy."
  source: torch, which raises it
- cause: not-environment
  level: own-code
  match: [Can't call numpy() on Tensor that requires grad, Can't call numpy() on Variable that requires grad]
  says: A tensor that needs gradients was passed to NumPy.
  fix: Write `.detach().cpu().numpy()`.
  example: "RuntimeError: Can't call numpy() on Tensor that requires grad."
  source: torch, which raises it
- cause: dependency-drift
  level: likely
  match: [Providing a bool or integral fill value without setting]
  says: PyTorch 1.6 refuses torch.full with an integer and no type.
  remedies: [constrain: torch<1.6]
  fix: Or pass dtype=torch.float.
  example: "RuntimeError: Providing a bool or integral fill value without setting the optional `dtype` or `out` arguments is currently unsupported."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [refer to a single memory location, refers to a single memory location]
  says: A tensor is written in place from a view of itself, or through expand(). Older releases of PyTorch did not check that.
  fix: Call `.clone()` on the source, or use repeat() in place of expand().
  example: "RuntimeError: unsupported operation: more than one element of the written-to tensor refers to a single memory location."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [prefetch_factor option could only be specified in multiprocessing]
  says: Without workers, prefetch_factor must be None from PyTorch 2.0 on, and 2 before that.
  fix: Leave prefetch_factor out, or set num_workers to at least 1.
  example: "ValueError: prefetch_factor option could only be specified in multiprocessing."
  source: the wheels of torch 1.13 and 2.0
- cause: dependency-drift
  level: possible
  match: [attribute should not be set after DataLoader is initialized]
  says: Later releases of PyTorch do not let a DataLoader's data set, sampler or batch size be changed.
  fix: Make a new DataLoader with the new value.
  example: "ValueError: batch_size attribute should not be set after DataLoader is initialized"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [only dense CPU tensors can be pinned]
  says: The DataLoader pins tensors that are already on the GPU.
  fix: Pass pin_memory=False, or remove set_default_tensor_type.
  example: "RuntimeError: cannot pin 'torch.cuda.FloatTensor' only dense CPU tensors can be pinned"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [tensors with negative strides are not currently supported, strides of a given numpy array are negative]
  says: PyTorch takes no flipped NumPy array.
  fix: Pass its `.copy()`, or np.ascontiguousarray of it.
  example: "ValueError: tensors with negative strides are not currently supported."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Expected more than 1 spatial element when training]
  says: From PyTorch 1.9 on, InstanceNorm refuses a map of one pixel.
  remedies: [constrain: torch<1.9]
  fix: Or use a larger input, or leave out that layer's normalisation.
  example: "ValueError: Expected more than 1 spatial element when training, got input size torch.Size([1, 512, 1, 1])"
  source: the wheels of torch 1.8 and 1.9
- cause: dependency-drift
  level: possible
  match: ["ValueError: Expected parameter {name} (Tensor", "ValueError: The parameter {name} has invalid values"]
  says: From PyTorch 1.8 on, distributions check their parameters. NaN from a diverging model fails that check too.
  remedies: [constrain: torch<1.8]
  fix: Or pass validate_args=False. If the values are NaN, lower the learning rate or clip the gradients.
  example: "ValueError: Expected parameter loc (Tensor of shape (64, 1)) of distribution Normal"
  source: the wheels of torch 1.7 and 1.8
- cause: dependency-drift
  level: possible
  match: [for gradients from `parameters` is non-finite]
  says: In PyTorch 1.9, clip_grad_norm_ gained error_if_nonfinite, and the gradients are NaN or infinite.
  fix: Pass error_if_nonfinite=False.
  example: "RuntimeError: The total norm of order 2.0 for gradients from `parameters` is non-finite"
  source: the wheels of torch 1.8 and 1.9
- cause: api-removed
  level: possible
  match: [module name can't contain, module name can\'t contain]
  says: From PyTorch 0.4 on, a layer's name may not have a dot, as in old DenseNets.
  fix: Remove the dot from the name in add_module, and from the checkpoint's keys.
  example: "KeyError: 'module name can\\'t contain \".\"'"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [received an invalid combination of arguments]
  says: No form of this PyTorch function takes these arguments. Older releases converted more, such as a float for a size.
  fix: "Convert each argument to a type that the error lists, such as with int() or `//`. If the code ran for its authors, use the versions they had: `envbuild init REPOSITORY` finds them."
  example: "TypeError: empty() received an invalid combination of arguments - got (tuple, dtype=NoneType, device=NoneType)"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [can't convert np.ndarray of type numpy.object_, Unsupported object type int, Unsupported object type float]
  says: The array holds Python objects. From pandas 2 on, get_dummies makes columns of bool, which mix with numbers that way.
  remedies: [constrain: pandas<2]
  fix: Or convert it with `.astype(np.float32)`.
  example: "TypeError: can't convert np.ndarray of type numpy.object_."
  source: the wheels of pandas 1.5 and 2.0
- cause: api-removed
  level: possible
  match:
    - "'CIFAR10' object has no attribute 'train_data'"
    - "'CIFAR10' object has no attribute 'train_labels'"
    - "'CIFAR10' object has no attribute 'test_data'"
    - "'CIFAR10' object has no attribute 'test_labels'"
    - "'CIFAR100' object has no attribute 'train_data'"
    - "'CIFAR100' object has no attribute 'train_labels'"
    - "'CIFAR100' object has no attribute 'test_data'"
    - "'CIFAR100' object has no attribute 'test_labels'"
  says: torchvision's CIFAR lost these attributes before 0.3.
  fix: Read `.data` and `.targets`.
  example: "AttributeError: 'CIFAR10' object has no attribute 'train_data'"
  source: the wheel of torchvision 0.3.0
- cause: dependency-drift
  level: possible
  match: [function takes exactly 1 argument (3 given)]
  context: [rotate, fillcolor, fill]
  says: torchvision 0.5 fills a rotated image with three colours, although it may have one channel.
  remedies: [constrain: torchvision>=0.6]
  fix: Or pass fill=(0,) to the rotation.
  example: "    return img.rotate(angle, fillcolor=fill)\nTypeError: function takes exactly 1 argument (3 given)"
  source: the wheels of torchvision 0.5 and 0.6
- cause: dependency-drift
  level: likely
  match: ["pict_type = {...}an integer is required"]
  says: From 14 on, PyAV takes no text for a frame's type, which torchvision before 0.21 passes.
  remedies: [constrain: av<14]
  fix: Or upgrade torchvision, or remove that line.
  example: "    frame.pict_type = \"NONE\"\nTypeError: an integer is required"
  source: the wheels of torchvision 0.20 and 0.21
- cause: api-removed
  match: [module 'av' has no attribute 'AVError']
  says: PyAV 14 removed AVError, which older releases of torchvision catch.
  remedies: [constrain: av<14]
  fix: Or catch av.FFmpegError.
  example: "AttributeError: module 'av' has no attribute 'AVError'"
  source: the wheels of av 13 and 14
- cause: dependency-drift
  match: [TorchCodec is required for]
  says: From 2.9 on, torchaudio reads and writes audio with torchcodec.
  remedies: [add-package: torchcodec, constrain: torchaudio<2.9]
  fix: Or read the file with soundfile.
  example: "ImportError: TorchCodec is required for load_with_torchcodec."
  source: the wheels of torchaudio 2.8 and 2.9
- cause: dependency-drift
  level: possible
  match:
    - Expected object of scalar type Byte but got scalar type Bool
    - Expected object of scalar type Bool but got scalar type Byte
    - expected dtype Byte but got dtype Bool
    - expected dtype Float but got dtype Bool
  says: From PyTorch 1.2 on, comparisons give bool, where they gave uint8, and the code mixes the two.
  remedies: [constrain: torch<1.2]
  fix: Or convert the mask, with `.bool()` or `.byte()`.
  example: "RuntimeError: Expected object of scalar type Byte but got scalar type Bool for argument #2 'other'"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["IndexError: The shape of the mask", "RuntimeError: The shape of the mask"]
  says: A mask has another shape than the tensor. Old releases of PyTorch only compared the numbers of elements, as SSD's loss expects.
  fix: Give them one shape first, with `.view(...)` or `.squeeze()`.
  example: "IndexError: The shape of the mask [32, 8732] at index 0 does not match the shape of the indexed tensor [279424, 1] at index 0"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match:
    - Inference tensors cannot be saved for backward
    - update to inference tensor outside InferenceMode
    - Inference tensors do not track version counter
    - Setting requires_grad=True on inference tensor
  says: A tensor was made in inference mode. From 1.7 on, Lightning validates and tests in that mode.
  remedies: [constrain: pytorch-lightning<1.7]
  fix: Or pass inference_mode=False to the Trainer, use torch.no_grad in place of torch.inference_mode, or `.clone()` the tensor.
  example: "RuntimeError: Inference tensors cannot be saved for backward."
  source: the wheels of pytorch-lightning 1.6 to 1.8
- cause: dependency-drift
  level: possible
  match: [No backend type associated with device type cpu]
  says: A tensor on the CPU is synchronised through NCCL, as a metric is that Lightning logs with sync_dist.
  fix: Move the value or the metric to the GPU with `.to(device)`. Or use the Lightning release that the code was written for.
  example: "RuntimeError: No backend type associated with device type cpu"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["Error: Tensors must be contiguous", Tensors must be non-overlapping and dense]
  says: A distributed operation got a tensor that is not contiguous. Older releases of PyTorch took more of those.
  fix: Call `.contiguous()` on the tensor, or on the model's parameters and buffers.
  example: "ValueError: Tensors must be contiguous"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [does not have a deterministic implementation]
  unless: [Warning]
  says: The code asks for deterministic algorithms, and this release of PyTorch has none for that operation.
  fix: Pass warn_only=True to torch.use_deterministic_algorithms, or deterministic=False to Lightning's Trainer.
  example: "RuntimeError: upsample_bilinear2d_backward_out_cuda does not have a deterministic implementation"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["RuntimeError: Deterministic behavior was enabled with"]
  says: cuBLAS is deterministic only with a fixed workspace.
  fix: Set CUBLAS_WORKSPACE_CONFIG=:4096:8 before Python starts.
  example: "RuntimeError: Deterministic behavior was enabled with either `torch.use_deterministic_algorithms(True)`"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match:
    - Expected is_sm80 to be true
    - Expected is_sm80 {...} is_sm90 to be true
    - attn_bias_ptr is not correctly aligned
    - attn_bias is not correctly aligned
  says: This release of PyTorch chose a fused attention kernel that does not support the GPU or the mask.
  fix: Upgrade torch, or call `torch.backends.cuda.enable_flash_sdp(False)` and `enable_mem_efficient_sdp(False)`.
  example: "RuntimeError: Expected is_sm80 to be true, but got false."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Unknown resampling filter (InterpolationMode]
  says: From 0.9 on, torchvision has its own InterpolationMode, and it was passed to Pillow or to an older package.
  fix: Pass `PIL.Image.BICUBIC` or its like, or use timm and torchvision from the same time.
  example: "ValueError: Unknown resampling filter (InterpolationMode.BICUBIC)."
  source: the wheels of torchvision 0.8 and 0.9
- cause: dependency-drift
  level: possible
  match: ["TypeError: 'tuple' object is not callable"]
  context: [jitter, color_aug, get_params]
  says: From 0.9 on, torchvision's ColorJitter.get_params returns the factors, and not a transform.
  remedies: [constrain: torchvision<0.9]
  fix: Or apply the ColorJitter itself, or its factors with torchvision.transforms.functional.
  example: "    image = color_aug(image)\nTypeError: 'tuple' object is not callable"
  source: the wheels of torchvision 0.8 and 0.9
- cause: dependency-drift
  level: possible
  match: [img should be PIL Image. Got <class 'torch.Tensor'>]
  says: torchvision's transforms take tensors from 0.8 on.
  remedies: [constrain: torchvision>=0.8]
  fix: Or put ToTensor after the other transforms.
  example: "TypeError: img should be PIL Image. Got <class 'torch.Tensor'>"
  source: the wheels of torchvision 0.7 and 0.8
- cause: dependency-drift
  level: possible
  match: ["ValueError: The parameter '{name}' expected value"]
  says: From 0.13 on, torchvision refuses an option that differs from the pretrained weights'.
  remedies: [constrain: torchvision<0.13]
  fix: Or load the model without that option, and change it afterwards.
  example: "ValueError: The parameter 'aux_logits' expected value True but got False instead."
  source: the wheels of torchvision 0.12 and 0.13
- cause: dependency-drift
  level: possible
  match:
    - __init__() got an unexpected keyword argument 'batch_first'
    - __init__() got an unexpected keyword argument 'norm_first'
    - __init__() got an unexpected keyword argument 'label_smoothing'
  says: PyTorch's layers take batch_first from 1.9 on, and norm_first and label_smoothing from 1.10 on.
  remedies: [constrain: torch>=1.10]
  fix: Or remove the argument. Without batch_first, transpose the input.
  example: "TypeError: __init__() got an unexpected keyword argument 'batch_first'"
  source: the wheels of torch 1.8 to 1.10
- cause: dependency-drift
  level: possible
  match: [scaled_dot_product_attention() got an unexpected keyword argument 'scale']
  says: scaled_dot_product_attention takes `scale` from PyTorch 2.1 on.
  remedies: [constrain: torch>=2.1]
  fix: Or scale the query yourself.
  example: "TypeError: scaled_dot_product_attention() got an unexpected keyword argument 'scale'"
  source: the wheels of torch 2.0 and 2.1
- cause: dependency-drift
  level: possible
  match: [unexpected keyword argument 'enable_gqa']
  says: scaled_dot_product_attention takes enable_gqa from PyTorch 2.5 on.
  remedies: [constrain: torch>=2.5]
  fix: Or remove it, or use an older release of the package that passes it.
  example: "TypeError: scaled_dot_product_attention() got an unexpected keyword argument 'enable_gqa'"
  source: the wheels of torch 2.4 and 2.5
- cause: dependency-drift
  level: possible
  match: [unsupported format string passed to Tensor, unsupported format string passed to numpy.ndarray]
  says: The code formats an array as a number. Another release of the library may have returned a number here.
  fix: Convert it with float() or `.item()`, after `.mean()` if it has several elements.
  example: "TypeError: unsupported format string passed to numpy.ndarray.__format__"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match:
    - grad_output[0] has a shape of torch.Size([1]) and output[0] has a shape of torch.Size([])
    - expected shape [] but got [1]
  says: backward() got a gradient with one element for a scalar loss, as code for WGAN from before PyTorch 0.4 passes it.
  fix: Write `one = torch.tensor(1.0)` for `torch.FloatTensor([1])`.
  example: "RuntimeError: invalid gradient at index 0 - expected shape [] but got [1]"
  source: bohu615/nu_gan issue 3
- cause: dependency-drift
  level: possible
  match: ["(): Expected dtype int64 for index", "(): Expected dtype int32/int64 for index"]
  says: An index is not of type long. In later releases of PyTorch, `/` on integers gives floats.
  fix: Convert the index with `.long()`, or divide with `//`.
  example: "RuntimeError: gather(): Expected dtype int64 for index"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match:
    - Can only calculate the mean of floating types
    - "mean(): could not infer output dtype"
    - "mean(): input dtype should be either floating point"
  says: mean() got integers or booleans.
  fix: Call `.float()` first.
  example: "RuntimeError: Can only calculate the mean of floating types. Got Byte instead."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match:
    - expected BoolTensor or ByteTensor for mask
    - only bool and floating types of
    - "RuntimeError: Mask Type should be defined"
  says: A mask is not of bool. Later releases of PyTorch take fewer other types.
  fix: Convert it with `.bool()`.
  example: "AssertionError: only bool and floating types of key_padding_mask are supported"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["RuntimeError: a leaf Variable that requires grad", leaf variable has been moved into the graph interior]
  says: A parameter is changed in place. Older releases of PyTorch noticed that less often.
  fix: Make the change under `with torch.no_grad():`, or on `.data`.
  example: "RuntimeError: a leaf Variable that requires grad is being used in an in-place operation."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Index tensor must have the same number of dimensions as]
  says: gather or scatter got an index with another number of dimensions, which older releases of PyTorch let pass.
  fix: Add or drop an axis of the index, with `.unsqueeze()` or `.squeeze()`.
  example: "RuntimeError: Index tensor must have the same number of dimensions as input tensor"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match:
    - only one element tensors can be converted to Python scalars
    - only integer tensors of a single element can be converted to an index
  says: A list of tensors was converted as if they were numbers. Older releases of NumPy and PyTorch allowed more of that.
  fix: Join them with torch.stack, or convert each with `.cpu().numpy()` or `.item()`.
  example: "ValueError: only one element tensors can be converted to Python scalars"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Cannot copy out of meta tensor]
  says: A weight has no values. The checkpoint lacked it, or it was offloaded, and the model was built on the meta device.
  fix: Pass low_cpu_mem_usage=False and no device_map to from_pretrained, or move the model with to_empty().
  example: "NotImplementedError: Cannot copy out of meta tensor; no data!"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [LR' object has no attribute 'verbose', Scheduler' object has no attribute 'verbose']
  says: PyTorch 2.7 removed `verbose` from its schedulers.
  remedies: [constrain: torch<2.7]
  fix: Or remove its uses.
  example: "AttributeError: 'WarmupLR' object has no attribute 'verbose'"
  source: the wheels of torch 2.6 and 2.7
- cause: dependency-drift
  level: possible
  match: ["'DefaultCfg' object", "'PretrainedCfg' object"]
  says: From 0.9 on, timm keeps a model's default configuration in a class, and not in a dictionary.
  remedies: [constrain: timm<0.9]
  fix: Or read `model.pretrained_cfg`, or call the class's to_dict().
  example: "TypeError: 'DefaultCfg' object is not subscriptable"
  source: the wheels of timm 0.6.13 and 0.9.0
- cause: dependency-drift
  level: possible
  match: [Cannot handle this data type, size of input tensor and input format are different]
  context: [add_image, tensorboard, input format]
  says: The image has another order of axes than the writer of TensorBoard expects. That order differs between releases of tensorboardX.
  fix: Pass dataformats="HWC" or "HW" to add_image, or use the tensorboardX release that the code was written for.
  example: "    writer.add_image(tag, image, step)\nTypeError: Cannot handle this data type"
  source: r9y9/deepvoice3_pytorch issue 108
