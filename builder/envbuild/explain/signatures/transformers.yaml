# Changes in transformers that the tables of names do not show. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: dependency-drift
  level: possible
  match:
    - Tokenizer' object has no attribute 'sp_model'
    - Tokenizer' object has no attribute 'tokenizer'
    - Tokenizer' object has no attribute 'encoder'
    - Tokenizer' object has no attribute 'vocab'
    - Tokenizer' object has no attribute 'spm'
    - Tokenizer' object has no attribute 'sp'
    - Tokenizer' object has no attribute '_vocab'
    - Tokenizer' object has no attribute '_vocab_str_to_int'
    - Tokenizer' object has no attribute '_token_to_id'
    - Tokenizer' object has no attribute 'special_tokens'
    - current_vocab = self.get_vocab().copy()
  says: From 4.34 on, a tokenizer's base class reads the vocabulary in its constructor, before an older subclass has loaded it.
  remedies: [constrain: transformers<4.34]
  fix: Or move `super().__init__(...)` to the end of the tokenizer's __init__, and define get_vocab.
  example: "AttributeError: 'BaichuanTokenizer' object has no attribute 'sp_model'"
  source: the wheels of transformers 4.33 and 4.34
- cause: dependency-drift
  match: [object has no attribute 'all_tied_weights_keys']
  says: From transformers 5 on, a model must call post_init(), which sets all_tied_weights_keys.
  remedies: [constrain: transformers<5]
  fix: Or call `self.post_init()` at the end of the model's __init__, in place of init_weights().
  example: "AttributeError: 'ColBERTModel' object has no attribute 'all_tied_weights_keys'"
  source: AnswerDotAI/rerankers issue 77
- cause: api-removed
  level: possible
  match:
    - Config' object has no attribute 'pad_token_id'
    - Config' object has no attribute 'bos_token_id'
    - Config' object has no attribute 'eos_token_id'
    - Config' object has no attribute 'is_decoder'
    - Config' object has no attribute 'add_cross_attention'
    - Config' object has no attribute 'forced_bos_token_id'
    - Config' object has no attribute 'rope_theta'
    - Config' object has no attribute 'torchscript'
  says: From transformers 5 on, a model's configuration has only the fields that it declares, and rope_theta is in rope_parameters.
  remedies: [constrain: transformers<5]
  fix: Or set the field on the configuration, or read it with `getattr(config, name, None)`.
  example: "AttributeError: 'BertConfig' object has no attribute 'pad_token_id'"
  source: huggingface/transformers issue 45850
- cause: api-removed
  level: possible
  match: ["KeyError: 'default'"]
  context: [ROPE_INIT_FUNCTIONS, rope_type]
  says: transformers 5 removed the default entry of ROPE_INIT_FUNCTIONS.
  remedies: [constrain: transformers<5]
  fix: Or compute the default frequencies in the model itself.
  example: "    init = ROPE_INIT_FUNCTIONS[self.rope_type]\nKeyError: 'default'"
  source: the wheels of transformers 4.57 and 5.0
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'type'", "KeyError: 'factor'", Unknown RoPE scaling type]
  context: [rope_scaling, RoPE scaling]
  says: The model's code reads rope_scaling in an older form. transformers 4.43 renamed its `type` to `rope_type`, and 5 always fills it in.
  remedies: [constrain: transformers<5]
  fix: Or read `rope_type`, and treat `default` as no scaling.
  example: "    kind = self.config.rope_scaling['type']\nKeyError: 'type'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [Tensor.item() cannot be called on meta tensors, with a meta device context manager]
  says: From transformers 5 on, from_pretrained builds every model on the meta device, where tensors have no values.
  remedies: [constrain: transformers<5]
  fix: Or give tensors that the constructor reads device="cpu". With transformers 4, pass low_cpu_mem_usage=False.
  example: "RuntimeError: Tensor.item() cannot be called on meta tensors"
  source: the wheels of transformers 4.57 and 5.0
