# Checkpoints and pickles that another release wrote, or that have another name now. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: dependency-drift
  level: possible
  match: ["Missing key(s) in state_dict: {...}embeddings.position_ids"]
  unless: [word_embeddings, token_embedding]
  says: The checkpoint was saved by transformers 4.31 or later, which keeps position_ids out of a model's state.
  remedies: [constrain: transformers>=4.31]
  fix: Or load it with strict=False.
  example: "Missing key(s) in state_dict: \"text_model.embeddings.position_ids\"."
  source: the wheels of transformers 4.30 and 4.31
- cause: dependency-drift
  level: possible
  match:
    - "Unexpected key(s) in state_dict: {...}attn.masked_bias"
    - "Unexpected key(s) in state_dict: {...}attention.masked_bias"
  unless: [wte.weight, ln_1.weight]
  says: From 4.29 and 4.30 on, transformers keeps the attention masks of GPT models out of their state, and the checkpoint has them.
  remedies: [constrain: transformers<4.29]
  fix: Or load it with strict=False.
  example: "Unexpected key(s) in state_dict: \"gpt.h.0.attn.bias\", \"gpt.h.0.attn.masked_bias\""
  source: manmay-nakhashi/tortoise-tts-fastest pull request 15
- cause: dependency-drift
  level: possible
  match: ["Missing key(s) in state_dict: {...}attn.masked_bias"]
  says: The checkpoint was saved by a later transformers, which keeps the attention masks of GPT models out of their state.
  remedies: [constrain: transformers>=4.30]
  fix: Or load it with strict=False.
  example: "Missing key(s) in state_dict: \"h.0.attn.bias\", \"h.0.attn.masked_bias\""
  source: the wheels of transformers 4.29 and 4.30
- cause: dependency-drift
  level: possible
  match:
    - "Missing key(s) in state_dict: {...}mid_block.attentions.0.to_q"
    - "Unexpected key(s) in state_dict: {...}mid_block.attentions.0.query"
  says: diffusers 0.17 renamed the weights of the autoencoder's attention.
  remedies: [constrain: diffusers<0.17]
  fix: Or rename query, key, value and proj_attn to to_q, to_k, to_v and to_out.0.
  example: "Missing key(s) in state_dict: \"encoder.mid_block.attentions.0.to_q.weight\""
  source: the wheels of diffusers 0.16 and 0.17
- cause: dependency-drift
  level: possible
  match: ["Missing key(s) in state_dict: {...}mid_block.attentions.0.query"]
  says: The checkpoint was saved by diffusers 0.17 or later, which renamed the weights of the autoencoder's attention.
  remedies: [constrain: diffusers>=0.17]
  example: "Missing key(s) in state_dict: \"encoder.mid_block.attentions.0.query.weight\""
  source: the wheels of diffusers 0.16 and 0.17
- cause: dependency-drift
  level: possible
  match: ["Missing key(s) in state_dict: {...}.base_layer.weight"]
  says: From 0.7 on, peft keeps the adapted layer under `base_layer`, and the checkpoint is older.
  remedies: [constrain: peft<0.7]
  fix: Or add `.base_layer` to the checkpoint's keys.
  example: "Missing key(s) in state_dict: \"layers.0.q_proj.base_layer.weight\""
  source: the wheels of peft 0.6 and 0.7
- cause: dependency-drift
  level: possible
  match: ["Unexpected key(s) in state_dict: {...}.base_layer.weight"]
  says: The checkpoint was saved with peft 0.7 or later, which keeps the adapted layer under `base_layer`.
  remedies: [constrain: peft>=0.7]
  fix: Or call merge_and_unload() before the model is saved.
  example: "Unexpected key(s) in state_dict: \"layers.0.q_proj.base_layer.weight\""
  source: the wheels of peft 0.6 and 0.7
