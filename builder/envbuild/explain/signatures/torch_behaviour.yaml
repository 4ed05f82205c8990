# Behaviour that changed in PyTorch and the libraries around it, which the tables of names do not show. The fields are described in docs/development.md.
# The releases are model-labelled from knowledge of the libraries, and most were not confirmed by a run.
- cause: dependency-drift
  level: possible
  match: [has been modified by an inplace operation]
  unless: [ReluBackward0]
  says: A tensor was changed in place before the backward pass that needs it. From PyTorch 1.5 on, optimizer.step() counts as such a change, which breaks many older GANs. New code may simply have a bug.
  remedies: [constrain: torch<1.5]
  fix: Or run every backward pass before any optimizer.step(), detach what the other network made, and write `x = x + y` for `x += y`.
  example: "RuntimeError: a variable has been modified by an inplace operation"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [which is output 0 of ReluBackward0]
  says: From PyTorch 1.10 on, ReLU's backward pass needs its output, and the code changes that in place.
  remedies: [constrain: torch<1.10]
  fix: Or write `x = x + y` for `x += y`, and pass inplace=False to the layers that follow the ReLU.
  example: "RuntimeError: [torch.FloatTensor [4]], which is output 0 of ReluBackward0, is at version 1"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [a view of a leaf Variable that requires grad is being used in an in-place, is a view and is being modified inplace]
  says: From PyTorch 1.7 on, a view that needs gradients may not be changed in place.
  remedies: [constrain: torch<1.7]
  fix: Or make the change under `with torch.no_grad():`, on `.data`, or on a `.clone()`.
  example: "RuntimeError: a view of a leaf Variable that requires grad is being used in an in-place operation."
  source: torch, which raises it
- cause: api-removed
  match: [is not allowed on a Tensor created from .data or .detach()]
  says: From PyTorch 1.1 on, a tensor cannot be resized through `.data`.
  fix: Remove `.data`, and make the call under `with torch.no_grad():`.
  example: "RuntimeError: set_sizes_contiguous is not allowed on a Tensor created from .data or .detach()."
  source: torch, which raises it
- cause: dependency-drift
  match: ["If capturable=False, state_steps should not be CUDA tensors"]
  says: PyTorch 1.12.0 cannot resume Adam from a checkpoint that is loaded onto the GPU.
  remedies: [constrain: torch>=1.12.1]
  fix: Or load the checkpoint with map_location="cpu", or set capturable=True in the optimizer's param_groups.
  example: "AssertionError: If capturable=False, state_steps should not be CUDA tensors."
  source: torch, which raises it
- cause: dependency-drift
  level: likely
  match: [device type for generator but found]
  says: From PyTorch 1.9 on, a DataLoader cannot shuffle while the default tensor type is CUDA's.
  remedies: [constrain: torch<1.9]
  fix: Or pass generator=torch.Generator(device="cuda") to it, or remove set_default_tensor_type.
  example: "RuntimeError: Expected a 'cuda' device type for generator but found 'cpu'"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match:
    - only supports boolean masks
    - expected BoolTensor for mask
    - expected condition to be a boolean tensor
    - expected mask dtype to be Bool
  says: PyTorch 2 takes only masks of bool, and older code makes them of uint8.
  remedies: [constrain: torch<2]
  fix: Or convert the mask with `.bool()`.
  example: "RuntimeError: masked_fill_ only supports boolean masks, but got mask with dtype unsigned char"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["ValueError: Using a target size"]
  says: From PyTorch 1.7 on, binary cross-entropy needs an input and a target of the same shape.
  remedies: [constrain: torch<1.7]
  fix: Or give them one shape, with `.unsqueeze(1)`, `.squeeze()` or `.view(-1)`.
  example: "ValueError: Using a target size (torch.Size([64])) that is different to the input size (torch.Size([64, 1])) is deprecated."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Found dtype Long but expected Float, Found dtype Double but expected Float]
  says: A loss got a target of another type than its input. From PyTorch 1.7 on, torch.full no longer makes floats from an integer.
  remedies: [constrain: torch<1.6]
  fix: Or convert the target with `.float()`, or make it with dtype=torch.float.
  example: "RuntimeError: Found dtype Long but expected Float"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [tensors used as indices must be long, "index_select(): Expected dtype int"]
  says: An index is not an integer. From PyTorch 1.7 on, `/` on integers gives floats, as in older code for beam search.
  remedies: [constrain: torch<1.6]
  fix: Or divide with `//`, or convert the index with `.long()`.
  example: "IndexError: tensors used as indices must be long, byte or bool tensors"
  source: torch, which raises it
