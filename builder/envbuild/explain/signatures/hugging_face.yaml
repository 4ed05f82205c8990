# Changes in datasets, diffusers, peft, trl and DeepSpeed that the tables of names do not show. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: dependency-drift
  level: possible
  match: [contains custom code which must be executed to correctly load the dataset, requires you to execute the dataset script]
  unless: [Warning]
  says: From 2.20 on, datasets asks before it runs a loading script.
  remedies: [constrain: datasets<2.20]
  fix: Or pass trust_remote_code=True, for a script that you trust.
  example: "ValueError: The repository for glue contains custom code which must be executed to correctly load the dataset."
  source: the wheels of datasets 2.19 and 2.20
- cause: api-removed
  level: likely
  match: [doesn't have a 'use_auth_token' key, doesn't have a 'ignore_verifications' key]
  says: datasets 3 removed use_auth_token and ignore_verifications.
  remedies: [constrain: datasets<3]
  fix: Or pass token= and verification_mode="no_checks".
  example: "ValueError: BuilderConfig ParquetConfig(name='default') doesn't have a 'use_auth_token' key."
  source: the wheels of datasets 2.21 and 3.0
- cause: dependency-drift
  level: possible
  match: [ExpectedMoreSplits, NonMatchingSplitsSizesError, NonMatchingChecksumError]
  says: The data set's files differ from what this release of datasets, or its cache, has recorded.
  fix: Upgrade datasets, or pass verification_mode="no_checks" or download_mode="force_redownload".
  example: "datasets.utils.info_utils.ExpectedMoreSplits: {'validation'}"
  source: datasets, which raises it
- cause: dependency-drift
  level: likely
  match: [BuilderConfig 'allenai--c4' not found]
  says: Older releases of datasets took this name for C4's configuration.
  fix: Remove 'allenai--c4' from the call of load_dataset, or pass 'en' in its place.
  example: "ValueError: BuilderConfig 'allenai--c4' not found. Available: ['en']"
  source: datasets, which raises it
- cause: dependency-drift
  level: possible
  match: [must be called with a dataclass type or instance]
  context: [datasets/features, generate_from_dict]
  says: The data set was written by a newer datasets, with a type of feature that this release lacks.
  fix: Upgrade datasets, or delete the data set from the cache, so that it is made again.
  example: "  File \"datasets/features/features.py\", line 9, in generate_from_dict\nTypeError: must be called with a dataclass type or instance"
  source: Python, which raises it
- cause: dependency-drift
  level: likely
  match:
    - AudioDecoder' object
    - To support decoding audio data, please install 'torchcodec'
    - To support encoding audio data, please install 'torchcodec'
  says: From 4.0 on, datasets decodes audio with torchcodec, and no longer returns a dictionary.
  remedies: [constrain: datasets<4, add-package: torchcodec]
  fix: With torchcodec, read the samples with get_all_samples().
  example: "ImportError: To support decoding audio data, please install 'torchcodec'."
  source: the wheels of datasets 3.6 and 4.0
- cause: dependency-drift
  level: possible
  match: ["Wrong key type: {...}numpy.int"]
  says: From 4.0 on, datasets gives a column as a Column, which takes no NumPy integer as an index.
  remedies: [constrain: datasets<4]
  fix: Or wrap the index in int(), or the column in list().
  example: "TypeError: Wrong key type: '5' of type '<class 'numpy.int64'>'."
  source: datasets, which raises it
- cause: dependency-drift
  level: possible
  match: [PEFT backend is required for]
  says: Later releases of diffusers leave LoRA to peft, which is missing or too old.
  remedies: [add-package: peft]
  fix: "Upgrade it together with transformers: `pip install --upgrade peft transformers`."
  example: "ValueError: PEFT backend is required for this method."
  source: diffusers, which raises it
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'up_cross'", "KeyError: 'down_cross'", "KeyError: 'mid_cross'"]
  says: Prompt-to-Prompt's hooks look for layers of the class CrossAttention, which diffusers 0.15 renamed to Attention.
  remedies: [constrain: diffusers<0.15]
  fix: Or look for `Attention` in register_attention_control, or set an attention processor.
  example: "KeyError: 'up_cross'"
  source: google/prompt-to-prompt issue 57
