# Changes in Lightning, torchmetrics, OpenMMLab, Hydra and the loggers that the tables of names do not show. The fields are described in docs/development.md.
# A release was confirmed in the wheels, runs or thread that `source` names. With any other source it is model-labelled.
- cause: api-removed
  level: possible
  match:
    - "training_step() missing 1 required positional argument: 'optimizer_idx'"
    - lr_scheduler_step() missing 1 required positional argument
    - Training with multiple optimizers is only supported with manual
  says: From 2.0 on, Lightning passes no optimizer_idx, and steps only one optimizer itself.
  remedies: [constrain: pytorch-lightning<2]
  fix: Or remove that parameter. With several optimizers, set `self.automatic_optimization = False` and step them in training_step.
  example: "TypeError: Net.training_step() missing 1 required positional argument: 'optimizer_idx'"
  source: the wheels of pytorch-lightning 1.9 and 2.0
- cause: dependency-drift
  level: possible
  match:
    - "invalid strategy name: `strategy=None`"
    - "invalid accelerator name: `accelerator=None`"
    - "`Trainer(devices=None)` value is not a valid"
    - must be an int, a string, a sequence of ints, but you passed None
  says: From 2.0 on, Lightning's Trainer takes "auto" where it took None.
  remedies: [constrain: pytorch-lightning<2]
  fix: Or pass "auto".
  example: "ValueError: You selected an invalid strategy name: `strategy=None`."
  source: the wheels of pytorch-lightning 1.9 and 2.0
- cause: api-removed
  level: likely
  match: ["invalid strategy name: `strategy='dp'`", "invalid strategy name: `strategy='ddp_sharded'`"]
  says: Lightning 2.0 removed this strategy.
  remedies: [constrain: pytorch-lightning<2]
  fix: Or pass strategy="ddp".
  example: "ValueError: You selected an invalid strategy name: `strategy='dp'`."
  source: pytorch-lightning, which raises it
- cause: api-removed
  level: likely
  match: ["invalid accelerator name: `accelerator='ddp", "invalid accelerator name: `accelerator='dp"]
  says: From 1.7 on, Lightning takes ddp and dp only as a strategy.
  remedies: [constrain: pytorch-lightning<1.7]
  fix: Or pass accelerator="gpu" with strategy="ddp".
  example: "ValueError: You selected an invalid accelerator name: `accelerator='ddp'`."
  source: the wheels of pytorch-lightning 1.6 and 1.7
- cause: dependency-drift
  level: likely
  match: [-mixed' is invalid. Allowed precision, -true' is invalid. Allowed precision]
  says: Lightning has these names of precisions from 2.0 on.
  remedies: [constrain: pytorch-lightning>=2]
  fix: Or pass precision=16 or "bf16".
  example: "ValueError: Precision '16-mixed' is invalid. Allowed precision values: ('16', '32', '64', 'bf16')"
  source: the wheels of pytorch-lightning 1.9 and 2.0
- cause: dependency-drift
  level: possible
  match: ["ValueError: Expected a parent", "`model` must be a `LightningModule`"]
  says: The code mixes classes from `lightning.pytorch` and from `pytorch_lightning`, which do not accept each other.
  fix: Import the Trainer, the module and the callbacks from the same package. If a library brings one of them, use the Lightning release that it was written for.
  example: "TypeError: `model` must be a `LightningModule` or `torch._dynamo.OptimizedModule`, got `Net`"
  source: pytorch-lightning, which raises it
- cause: dependency-drift
  level: possible
  match: ["'ExperimentWriter' object has no attribute 'add_", "'_ExperimentWriter' object has no attribute 'add_"]
  says: From 1.9 on, Lightning does not install TensorBoard, and logs to a CSV file without it.
  remedies: [add-package: tensorboard, constrain: pytorch-lightning<1.9]
  example: "AttributeError: 'ExperimentWriter' object has no attribute 'add_image'"
  source: the wheels of pytorch-lightning 1.8 and 1.9
- cause: dependency-drift
  level: possible
  match: [not found in the returned metrics, could not find the monitored key, Early stopping conditioned on metric]
  says: A callback monitors a metric that was not logged. Older releases of Lightning took metrics from the step's result, and later ones only from self.log.
  fix: Call `self.log(name, value)` with the monitored name, and check that validation runs. Or use the Lightning release that the code was written for.
  example: "RuntimeError: Early stopping conditioned on metric `val_loss` which is not available."
  source: pytorch-lightning, which raises it