- cause: dependency-drift
  level: possible
  match:
    - "'BaseModelOutputWithPooling' object has no attribute"
    - not BaseModelOutputWithPooling
    - "'BaseModelOutputWithPooling' and"
  says: From transformers 5 on, get_image_features and get_text_features return an output object, and not a tensor.
  remedies: [constrain: transformers<5]
  fix: Or take its `.pooler_output`.
  example: "AttributeError: 'BaseModelOutputWithPooling' object has no attribute 'norm'"
  source: the wheels of transformers 4.57 and 5.0
- cause: dependency-drift
  level: possible
  match: ["'list' object has no attribute 'keys'"]
  context: [tied_weight, tie_weights, tied_mapping]
  says: From transformers 5 on, _tied_weights_keys is a dictionary, and the model's code has a list.
  remedies: [constrain: transformers<5]
  fix: Or map each tied weight to its source there.
  example: "    keys = self._tied_weights_keys.keys()\nAttributeError: 'list' object has no attribute 'keys'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["AttributeError: 'list' object has no attribute 'keys'"]
  context: [special_tokens.keys]
  says: The tokenizer was saved by transformers 5, which writes extra_special_tokens as a list.
  remedies: [constrain: transformers>=5]
  fix: Or remove extra_special_tokens from tokenizer_config.json.
  example: "    names = list(special_tokens.keys())\nAttributeError: 'list' object has no attribute 'keys'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["must be Tensor, not BatchEncoding", "'BatchEncoding' and", not 'BatchEncoding', not "BatchEncoding") to list]
  says: From transformers 5 on, apply_chat_template returns a dictionary, and not only the token IDs.
  remedies: [constrain: transformers<5]
  fix: Or pass return_dict=False, or take its `input_ids`.
  example: "TypeError: embedding(): argument 'indices' (position 2) must be Tensor, not BatchEncoding"
  source: the wheels of transformers 4.57 and 5.0
- cause: api-removed
  level: possible
  match:
    - __init__() got an unexpected keyword argument 'load_in_8bit'
    - __init__() got an unexpected keyword argument 'load_in_4bit'
  says: From transformers 5 on, from_pretrained takes no load_in_8bit or load_in_4bit.
  remedies: [constrain: transformers<5]
  fix: Or pass them in `quantization_config=BitsAndBytesConfig(...)`.
  example: "TypeError: LlamaForCausalLM.__init__() got an unexpected keyword argument 'load_in_8bit'"
  source: the wheels of transformers 4.57 and 5.0
- cause: dependency-drift
  level: possible
  match:
    - ForCausalLM.__init__() got an unexpected keyword argument 'dtype'
    - Generation.__init__() got an unexpected keyword argument 'dtype'
    - Model.__init__() got an unexpected keyword argument 'dtype'
  says: from_pretrained takes `dtype` from transformers 4.56 on.
  remedies: [constrain: transformers>=4.56]
  fix: Or pass it as torch_dtype.
  example: "TypeError: Qwen2ForCausalLM.__init__() got an unexpected keyword argument 'dtype'"
  source: the wheels of transformers 4.55 and 4.56
- cause: api-removed
  level: possible
  match: [unexpected keyword argument 'pad_to_max_length']
  says: transformers 5 removed pad_to_max_length.
  remedies: [constrain: transformers<5]
  fix: Or pass padding="max_length".
  example: "TypeError: _batch_encode_plus() got an unexpected keyword argument 'pad_to_max_length'"
  source: the wheels of transformers 4.57 and 5.0
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'push_to_hub_token'"]
  says: transformers 5 removed push_to_hub_token, which older releases of trl take out of the training arguments.
  remedies: [constrain: transformers<5]
  fix: Or upgrade trl, or pass an SFTConfig in place of TrainingArguments.
  example: "KeyError: 'push_to_hub_token'"
  source: the wheels of transformers 4.57 and 5.0