- cause: dependency-drift
  level: possible
  match: ["Missing key(s) in state_dict: {...}conv{...}.lin.weight", "Missing key(s) in state_dict: {...}.lin_src.weight"]
  says: From 2.0 on, PyTorch Geometric keeps the weights of GCNConv and GATConv in linear layers. 2.5 renamed those of GATConv again.
  remedies: [constrain: torch-geometric<2]
  fix: Or rename `weight` to `lin.weight` in the checkpoint, and transpose it.
  example: "Missing key(s) in state_dict: \"conv1.lin.weight\"."
  source: the wheels of torch-geometric 1.7 to 2.5
- cause: dependency-drift
  level: possible
  match: ["Unexpected key(s) in state_dict: {...}.parametrizations.weight.original"]
  says: The checkpoint was saved with the weight_norm of PyTorch 2.1 or later.
  remedies: [constrain: torch>=2.1]
  fix: Or rename original0 and original1 to weight_g and weight_v.
  example: "Unexpected key(s) in state_dict: \"conv.parametrizations.weight.original0\""
  source: the wheels of torch 2.0 and 2.1
- cause: dependency-drift
  level: possible
  match: ["Unexpected key(s) in state_dict: {...}_orig_mod."]
  says: The checkpoint was saved from a model that torch.compile had wrapped.
  fix: Remove the prefix `_orig_mod.` from its keys.
  example: "Unexpected key(s) in state_dict: \"_orig_mod.transformer.wte.weight\""
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [Unexpected running stats buffer(s)]
  says: The checkpoint is from before PyTorch 0.4, where InstanceNorm kept running statistics.
  fix: Pass track_running_stats=True to the layers, or delete running_mean and running_var from the checkpoint.
  example: "Unexpected running stats buffer(s) \"model.2.running_mean\" and \"model.2.running_var\" for InstanceNorm2d"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["No such file or directory: {...}/pytorch_model.bin", "No such file or directory: {...}/adapter_model.bin"]
  says: From 4.35 on, transformers saves model.safetensors in place of pytorch_model.bin. A wrong path gives the same error.
  remedies: [constrain: transformers<4.35]
  fix: Or save with save_safetensors=False or safe_serialization=False, or read the file with safetensors.torch.load_file.
  example: "FileNotFoundError: [Errno 2] No such file or directory: 'out/checkpoint-500/pytorch_model.bin'"
  source: the wheels of transformers 4.34 and 4.35
- cause: dependency-drift
  level: possible
  match: ["No such file or directory: {...}/diffusion_pytorch_model.bin"]
  says: From 0.20 on, diffusers saves with safetensors. A wrong path gives the same error.
  remedies: [constrain: diffusers<0.20]
  fix: Or save with safe_serialization=False, or read the file with safetensors.torch.load_file.
  example: "FileNotFoundError: [Errno 2] No such file or directory: 'unet/diffusion_pytorch_model.bin'"
  source: the wheels of diffusers 0.19 and 0.20
- cause: dependency-drift
  level: likely
  match:
    - "No such file or directory: {...}tmp-checkpoint-"
    - "Directory not empty: {...}tmp-checkpoint-"
    - "Access is denied: {...}tmp-checkpoint-"
  says: transformers 4.36 to 4.38 write a checkpoint to a temporary folder, and several processes may try to rename it.
  remedies: [constrain: transformers>=4.39]
  fix: Or use `transformers<4.36`.
  example: "FileNotFoundError: [Errno 2] No such file or directory: 'out/tmp-checkpoint-100' -> 'out/checkpoint-100'"
  source: the wheels of transformers 4.35 to 4.39
- cause: dependency-drift
  level: possible
  match: [InvalidHeaderDeserialization]
  says: The adapter was saved without weights. Older scripts replace model.state_dict with get_peft_model_state_dict, which later releases of peft apply a second time.
  fix: Remove the lines that replace `model.state_dict`, and the call of torch.compile, and train again.
  example: "SafetensorError: Error while deserializing header: InvalidHeaderDeserialization"
  source: safetensors, which raises it
- cause: api-removed
  match: [Cannot use ``weights_only=True`` with]
  says: From PyTorch 2.6 on, torch.load loads only weights by default, which this file's format does not allow.
  remedies: [constrain: torch<2.6]
  fix: Or pass weights_only=False, for a file that you trust.
  example: "RuntimeError: Cannot use ``weights_only=True`` with files saved in the legacy .tar format."
  source: torch, which raises it