- cause: dependency-drift
  match: [argument should be a 1D CPU int64 tensor]
  says: From PyTorch 1.7 on, the lengths of a packed sequence must be on the CPU.
  remedies: [constrain: torch<1.7]
  fix: Or pass `lengths.cpu()`.
  example: "RuntimeError: 'lengths' argument should be a 1D CPU int64 tensor, but got 1D cuda:0 Long tensor"
  source: torch, which raises it
- cause: dependency-drift
  match: [Caught StopIteration in replica]
  says: From PyTorch 1.5 on, a replica under DataParallel has no parameters(), and the code asks for one.
  remedies: [constrain: torch<1.5]
  fix: Or train on one GPU, or replace `next(self.parameters()).dtype` with the type itself.
  example: "StopIteration: Caught StopIteration in replica 0 on device 0."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["'NoneType' object has no attribute 'data'", "'NoneType' object has no attribute 'zero_'"]
  context: [grad.data, grad.zero]
  says: A gradient is None. From PyTorch 2.0 on, zero_grad() sets gradients to None and not to zero.
  remedies: [constrain: torch<2]
  fix: Or call `zero_grad(set_to_none=False)`, or skip parameters whose `grad` is None.
  example: "    p.grad.data.add_(x)\nAttributeError: 'NoneType' object has no attribute 'data'"
  source: Python, which raises it
- cause: dependency-drift
  match: [betas must be either both floats or both Tensors]
  says: From PyTorch 2.6 on, Adam's betas must both be floats.
  remedies: [constrain: torch<2.6]
  fix: Or write 0.0 for 0, as in betas=(0.0, 0.99).
  example: "ValueError: betas must be either both floats or both Tensors"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Tensors of the same index must be on the same device and the same dtype]
  says: PyTorch 2's optimizers update many tensors at once, which needs the state on its parameter's device and of its type.
  remedies: [constrain: torch<2]
  fix: Or pass foreach=False to the optimizer.
  example: "RuntimeError: Tensors of the same index must be on the same device and the same dtype except `step` tensors"
  source: torch, which raises it
- cause: dependency-drift
  match: [derivative for aten::grid_sampler_2d_backward is not, derivative for grid_sampler_2d_backward is not]
  says: grid_sample has no second derivative. StyleGAN's replacement for it turns itself off after PyTorch 1.9.
  remedies: [constrain: torch<1.10]
  fix: Or take grid_sample_gradfix.py and conv2d_gradfix.py from StyleGAN3.
  example: "RuntimeError: derivative for aten::grid_sampler_2d_backward is not implemented"
  source: torch, which raises it
- cause: dependency-drift
  match: ["triu_tril_cuda_template{...}not implemented for 'BFloat16'", "upsample_nearest2d{...}not implemented for 'BFloat16'"]
  says: This operation supports bfloat16 from PyTorch 2.1 on.
  remedies: [constrain: torch>=2.1]
  fix: Or use float16 or float32.
  example: "RuntimeError: \"triu_tril_cuda_template\" not implemented for 'BFloat16'"
  source: torch, which raises it
- cause: dependency-drift
  match: ["'int' object has no attribute 'type'"]
  context: [_get_stream]
  says: From PyTorch 2.1 on, _get_stream takes a device, and mmcv 1 passes a number.
  remedies: [constrain: torch<2.1]
  fix: Or pass `torch.device("cuda", device)` in mmcv/parallel/_functions.py.
  example: "    streams = [_get_stream(device) for device in target_gpus]\nAttributeError: 'int' object has no attribute 'type'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["doesn't match the broadcast shape [3,"]
  says: An image has one channel, and is normalised for three. Before 0.2.2, torchvision allowed that.
  fix: Use `Normalize((0.5,), (0.5,))`, or `.convert("RGB")` on the image.
  example: "RuntimeError: output with shape [1, 28, 28] doesn't match the broadcast shape [3, 28, 28]"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Attempting to unscale FP16 gradients]
  says: The trained weights are float16, and mixed precision needs them in float32. Releases of peft differ in which they make.
  fix: Convert the parameters that require gradients to float32, or train with bf16.
  example: "ValueError: Attempting to unscale FP16 gradients."
  source: torch, which raises it