- cause: dependency-drift
  level: possible
  match: ["'CLIPTextModel' object has no attribute 'text_model'", "'CLIPVisionModel' object has no attribute 'vision_model'"]
  says: From transformers 5.6 on, CLIP's text and vision models hold their layers directly.
  remedies: [constrain: transformers<5.6]
  fix: Or leave out `.text_model` and `.vision_model`.
  example: "AttributeError: 'CLIPTextModel' object has no attribute 'text_model'"
  source: the wheels of transformers 5.5 and 5.6
- cause: dependency-drift
  level: possible
  match: [object has no attribute '_supports_sdpa']
  says: From 4.54 on, transformers checks the attention's implementation before the model's own constructor has run.
  remedies: [constrain: transformers<4.54]
  fix: Or load the model with attn_implementation="eager".
  example: "AttributeError: 'Florence2ForConditionalGeneration' object has no attribute '_supports_sdpa'"
  source: the wheels of transformers 4.53 and 4.54
- cause: dependency-drift
  level: possible
  match:
    - VLModel' object has no attribute 'embed_tokens'
    - VLModel' object has no attribute 'layers'
    - VLModel' object has no attribute 'norm'
    - "'LlavaModel' object has no attribute 'embed_tokens'"
    - "'LlavaModel' object has no attribute 'layers'"
    - "KeyError: 'visual.patch_embed"
  says: From 4.52 on, transformers keeps the text layers of a vision model under `language_model`, and the image layers under `model.visual`.
  remedies: [constrain: transformers<4.52]
  fix: Or write `model.language_model.embed_tokens`, or call get_input_embeddings().
  example: "AttributeError: 'Qwen2_5_VLModel' object has no attribute 'embed_tokens'"
  source: the wheels of transformers 4.51 and 4.52
- cause: dependency-drift
  level: possible
  match:
    - "'tuple' object has no attribute 'get_seq_length'"
    - "'tuple' object has no attribute 'get_usable_length'"
    - "'tuple' object has no attribute 'get_mask_sizes'"
    - "'tuple' object has no attribute 'to_legacy_cache'"
    - "'list' object has no attribute 'get_seq_length'"
    - "'list' object has no attribute 'get_usable_length'"
    - "'list' object has no attribute 'get_mask_sizes'"
    - should be either a `Cache` object or `None`
  says: The code passes the attention cache as a tuple. transformers has Cache objects from 4.36 on, and its models have since stopped converting tuples one by one.
  remedies: [constrain: transformers<4.48]
  fix: Or convert it with `DynamicCache.from_legacy_cache(past_key_values)`.
  example: "AttributeError: 'tuple' object has no attribute 'get_seq_length'"
  source: the wheels of transformers 4.36 and 4.48
