# Models, checkpoints and data that another release of a library had. The fields are described in docs/development.md.
- cause: dependency-drift
  decide: registered
  match: ["'{name}' is already used by a Transformers config"]
  says: The code registers its own {name}, which the installed transformers already has.
  fix: Or pass exist_ok=True where it is registered.
  example: "ValueError: 'llava' is already used by a Transformers config, pick another name."
  source: transformers, which raises it
- cause: dependency-drift
  level: possible
  decide: timm
  match: ["RuntimeError: Unknown model ({name})"]
  says: timm has no model {name}.
  fix: If it is the repository's own, import the file that registers it. Otherwise use the timm release that the code was written for.
  example: "RuntimeError: Unknown model (mine)"
  source: timm, which raises it
- cause: dependency-drift
  level: likely
  match: ["is not in the {...} registry"]
  says: A part of the model is not registered. It belongs to another release of the toolbox, or to the repository's own copy.
  fix: Uninstall the published toolbox, and run `pip install -e .` in the repository; or import the module that defines the part.
  example: "KeyError: 'DB_ResNeXt is not in the backbone registry'"
  source: madhav1ag/CDeCNet issue 11
- cause: dependency-drift
  match: ["Unexpected key(s) in state_dict: {...}embeddings.position_ids"]
  says: From 4.31 on, transformers keeps position_ids out of a model's state, and the checkpoint has it.
  remedies: [constrain: transformers<4.31]
  fix: Or load it with strict=False.
  example: 'Unexpected key(s) in state_dict: "transformer.embeddings.position_ids".'
  source: PyThaiNLP/MultiEL issue 2
- cause: dependency-drift
  match: ["Unexpected key(s) in state_dict: {...}attn.relative_position_index"]
  says: From 0.9 on, timm keeps relative_position_index out of a model's state, and the checkpoint has it.
  remedies: [constrain: timm<0.9]
  example: 'Unexpected key(s) in state_dict: "blocks.0.attn.relative_position_index"'
  source: isl-org/MiDaS issue 245
- cause: api-removed
  match: ["ForCausalLM' object has no attribute 'generate'", "ForConditionalGeneration' object has no attribute 'generate'"]
  says: A model no longer inherits generate() from transformers' PreTrainedModel.
  remedies: [constrain: transformers<4.50]
  fix: Or add GenerationMixin to its base classes.
  example: "AttributeError: 'InternLM2ForCausalLM' object has no attribute 'generate'"
  source: modelscope/ms-swift issue 4324
- cause: dependency-drift
  match: ["doesn't follow PyTorch's LRScheduler API"]
  level: likely
  says: Lightning before 1.9 does not recognise the schedulers of PyTorch 2.
  remedies: [constrain: "pytorch-lightning>=1.9,<2", constrain: torch<2]
  fix: For a scheduler of your own, override lr_scheduler_step.
  example: "MisconfigurationException: The provided lr scheduler `LambdaLR` doesn't follow PyTorch's LRScheduler API."
  source: rhasspy/piper issue 118
- cause: dependency-drift
  match: ["expected dtype object, got 'numpy.dtype[", "SystemError: initialization of _internal failed without raising"]
  says: The installed numba is too old for the installed NumPy.
  fix: Run `pip install --upgrade numba`, or use a NumPy from the same time. Before numba 0.57 that is `numpy<1.24`.
  example: "TypeError: expected dtype object, got 'numpy.dtype[bool_]'"
  source: open-mmlab/mmdetection3d issue 602
- cause: package-missing
  match: ["[E050] Can't find model '{name}'"]
  says: spaCy's model {name} is not installed.
  fix: Run `python -m spacy download {name}`, in a profile under `setup`.
  example: "OSError: [E050] Can't find model 'en_core_web_sm'."
  source: spaCy, which raises it
- cause: package-missing
  match: ["Resource {name} not found. Please use the NLTK Downloader"]
  says: NLTK's data {name} is not installed.
  fix: Run `python -m nltk.downloader {name}`, in a profile under `setup`.
  example: "LookupError:\n  Resource punkt not found.\n  Please use the NLTK Downloader to obtain the resource:"
  source: NLTK, which raises it