- cause: dependency-drift
  match: ["'weights_only' is an invalid keyword argument for"]
  says: torch.load takes weights_only from PyTorch 1.13 on.
  remedies: [constrain: torch>=1.13]
  fix: Or remove that argument.
  example: "TypeError: 'weights_only' is an invalid keyword argument for Unpickler()"
  source: Python's pickle, which raises it
- cause: dependency-drift
  match: ["'mmap' is an invalid keyword argument for"]
  says: torch.load takes mmap from PyTorch 2.1 on.
  remedies: [constrain: torch>=2.1]
  fix: Or remove that argument.
  example: "TypeError: 'mmap' is an invalid keyword argument for Unpickler()"
  source: the wheels of torch 2.0 and 2.1
- cause: dependency-drift
  level: possible
  match: [RNG state must be a torch.ByteTensor]
  says: The generator's state was loaded onto the GPU with the rest of the checkpoint.
  fix: Load the checkpoint with map_location="cpu", or call `.cpu()` on the state.
  example: "TypeError: RNG state must be a torch.ByteTensor"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match:
    - "KeyError: 'capturable'"
    - "KeyError: 'maximize'"
    - "KeyError: 'foreach'"
    - "KeyError: 'differentiable'"
    - "KeyError: 'fused'"
  says: PyTorch's optimizers have gained options since 1.11, such as `differentiable` in 1.13. An older checkpoint or subclass lacks them.
  remedies: [constrain: torch<1.11]
  fix: Or add the key to the optimizer's defaults and to each of its param_groups.
  example: "    if self.defaults['differentiable']:\nKeyError: 'differentiable'"
  source: the wheels of torch 1.10 to 1.13
- cause: dependency-drift
  level: likely
  match: [argument must contain a list of singleton tensors]
  says: From PyTorch 1.12 on, an optimizer counts its steps in tensors, and the checkpoint or the subclass has integers.
  remedies: [constrain: torch<1.12]
  fix: Or convert each `state["step"]` with torch.tensor.
  example: "RuntimeError: API has changed, `state_steps` argument must contain a list of singleton tensors"
  source: the wheels of torch 1.11 and 1.12
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'pytorch-lightning_version'"]
  says: From 1.9 on, Lightning loads only checkpoints that name the release which wrote them.
  remedies: [constrain: pytorch-lightning<1.9]
  fix: Or load the weights with load_state_dict, or add that key.
  example: "KeyError: 'pytorch-lightning_version'"
  source: the wheels of pytorch-lightning 1.8 and 1.9
- cause: dependency-drift
  match: [node array from the pickle has an incompatible dtype]
  says: scikit-learn 1.3 changed how trees are stored, and the model was saved on the other side of that release.
  remedies: [constrain: scikit-learn<1.3]
  fix: Or train the model again.
  example: "ValueError: node array from the pickle has an incompatible dtype:"
  source: the wheels of scikit-learn 1.2 and 1.3
- cause: dependency-drift
  match: [__randomstate_ctor() takes from 0 to 1 positional, __generator_ctor() takes from 0 to 1 positional]
  says: The file holds a random generator that NumPy 1.24 to 1.26 pickled, and an older NumPy reads it.
  remedies: [constrain: numpy>=1.24]
  example: "TypeError: __randomstate_ctor() takes from 0 to 1 positional arguments but 2 were given"
  source: runs of NumPy 1.23 and 1.24
- cause: dependency-drift
  level: likely
  match: [unexpected keyword argument 'named_shape']
  says: The file holds arrays that an older JAX pickled. JAX 0.4.34 removed named_shape.
  remedies: [constrain: jax<0.4.34]
  fix: Or load it there once, and save it as NumPy arrays.
  example: "TypeError: ShapedArray.__new__() got an unexpected keyword argument 'named_shape'"
  source: RobertTLange/evosax issue 112