- cause: not-environment
  level: maybe-own-code
  decide: property
  match: ["AttributeError: can't set attribute", "property '{name}' of '{module}' object has no setter"]
  says: The code assigns to a property that is read-only.
  fix: Store the value under another name.
  example: "AttributeError: can't set attribute"
  source: Python, which raises it
- cause: api-removed
  match:
    - "__new__() missing 1 required positional argument: 'task'"
    - "accuracy() missing 1 required positional argument: 'task'"
  says: From 0.11 on, torchmetrics needs to be told the kind of task.
  remedies: [constrain: torchmetrics<0.11]
  fix: Or pass task="multiclass" with num_classes, or task="binary".
  example: "TypeError: Accuracy.__new__() missing 1 required positional argument: 'task'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match:
    - argument 'input' (position 1) must be Tensor, not str
    - "'str' object has no attribute 'size'"
    - "'str' object has no attribute 'dim'"
    - "'str' object has no attribute 'detach'"
  says: From transformers 4 on, a model returns a dictionary, so unpacking its result gives the keys.
  remedies: [constrain: transformers<4]
  fix: Or pass return_dict=False to the model.
  example: "TypeError: dropout(): argument 'input' (position 1) must be Tensor, not str"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Some tensors share memory, trying to save a non contiguous tensor, contained shared tensors]
  says: From 4.35 on, transformers saves with safetensors, which refuses tensors that share memory or are not contiguous.
  remedies: [constrain: transformers<4.35]
  fix: Or pass save_safetensors=False to TrainingArguments, or safe_serialization=False where the model is saved.
  example: "RuntimeError: Some tensors share memory, this will lead to duplicate memory on disk"
  source: safetensors, which raises it
- cause: dependency-drift
  level: possible
  match: [Attention mask should be of size]
  says: The attention mask has another shape than the layer expects. transformers 4.36 changed how masks are made.
  remedies: [constrain: transformers<4.36]
  fix: Or load the model with attn_implementation="eager".
  example: "ValueError: Attention mask should be of size (1, 1, 8, 8), but is torch.Size([1, 8])"
  source: transformers, which raises it
- cause: dependency-drift
  level: likely
  match: [cannot unpack non-iterable NoneType object]
  context: [sin = position_embeddings]
  says: From 4.48 on, transformers' attention layers must be given position_embeddings.
  remedies: [constrain: transformers<4.48]
  fix: Or pass them, from the model's rotary_emb.
  example: "    cos, sin = position_embeddings\nTypeError: cannot unpack non-iterable NoneType object"
  source: Python, which raises it
- cause: dependency-drift
  match: [argument of type 'NoneType' is not iterable]
  context: [ALL_PARALLEL_STYLES]
  says: transformers 4.52 does not work with PyTorch before 2.5.
  remedies: [constrain: transformers<4.52, constrain: torch>=2.5]
  example: "    if v not in ALL_PARALLEL_STYLES:\nTypeError: argument of type 'NoneType' is not iterable"
  source: Python, which raises it
- cause: dependency-drift
  match: [no_sync context manager is incompatible with gradient partitioning]
  says: From 0.16 on, DeepSpeed refuses no_sync under ZeRO 2 and 3, and this trainer uses it to accumulate gradients.
  remedies: [constrain: deepspeed<0.16]
  fix: Or upgrade transformers and accelerate.
  example: "AssertionError: no_sync context manager is incompatible with gradient partitioning logic of ZeRO stage 2"
  source: deepspeed, which raises it
- cause: dependency-drift
  level: likely
  match: ["'AdamW' object has no attribute 'train'", "Optimizer{...}' object has no attribute 'train'", "SGD{...}' object has no attribute 'train'", "'Adam' object has no attribute 'train'"]
  says: The installed accelerate passes train() on to an optimizer that has none.
  remedies: [constrain: accelerate>=0.34.2]
  example: "AttributeError: 'AdamW' object has no attribute 'train'"
  source: Python, which raises it
- cause: dependency-drift
  match: [Feature type 'List' not found]
  says: The data set was written by datasets 4, and an older release reads it.
  remedies: [constrain: datasets>=4]
  fix: Or delete it from the cache, so that it is made again.
  example: "ValueError: Feature type 'List' not found."
  source: datasets, which raises it
- cause: dependency-drift
  level: possible
  match: ["'Column' object has no attribute", datasets.arrow_dataset.Column]
  says: From 4.0 on, datasets gives a column as a Column, and not as a list or a tensor.
  remedies: [constrain: datasets<4]
  fix: Or take its values with `list(column)` or `column[:]`.
  example: "AttributeError: 'Column' object has no attribute 'shape'"
  source: Python, which raises it
