# Changes between releases that no list of names shows. The fields are described in docs/development.md.
- cause: dependency-drift
  match: ["`rope_scaling` must be a dictionary with{...}two fields"]
  says: The model's configuration is newer than the installed transformers. Its RoPE scaling needs 4.43 or later.
  remedies: [constrain: transformers>=4.43]
  example: "ValueError: `rope_scaling` must be a dictionary with two fields, `type` and `factor`"
  source: transformers, which raises it
- cause: dependency-drift
  decide: model
  match:
    - has model type `{name}` but Transformers does not recognize
    - "configuration_auto.py{...}KeyError: '{name}'"
    - "Tokenizer class {name} does not exist or is not currently imported"
  says: The model is newer than the installed transformers, which does not support {name}.
  fix: "`pip install --upgrade transformers` installs the newest release."
  example: "ValueError: The checkpoint you are trying to load has model type `qwen2` but Transformers does not recognize this architecture."
  source: transformers, which raises it
- cause: dependency-drift
  match: ["data did not match any variant of untagged enum"]
  says: The tokenizer's file was written by a newer tokenizers than the installed one.
  remedies: [constrain: tokenizers>=0.20]
  fix: "Upgrade it together with transformers: `pip install --upgrade transformers tokenizers`."
  example: "Exception: data did not match any variant of untagged enum ModelWrapper at line 1 column 3"
  source: tokenizers, which raises it
- cause: dependency-drift
  match: ["Invalid pattern: '**' can only be an entire path component", "cached in a LocalFileSystem is not supported"]
  says: The installed datasets is too old for the installed fsspec.
  remedies: [constrain: datasets>=2.15, constrain: fsspec<2023.10]
  example: "ValueError: Invalid pattern: '**' can only be an entire path component"
  source: fsspec and datasets, which raise it
- cause: api-removed
  match: [Dataset scripts are no longer supported]
  says: From 4.0 on, datasets runs no loading scripts.
  remedies: [constrain: datasets<4]
  example: "RuntimeError: Dataset scripts are no longer supported, but found a.py"
  source: datasets, which raises it
- cause: api-removed
  match: ["unrecognized arguments: --local-rank"]
  says: From PyTorch 2.0 on, the launcher passes --local-rank, and the script takes --local_rank.
  remedies: [constrain: torch<2]
  fix: Or add "--local-rank" to that argument's names, or use torchrun and read LOCAL_RANK from the environment.
  example: "train.py: error: unrecognized arguments: --local-rank=0"
  source: argparse, under torch.distributed.launch
- cause: api-removed
  match: ["mel() takes 0 positional arguments", "melspectrogram() takes 0 positional arguments", "resample() takes 1 positional argument", "pad_center() takes 1 positional argument"]
  says: From 0.10 on, librosa takes these arguments by keyword only.
  remedies: [constrain: librosa<0.10]
  fix: Or name them in the call, such as sr=.
  example: "TypeError: mel() takes 0 positional arguments but 5 were given"
  source: Python, which raises it
- cause: api-removed
  match: ["load() missing 1 required positional argument: 'Loader'"]
  says: From PyYAML 6 on, yaml.load needs a Loader.
  remedies: [constrain: pyyaml<6]
  fix: Or call yaml.safe_load.
  example: "TypeError: load() missing 1 required positional argument: 'Loader'"
  source: Python, which raises it
- cause: api-removed
  match: ["mutable default <class{...}is not allowed: use default_factory"]
  unless: ["<class 'list'>", "<class 'dict'>", "<class 'set'>"]
  says: From Python 3.11 on, dataclasses reject unhashable defaults, which old releases of fairseq and Hydra use.
  remedies: [python: "3.10"]
  example: "ValueError: mutable default <class 'a.CommonConfig'> for field common is not allowed: use default_factory"
  source: Python's dataclasses
- cause: api-removed
  match: ["No module named 'distutils'"]
  says: Python 3.12 removed distutils. setuptools has a copy.
  remedies: [add-package: setuptools, python: "3.11"]
  example: "ModuleNotFoundError: No module named 'distutils'"
  source: Python's import system
- cause: dependency-drift
  match: ["module 'distutils' has no attribute 'version'"]
  says: PyTorch before 1.11 relies on setuptools importing distutils.version, which later releases do not.
  remedies: [constrain: setuptools<59.6]
  example: "AttributeError: module 'distutils' has no attribute 'version'"
  source: Python, which raises it
- cause: api-removed
  match: [Missing parentheses in call to 'print', "No module named 'cPickle'", "No module named 'urllib2'", "name 'xrange' is not defined", "'dict' object has no attribute 'iteritems'", "'dict' object has no attribute 'has_key'", "name 'unicode' is not defined", "name 'basestring' is not defined", "name 'raw_input' is not defined", "name 'long' is not defined", "'dict' object has no attribute 'itervalues'", "'dict' object has no attribute 'iterkeys'"]
  says: The code is for Python 2.
  fix: Port it with 2to3, which Python has up to 3.12; cPickle is now pickle, xrange is range, and iteritems is items.
  example: "SyntaxError: Missing parentheses in call to 'print'."
  source: Python, which raises it
- cause: dependency-drift
  match: ["partially initialized module 'cv2' has no attribute", "module 'cv2.dnn' has no attribute 'DictValue'", "module 'cv2' has no attribute 'gapi_wip"]
  says: Two of OpenCV's distributions are installed in different versions, and overwrite each other's files.
  fix: "Run `pip uninstall opencv-python opencv-python-headless opencv-contrib-python`, and install one. In a profile, `exclude` the others."
  example: "AttributeError: module 'cv2.dnn' has no attribute 'DictValue'"
  source: Python, on OpenCV's modules
- cause: dependency-drift
  match: ["cannot import name 'UnencryptedCookieSessionFactoryConfig'"]
  decide: rebuild
  module: apex
  says: The apex package on PyPI is an unrelated project, and not NVIDIA's apex.
  fix: Run `pip uninstall apex` first.
  example: "ImportError: cannot import name 'UnencryptedCookieSessionFactoryConfig' from 'pyramid.session'"
  source: Python's import system
- cause: api-removed
  match:
    - "No module named 'mmcv.runner'"
    - "No module named 'mmcv.parallel'"
    - "cannot import name 'Config' from 'mmcv'"
    - "from 'mmcv.utils'"
    - "module 'mmcv' has no attribute 'Config'"
  says: mmcv 2 moved its runner, its configuration and most of its utilities to mmengine.
  remedies: [constrain: mmcv<2]
  fix: If you need the compiled operators, install mmcv-full 1.7. Or import the name from mmengine.
  example: "ModuleNotFoundError: No module named 'mmcv.runner'"
  source: Python's import system, on mmcv's modules
- cause: dependency-drift
  match: ["TypeError: an integer is required (got type bytes)", "TypeError: code expected at least {number} arguments", "TypeError: code() takes at", "TypeError: code() argument {number} must be", "ValueError: bad marshal data"]
  level: likely
  says: Bytecode is being made or loaded for another Python, as old cloudpickle and Keras's saved Lambda layers do.
  fix: Upgrade the package in the traceback, or set `python` to the version that the code was written for. The format changed in 3.8 and 3.11.
  example: "TypeError: code expected at least 16 arguments, got 14"
  source: Suor/whatever issue 10; Python, which raises the others