- cause: dependency-drift
  level: possible
  match: [but it is not managed by]
  context: [self.log]
  says: Later releases of Lightning refuse self.log outside the hooks that the Trainer calls, as under DataParallel.
  remedies: [constrain: pytorch-lightning<1.6]
  fix: Or log in the module's own training_step.
  example: "MisconfigurationException: You are trying to `self.log()` but it is not managed by the `Trainer` control flow"
  source: QData/spacetimeformer issue 39
- cause: api-removed
  level: likely
  match: ["Unexpected keyword arguments: `compute_on_step`"]
  says: torchmetrics 0.9 removed compute_on_step, and 1.0 refuses it.
  remedies: [constrain: torchmetrics<1]
  fix: Or remove that argument.
  example: "ValueError: Unexpected keyword arguments: `compute_on_step`"
  source: the wheels of torchmetrics 0.8 to 1.0
- cause: api-removed
  level: possible
  match:
    - "f1_score() missing 1 required positional argument: 'task'"
    - "precision() missing 1 required positional argument: 'task'"
    - "recall() missing 1 required positional argument: 'task'"
    - "auroc() missing 1 required positional argument: 'task'"
    - "confusion_matrix() missing 1 required positional argument: 'task'"
    - "jaccard_index() missing 1 required positional argument: 'task'"
    - "`num_classes` is expected to be `int` but"
    - Expected argument `task` to either be
  says: From 0.11 on, torchmetrics needs to be told the kind of task, and the number of classes.
  remedies: [constrain: torchmetrics<0.11]
  fix: Or pass task="multiclass" with num_classes, or task="binary".
  example: "TypeError: f1_score() missing 1 required positional argument: 'task'"
  source: the wheels of torchmetrics 0.10 and 0.11
- cause: dependency-drift
  match: [FormatCode() got an unexpected keyword argument 'verify']
  says: yapf 0.40.2 removed `verify`, which mmcv and mmengine pass when they print a configuration.
  remedies: [constrain: yapf<0.40.2]
  fix: That means yapf==0.40.1. Or remove `verify=True` from the call.
  example: "TypeError: FormatCode() got an unexpected keyword argument 'verify'"
  source: the wheels of yapf 0.40.1 and 0.40.2
- cause: dependency-drift
  match: [Adafactor is already registered in optimizer]
  says: PyTorch 2.5 added Adafactor, a name that mmengine before 0.10.6 registers for transformers' optimizer.
  remedies: [constrain: mmengine>=0.10.6, constrain: torch<2.5]
  example: "KeyError: 'Adafactor is already registered in optimizer at torch.optim'"
  source: the wheels of mmengine 0.10.5 and 0.10.6
- cause: dependency-drift
  level: possible
  match: ["'DataContainer' object is not", "'DataContainer' object has no attribute", object of type 'DataContainer' has no len]
  says: The batch was not unwrapped. mmcv's MMDataParallel does that, and only with the releases of PyTorch that it was written for.
  fix: Wrap the model in MMDataParallel, or take the batch's `.data[0]`. Use the mmcv and torch releases that the code was written for.
  example: "TypeError: 'DataContainer' object is not subscriptable"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: ["'ConfigDict' object has no attribute"]
  says: The configuration lacks a key that the code reads. OpenMMLab's releases name the keys differently, above all mmdet 2 and 3.
  fix: Use the release of the toolbox that the configuration was written for, or take the configuration from the installed release. `envbuild init REPOSITORY` finds those releases.
  example: "AttributeError: 'ConfigDict' object has no attribute 'train_dataloader'"
  source: mmcv, which raises it
- cause: dependency-drift
  level: likely
  match: ["'COCO' object has no attribute 'get_cat_ids'", "'COCO' object has no attribute 'get_img_ids'"]
  says: Older releases of mmdet need OpenMMLab's fork of pycocotools.
  fix: Run `pip uninstall pycocotools`, and install mmpycocotools. Or call getCatIds and getImgIds.
  example: "AttributeError: 'COCO' object has no attribute 'get_cat_ids'"
  source: Python, which raises it