- cause: dependency-drift
  level: possible
  match:
    - forward_xformers() got an unexpected keyword argument 'encoder_hidden_states'
    - <locals>.forward() got an unexpected keyword argument 'encoder_hidden_states'
  says: From 0.11 on, diffusers passes encoder_hidden_states and attention_mask to its attention layers, and the code has replaced their forward.
  remedies: [constrain: diffusers<0.11]
  fix: Or rename `context` and `mask` to those names.
  example: "TypeError: patch.<locals>.forward() got an unexpected keyword argument 'encoder_hidden_states'"
  source: the wheels of diffusers 0.10 and 0.11
- cause: api-removed
  level: possible
  match:
    - LoRAAttnProcessor.__init__() got an unexpected keyword
    - LoRAAttnProcessor2_0.__init__() got an unexpected keyword
    - LoRAAttnProcessor' object has no attribute
    - LoRAAttnProcessor is not a Module subclass
  says: From 0.30 on, diffusers' LoRA attention processors are empty classes.
  remedies: [constrain: diffusers<0.30]
  fix: "Or add the adapter with peft: `unet.add_adapter(LoraConfig(...))`."
  example: "TypeError: LoRAAttnProcessor.__init__() got an unexpected keyword argument 'hidden_size'"
  source: the wheels of diffusers 0.29 and 0.30
- cause: dependency-drift
  level: possible
  match:
    - Linear.forward() got an unexpected keyword argument 'scale'
    - Linear.forward() takes 2 positional arguments but 3
    - Conv2d.forward() takes 2 positional arguments but 3
    - "'Linear' object has no attribute 'set_lora_layer'"
  says: diffusers has layers that take a LoRA scale only from 0.21 to 0.26, and only if peft is not installed.
  remedies: [constrain: "diffusers<0.27,>=0.21"]
  fix: Uninstall peft too, or remove `scale` from the call. If the layer is your own, let its forward take `scale`, or use `diffusers<0.21`.
  example: "TypeError: Linear.forward() got an unexpected keyword argument 'scale'"
  source: the wheels of diffusers 0.20 to 0.27
- cause: dependency-drift
  level: possible
  match:
    - object has no attribute 'model_init_kwargs'
    - Arguments' object has no attribute 'ref_model_init_kwargs'
    - Arguments' object has no attribute 'padding_value'
    - Arguments' object has no attribute 'packing'
  says: From 0.9 on, trl's trainers take a configuration of their own in place of TrainingArguments.
  remedies: [constrain: trl<0.9]
  fix: Or pass a DPOConfig or an SFTConfig.
  example: "AttributeError: 'TrainingArguments' object has no attribute 'model_init_kwargs'"
  source: the wheels of trl 0.8 and 0.9
- cause: dependency-drift
  level: possible
  match:
    - "'FieldInfo' object has no attribute 'required'"
    - "'FieldInfo' object has no attribute 'field_info'"
    - you MUST specify `skip_on_failure=True`
    - A non-annotated attribute was detected
  says: The code, or a package such as DeepSpeed before 0.11, is for pydantic 1.
  remedies: [constrain: pydantic<2]
  fix: Or upgrade that package.
  example: "AttributeError: 'FieldInfo' object has no attribute 'required'"
  source: the wheels of deepspeed 0.10 and 0.11
- cause: dependency-drift
  level: likely
  match: [got a number with a fractional part]
  context: [bucket_size, DeepSpeed]
  says: From 0.15 on, DeepSpeed refuses a bucket size that is not an integer, which older releases of transformers work out for `auto`.
  remedies: [constrain: deepspeed<0.15]
  fix: Or write an integer for stage3_prefetch_bucket_size in DeepSpeed's configuration.
  example: "stage3_prefetch_bucket_size\n  Input should be a valid integer, got a number with a fractional part"
  source: the wheels of deepspeed 0.14 and 0.15
- cause: dependency-drift
  level: likely
  match: [You are using ZeRO-Offload with a client provided optimizer]
  says: From 0.8.3 on, DeepSpeed offloads only its own optimizer by default.
  remedies: [constrain: deepspeed<0.8.3]
  fix: "Or set `\"zero_force_ds_cpu_optimizer\": false`, or use DeepSpeedCPUAdam."
  example: "ZeRORuntimeException: You are using ZeRO-Offload with a client provided optimizer"
  source: the wheels of deepspeed 0.8.2 and 0.8.3