- cause: dependency-drift
  level: possible
  match: ["not enough values to unpack (expected 3, got 2)", too many values to unpack (expected 2)]
  context: [= self.self_attn(]
  says: From 4.48 on, transformers' attention layers return two values, and no longer the cache.
  remedies: [constrain: transformers<4.48]
  fix: Or unpack and return only the output and the weights.
  example: "    hidden_states, weights, present = self.self_attn(\nValueError: not enough values to unpack (expected 3, got 2)"
  source: the wheels of transformers 4.47 and 4.48
- cause: dependency-drift
  level: possible
  match:
    - attribute is not supported when using the `attn_implementation`
    - does not support an attention implementation through torch.nn.functional.scaled_dot_product_attention
  says: transformers chooses PyTorch's fused attention by default from 4.36 on, and this model or option does not work with it.
  remedies: [constrain: transformers<4.36]
  fix: Or load the model with attn_implementation="eager".
  example: "ValueError: MyModel does not support an attention implementation through torch.nn.functional.scaled_dot_product_attention yet."
  source: transformers, which raises it
- cause: dependency-drift
  level: possible
  match:
    - The size of tensor a (3) must match the size of tensor b (9)
    - The size of tensor a (5) must match the size of tensor b (25)
  says: From 4.27 on, generate() repeats every input for the beams. Code such as BLIP's repeats the image's features itself, so they are repeated twice.
  remedies: [constrain: transformers<4.27]
  fix: Or remove the code's own `repeat_interleave(num_beams)`, or pass num_beams=1.
  example: "RuntimeError: The size of tensor a (3) must match the size of tensor b (9) at non-singleton dimension 0"
  source: the wheels of transformers 4.26 and 4.27
- cause: dependency-drift
  level: possible
  match: [got multiple values for keyword argument 'past_key_values']
  says: transformers 4.26 renamed the `past` of prepare_inputs_for_generation to past_key_values.
  remedies: [constrain: transformers<4.26]
  fix: Or rename that parameter in the model.
  example: "TypeError: type object got multiple values for keyword argument 'past_key_values'"
  source: dhansmair/flamingo-mini issue 11
- cause: dependency-drift
  level: possible
  match:
    - "'NoneType' object has no attribute '_from_model_config'"
    - Model' object has no attribute 'generate'
    - LMHeadModel' object has no attribute 'generation_config'
  says: A model no longer inherits generate() and its configuration from transformers' PreTrainedModel.
  remedies: [constrain: transformers<4.50]
  fix: Or add GenerationMixin to its base classes.
  example: "AttributeError: 'GPT2InferenceModel' object has no attribute 'generate'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["'generator' object has no attribute 'generate'", "'generator' object has no attribute 'generation_config'"]
  says: transformers 4.46 added Trainer.get_batch_samples, and older releases of trl use that name for another method.
  remedies: [constrain: transformers<4.46]
  fix: Or upgrade trl, or rename the trainer's own get_batch_samples.
  example: "AttributeError: 'generator' object has no attribute 'generate'"
  source: the wheels of transformers 4.45 and 4.46
- cause: dependency-drift
  level: possible
  match: [The generation config instance is invalid, GenerationConfig is invalid]
  says: transformers refuses to save a generation configuration that has temperature or top_p and does not sample.
  fix: "Set `\"do_sample\": true` in the model's generation_config.json, or remove temperature and top_p from it. Or use the transformers release that the code was written for."
  example: "ValueError: The generation config instance is invalid -- `.validate()` throws warnings and/or exceptions."
  source: transformers, which raises it
- cause: dependency-drift
  level: possible
  match: [default chat template is no longer allowed, because tokenizer.chat_template is not set]
  says: From 4.44 on, transformers has no default chat templates.
  remedies: [constrain: transformers<4.44]
  fix: Or set `tokenizer.chat_template`, or use the model's instruction-tuned variant.
  example: "ValueError: Cannot use chat template functions because tokenizer.chat_template is not set and no template argument was passed!"
  source: the wheels of transformers 4.43 and 4.44
- cause: dependency-drift
  level: possible
  match: [Image features and image tokens do not match, "for //: 'int' and 'NoneType'"]
  context: [image tokens, patch_size]
  says: The prompt has another number of image tokens than the model has features. From 4.48 on, transformers leaves LLaVA's tokens to the processor. Truncation has the same effect.
  remedies: [constrain: transformers<4.48]
  fix: Or set the processor's patch_size and vision_feature_select_strategy, and raise the maximum length.
  example: "ValueError: Image features and image tokens do not match: tokens: 1, features 576"
  source: the wheels of transformers 4.47 and 4.48
- cause: dependency-drift
  level: possible
  match: ["FrozenInstanceError: cannot assign to field"]
  says: In transformers 4.32, TrainingArguments is read-only. A frozen data class of your own gives the same error.
  remedies: [constrain: "transformers!=4.32.0,!=4.32.1"]
  fix: Use 4.31, or 4.33 or later. Or make a changed copy with dataclasses.replace.
  example: "dataclasses.FrozenInstanceError: cannot assign to field generation_max_length"
  source: the wheels of transformers 4.31 to 4.33
- cause: package-missing
  level: likely
  match: [name 'PartialState' is not defined, name 'init_empty_weights' is not defined]
  says: transformers uses accelerate here, which is missing or too old. The Trainer needs it from 4.29 on.
  remedies: [add-package: accelerate, constrain: transformers<4.29]
  fix: In a notebook, restart the kernel after `pip install --upgrade accelerate`.
  example: "NameError: name 'PartialState' is not defined"
  source: the wheels of transformers 4.28 and 4.29
- cause: dependency-drift
  level: possible
  match: [object has no attribute 'distributed_state']
  says: From 4.29 on, TrainingArguments sets distributed_state in its own set-up, which the code's subclass or saved arguments skip.
  remedies: [constrain: transformers<4.29]
  fix: Or call `super().__post_init__()` in the subclass. In a notebook, restart the kernel.
  example: "AttributeError: 'TrainingArguments' object has no attribute 'distributed_state'"
  source: the wheels of transformers 4.28 and 4.29
- cause: api-removed
  level: likely
  match: ["HfArgumentParser: [{...}'--evaluation_strategy'", "unrecognized arguments: {...}--evaluation_strategy"]
  says: transformers 4.51 removed evaluation_strategy.
  remedies: [constrain: transformers<4.51]
  fix: Or pass --eval_strategy.
  example: "ValueError: Some specified arguments are not used by the HfArgumentParser: ['--evaluation_strategy', 'no']"
  source: the wheels of transformers 4.50 and 4.51
- cause: dependency-drift
  level: likely
  match: ["HfArgumentParser: [{...}'--eval_strategy'", "unrecognized arguments: {...}--eval_strategy"]
  says: transformers has eval_strategy from 4.41 on.
  remedies: [constrain: transformers>=4.41]
  fix: Or pass --evaluation_strategy.
  example: "ValueError: Some specified arguments are not used by the HfArgumentParser: ['--eval_strategy', 'no']"
  source: camlab-ethz/poseidon issue 3
- cause: api-removed
  level: likely
  match:
    - "HfArgumentParser: [{...}'--overwrite_output_dir'"
    - "HfArgumentParser: [{...}'--save_safetensors'"
    - "unrecognized arguments: {...}--overwrite_output_dir"
  says: transformers 5 removed this option of TrainingArguments.
  remedies: [constrain: transformers<5]
  fix: Or leave it out of the command.
  example: "ValueError: Some specified arguments are not used by the HfArgumentParser: ['--overwrite_output_dir']"
  source: the wheels of transformers 4.57 and 5.0
- cause: api-removed
  level: likely
  match: ["HfArgumentParser: ['--local-rank"]
  says: From PyTorch 2.0 on, torch.distributed.launch passes --local-rank, and the script takes --local_rank.
  remedies: [constrain: torch<2]
  fix: Or start it with torchrun.
  example: "ValueError: Some specified arguments are not used by the HfArgumentParser: ['--local-rank=0']"
  source: the wheels of torch 1.13 and 2.0
- cause: dependency-drift
  level: possible
  match: ["`.to` is not supported for `4-bit` or `8-bit`", Calling `cuda()` is not supported for `4-bit` or `8-bit`]
  says: accelerate or the code moves a quantised model. transformers allows that for 4 bits from 4.45 on.
  remedies: [constrain: transformers>=4.45]
  fix: Or use an accelerate from the time of this transformers, or remove the call of `.to()`.
  example: "ValueError: `.to` is not supported for `4-bit` or `8-bit` bitsandbytes models."
  source: the wheels of transformers 4.44 and 4.45
- cause: dependency-drift
  level: likely
  match: [Invalid URL '/api/resolve-cache]
  says: The Hugging Face Hub now answers with relative redirects, which transformers follows from 4.22 on.
  remedies: [constrain: transformers>=4.22]
  fix: Or download the model by other means, and pass its local folder.
  example: "requests.exceptions.MissingSchema: Invalid URL '/api/resolve-cache/models/gpt2/config.json': No scheme supplied."
  source: the wheels of transformers 4.21 and 4.22
- cause: package-missing
  level: possible
  match:
    - Couldn't instantiate the backend tokenizer
    - Converting from Tiktoken failed
    - Converting from SentencePiece and Tiktoken failed
  says: The tokenizer must be converted from SentencePiece's format, which needs packages that transformers does not install.
  remedies: [add-package: sentencepiece, add-package: protobuf]
  fix: Or pass use_fast=False.
  example: "ValueError: Couldn't instantiate the backend tokenizer from one of:"
  source: transformers, which raises it
- cause: dependency-drift
  level: possible
  match: [out of range integral type conversion attempted]
  says: The tokenizer was asked to decode a negative ID. The Trainer pads labels and predictions with -100.
  fix: "Replace them first: `np.where(ids != -100, ids, tokenizer.pad_token_id)`."
  example: "OverflowError: out of range integral type conversion attempted"
  source: tokenizers, which raises it
- cause: dependency-drift
  level: possible
  match: [TextEncodeInput must be Union, TextInputSequence must be str]
  says: A fast tokenizer, the default from transformers 4 on, got something that is not text.
  remedies: [constrain: transformers<4]
  fix: Or pass use_fast=False, or remove the rows whose text is None or NaN.
  example: "TypeError: TextEncodeInput must be Union[TextInputSequence, Tuple[InputSequence, InputSequence]]"
  source: tokenizers, which raises it
- cause: not-environment
  level: own-code
  match: [the tokenizer does not have a padding token, if no padding token is defined]
  says: The tokenizer or the model has no padding token.
  fix: Set `tokenizer.pad_token = tokenizer.eos_token`, and the model's config.pad_token_id.
  example: "ValueError: Asking to pad but the tokenizer does not have a padding token."
  source: transformers, which raises it
- cause: dependency-drift
  level: possible
  match: ["shape '[-1, 0]' is invalid for input of size"]
  says: The model got an empty sequence or vocabulary. Copied model code does that under a later transformers, whose generate() prepares the cache itself.
  fix: Use the transformers release that `transformers_version` names in the model's config.json, or pass use_cache=False. Under ZeRO 3, upgrade transformers.
  example: "RuntimeError: shape '[-1, 0]' is invalid for input of size 626"
  source: PhoenixZ810/MG-LLaVA issue 6
- cause: dependency-drift
  level: possible
  match: ["cache_k, cache_v = kv_cache{...}too many values to unpack"]
  says: From 4.42 to 4.48, transformers returns the cache's name with the cache, and ChatGLM's code takes the pair for the cache.
  remedies: [constrain: transformers<4.42]
  fix: Or download the model's newer code.
  example: "    cache_k, cache_v = kv_cache\nValueError: too many values to unpack (expected 2)"
  source: the wheels of transformers 4.41 and 4.42
- cause: dependency-drift
  level: possible
  match: [Cache only has 0 layers]
  says: From 4.36 on, transformers passes an empty Cache where it passed None, and the code indexes it.
  remedies: [constrain: transformers<4.36]
  fix: Or test `past_key_values.get_seq_length() > 0`, or pass use_cache=False.
  example: "KeyError: 'Cache only has 0 layers, attempted to access layer with index 0'"
  source: the wheels of transformers 4.35 and 4.36
- cause: dependency-drift
  level: possible
  match: [index -1 is out of bounds for dimension 0 with size 0]
  context: [cache_position]
  says: From 4.46 on, generate() reads the last cache_position, and there is none if the code fills the cache itself.
  remedies: [constrain: transformers<4.46]
  fix: Or pass the whole prompt as input_ids.
  example: "    or cache_position[-1] >= input_ids.shape[1]\nIndexError: index -1 is out of bounds for dimension 0 with size 0"
  source: the wheels of transformers 4.45 and 4.46
- cause: dependency-drift
  level: possible
  match: ["ValueError: Input length of input_ids is", "ValueError: Input length of decoder_input_ids is"]
  says: From 4.38 on, generate() refuses a prompt that is as long as max_length, where it only warned.
  remedies: [constrain: transformers<4.38]
  fix: Or pass max_new_tokens in place of max_length.
  example: "ValueError: Input length of input_ids is 30, but `max_length` is set to 20."
  source: the wheels of transformers 4.37 and 4.38
- cause: dependency-drift
  level: possible
  match:
    - "'tuple' object has no attribute 'loss'"
    - "'tuple' object has no attribute 'logits'"
    - "'tuple' object has no attribute 'last_hidden_state'"
    - "'tuple' object has no attribute 'hidden_states'"
    - "'tuple' object has no attribute 'pooler_output'"
  says: The model returned a tuple, as it does by default before transformers 4.
  remedies: [constrain: transformers>=4]
  fix: Or pass return_dict=True, or index the tuple.
  example: "AttributeError: 'tuple' object has no attribute 'loss'"
  source: THUDM/P-tuning issue 24
- cause: dependency-drift
  level: possible
  match: ["IndexError: tuple index out of range"]
  context: ["outputs[", layer_outputs]
  says: The model returned fewer results than the code expects. Which it returns, and in which order, differs between releases of transformers.
  fix: "Pass output_hidden_states=True or output_attentions=True, and read the results by name. Or use the transformers release that the code was written for: `envbuild init REPOSITORY` finds it."
  example: "    layers = outputs[2][-4:]\nIndexError: tuple index out of range"
  source: llamazing/numnet_plus issue 15
- cause: dependency-drift
  level: possible
  match: [forward() got multiple values for argument 'attention_mask']
  says: The model is called by position, and transformers has another order of arguments than the code expects.
  fix: Pass each argument by keyword, such as token_type_ids= and attention_mask=.
  example: "TypeError: forward() got multiple values for argument 'attention_mask'"
  source: huggingface/transformers issue 7364
- cause: dependency-drift
  level: possible
  match:
    - can't set attribute 'eos_token'
    - can't set attribute 'pad_token'
    - can't set attribute 'unk_token'
    - property 'eos_token' of
    - property 'pad_token' of
  says: The tokenizer's own code has read-only special tokens, and transformers sets them from the saved configuration.
  fix: Remove them from tokenizer_config.json, or download the model's newer code, or use the transformers release that its config.json names.
  example: "AttributeError: can't set attribute 'eos_token'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["KeyError: 'eval_loss'"]
  says: The Trainer computed no loss, because it found no labels. It looks for them in the parameters of forward, which peft and torch.compile hide.
  fix: Pass label_names=["labels"] to TrainingArguments.
  example: "KeyError: 'eval_loss'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [is out of bounds for size 0, No columns in the dataset match the model's forward]
  context: [Invalid key, No columns]
  says: The Trainer dropped every column, because the parameters of forward name none of them. peft and torch.compile hide those parameters.
  fix: Pass remove_unused_columns=False, or remove the call of torch.compile.
  example: "IndexError: Invalid key: 88 is out of bounds for size 0"
  source: datasets, which raises it
- cause: dependency-drift
  level: possible
  match: [unscale_() has already been called on this optimizer]
  says: The gradients were unscaled twice. The Trainer of transformers 4.30 does that when an epoch is shorter than the accumulation.
  remedies: [constrain: transformers>=4.31]
  fix: Or set gradient_accumulation_steps to 1.
  example: "RuntimeError: unscale_() has already been called on this optimizer since the last update()."
  source: huggingface/transformers issue 24449
- cause: dependency-drift
  level: possible
  match: [No inf checks were recorded]
  says: No parameter of the optimizer got a gradient. peft loads a saved adapter frozen.
  fix: Pass is_trainable=True to PeftModel.from_pretrained, or check requires_grad and the optimizer's parameters.
  example: "AssertionError: No inf checks were recorded for this optimizer."
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: ["ValueError: Unrecognized processing class in", "ValueError: Unrecognized image processor in"]
  says: The installed transformers does not know the model's processor, or the folder lacks its configuration.
  fix: Upgrade transformers, or copy preprocessor_config.json from the base model.
  example: "ValueError: Unrecognized processing class in a/b. Can't instantiate a processor"
  source: transformers, which raises it
- cause: dependency-drift
  level: possible
  match: ["'dict' object has no attribute 'to_dict'"]
  says: The model was saved by transformers 4.52 or later, which writes a text_config that older releases do not read.
  remedies: [constrain: transformers>=4.52]
  fix: Or remove text_config from its config.json.
  example: "AttributeError: 'dict' object has no attribute 'to_dict'"
  source: Mini-o3/Mini-o3 issue 11
- cause: dependency-drift
  level: possible
  match: ["'weight' must be 2-D"]
  says: Under DeepSpeed's ZeRO 3 or FSDP, a model was used while its weights were split between the processes.
  fix: Use ZeRO stage 2, or run that model through the engine or under deepspeed.zero.GatheredParameters.
  example: "RuntimeError: 'weight' must be 2-D"
  source: torch, which raises it
- cause: dependency-drift
  level: possible
  match: [forward() got an unexpected keyword argument 'num_items_in_batch']
  says: From 4.46 on, the Trainer passes num_items_in_batch to a model whose forward takes **kwargs, and the model passes it on.
  remedies: [constrain: transformers<4.46]
  fix: Or remove it from kwargs there, or set `trainer.model_accepts_loss_kwargs = False`.
  example: "TypeError: BertModel.forward() got an unexpected keyword argument 'num_items_in_batch'"
  source: the wheels of transformers 4.45 and 4.46
- cause: dependency-drift
  level: possible
  match:
    - "ValueError: Some non-default generation parameters are set in the model config"
    - "ValueError: Some generation parameters are set in the model config"
  says: Later releases of transformers refuse to save options for generation in the model's configuration.
  fix: Set them on `model.generation_config`, and remove them from `model.config`.
  example: "ValueError: Some non-default generation parameters are set in the model config."
  source: transformers, which raises it
- cause: dependency-drift
  level: possible
  match: [but you didn't pass an `eval_dataset` to `Trainer`]
  says: From 4.46 on, the Trainer refuses a strategy for evaluation without data for it.
  remedies: [constrain: transformers<4.46]
  fix: Or pass an eval_dataset, or eval_strategy="no".
  example: "ValueError: You have set `args.eval_strategy` to steps but you didn't pass an `eval_dataset` to `Trainer`."
  source: the wheels of transformers 4.45 and 4.46
- cause: dependency-drift
  level: possible
  match: [(=0.0) has to be a strictly positive float, (=0) has to be a strictly positive float]
  says: generate() samples, and the temperature is zero.
  fix: Pass do_sample=False.
  example: "ValueError: `temperature` (=0.0) has to be a strictly positive float"
  source: transformers, which raises it
- cause: dependency-drift
  level: possible
  decide: fallback
  match: ["Unable to create tensor, you should probably activate"]
  says: The batch could not be made into a tensor. Its rows differ in length, or it has a column of text, or this PyTorch does not work with NumPy 2.
  fix: Pass padding=True and truncation=True, and remove the columns of text. If an error about NumPy comes first, use `numpy<2`.
  example: "ValueError: Unable to create tensor, you should probably activate truncation and/or padding"
  source: transformers, which raises it