- cause: dependency-drift
  level: possible
  match: [cannot pickle 'dict_keys' object, can't pickle dict_keys objects, cannot pickle 'dict_values' object]
  says: The data set holds a view of a dictionary, as nuScenes' does, and its workers are not forked.
  fix: Wrap the view in list(), or call `torch.multiprocessing.set_start_method("fork")`, or set num_workers=0.
  example: "TypeError: cannot pickle 'dict_keys' object"
  source: Python's pickle, which raises it
- cause: dependency-drift
  level: possible
  match: [you can't set feature directly]
  says: From spconv 2 on, a sparse tensor's features are read-only.
  fix: Write `x = x.replace_feature(features)`, or compile spconv 1.2.
  example: "ValueError: you can't set feature directly, use 'x = x.replace_feature(your_new_feature)'"
  source: spconv, which raises it
- cause: api-removed
  level: possible
  match: [Missing key pretty, Key 'pretty' is not in struct, Key 'pretty' not in]
  says: OmegaConf 2.1 removed pretty().
  remedies: [constrain: omegaconf<2.1, constrain: hydra-core<1.1]
  fix: Or call `OmegaConf.to_yaml(cfg)`.
  example: "omegaconf.errors.ConfigAttributeError: Key 'pretty' is not in struct"
  source: the wheels of omegaconf 2.0 and 2.1
- cause: api-removed
  level: likely
  match: [Unsupported interpolation type env]
  says: OmegaConf 2.2 removed the resolver `env`.
  remedies: [constrain: omegaconf<2.2]
  fix: Or write `oc.env`.
  example: "omegaconf.errors.UnsupportedInterpolationType: Unsupported interpolation type env"
  source: the wheels of omegaconf 2.1 and 2.2
- cause: dependency-drift
  level: possible
  match: [GrammarParseError]
  says: From 2.1 on, OmegaConf parses interpolations with a stricter grammar.
  remedies: [constrain: omegaconf<2.1]
  fix: Or quote the value, or escape its special characters.
  example: "omegaconf.errors.GrammarParseError: token recognition error at: '{'"
  source: the wheels of omegaconf 2.0 and 2.1
- cause: dependency-drift
  match: [Could not deserialize ATN with version]
  says: ANTLR's runtime is not the release that OmegaConf's parser was generated for.
  remedies: [constrain: antlr4-python3-runtime==4.9.3]
  fix: That suits OmegaConf 2.2 and 2.3. OmegaConf 2.1 needs 4.8.
  example: "Exception: Could not deserialize ATN with version 3 (expected 4)."
  source: the wheels of omegaconf 2.1 and 2.2
- cause: dependency-drift
  level: possible
  match: [To override a value use 'override, Did you mean to override hydra/]
  says: From 1.1 on, Hydra needs the word `override` to replace a default.
  remedies: [constrain: hydra-core<1.1]
  fix: "Or write `- override hydra/launcher: NAME` in the list of defaults."
  example: "ConfigCompositionException: Multiple values for hydra/launcher. To override a value use 'override hydra/launcher: submitit'"
  source: the wheels of hydra-core 1.0 and 1.1
- cause: dependency-drift
  level: likely
  match: [API key must be 40 characters long]
  says: Weights & Biases issues longer keys now, which older releases of wandb refuse.
  remedies: [constrain: wandb>=0.23.1]
  fix: Or set WANDB_MODE=offline.
  example: "ValueError: API key must be 40 characters long, yours was 86"
  source: the wheels of wandb 0.22.0 to 0.23.1
- cause: not-environment
  level: own-code
  match: [api_key not configured (no-tty), No API key configured. Use `wandb login`]
  says: Weights & Biases has no login, and cannot ask for one in a job.
  remedies: [env.WANDB_MODE: offline]
  fix: Or set WANDB_API_KEY, or pass report_to="none" to the Trainer.
  example: "wandb.errors.UsageError: api_key not configured (no-tty). call wandb.login(key=[your_api_key])"
  source: wandb, which raises it
- cause: api-removed
  level: likely
  match: ["save() missing 1 required positional argument: 'glob_str'"]
  says: From 0.20 on, wandb's save() needs the files to save.
  remedies: [constrain: wandb<0.20]
  fix: Or remove the call, which did nothing without them.
  example: "TypeError: Run.save() missing 1 required positional argument: 'glob_str'"
  source: the wheels of wandb 0.19 and 0.20
- cause: api-removed
  level: likely
  match: ["\"load()\" has been removed, use", "\"safe_load()\" has been removed", "\"dump()\" has been removed, use"]
  says: ruamel.yaml 0.18 removed the functions that imitate PyYAML.
  remedies: [constrain: ruamel.yaml<0.18]
  fix: Or call `YAML(typ="safe").load(file)`.
  example: "AttributeError: \"load()\" has been removed, use"
  source: the wheels of ruamel.yaml 0.17 and 0.18