- cause: dependency-drift
  level: possible
  match: [too many values to unpack (expected 4)]
  context: [unpad_input]
  says: From 2.7 on, flash-attn's unpad_input returns five values.
  remedies: [constrain: flash-attn<2.7]
  fix: Or keep the first four, with `unpad_input(...)[:4]`.
  example: "    x, indices, lengths, longest = unpad_input(x, mask)\nValueError: too many values to unpack (expected 4)"
  source: the sources of flash-attn 2.6 and 2.7
- cause: dependency-drift
  level: possible
  match: [No operator found for `memory_efficient_attention]
  says: xformers has no kernel for these inputs. Most often it was built for another release of PyTorch.
  fix: Install the xformers that was built for this torch, or turn it off and use PyTorch's scaled_dot_product_attention.
  example: "NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs:"
  source: xformers, which raises it
- cause: dependency-drift
  level: possible
  match: ["The shape of the 2D attn_mask is torch.Size([77, 77])"]
  says: From 2.26 on, open_clip's transformer takes the batch first, and the code still permutes it.
  remedies: [constrain: open-clip-torch<2.26]
  fix: Or remove the two calls of `permute(1, 0, 2)`.
  example: "RuntimeError: The shape of the 2D attn_mask is torch.Size([77, 77]), but should be (1, 1)."
  source: the wheels of open-clip-torch 2.24.0 and 2.26.1
- cause: dependency-drift
  level: possible
  match: [unexpected keyword argument 'default_cfg']
  says: From 0.6 on, timm calls it pretrained_cfg, and passes default_cfg on to the model.
  remedies: [constrain: timm<0.6]
  fix: Or rename it to pretrained_cfg.
  example: "TypeError: __init__() got an unexpected keyword argument 'default_cfg'"
  source: microsoft/Cream issue 175
- cause: dependency-drift
  level: possible
  match: ["'numpy.float64' object has no attribute 'mid'", "'float' object has no attribute 'mid'"]
  says: The code is for the ROUGE of datasets, which 3.0 removed. That of evaluate returns plain numbers.
  remedies: [constrain: datasets<3]
  fix: Or remove `.mid.fmeasure`.
  example: "AttributeError: 'numpy.float64' object has no attribute 'mid'"
  source: the wheels of datasets 2.21 and 3.0
- cause: dependency-drift
  level: possible
  match: [divisible by the number of generations per prompt, must be divisible by num_generations]
  says: Later releases of trl's GRPO count each generation as a sample of the batch.
  fix: Make the total batch size a multiple of num_generations, or use the trl release that the code was written for.
  example: "ValueError: The global train batch size (1 x 1) must be evenly divisible by the number of generations per prompt (8)."
  source: trl, which raises it
- cause: dependency-drift
  level: possible
  match: [object has no attribute 'ds_grads_remaining']
  says: DeepSpeed 0.16.5 has a fault in ZeRO 3's hooks.
  remedies: [constrain: deepspeed<0.16.5]
  fix: That means deepspeed==0.16.4.
  example: "AttributeError: 'Linear' object has no attribute 'ds_grads_remaining'"
  source: deepspeedai/DeepSpeed issue 7203
- cause: dependency-drift
  level: possible
  match: [object has no attribute 'ds_opt_adam']
  says: DeepSpeed could not compile its optimizer for the CPU. Most often the CUDA toolkit is missing, or is not torch's.
  fix: Read the first error in the log. Install the CUDA toolkit that matches torch, or turn off offload_optimizer.
  example: "AttributeError: 'DeepSpeedCPUAdam' object has no attribute 'ds_opt_adam'"
  source: SwiftSage/SwiftSage issue 4
- cause: dependency-drift
  level: possible
  match: [forward_features() got an unexpected keyword argument 'attn_mask']
  says: From 1.0.16 on, timm's ViT passes attn_mask to forward_features, and the code's subclass, such as MAE's, does not take it.
  remedies: [constrain: timm<1.0.16]
  fix: Or add `attn_mask=None` to its parameters.
  example: "TypeError: VisionTransformer.forward_features() got an unexpected keyword argument 'attn_mask'"
  source: the wheels of timm 1.0.15 and 1.0.16
