# What is known of each Python distribution. The fields are described in docs/development.md.
sources:
  compiling: the packages' setup scripts and installation pages; the projects' own pages of prebuilt wheels were not read
  replacements: the changelogs of JAX and Flax; NumPy's _expired_attrs_2_0.py and __init__.py; the release notes of the others
  corrections: the sources in the wheels; importing the libraries with scripts/verify_history.py
  loads: the dynamic sections, strings and loading code of the wheels; for torch, pytorch/pytorch issue 97041; for torch-sparse, rusty1s/pytorch_sparse issue 304 and pull request 302
  unusable_wheels: Dao-AILab/flash-attention issues 1644, 1717 and 1783
  others: model-labelled from knowledge of the packages, and not checked row by row against their wheels
# An empty record says that the distribution holds the module of its own name.
# Where several hold one module, the usual one comes first.
distributions:
  absl-py: {modules: [absl], misnamed_as: [absl]}
  accelerate:
    fast_moving: true
    renamed_keywords:
      - {callees: [Accelerator], old: logging_dir, new: project_dir, until: "0.20"}
  addict: {}
  aim: {heavy: true}
  aiofiles: {}
  aiohttp: {}
  albumentations: {brings: [cv2], fast_moving: true}
  ale-py: {}
  altair: {}
  annoy: {apt: [build-essential]}
  anthropic: {}
  antialiased-cnns: {}
  antlr4-python3-runtime: {modules: [antlr4]}
  anyio: {}
  anytree: {}
  apache-beam: {heavy: true}
  apex:
    built_against_torch: true
    git: "https://github.com/NVIDIA/apex"
    compiling: {env: {APEX_CPP_EXT: 1, APEX_CUDA_EXT: 1}}
  appdirs: {}
  array-record: {}
  ase: {}
  astropy: {}
  astunparse: {}
  atari-py: {heavy: true}
  attrs: {modules: [attr, attrs]}
  audiomentations: {}
  audioread: {}
  auraloss: {}
  av: {conda_names: [pyav]}
  axial-positional-embedding: {}
  basicsr:
    brings: [cv2]
    heavy: true
    rewrites:
      - {when: "torch>=2.2", old: torchvision.transforms.functional_tensor, new: torchvision.transforms.functional,
         file: basicsr/data/degradations.py, releases: "==1.4.2"}
  beartype: {}
  beautifulsoup4: {modules: [bs4]}
  bert-score: {}
  biopython: {modules: [Bio]}
  biotite: {}
  bitarray: {}
  bitsandbytes:
    heavy: true
    loads:
      - {libraries: [cudart, cublas, cublasLt]}
      - {releases: "<0.50", libraries: [cusparse]}
      - {releases: "<0.39", libraries: [curand]}
      - {releases: "<0.40.1", libraries: [cudart], opened_as: /usr/local/cuda/lib64/libcudart.so}
  black: {}
  blessed: {}
  blobfile: {}
  blosc: {conda_names: [python-blosc]}
  bokeh: {}
  boto3: {}
  botocore: {}
  botorch: {}
  bottleneck: {}
  box2d-py: {apt: [build-essential, swig], modules: [Box2D]}
  braceexpand: {}
  brax: {}
  brotli: {conda_names: [brotli-python]}
  bsuite: {}
  cachetools: {}
  captum: {}
  catboost: {}
  causal-conv1d:
    built_against_torch: true
    compiling:
      env: {CAUSAL_CONV1D_FORCE_BUILD: "TRUE"}
      wheel_url: "https://github.com/Dao-AILab/causal-conv1d/releases/download/v{version}/causal_conv1d-{version}+{cuda}torch{torch}cxx11abi{cxx11}-{tags}.whl"
      wheel_cudas: {11: [118], 12: [122]}
  certifi: {}
  cffi: {}
  cftime: {}
  chardet: {}
  charset-normalizer: {}
  chess: {}
  chex: {fast_moving: true, heavy: true, bounds: [{releases: "<0.1.6", needs: "jax<0.4.14", why: it uses DeviceArray}]}
  chumpy:
    heavy: true
    bounds:
      - {releases: "", needs: "numpy<1.24", why: it imports numpy.bool}
      - {releases: "", needs: "python<3.11", why: it uses inspect.getargspec}
  cityscapesscripts: {}
  clean-fid: {modules: [cleanfid]}
  clearml: {}
  cleverhans: {}
  click: {}
  clip: {git: "https://github.com/openai/CLIP"}
  clip-anytorch: {variant_of: clip, modules: [clip]}
  cloudpickle: {}
  clu: {misnamed_as: [commonlooputils]}
  cma: {}
  cmake: {}
  colorama: {}
  colorcet: {}
  coloredlogs: {}
  colorlog: {}
  comet-ml: {}
  compel: {}
  configargparse: {}
  conformer: {}
  contextlib2: {}
  contexttimer: {}
  controlnet-aux: {brings: [cv2]}
  coolname: {}
  crafter: {}
  crcmod: {}
  cryptography: {}
  cupy: {heavy: true}
  cupy-cuda11x: {variant_of: cupy, modules: [cupy]}
  cupy-cuda12x: {variant_of: cupy, modules: [cupy]}
  cvxopt: {}
  cvxpy: {}
  cycler: {}
  cython: {modules: [Cython, cython, pyximport], upheavals: [{release: 3, date: 2023-07-17}]}
  cython-bbox: {apt: [build-essential]}
  cytoolz: {}
  d3rlpy: {heavy: true}
  d4rl:
    apt: [build-essential, libosmesa6-dev, libgl1, patchelf]
    bounds:
      - {releases: "", needs: "cython<3", why: mujoco-py does not compile with Cython 3}
  dacite: {}
  dask: {conda_names: [dask-core]}
  dataclasses: {heavy: true}
  dataclasses-json: {}
  datasets:
    brings: [tqdm, pandas, pyarrow]
    fast_moving: true
    bounds:
      - {releases: "<2.14.6", needs: "fsspec<2023.10", why: its file patterns fail with later ones}
      - {releases: "<2.19", needs: "pyarrow<21", why: it uses PyExtensionType}
  dearpygui: {}
  debugpy: {}
  decorator: {}
  decord: {}
  deepdiff: {}
  deepspeed: {compiles_at_first_use: true}
  defusedxml: {}
  descartes: {}
  descript-audio-codec: {modules: [dac]}
  detectron2: {built_against_torch: true, git: "https://github.com/facebookresearch/detectron2", tag: "v{version}"}
  dgl: {heavy: true}
  dgllife: {}
  diff-gaussian-rasterization: {built_against_torch: true, git: "https://github.com/graphdeco-inria/diff-gaussian-rasterization"}
  diffrax: {}
  diffusers: {fast_moving: true, bounds: [{releases: "<0.29", needs: "huggingface-hub<0.26", why: it imports cached_download}]}
  dill: {}
  diskcache: {}
  distrax: {}
  distro: {}
  dlib: {apt: [build-essential, cmake]}
  dm-acme: {modules: [acme], heavy: true}
  dm-control:
    apt: [libgl1, libegl1, libosmesa6]
    bounds:
      - {releases: "", needs: "python<3.13", why: labmaze has no later wheels}
  dm-env: {}
  dm-haiku:
    modules: [haiku]
    fast_moving: true
    misnamed_as: [haiku]
    heavy: true
    bounds:
      - {releases: "<0.0.11", needs: "jax<0.4.24", why: it imports jax.linear_util}
  dm-launchpad: {modules: [launchpad], heavy: true}
  dm-pix: {}
  dm-reverb: {modules: [reverb], heavy: true}
  dm-sonnet: {modules: [sonnet]}
  dm-tree: {modules: [tree]}
  dmc2gym: {git: "https://github.com/denisyarats/dmc2gym"}
  docopt: {}
  docstring-parser: {}
  dominate: {}
  dotmap: {}
  e3nn: {}
  e3nn-jax: {}
  easydict: {}
  easyocr: {brings: [cv2]}
  editdistance: {}
  efficientnet-pytorch: {}
  einops: {}
  einops-exts: {}
  einshape: {}
  einx: {}
  ema-pytorch: {}
  emoji: {}
  encodec: {}
  envpool: {heavy: true}
  equinox: {}
  etils: {}
  eva-decord: {variant_of: decord, modules: [decord]}
  evaluate: {}
  evosax: {}
  exifread: {}
  face-alignment: {}
  facenet-pytorch: {heavy: true}
  facexlib: {brings: [cv2]}
  fairscale: {}
  fairseq: {built_against_torch: true, bounds: [{releases: "", needs: "python<3.11", why: its dataclasses have mutable defaults}]}
  faiss-cpu: {modules: [faiss], conda_names: [faiss], conda_versions_differ: true}
  faiss-gpu: {modules: [faiss], variant_of: faiss-cpu, conda_versions_differ: true, heavy: true}
  fastai: {heavy: true}
  fastapi: {}
  fastcore: {}
  fastdtw: {}
  fasteners: {}
  faster-coco-eval: {}
  fastparquet: {}
  fastprogress: {}
  fasttext: {apt: [build-essential]}
  ffmpeg: {apt: [ffmpeg], means_program: true, modules: []}
  ffmpeg-python: {modules: [ffmpeg], apt: [ffmpeg]}
  ffmpy: {apt: [ffmpeg]}
  filelock: {}
  filterpy: {}
  fire: {}
  flake8: {}
  flash-attn:
    built_against_torch: true
    misnamed_as: [flash-attention]
    compiling:
      env: {FLASH_ATTENTION_FORCE_BUILD: "TRUE"}
      gigabytes_a_job: 9
      oldest_gpu: {0: 7.5, 2: 8.0}
      wheel_url: "https://github.com/Dao-AILab/flash-attention/releases/download/v{version}/flash_attn-{version}+{cuda}torch{torch}cxx11abi{cxx11}-{tags}.whl"
      wheel_cudas: {11: [118], 12: [123, 122]}
      # Both wheels for torch 2.6 have the C++ ABI of the one build that they were compiled against.
      unusable_wheels:
        - {releases: ">=2.8", framework: "==2.6.*", builds: [cu118, cu124]}
        - {releases: "<2.8", framework: "==2.6.*", builds: [cu126]}
  flashbax: {}
  flask: {bounds: [{releases: "<2.3", needs: "werkzeug<3", why: it imports url_quote}]}
  flatbuffers: {conda_names: [python-flatbuffers]}
  flatten-dict: {}
  flax:
    brings: [optax, chex, orbax, msgpack]
    fast_moving: true
    replacements:
      flax.nn: flax.linen
      flax.deprecated: flax.linen
      flax.optim: optax
    heavy: true
    bounds:
      - {releases: "<0.4.1", needs: "jax<0.3.16", why: it uses jax.tree_multimap}
      - {releases: "<0.7.3", needs: "jax<0.4.24", why: it imports jax.linear_util}
      - {releases: "<0.8.2", needs: "jax<0.4.31", why: it imports jax.experimental.maps}
      - {releases: "<0.10.1", needs: "jax<0.4.36", why: it reads JAX's old trace state}
  flaxformer: {git: "https://github.com/google/flaxformer"}
  free-mujoco-py:
    variant_of: mujoco-py
    modules: [mujoco_py]
    apt: [build-essential, libosmesa6-dev, libgl1, patchelf]
    bounds:
      - {releases: "", needs: "cython<3", why: its sources do not compile with Cython 3}
  freezegun: {}
  frozendict: {}
  fsspec: {}
  ftfy: {}
  funcy: {}
  future: {}
  fuzzywuzzy: {}
  fvcore: {}
  g2p-en: {}
  gast: {}
  gcsfs: {}
  gdown: {}
  gensim:
    bounds: [{releases: "<4.3.3", needs: "scipy<1.13", why: it imports scipy.linalg.triu}]
    renamed_keywords:
      - {callees: [Word2Vec], old: size, new: vector_size, until: "4"}
      - {callees: [Word2Vec], old: iter, new: epochs, until: "4"}
  geomloss: {}
  geopandas: {}
  geopy: {}
  gfpgan: {brings: [cv2], heavy: true}
  gin-config: {modules: [gin]}
  gitpython: {modules: [git], apt: [git]}
  glfw: {apt: [libglfw3]}
  glob2: {}
  protobuf: {modules: [google], needed_by: [google.protobuf], fast_moving: true, upheavals: [{release: 3.21, date: 2022-05-25}]}
  google-api-python-client: {modules: [googleapiclient]}
  google-auth: {modules: [google], needed_by: [google.auth, google.oauth2]}
  google-cloud-storage: {modules: [google], needed_by: [google.cloud.storage]}
  gpustat: {}
  gputil: {modules: [GPUtil]}
  gpytorch: {}
  grad-cam: {modules: [pytorch_grad_cam]}
  gradio: {heavy: true}
  grain: {}
  graphql-core: {modules: [graphql]}
  graphviz: {conda_names: [python-graphviz], apt: [graphviz]}
  grpcio: {modules: [grpc]}
  gsplat: {compiles_at_first_use: true}
  gym:
    fast_moving: true
    bounds:
      - {releases: "<0.22", needs: "importlib-metadata<5", why: it reads entry points as a dictionary}
      - {releases: "", needs: "numpy<2", why: it uses numpy.bool8}
    upheavals:
      - {release: 0.22, date: 2022-02-17}
      - {release: 0.26, date: 2022-09-06}
  gymnasium: {fast_moving: true, upheavals: [{release: 1, date: 2024-10-08}]}
  gymnax: {}
  h5py:
    first_wheels: {3.7: 2.8.0, 3.8: 2.10.0, 3.9: 3.1.0, 3.10: 3.6.0, 3.11: 3.8.0, 3.12: 3.10.0, 3.13: 3.12.1}
    bounds:
      - {releases: "<3.11", needs: "numpy<2", why: it was built against NumPy 1}
  hdbscan: {apt: [build-essential]}
  hdf5storage: {}
  hickle: {}
  higher: {}
  hjson: {}
  horovod: {heavy: true, apt: [build-essential, cmake, libopenmpi-dev]}
  html2text: {}
  httpx: {}
  huggingface-hub:
    fast_moving: true
    replacements:
      huggingface_hub.cached_download: huggingface_hub.hf_hub_download
    verified_up_to: 2.8
    upheavals:
      - {release: 0.26, date: 2024-10-18}
    renamed_keywords:
      - {callees: [hf_hub_download, snapshot_download], old: use_auth_token, new: token, until: "1"}
  humanfriendly: {}
  humanize: {}
  hydra-core:
    modules: [hydra]
    misnamed_as: [hydra]
    bounds:
      - {releases: "<1.3", needs: "python<3.11", why: its dataclasses have mutable defaults}
    upheavals:
      - {release: 1, date: 2020-09-03}
      - {release: 1.2, date: 2022-05-17}
  hyperopt: {}
  hyperpyyaml: {}
  icecream: {}
  idna: {}
  igraph: {}
  ijson: {}
  imagecodecs: {}
  imagecorruptions: {brings: [cv2]}
  imagehash: {}
  imageio: {brings: [PIL]}
  imageio-ffmpeg: {}
  imagesize: {}
  imbalanced-learn: {modules: [imblearn]}
  imgaug: {brings: [cv2], bounds: [{releases: "", needs: "numpy<2", why: it uses numpy.sctypes}]}
  imgviz: {}
  immutabledict: {}
  importlib-metadata: {}
  importlib-resources: {}
  imutils: {}
  inflect: {}
  inflection: {}
  inplace-abn: {built_against_torch: true}
  insightface: {apt: [build-essential]}
  invisible-watermark: {modules: [imwatermark]}
  iopath: {}
  ipdb: {}
  ipykernel: {}
  ipython: {modules: [IPython]}
  ipywidgets: {}
  isort: {}
  jax:
    fast_moving: true
    replacements:
      jax.api: jax
      jax.partial: functools.partial
      jax.ops.index_update: "x.at[i].set(y)"
      jax.ops.index_add: "x.at[i].add(y)"
      jax.ops.index: jax.numpy.index_exp
      jax.test_util.JaxTestCase: ""
      jax.tree_multimap: jax.tree_util.tree_map
      jax.tree_util.tree_multimap: jax.tree_util.tree_map
      jax.experimental.stax: jax.example_libraries.stax
      jax.experimental.optimizers: jax.example_libraries.optimizers
      jax.experimental.loops: ""
      jax.mask: ""
      jax.soft_pmap: ""
      jax.numpy.msort: "jax.numpy.sort(a, axis=0)"
      jax.experimental.PartitionSpec: jax.sharding.PartitionSpec
      jax.experimental.maps.Mesh: jax.sharding.Mesh
      jax.numpy.DeviceArray: jax.Array
      jax.interpreters.xla.DeviceArray: jax.Array
      jax.ShapedArray: jax.core.ShapedArray
      jax.xla: jax.interpreters.xla
      jax.pxla: jax.interpreters.pxla
      jax.interpreters.pxla.ShardedDeviceArray: jax.Array
      jax.lax.prod: math.prod
      jax.numpy.product: jax.numpy.prod
      jax.numpy.alltrue: jax.numpy.all
      jax.abstract_arrays: jax.core
      jax.random.PRNGKeyArray: jax.Array
      jax.random.KeyArray: jax.Array
      jax.linear_util: jax.extend.linear_util
      jax.prng: jax.extend.random
      jax.tree_util.register_keypaths: ""
      jax.scipy.linalg.tril: jax.numpy.tril
      jax.config.config: "`from jax import config`"
      jax.nn.normalize: jax.nn.standardize
      jax.lax.tie_in: ""
      jax.random.shuffle: jax.random.permutation
      jax.experimental.maps: shard_map
      jax.xla_computation: "jax.jit(f).lower(...)"
      jax.experimental.host_callback: jax.experimental.io_callback
      jax.clear_backends: ""
      jax.experimental.export: jax.export
      jax.tree_map: jax.tree_util.tree_map
      jax.tree_leaves: jax.tree_util.tree_leaves
      jax.tree_flatten: jax.tree_util.tree_flatten
      jax.tree_unflatten: jax.tree_util.tree_unflatten
      jax.core.Primitive: jax.extend.core.Primitive
      jax.extend.ffi: jax.ffi
      jax.lax.infeed: ""
      jax.lax.outfeed: ""
      jax.util: ""
      jax.device_put_replicated: jax.device_put and a sharding over the devices
      jax.device_put_sharded: jax.device_put and a sharding over the devices
    verified_up_to: 0.10.2
    corrections:
      - apis: [jax.test_util.JaxTestCase]
        releases: "-0.3.14"
        why: "`__getattr__` provides it from 0.3.8 on"
      - apis: [jax.numpy.product, jax.numpy.cumproduct, jax.numpy.alltrue, jax.numpy.sometrue]
        releases: "-0.4.16"
        why: the type stubs list it for longer than the module has it
      - apis: [jax.experimental.host_callback]
        releases: "-0.4.35"
        why: the module stays, with nothing but stubs
      - apis: [jax.experimental.host_callback.call]
        releases: "0.2.8-0.4.35"
        raises_in: "0.4.35-0.8.0"
        why: a stub that only raises has taken its place
      - apis: [jax.experimental.host_callback.id_tap]
        releases: "-0.4.35"
        raises_in: "0.4.35-0.8.0"
        why: a stub that only raises has taken its place
      - apis: [jax.extend.ffi]
        releases: "0.4.29-0.7.0"
        why: the module stays, but its names only raise AttributeError
      - apis: [jax.device_put_replicated, jax.device_put_sharded]
        releases: "0.2.7-0.10.0"
        why: it is still listed as deprecated, but using it raises AttributeError
      - apis: [jax.memory.Space]
        releases: "0.7.1-"
        why: from 0.10.0 on, jax.memory is an object and not a module
    heavy: true
    bounds:
      - {releases: "<0.4.24", needs: "scipy<1.13", why: it imports scipy.linalg.tril}
    rewrites:
      - {when: "jax>=0.3.16", old: jax.tree_multimap, new: jax.tree_util.tree_map}
      - {when: "jax>=0.4.25", old: from jax.config import config, new: from jax import config}
    renamed_keywords:
      - {callees: [clip], old: a_min, new: min, until: "0.10"}
      - {callees: [clip], old: a_max, new: max, until: "0.10"}
  jaxlib: {fast_moving: true, heavy: true}
  jaxopt: {}
  jaxtyping: {}
  jieba: {}
  jinja2: {bounds: [{releases: "<3", needs: "markupsafe<2.1", why: it imports soft_unicode}]}
  jiwer: {}
  jmp: {}
  joblib: {}
  jraph: {}
  json5: {}
  jsonargparse: {}
  jsonlines: {}
  jsonnet: {apt: [build-essential], modules: [_jsonnet]}
  jsonpickle: {}
  jsonschema: {}
  jumanji: {}
  jupyter: {brings: [IPython], heavy: true}
  jupyterlab: {heavy: true}
  k-diffusion: {heavy: true}
  kaggle: {}
  kaldi-io: {}
  kaldiio: {}
  kaleido: {conda_names: [python-kaleido]}
  kaolin: {built_against_torch: true, git: "https://github.com/NVIDIAGameWorks/kaolin", tag: "v{version}"}
  keras: {conda_names: [keras-gpu], fast_moving: true, replacements: {keras.engine: keras}, heavy: true}
  keras-applications: {}
  keras-preprocessing: {}
  kiwisolver: {}
  kornia: {fast_moving: true, upheavals: [{release: 0.5, date: 2021-03-17}]}
  labmaze: {}
  langchain: {heavy: true}
  langdetect: {}
  lap: {apt: [build-essential]}
  levenshtein: {modules: [Levenshtein]}
  librosa:
    verified_up_to: 0.11
    apt: [libsndfile1]
    fast_moving: true
    bounds:
      - {releases: "<0.8", needs: "numba<0.49", why: it imports numba.decorators}
      - {releases: "<0.8", needs: "resampy<0.3", why: later ones need a newer numba}
      - {releases: "<0.9", needs: "numpy<1.24", why: it uses numpy.complex}
    upheavals:
      - {release: 0.10, date: 2023-02-20}
  liger-kernel: {heavy: true}
  lightgbm: {apt: [libgomp1]}
  lightly: {}
  lightning: {fast_moving: true}
  lightning-bolts: {modules: [pl_bolts]}
  lightning-utilities: {}
  line-profiler: {}
  linear-attention-transformer: {}
  lion-pytorch: {}
  littleutils: {}
  llvmlite: {}
  lm-eval: {misnamed_as: [lm-evaluation-harness], heavy: true}
  lmdb: {conda_names: [python-lmdb]}
  local-attention: {}
  loguru: {}
  loralib: {}
  lpips: {}
  lvis: {brings: [cv2]}
  lxml: {}
  lz4: {}
  mako: {}
  mamba-ssm:
    built_against_torch: true
    compiling:
      env: {MAMBA_FORCE_BUILD: "TRUE"}
      wheel_url: "https://github.com/state-spaces/mamba/releases/download/v{version}/mamba_ssm-{version}+{cuda}torch{torch}cxx11abi{cxx11}-{tags}.whl"
      wheel_cudas: {11: [118], 12: [122]}
  markdown: {}
  markdown2: {}
  markupsafe: {}
  matplotlib:
    verified_up_to: 3.11
    unverified: [matplotlib.URL_REGEX, matplotlib.backends, matplotlib.cbook, matplotlib.cm.LUTSIZE, matplotlib.ft2font,
      matplotlib.projections, matplotlib.pylab, matplotlib.style.core]
    modules: [matplotlib, mpl_toolkits]
    conda_names: [matplotlib-base]
    brings: [PIL, dateutil]
    fast_moving: true
    first_wheels: {3.7: 2.2.2, 3.8: 3.1.2, 3.9: 3.3.3, 3.10: 3.5.0, 3.11: 3.6.0, 3.12: 3.7.3, 3.13: 3.9.2}
    bounds:
      - {releases: "<3.8.4", needs: "numpy<2", why: it was built against NumPy 1}
  matplotlib-inline: {}
  mediapipe: {brings: [cv2], heavy: true}
  mediapy: {apt: [ffmpeg], brings: [PIL, matplotlib]}
  medpy: {}
  memory-profiler: {}
  meshio: {}
  mido: {}
  minigrid: {}
  minkowskiengine: {built_against_torch: true, modules: [MinkowskiEngine], apt: [libopenblas-dev]}
  mir-eval: {}
  mjrl: {git: "https://github.com/aravindr93/mjrl"}
  ml-collections: {brings: [yaml]}
  ml-dtypes: {}
  mlflow: {heavy: true}
  mmcls: {heavy: true}
  mmcv:
    brings: [cv2]
    built_against_torch: true
    upheavals: [{release: 2, date: 2023-04-06}]
    compiling:
      tools: [setuptools<81]
      wheel_page: "https://download.openmmlab.com/mmcv/dist/{cuda}/torch{torch}.0/index.html"
  mmcv-full:
    compiling:
      env: {MMCV_WITH_OPS: 1}
      tools: [setuptools<81]
      wheel_page: "https://download.openmmlab.com/mmcv/dist/{cuda}/torch{torch}.0/index.html"
    built_against_torch: true
    variant_of: mmcv
    modules: [mmcv]
    brings: [cv2]
    bounds:
      - {releases: "", needs: "yapf<0.40.2", why: it passes an argument that was removed}
  mmcv-lite: {variant_of: mmcv, modules: [mmcv]}
  mmdet: {heavy: true, upheavals: [{release: 3, date: 2023-04-06}]}
  mmdet3d: {heavy: true}
  mmengine: {brings: [cv2]}
  mmpose: {heavy: true}
  mmpretrain: {heavy: true}
  mmpycocotools: {variant_of: pycocotools, modules: [pycocotools], apt: [build-essential]}
  mmsegmentation: {modules: [mmseg], heavy: true}
  mock: {}
  monai:
    renamed_keywords:
      - {callees: [UNet, BasicUNet], old: dimensions, new: spatial_dims, until: "1.2"}
  more-itertools: {}
  mosaicml-streaming: {modules: [streaming]}
  motmetrics: {}
  moviepy: {fast_moving: true, upheavals: [{release: 2, date: 2024-11-19}]}
  mpi4py: {apt: [build-essential, libopenmpi-dev]}
  mpmath: {}
  msgpack: {conda_names: [msgpack-python]}
  mujoco: {conda_names: [mujoco-python], apt: [libgl1, libegl1, libosmesa6]}
  mujoco-py:
    apt: [build-essential, libosmesa6-dev, libgl1, patchelf]
    bounds:
      - {releases: "", needs: "cython<3", why: its sources do not compile with Cython 3}
  multiprocess: {}
  munch: {}
  munkres: {}
  murmurhash: {}
  musdb: {}
  mypy: {}
  natsort: {}
  natten: {built_against_torch: true}
  navix: {}
  nbformat: {}
  neptune: {}
  nerfacc: {compiles_at_first_use: true}
  nest-asyncio: {}
  netcdf4: {modules: [netCDF4]}
  networkx:
    verified_up_to: 3.6
    unverified: [networkx.utils]
    bounds:
      - {releases: "<2.6", needs: "numpy<1.24", why: it uses numpy.int}
      - {releases: "<2.4", needs: "python<3.9", why: it imports fractions.gcd}
    upheavals:
      - {release: 3, date: 2023-01-08}
  nibabel: {}
  nilearn: {}
  ninja: {}
  nltk: {}
  notebook: {heavy: true}
  num2words: {}
  numba:
    fast_moving: true
    first_wheels: {3.7: 0.39.0, 3.8: 0.47.0, 3.9: 0.53.0, 3.10: 0.55.0, 3.11: 0.57.0, 3.12: 0.59.0, 3.13: 0.61.0}
  numcodecs: {}
  numexpr: {}
  numpy:
    fast_moving: true
    replacements:
      numpy.float: float
      numpy.int: int
      numpy.object: object
      numpy.str: str
      numpy.complex: complex
      numpy.typeDict: numpy.sctypeDict
      numpy.float_: numpy.float64
      numpy.complex_: numpy.complex128
      numpy.string_: numpy.bytes_
      numpy.unicode_: numpy.str_
      numpy.NaN: numpy.nan
      numpy.Inf: numpy.inf
      numpy.infty: numpy.inf
      numpy.NINF: "-numpy.inf"
      numpy.issubsctype: numpy.issubdtype
      numpy.asfarray: numpy.asarray
      numpy.find_common_type: numpy.result_type
      numpy.alltrue: numpy.all
      numpy.mat: numpy.asmatrix
    verified_up_to: 2.4
    unverified: [numpy.Tester, numpy.core, numpy.emath, numpy.f2py, numpy.lib]
    corrections:
      - apis: [numpy.typeDict]
        releases: "-1.24"
        why: the type stubs list it for longer than the module has it
      - apis: [numpy.float_, numpy.complex_, numpy.string_, numpy.unicode_, numpy.NINF, numpy.find_common_type]
        releases: "-2.0"
        why: the table sees it only through type stubs, which came with 1.20
      - apis: [numpy.chararray]
        releases: "-"
        why: "`__getattr__` provides it"
      - apis: [numpy.fv, numpy.ipmt, numpy.irr, numpy.mirr, numpy.nper, numpy.npv, numpy.pmt, numpy.ppmt, numpy.pv,
          numpy.rate]
        releases: "-1.20"
        raises_in: "1.20-2.0"
        why: "`__getattr__` provides a stub that only raises"
    first_wheels: {3.7: 1.14.5, 3.8: 1.17.3, 3.9: 1.19.3, 3.10: 1.21.2, 3.11: 1.23.2, 3.12: 1.26.0, 3.13: 2.1.0}
    upheavals:
      - {release: 1.24, date: 2022-12-18, last_python: 3.11, settled: 2023-06-01}
      - {release: 2, date: 2024-06-16, last_python: 3.12, settled: 2024-12-31}
  numpyro: {}
  nuscenes-devkit: {modules: [nuscenes], brings: [cv2], heavy: true}
  nvdiffrast:
    built_against_torch: true
    compiles_at_first_use: true
    git: "https://github.com/NVlabs/nvdiffrast"
    tag: "v{version}"
  nvidia-dali-cuda110: {modules: [], heavy: true, driver_capabilities: [video]}
  nvidia-dali-cuda120:
    modules: []
    heavy: true
    driver_capabilities: [video]
    loads: [{cuda: ">=12,<13", libraries: [cufft, nppc, nppicc, nppig, nvjpeg], optional: true}]
  nvidia-dali-cuda130:
    modules: []
    heavy: true
    driver_capabilities: [video]
    loads: [{cuda: ">=13,<14", libraries: [cufft, nppc, nppicc, nppig, nvjpeg], optional: true}]
  nvidia-ml-py3: {variant_of: nvidia-ml-py, modules: [pynvml]}
  nvitop: {}
  ogb: {}
  omegaconf: {brings: [yaml]}
  onnx: {bounds: [{releases: "<1.13", needs: "protobuf<3.21", why: its generated code is older}]}
  onnxruntime: {modules: [onnxruntime]}
  onnxruntime-gpu: {modules: [onnxruntime], variant_of: onnxruntime, conflicts: [onnxruntime]}
  onnxsim: {}
  open-clip-torch: {modules: [open_clip]}
  open3d:
    heavy: true
    apt: [libgl1, libgomp1, libusb-1.0-0, libx11-6]
    bounds:
      - {releases: "<0.19", needs: "python<3.12", why: it has no later wheels}
  open3d-python: {variant_of: open3d, modules: [open3d]}
  openai:
    bounds:
      - {releases: ">=1,<1.55.3", needs: "httpx<0.28", why: it passes an argument that was removed}
    upheavals:
      - {release: 1, date: 2023-11-06}
  openai-clip: {variant_of: clip, modules: [clip]}
  openai-whisper: {modules: [whisper], heavy: true, apt: [ffmpeg]}
  openbabel-wheel: {modules: [openbabel], conda_names: [openbabel], conda_versions_differ: true, apt: [libxrender1, libxext6]}
  opencv-contrib-python:
    modules: [cv2]
    apt: [libgl1, libglib2.0-0, libsm6, libxext6, libxrender1]
    variant_of: opencv-python
    conflicts: [opencv-python, opencv-python-headless, opencv-contrib-python-headless]
  opencv-contrib-python-headless:
    modules: [cv2]
    variant_of: opencv-python
    conflicts: [opencv-python, opencv-python-headless, opencv-contrib-python]
  opencv-python:
    modules: [cv2]
    misnamed_as: [cv2, opencv]
    apt: [libgl1, libglib2.0-0, libsm6, libxext6, libxrender1]
    first_wheels: {3.7: 3.4.2.17, 3.8: 4.1.2.30, 3.9: 4.4.0.46, 3.10: 4.5.4.58}
    bounds:
      - {releases: "<4.10.0.84", needs: "numpy<2", why: it was built against NumPy 1}
    conflicts: [opencv-python-headless, opencv-contrib-python, opencv-contrib-python-headless]
  opencv-python-headless:
    modules: [cv2]
    conda_names: [opencv, py-opencv]
    variant_of: opencv-python
    conda_versions_differ: true
    first_wheels: {3.7: 3.4.2.17, 3.8: 4.1.2.30, 3.9: 4.4.0.46, 3.10: 4.5.4.58}
    bounds:
      - {releases: "<4.10.0.84", needs: "numpy<2", why: it was built against NumPy 1}
    conflicts: [opencv-python, opencv-contrib-python, opencv-contrib-python-headless]
  openexr: {modules: [OpenEXR, Imath]}
  openpyxl: {}
  opt-einsum: {}
  optax:
    verified_up_to: 0.2.9
    brings: [chex]
    fast_moving: true
    heavy: true
    bounds:
      - {releases: "<0.1.2", needs: "jax<0.3.16", why: it uses jax.tree_multimap}
  optimum: {heavy: true}
  optree: {}
  optuna: {}
  orbax-checkpoint: {modules: [orbax], fast_moving: true}
  orbax: {modules: [orbax]}
  orjson: {}
  ott-jax: {modules: [ott]}
  outdated: {}
  overrides: {}
  packaging: {}
  pandas:
    verified_up_to: 3.1
    unverified: [pandas.core, pandas.util]
    corrections:
      - apis: [pandas.SparseArray, pandas.SparseDataFrame, pandas.SparseSeries, pandas.datetime, pandas.np]
        releases: "-2.0"
        why: "`__getattr__` provides it in the releases of 1"
    fast_moving: true
    first_wheels: {3.7: 0.23.2, 3.8: 0.25.2, 3.9: 1.1.3, 3.10: 1.3.3, 3.11: 1.5.0, 3.12: 2.1.1, 3.13: 2.2.3}
    bounds:
      - {releases: "<2.2.2", needs: "numpy<2", why: it was built against NumPy 1}
    upheavals:
      - {release: 2, date: 2023-04-03, last_python: 3.11}
  panopticapi: {git: "https://github.com/cocodataset/panopticapi"}
  parameterized: {}
  paramiko: {}
  pathos: {}
  patsy: {}
  peft: {fast_moving: true}
  performer-pytorch: {}
  pesq: {apt: [build-essential]}
  pettingzoo: {}
  pexpect: {}
  phonemizer: {apt: [espeak-ng]}
  pillow:
    modules: [PIL]
    misnamed_as: [pil]
    fast_moving: true
    replacements:
      PIL.Image.ANTIALIAS: PIL.Image.LANCZOS
      PIL.Image.LINEAR: PIL.Image.BILINEAR
      PIL.Image.CUBIC: PIL.Image.BICUBIC
    verified_up_to: 13.0
    unverified: [PIL.BlpImagePlugin, PIL.DdsImagePlugin, PIL.FtexImagePlugin, PIL.ImageCms, PIL.ImageFont,
      PIL.IptcImagePlugin, PIL.PngImagePlugin]
    corrections:
      - apis: [PIL.Image.ANTIALIAS, PIL.Image.CUBIC, PIL.Image.LINEAR, PIL.Image.CONTAINER, PIL.Image.NORMAL,
          PIL.Image.SEQUENCE]
        releases: "-10.0"
        why: "`__getattr__` provides it in the releases of 9"
      - apis: [PIL.Image.ADAPTIVE, PIL.Image.AFFINE, PIL.Image.BICUBIC, PIL.Image.BILINEAR, PIL.Image.BOX,
          PIL.Image.EXTENT, PIL.Image.FASTOCTREE, PIL.Image.FLIP_LEFT_RIGHT, PIL.Image.FLIP_TOP_BOTTOM,
          PIL.Image.FLOYDSTEINBERG, PIL.Image.HAMMING, PIL.Image.LANCZOS, PIL.Image.LIBIMAGEQUANT,
          PIL.Image.MAXCOVERAGE, PIL.Image.MEDIANCUT, PIL.Image.MESH, PIL.Image.NEAREST, PIL.Image.NONE,
          PIL.Image.ORDERED, PIL.Image.PERSPECTIVE, PIL.Image.QUAD, PIL.Image.RASTERIZE, PIL.Image.ROTATE_180,
          PIL.Image.ROTATE_270, PIL.Image.ROTATE_90, PIL.Image.TRANSPOSE, PIL.Image.TRANSVERSE, PIL.Image.WEB]
        releases: "-"
        why: from 9.1 on, the module provides it dynamically from an enum
    first_wheels: {3.7: 5.2.0, 3.8: 6.2.1, 3.9: 8.0.0, 3.10: 8.3.2, 3.11: 9.2.0, 3.12: 10.0.0, 3.13: 10.4.0}
    upheavals:
      - {release: 10, date: 2023-07-01, last_python: 3.11}
  pillow-simd: {variant_of: pillow, modules: [PIL], apt: [build-essential, libjpeg-dev, zlib1g-dev], conflicts: [pillow]}
  piq: {}
  platformdirs: {}
  plotly: {}
  plyfile: {}
  point-cloud-utils: {}
  pointnet2-ops:
    built_against_torch: true
    git: "https://github.com/erikwijmans/Pointnet2_PyTorch"
    subdirectory: pointnet2_ops_lib
  polars: {}
  pooch: {}
  portalocker: {}
  portpicker: {}
  pot: {modules: [ot]}
  praat-parselmouth: {modules: [parselmouth]}
  prefetch-generator: {}
  pretrainedmodels: {}
  pretty-midi: {}
  prettytable: {}
  prodigyopt: {}
  proglog: {}
  progress: {}
  progressbar2: {modules: [progressbar]}
  promise: {}
  psutil: {}
  ptflops: {}
  pudb: {}
  py-cpuinfo: {modules: [cpuinfo]}
  pyarrow: {}
  pyaudio: {apt: [build-essential, portaudio19-dev]}
  pybind11: {}
  pybullet: {apt: [build-essential]}
  pybullet-svl: {variant_of: pybullet, modules: [pybullet], apt: [build-essential]}
  pycocoevalcap: {}
  pycocotools: {apt: [build-essential], misnamed_as: [cocoapi]}
  pycolmap: {heavy: true}
  pydantic: {fast_moving: true, upheavals: [{release: 2, date: 2023-06-30}]}
  pydensecrf: {apt: [build-essential]}
  pydicom: {}
  pydot: {apt: [graphviz]}
  pydub: {apt: [ffmpeg]}
  pyfiglet: {}
  pyg-lib: {built_against_torch: true, git: "https://github.com/pyg-team/pyg-lib", tag: "{version}"}
  pygame: {}
  pygame-ce: {variant_of: pygame, modules: [pygame]}
  pyglet: {apt: [libgl1, libglu1-mesa, libegl1, libosmesa6]}
  pygments: {}
  pyhocon: {}
  pyjwt: {modules: [jwt]}
  pykeops: {compiles_at_first_use: true}
  pyloudnorm: {}
  pymcubes: {modules: [mcubes]}
  pymeshlab: {heavy: true, apt: [libgl1, libxrender1]}
  pymongo: {}
  pymunk: {}
  pymupdf: {modules: [fitz]}
  pynndescent: {}
  nvidia-ml-py: {modules: [pynvml]}
  pynvml: {}
  pyopengl: {modules: [OpenGL], apt: [libgl1, libglu1-mesa, libegl1, libosmesa6]}
  pyparsing: {}
  pypinyin: {}
  pypng: {modules: [png]}
  pyproj: {}
  pyqt5: {conda_names: [pyqt], modules: [PyQt5], conda_versions_differ: true, heavy: true}
  pyquaternion: {}
  pyrallis: {}
  pyrender: {apt: [libgl1, libglu1-mesa, libegl1, libosmesa6]}
  pyro-ppl: {modules: [pyro]}
  pyserial: {modules: [serial]}
  pyside6: {modules: [PySide6], heavy: true}
  pysoundfile: {variant_of: soundfile, modules: [soundfile], apt: [libsndfile1]}
  pyspng: {}
  pysptk: {apt: [build-essential]}
  pystoi: {}
  pytest: {}
  python:
    modules: []
    replacements:
      inspect.getargspec: inspect.getfullargspec
      imp: importlib
      pkgutil.ImpImporter: importlib
    moved_to:
      collections.abc: &abstract_classes [collections.AsyncGenerator, collections.AsyncIterable,
        collections.AsyncIterator, collections.Awaitable, collections.ByteString, collections.Callable,
        collections.Collection, collections.Container, collections.Coroutine, collections.Generator,
        collections.Hashable, collections.ItemsView, collections.Iterable, collections.Iterator, collections.KeysView,
        collections.Mapping, collections.MappingView, collections.MutableMapping, collections.MutableSequence,
        collections.MutableSet, collections.Reversible, collections.Sequence, collections.Set, collections.Sized,
        collections.ValuesView]
    corrections:
      - apis: *abstract_classes
        releases: "-3.10"
        why: "`__getattr__` provides it from 3.7 on"
      - apis: [collections.abc]
        releases: "-"
        why: from 3.13 on, it is an alias with no file of its own
  python-box: {modules: [box]}
  python-dateutil: {modules: [dateutil]}
  python-dotenv: {modules: [dotenv]}
  python-igraph: {modules: [igraph]}
  python-json-logger: {modules: [pythonjsonlogger]}
  python-levenshtein: {modules: [Levenshtein]}
  python-louvain: {modules: [community]}
  python-magic: {modules: [magic], apt: [libmagic1]}
  python-slugify: {modules: [slugify]}
  pytorch-fid: {}
  pytorch-ignite: {modules: [ignite], conda_names: [ignite]}
  pytorch-lightning:
    brings: [tqdm, yaml]
    fast_moving: true
    replacements:
      pytorch_lightning.metrics: torchmetrics
      pytorch_lightning.utilities.distributed: pytorch_lightning.utilities.rank_zero
    bounds:
      - {releases: ">=1.3,<1.5", needs: "torchmetrics<0.8", why: it imports helpers that were removed}
      - {releases: ">=1.5,<1.8", needs: "torchmetrics<0.12", why: it imports helpers that were removed}
    upheavals:
      - {release: 1.7, date: 2022-08-02}
      - {release: 2, date: 2023-03-15}
  pytorch-metric-learning: {}
  pytorch-msssim: {}
  pytorch-optimizer: {}
  pytorch-pretrained-bert: {}
  pytorch-transformers: {}
  pytorch-wavelets: {}
  pytorch3d:
    built_against_torch: true
    git: "https://github.com/facebookresearch/pytorch3d"
    tag: "v{version}"
    compiling: {gigabytes_a_job: 4}
  pytorchvideo: {}
  pyturbojpeg: {modules: [turbojpeg]}
  pytz: {}
  pyvirtualdisplay: {apt: [xvfb]}
  pyvista: {apt: [libgl1, libxrender1]}
  pywavelets: {modules: [pywt]}
  pyworld: {apt: [build-essential]}
  pyyaml: {modules: [yaml], misnamed_as: [yaml]}
  pyzmq: {modules: [zmq]}
  qudida: {brings: [cv2]}
  rapidfuzz: {}
  rasterio: {}
  ray: {conda_names: [ray-default, ray-core, ray-tune], heavy: true}
  rdkit: {conda_versions_differ: true, apt: [libxrender1, libxext6]}
  rdkit-pypi: {variant_of: rdkit, modules: [rdkit], apt: [libxrender1, libxext6]}
  realesrgan: {brings: [cv2], heavy: true}
  redis: {conda_names: [redis-py]}
  regex: {}
  rembg: {brings: [cv2], heavy: true}
  requests: {}
  rerun-sdk: {modules: [rerun]}
  resampy: {}
  retry: {}
  rich: {}
  rlax: {}
  robomimic: {heavy: true}
  robosuite: {heavy: true, apt: [libgl1, libegl1, libosmesa6]}
  roma: {}
  rotary-embedding-torch: {}
  rouge: {}
  rouge-score: {}
  rtree: {}
  ruamel-yaml: {modules: [ruamel], upheavals: [{release: 0.18, date: 2023-10-23}]}
  s3fs: {}
  sacrebleu: {}
  sacred: {}
  sacremoses: {}
  safetensors: {}
  schedulefree: {}
  scikit-fmm: {modules: [skfmm], apt: [build-essential]}
  scikit-image:
    verified_up_to: 0.26
    corrections:
      - apis: [skimage.io.available_plugins]
        releases: "-"
        why: "`__getattr__` provides it"
    modules: [skimage]
    misnamed_as: [skimage]
    brings: [PIL, imageio]
    fast_moving: true
    first_wheels: {3.7: 0.14.0, 3.8: 0.16.2, 3.9: 0.18.0, 3.10: 0.19.0, 3.11: 0.20.0, 3.12: 0.22.0, 3.13: 0.25.0}
    bounds:
      - {releases: "<0.23", needs: "numpy<2", why: it was built against NumPy 1}
    upheavals:
      - {release: 0.19, date: 2021-12-03, last_python: 3.9}
  scikit-learn:
    verified_up_to: 1.9
    unverified: [sklearn.externals.array_api_compat]
    modules: [sklearn]
    misnamed_as: [sklearn]
    fast_moving: true
    first_wheels: {3.7: 0.19.2, 3.8: 0.22.0, 3.9: 0.24.0, 3.10: 1.0.1, 3.11: 1.1.3, 3.12: 1.3.1, 3.13: 1.5.2}
    bounds:
      - {releases: "<0.24", needs: "numpy<1.24", why: it uses numpy.float}
      - {releases: "<1.4.2", needs: "numpy<2", why: it was built against NumPy 1}
    renamed_keywords:
      - {callees: [TSNE], old: n_iter, new: max_iter, until: "1.7"}
      - {callees: [OneHotEncoder], old: sparse, new: sparse_output, until: "1.4"}
      - {callees: [AgglomerativeClustering], old: affinity, new: metric, until: "1.4"}
      - {callees: [AdaBoostClassifier, BaggingClassifier, CalibratedClassifierCV], old: base_estimator, new: estimator, until: "1.4"}
  scikit-optimize: {modules: [skopt]}
  scikit-video: {apt: [ffmpeg], modules: [skvideo], bounds: [{releases: "", needs: "numpy<1.24", why: it uses numpy.float}]}
  scipy:
    fast_moving: true
    replacements:
      scipy.misc.imread: imageio.imread
      scipy.misc.imsave: imageio.imwrite
      scipy.misc.imresize: PIL.Image.resize
    verified_up_to: 1.17
    unverified: [scipy.io.harwell_boeing, scipy.sparse.linalg, scipy.special.orthogonal]
    corrections:
      - apis: [scipy.spatial.cKDTree]
        releases: "-"
        why: compiled code defines it
    needed_by: [torchvision.datasets.SVHN]
    first_wheels: {3.7: 1.1.0, 3.8: 1.3.2, 3.9: 1.5.4, 3.10: 1.7.2, 3.11: 1.9.2, 3.12: 1.11.2, 3.13: 1.14.1}
  seaborn: {conda_names: [seaborn-base]}
  segment-anything: {git: "https://github.com/facebookresearch/segment-anything"}
  segmentation-models-pytorch: {}
  selfies: {}
  sentence-transformers: {bounds: [{releases: "<2.3", needs: "huggingface-hub<0.26", why: it imports cached_download}]}
  sentencepiece:
    needed_by: [transformers.T5Tokenizer, transformers.LlamaTokenizer, transformers.XLNetTokenizer, transformers.AlbertTokenizer]
    first_wheels: {3.7: 0.1.82, 3.8: 0.1.85, 3.9: 0.1.94, 3.10: 0.1.96, 3.11: 0.1.98, 3.12: 0.2.0, 3.13: 0.2.1}
  seqeval: {}
  seqio: {heavy: true}
  setproctitle: {}
  setuptools: {modules: [setuptools, pkg_resources], needed_by: [torch.utils.cpp_extension]}
  shapely: {}
  shimmy: {}
  shortuuid: {}
  simple-knn: {built_against_torch: true, git: "https://gitlab.inria.fr/bkerbl/simple-knn.git"}
  simple-parsing: {}
  simpleitk: {modules: [SimpleITK]}
  simplejson: {}
  six: {}
  sk-video:
    variant_of: scikit-video
    modules: [skvideo]
    apt: [ffmpeg]
    bounds:
      - {releases: "", needs: "numpy<1.24", why: it uses numpy.float}
  smart-open: {}
  smplx: {}
  sortedcontainers: {}
  sounddevice: {apt: [libportaudio2]}
  soundfile: {apt: [libsndfile1], conda_names: [pysoundfile]}
  sox: {apt: [sox]}
  soxr: {}
  spacy: {heavy: true}
  spatial-correlation-sampler: {built_against_torch: true}
  spconv:
    heavy: true
    compiling: {cuda_builds: [10.2, 11.3, 11.4, 11.6, 11.7, 11.8, 12.0, 12.1, 12.4, 12.6]}
  spconv-cu113: {variant_of: spconv, modules: [spconv]}
  spconv-cu114: {variant_of: spconv, modules: [spconv]}
  spconv-cu116: {variant_of: spconv, modules: [spconv]}
  spconv-cu117: {variant_of: spconv, modules: [spconv]}
  spconv-cu118: {variant_of: spconv, modules: [spconv]}
  spconv-cu120: {variant_of: spconv, modules: [spconv]}
  speechbrain: {heavy: true}
  sqlalchemy: {}
  stable-baselines3: {}
  statsmodels: {}
  streamlit: {heavy: true}
  submitit: {}
  supersuit: {}
  supervision: {brings: [cv2]}
  sympy: {}
  tables: {conda_names: [pytables]}
  tabulate: {}
  taming-transformers: {modules: [taming], git: "https://github.com/CompVis/taming-transformers", needs_checkout: true}
  taming-transformers-rom1504: {variant_of: taming-transformers, modules: [taming]}
  tb-nightly: {variant_of: tensorboard, modules: [tensorboard]}
  tenacity: {}
  tensorboard:
    brings: [requests]
    needed_by: [torch.utils.tensorboard, pytorch_lightning.loggers.TensorBoardLogger, lightning.pytorch.loggers.TensorBoardLogger]
    bounds:
      - {releases: "<2.10", needs: "protobuf<3.21", why: its generated code is older}
  tensorboard-logger: {}
  tensorboardx: {modules: [tensorboardX], bounds: [{releases: "<2.6", needs: "protobuf<3.21", why: its generated code is older}]}
  tensordict: {heavy: true}
  tensorflow:
    modules: [tensorflow]
    fast_moving: true
    replacements:
      tensorflow.contrib: ""
      tensorflow.estimator: Keras
    moved_to:
      tensorflow.compat.v1: [tensorflow.Session, tensorflow.InteractiveSession, tensorflow.placeholder,
        tensorflow.ConfigProto, tensorflow.GPUOptions, tensorflow.GraphDef, tensorflow.GraphKeys,
        tensorflow.get_variable, tensorflow.variable_scope, tensorflow.get_default_graph,
        tensorflow.reset_default_graph, tensorflow.global_variables_initializer, tensorflow.trainable_variables,
        tensorflow.set_random_seed, tensorflow.random_normal, tensorflow.random_uniform, tensorflow.truncated_normal,
        tensorflow.log, tensorflow.app, tensorflow.flags, tensorflow.gfile, tensorflow.logging, tensorflow.layers,
        tensorflow.enable_eager_execution, tensorflow.to_float, tensorflow.assign, tensorflow.python_io,
        tensorflow.train.AdamOptimizer, tensorflow.train.GradientDescentOptimizer, tensorflow.train.Saver,
        tensorflow.summary.FileWriter]
    corrections:
      - apis: [tensorflow.contrib]
        releases: "-2.0"
        why: the wheels of 2.0 have an empty folder of that name, which is not imported
      - apis: [tensorflow.train.AdamOptimizer, tensorflow.train.GradientDescentOptimizer, tensorflow.train.Saver,
          tensorflow.summary.FileWriter]
        releases: "-2.0"
        why: TensorFlow 1 keeps its modules in a folder that is not read
    heavy: true
    bounds:
      - {releases: "<2.2", needs: "keras<2.4", why: later ones need TensorFlow 2.2}
      - {releases: ">=1.15.3,<2", needs: "numpy>=1.16,<1.19", why: its wheels ask for that}
      - {releases: ">=2.1,<2.5", needs: "numpy<1.20", why: symbolic tensors fail to convert with later ones}
      - {releases: "<2.4", needs: "h5py<3", why: Keras cannot load its weights with later ones}
      - {releases: "==2.6.*", needs: "keras<2.7", why: a later Keras registers its metrics twice}
  tensorflow-addons: {heavy: true, bounds: [{releases: "", needs: "tensorflow<2.16", why: it needs Keras 2}]}
  tensorflow-cpu:
    modules: [tensorflow]
    variant_of: tensorflow
    needed_by: [flax.metrics.tensorboard]
    heavy: true
    conflicts: [tensorflow]
  tensorflow-datasets: {brings: [tqdm, requests]}
  tensorflow-estimator: {}
  tensorflow-gan: {heavy: true}
  tensorflow-gpu: {modules: [tensorflow], variant_of: tensorflow, heavy: true}
  tensorflow-graphics: {heavy: true}
  tensorflow-hub: {heavy: true}
  tensorflow-io: {heavy: true}
  tensorflow-model-optimization: {}
  tensorflow-probability: {fast_moving: true}
  tensorflow-text: {heavy: true}
  tensorly: {}
  tensorstore: {}
  termcolor: {}
  terminaltables: {}
  test-tube: {}
  texttable: {}
  tf-agents: {heavy: true}
  tf-keras: {heavy: true}
  tf-slim: {}
  tfa-nightly: {variant_of: tensorflow-addons, modules: [tensorflow_addons]}
  tfds-nightly: {variant_of: tensorflow-datasets, modules: [tensorflow_datasets]}
  tfp-nightly: {variant_of: tensorflow-probability, modules: [tensorflow_probability]}
  thop: {}
  threadpoolctl: {}
  tianshou: {}
  tifffile: {}
  tiktoken: {}
  timm:
    misnamed_as: [pytorch-image-models]
    fast_moving: true
    upheavals:
      - {release: 0.6, date: 2022-07-10}
      - {release: 0.9, date: 2023-05-12}
    rewrites:
      - {when: "torch>=1.9", old: from torch._six import container_abcs, new: import collections.abc as container_abcs,
         file: timm/models/layers/helpers.py, releases: ">=0.3,<0.4"}
  tinycudann:
    compiling: {tools: [setuptools<81], gigabytes_a_job: 4}
    built_against_torch: true
    misnamed_as: [tiny-cuda-nn]
    git: "https://github.com/NVlabs/tiny-cuda-nn"
    subdirectory: bindings/torch
  tokenizers: {}
  toml: {}
  tomli: {}
  tomlkit: {}
  toolz: {}
  torch:
    conda_names: [pytorch, pytorch-gpu, pytorch-cpu]
    fast_moving: true
    replacements:
      torch.rfft: torch.fft.rfft
      torch.irfft: torch.fft.irfft
      torch._six.container_abcs: collections.abc
      torch.solve: torch.linalg.solve
      torch.eig: torch.linalg.eig
      torch.lstsq: torch.linalg.lstsq
      torch._six: ""
      torch.symeig: torch.linalg.eigh
      torch.matrix_rank: torch.linalg.matrix_rank
      torch.cholesky: torch.linalg.cholesky
      torch.qr: torch.linalg.qr
      torch.Tensor.solve: torch.linalg.solve
      torch.Tensor.eig: torch.linalg.eig
      torch.Tensor.lstsq: torch.linalg.lstsq
      torch.Tensor.symeig: torch.linalg.eigh
      torch.Tensor.cholesky: torch.linalg.cholesky
      torch.Tensor.qr: torch.linalg.qr
    verified_up_to: 2.13
    unverified: [torch.onnx.symbolic_opset9]
    corrections:
      - apis: [torch.solve, torch.Tensor.solve]
        releases: "-1.12"
        raises_in: "1.12-"
        why: a stub that only raises has taken its place
      - apis: [torch.eig, torch.Tensor.eig, torch.matrix_rank]
        releases: "-1.13"
        raises_in: "1.13-"
        why: a stub that only raises has taken its place
      - apis: [torch.lstsq, torch.Tensor.lstsq]
        releases: "1.2-1.13"
        raises_in: "1.13-"
        why: a stub that only raises has taken its place
      - apis: [torch.symeig, torch.Tensor.symeig]
        releases: "-2.0"
        raises_in: "2.0-"
        why: a stub that only raises has taken its place
      - apis: [torch.cholesky, torch.Tensor.cholesky, torch.qr, torch.Tensor.qr]
        releases: "-2.14"
        raises_in: "2.14-"
        why: a stub that only raises has taken its place
      - apis: [torch.multiprocessing.Pool, torch.multiprocessing.Queue, torch.multiprocessing.SimpleQueue]
        releases: "-"
        why: "`import *` brings it from the standard library"
      - apis: [torch.utils.cpp_extension.BuildExtension]
        releases: "-"
        why: the table misses its definition from 2.13 on
      - apis: [torch.ExcludeDispatchKeyGuard]
        releases: "1.13-"
        why: compiled code defines it
    misnamed_as: [pytorch]
    heavy: true
    # Its cuDNN 8.7 opens NVRTC by the bare name. Without it, 2.0.0 aborts, and later releases warn.
    loads:
      - {releases: "==2.0.0", cuda: "==11.8", libraries: [nvrtc], opened_as: libnvrtc.so}
      - {releases: ">=2.0.1,<2.2", cuda: "==11.8", libraries: [nvrtc], opened_as: libnvrtc.so, optional: true}
    rewrites:
      - {when: "torch>=1.9", old: "from torch._six import container_abcs, string_classes, int_classes",
         new: "import collections.abc as container_abcs; string_classes, int_classes = (str, bytes), int"}
      - {when: "torch>=1.9", old: from torch._six import container_abcs, new: import collections.abc as container_abcs}
      - {when: "torch>=1.9", old: from torch._six import int_classes as _int_classes, new: "_int_classes = int"}
      - {when: "torch>=2", old: from torch._six import inf, new: from math import inf}
      - {when: "torch>=2", old: from torch._six import string_classes, new: "string_classes = (str, bytes)"}
    bounds:
      - {releases: ">=1.4,<1.11", needs: "setuptools<59.6", why: its TensorBoard writer needs distutils.version}
  torch-cluster:
    built_against_torch: true
    conda_names: [pytorch-cluster]
    compiling: {wheel_page: "https://data.pyg.org/whl/torch-{torch}.0%2B{cuda}.html"}
  torch-ema: {}
  torch-fidelity: {}
  torch-geometric:
    conda_names: [pyg, pytorch-geometric]
    misnamed_as: [pytorch-geometric]
    heavy: true
    fast_moving: true
    upheavals:
      - {release: 2, date: 2021-09-13}
    undeclared:
      - {releases: "<2.3", until: 2023-03-23, needs: [torch-scatter, torch-sparse]}
  torch-optimizer: {}
  torch-scatter:
    conda_names: [pytorch-scatter]
    built_against_torch: true
    misnamed_as: [pytorch-scatter]
    compiling: {wheel_page: "https://data.pyg.org/whl/torch-{torch}.0%2B{cuda}.html"}
  torch-sparse:
    built_against_torch: true
    conda_names: [pytorch-sparse]
    loads: [{releases: "<0.6.16", libraries: [cusparse]}]
    compiling: {wheel_page: "https://data.pyg.org/whl/torch-{torch}.0%2B{cuda}.html"}
  torch-spline-conv:
    built_against_torch: true
    conda_names: [pytorch-spline-conv]
    compiling: {wheel_page: "https://data.pyg.org/whl/torch-{torch}.0%2B{cuda}.html"}
  torchaudio: {fast_moving: true, unusable: {2.0.0: 2.0.1}}
  torchdata: {heavy: true}
  torchdiffeq: {}
  torchfile: {}
  torchgeometry: {}
  torchinfo: {}
  torchio: {}
  torchlibrosa: {}
  torchmetrics: {fast_moving: true}
  torchnet: {}
  torchrl: {heavy: true}
  torchsde: {}
  torchsparse:
    built_against_torch: true
    apt: [libsparsehash-dev]
    git: "https://github.com/mit-han-lab/torchsparse"
    tag: "v{version}"
  torchsummary: {}
  torchtext: {fast_moving: true, heavy: true}
  torchtyping: {}
  torchvision:
    brings: [PIL]
    fast_moving: true
    replacements:
      torchvision.models.utils: torch.hub
      torchvision.transforms.functional_tensor: torchvision.transforms.functional
    renamed_keywords:
      # 0.14 and 0.15 accept it, and ignore it.
      - {callees: [save_image, make_grid], old: range, new: value_range, until: "0.14"}
      - {callees: [RandomAffine], old: fillcolor, new: fill, until: "0.14"}
    unusable: {0.15.0: 0.15.1, 0.11.0: 0.11.1}
    rewrites:
      - {when: "torch>=1.9", old: "float(torchvision.__version__[:3])", new: "float(torchvision.__version__.split(\".\")[1])"}
      - {when: "torch>=1.10", old: from torchvision.models.utils import load_state_dict_from_url,
         new: from torch.hub import load_state_dict_from_url}
  torchviz: {}
  tornado: {}
  tqdm: {}
  transformer-engine: {heavy: true}
  transformer-engine-cu12:
    modules: []
    for_cuda: 12
    loads: [{cuda: ">=12,<13", libraries: [cudart, cublas, cublasLt, curand, nvrtc]}]
  transformer-engine-cu13:
    modules: []
    variant_of: transformer-engine-cu12
    for_cuda: 13
    loads: [{cuda: ">=13,<14", libraries: [cudart, cublas, cublasLt, curand, nvrtc]}]
  transformer-engine-torch:
    modules: []
    built_against_torch: true
    # Otherwise its setup script downloads a wheel that no lock has pinned.
    compiling: {env: {NVTE_PYTORCH_FORCE_BUILD: "TRUE"}, needs_toolkit: true}
  transformers:
    brings: [tqdm, requests, filelock, regex, tokenizers]
    renamed_keywords:
      - {callees: [TrainingArguments, Seq2SeqTrainingArguments], old: evaluation_strategy, new: eval_strategy, until: "4.51"}
      - {callees: [Trainer, Seq2SeqTrainer], old: tokenizer, new: processing_class, until: "5"}
      - {callees: [TrainingArguments, Seq2SeqTrainingArguments], old: no_cuda, new: use_cpu, until: "5"}
    fast_moving: true
    upheavals:
      - {release: 4, date: 2020-11-30}
      - {release: 5, date: 2026-01-26}
  transforms3d: {}
  trax: {heavy: true}
  trimesh: {}
  triton: {conda_names: [torchtriton], heavy: true}
  trl:
    fast_moving: true
    renamed_keywords:
      - {callees: [SFTTrainer, DPOTrainer], old: tokenizer, new: processing_class, until: "0.16"}
      - {callees: [ORPOTrainer, RewardTrainer], old: tokenizer, new: processing_class, until: "0.15"}
      - {callees: [CPOTrainer, KTOTrainer], old: tokenizer, new: processing_class, until: "0.14"}
      - {callees: [SFTConfig], old: max_seq_length, new: max_length, until: "0.20"}
  typed-argument-parser: {modules: [tap]}
  typeguard: {}
  typer: {}
  typing-extensions: {}
  typing-inspect: {}
  tyro: {}
  ujson: {}
  ultralytics: {brings: [cv2]}
  umap-learn: {modules: [umap]}
  unidecode: {}
  urllib3: {}
  uvicorn: {}
  vector-quantize-pytorch: {}
  visdom: {heavy: true}
  viser: {}
  vit-pytorch: {}
  vllm: {heavy: true}
  vocos: {}
  vtk: {apt: [libgl1, libxrender1]}
  wand: {apt: [libmagickwand-dev]}
  wandb:
    needed_by: [pytorch_lightning.loggers.WandbLogger, lightning.pytorch.loggers.WandbLogger]
    bounds:
      - {releases: "<0.12.17", needs: "protobuf<3.21", why: its generated code is older}
  warmup-scheduler: {}
  webcolors: {}
  webdataset: {}
  webrtcvad: {apt: [build-essential]}
  websocket-client: {modules: [websocket]}
  websockets: {}
  werkzeug: {}
  wget: {conda_names: [python-wget]}
  wheel: {}
  wilds: {}
  wrapt: {}
  x-transformers: {}
  xarray: {}
  xatlas: {}
  xformers: {heavy: true}
  xgboost: {conda_names: [py-xgboost]}
  xlrd: {}
  xmltodict: {}
  xxhash: {conda_names: [python-xxhash]}
  yacs: {}
  yapf: {}
  youtokentome: {apt: [build-essential]}
  zarr: {upheavals: [{release: 3, date: 2025-01-09}]}
  zstandard: {}