- cause: dependency-drift
  level: possible
  match: [sharding passed to deserialization should be specified]
  says: Orbax restores an array onto the devices that saved it, and this machine has others.
  fix: Pass a target with the wanted sharding, or restore_args with `restore_type=np.ndarray`.
  example: "ValueError: sharding passed to deserialization should be specified, concrete and an instance of `jax.sharding.Sharding`. Got None"
  source: orbax-checkpoint, which raises it
- cause: dependency-drift
  level: possible
  match: ["'numpy.ndarray' object has no attribute 'sharding'", "'numpy.ndarray' object has no attribute 'at'"]
  says: The code expects JAX's arrays, and got NumPy's, as a restored checkpoint has.
  fix: Convert them with `jax.tree_util.tree_map(jnp.array, state)`.
  example: "AttributeError: 'numpy.ndarray' object has no attribute 'sharding'"
  source: PredictiveIntelligenceLab/jaxpi issue 4
- cause: dependency-drift
  level: possible
  match: ["'GELU' object has no attribute 'approximate'"]
  says: The model was pickled whole by PyTorch before 1.12, whose GELU had no `approximate`.
  remedies: [constrain: torch<1.12]
  fix: Or set `approximate = "none"` on each GELU after loading.
  example: "AttributeError: 'GELU' object has no attribute 'approximate'"
  source: the wheels of torch 1.11 and 1.12
- cause: dependency-drift
  level: possible
  match: ["'Hardswish' object has no attribute 'inplace'"]
  says: The model was pickled whole by PyTorch 1.6, whose Hardswish had no `inplace`.
  remedies: [constrain: torch<1.7]
  fix: Or set `inplace = False` on each Hardswish after loading.
  example: "AttributeError: 'Hardswish' object has no attribute 'inplace'"
  source: the wheels of torch 1.6 and 1.7
- cause: dependency-drift
  level: possible
  match: [2d' object has no attribute 'padding_mode']
  says: The model was pickled whole by an early PyTorch, whose convolutions had no padding_mode.
  fix: Set `padding_mode = "zeros"` on each convolution after loading, or save and load only the state_dict.
  example: "AttributeError: 'Conv2d' object has no attribute 'padding_mode'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["Missing key(s) in state_dict: {...}.parametrizations.weight.original"]
  says: The model uses the weight_norm of PyTorch 2.1 or later, and the checkpoint has the older names.
  remedies: [constrain: torch<2.1]
  fix: Or rename weight_g and weight_v to parametrizations.weight.original0 and original1.
  example: "Missing key(s) in state_dict: \"conv.parametrizations.weight.original0\""
  source: the wheels of torch 2.0 and 2.1
- cause: dependency-drift
  level: possible
  decide: fallback
  match: ["AttributeError: 'str' object has no attribute 'decode'"]
  says: The code expects bytes, as h5py before 3 and Python 2 gave them.
  remedies: [constrain: h5py<3]
  fix: Or remove the call of `.decode()`.
  example: "AttributeError: 'str' object has no attribute 'decode'"
  source: Python, which raises it
- cause: api-removed
  level: possible
  match: ["WeightsUnpickler error: Unsupported"]
  says: From PyTorch 2.6 on, torch.load loads only weights by default.
  remedies: [constrain: torch<2.6, env.TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD: "1"]
  fix: Or pass weights_only=False. Each of these lets a checkpoint run code, so do it only for files that you trust.
  example: "WeightsUnpickler error: Unsupported global: GLOBAL argparse.Namespace was not an allowed global by default."
  source: the wheel of torch 2.10.0
- cause: dependency-drift
  level: possible
  match: ["self.slices = torch.load({...}too many values to unpack"]
  says: From 2.4 on, PyTorch Geometric saves a processed data set in another form.
  remedies: [constrain: torch-geometric<2.4]
  fix: Or call `self.load(path)`, or delete the `processed` folder.
  example: "    self.data, self.slices = torch.load(self.processed_paths[0])\nValueError: too many values to unpack (expected 2)"
  source: the wheels of torch-geometric 2.3 and 2.4