- cause: api-removed
  match: ["object.__init__() takes exactly one argument"]
  context: [super().__init__(dataset), super().__init__(data_source), Sampler]
  says: From PyTorch 2.10 on, Sampler takes no data source.
  remedies: [constrain: torch<2.10]
  fix: Or call `super().__init__()` without it.
  example: "    super().__init__(dataset)\nTypeError: object.__init__() takes exactly one argument"
  source: Python, which raises it
- cause: api-removed
  match: ["_set_gradient_checkpointing() got an unexpected keyword argument 'enable'"]
  says: transformers 4.35 changed how it turns on gradient checkpointing, as did diffusers 0.33. The model's code is older.
  remedies: [constrain: transformers<4.35]
  fix: For a model of diffusers, use `diffusers<0.33`. Or remove the model's own _set_gradient_checkpointing.
  example: "TypeError: _set_gradient_checkpointing() got an unexpected keyword argument 'enable'"
  source: Python, which raises it
- cause: api-removed
  match:
    - "'LlamaAttention' object has no attribute 'num_heads'"
    - "'LlamaAttention' object has no attribute 'rotary_emb'"
    - "'MistralAttention' object has no attribute 'num_heads'"
    - "'MistralAttention' object has no attribute 'rotary_emb'"
    - "'Qwen2Attention' object has no attribute 'num_heads'"
    - "'Qwen2Attention' object has no attribute 'rotary_emb'"
  says: transformers 4.48 rewrote its attention layers.
  remedies: [constrain: transformers<4.48]
  fix: Or take the sizes from the model's config, and rotary_emb from the model.
  example: "AttributeError: 'LlamaAttention' object has no attribute 'num_heads'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [your LightningModule has parameters that were not used]
  says: From 2.0 on, Lightning's ddp strategy no longer looks for unused parameters.
  remedies: [constrain: pytorch-lightning<2]
  fix: Or set strategy="ddp_find_unused_parameters_true".
  example: "RuntimeError: It looks like your LightningModule has parameters that were not used in producing the loss"
  source: pytorch-lightning, which raises it
- cause: dependency-drift
  match: ["'tuple' object is not callable"]
  context: [gradfix, non_leaking]
  says: From PyTorch 1.11 on, _jit_get_operation returns a pair, and StyleGAN's gradient fixes call that.
  remedies: [constrain: torch<1.11]
  fix: "Or unpack it: `op, _ = torch._C._jit_get_operation(...)`."
  example: "  File \"grid_sample_gradfix.py\", line 5, in forward\nTypeError: 'tuple' object is not callable"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match:
    - "ValueError: Expected value argument"
    - The value argument must be within the support
    - The value argument to log_prob must be a Tensor
  says: From PyTorch 1.8 on, distributions check their arguments. NaN fails that check too.
  remedies: [constrain: torch<1.8]
  fix: Or pass validate_args=False.
  example: "ValueError: The value argument must be within the support"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [string index out of range, string indices must be integers, "'str' object has no attribute", "must be Tensor, not str", "unsupported operand type(s) for {...}: 'str' and"]
  context: [logits, model_output, pooled, sequence_output, hidden_state, loss.backward, loss.mean, loss.item]
  says: From transformers 4 on, a model returns a dictionary. Code that unpacks it as a tuple gets the keys, which are strings.
  remedies: [constrain: transformers<4]
  fix: Or pass return_dict=False to the model.
  example: "    first = logits[5]\nIndexError: string index out of range"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [values to unpack, "'NoneType' object has no attribute 'shape'", "'NoneType' object has no attribute 'size'", "Cache' object is not subscriptable"]
  context: [past_key_value, kv_cache, layer_past]
  says: The code expects the attention cache to be a tuple of tensors. From 4.36 on, transformers has been replacing that with Cache objects.
  remedies: [constrain: transformers<4.36]
  fix: Or pass use_cache=False.
  example: "    length = past_key_values[0][0].shape[2]\nAttributeError: 'NoneType' object has no attribute 'shape'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match: ["too many values to unpack (expected 2"]
  context: [pack_padded_sequence, batch_sizes]
  says: From PyTorch 1.1 on, a PackedSequence has four fields, and the code unpacks two.
  fix: Read its `.data` and `.batch_sizes` by name.
  example: "    scores, _ = pack_padded_sequence(scores, lengths)\nValueError: too many values to unpack (expected 2)"
  source: Python, which raises it
