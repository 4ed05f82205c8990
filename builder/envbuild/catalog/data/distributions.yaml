# What is known of each Python distribution. The fields are described in docs/catalog.md.
sources:
  removed: the changelogs of JAX and Flax; NumPy's _expired_attrs_2_0.py and __init__.py; the release notes of the others
  modules: the top-level folders in the wheels
  others: the packages' own metadata on PyPI and conda-forge
# Where several hold one module, the usual one comes first.
distributions:
  absl-py: {modules: [absl]}
  annoy: {apt: [build-essential]}
  apex: {built_against_torch: true}
  beautifulsoup4: {modules: [bs4]}
  biopython: {modules: [Bio]}
  box2d-py: {apt: [build-essential]}
  brotli: {conda_names: [brotli-python]}
  chex: {fast_moving: true}
  cython-bbox: {apt: [build-essential]}
  d4rl: {apt: [build-essential, libosmesa6-dev, libgl1, patchelf]}
  dask: {conda_names: [dask-core]}
  datasets: {brings: [tqdm, pandas, pyarrow]}
  detectron2: {built_against_torch: true}
  diffusers: {fast_moving: true}
  dlib: {apt: [build-essential]}
  dm-haiku: {modules: [haiku], fast_moving: true}
  dm-sonnet: {modules: [sonnet]}
  dm-tree: {modules: [tree]}
  faiss-cpu: {modules: [faiss], conda_names: [faiss]}
  faiss-gpu: {modules: [faiss]}
  fasttext: {apt: [build-essential]}
  ffmpeg: {apt: [ffmpeg], means_program: true, modules: []}
  ffmpeg-python: {modules: [ffmpeg], apt: [ffmpeg]}
  flash-attn: {built_against_torch: true}
  flax:
    brings: [optax, msgpack]
    fast_moving: true
    removed:
      - {release: 0.4.0, apis: {flax.nn: flax.linen, flax.deprecated: flax.linen}}
      - {release: 0.6.0, apis: {flax.optim: optax}}
  gin-config: {modules: [gin]}
  gitpython: {modules: [git]}
  graphviz: {conda_names: [python-graphviz]}
  gym: {fast_moving: true}
  huggingface-hub:
    fast_moving: true
    removed:
      - {release: 0.26, apis: {huggingface_hub.cached_download: huggingface_hub.hf_hub_download}}
  hydra-core: {modules: [hydra]}
  imageio: {brings: [PIL]}
  insightface: {apt: [build-essential]}
  ipython: {modules: [IPython]}
  jax:
    fast_moving: true
    removed:
      - {release: 0.2.21, apis: {jax.api: jax, jax.partial: functools.partial}}
      - {release: 0.3.2, apis: {jax.ops.index_update: "x.at[i].set(y)", jax.ops.index_add: "x.at[i].add(y)",
         jax.ops.index: jax.numpy.index_exp}}
      - {release: 0.3.15, apis: {jax.test_util.JaxTestCase: ""}}
      - {release: 0.3.16, apis: {jax.tree_multimap: jax.tree_util.tree_map, jax.tree_util.tree_multimap: jax.tree_util.tree_map,
         jax.experimental.stax: jax.example_libraries.stax, jax.experimental.optimizers: jax.example_libraries.optimizers,
         jax.experimental.loops: "", jax.mask: ""}}
      - {release: 0.3.18, apis: {jax.soft_pmap: ""}}
      - {release: 0.4.9, apis: {jax.numpy.msort: "jax.numpy.sort(a, axis=0)"}}
      - {release: 0.4.11, apis: {jax.experimental.PartitionSpec: jax.sharding.PartitionSpec,
         jax.experimental.maps.Mesh: jax.sharding.Mesh}}
      - {release: 0.4.14, apis: {jax.numpy.DeviceArray: jax.Array, jax.interpreters.xla.DeviceArray: jax.Array,
         jax.ShapedArray: jax.core.ShapedArray, jax.xla: jax.interpreters.xla, jax.pxla: jax.interpreters.pxla,
         jax.interpreters.pxla.ShardedDeviceArray: jax.Array}}
      - {release: 0.4.16, apis: {jax.lax.prod: math.prod, jax.numpy.product: jax.numpy.prod, jax.numpy.alltrue: jax.numpy.all}}
      - {release: 0.4.17, apis: {jax.abstract_arrays: jax.core}}
      - {release: 0.4.24, apis: {jax.random.PRNGKeyArray: jax.Array, jax.random.KeyArray: jax.Array,
         jax.linear_util: jax.extend.linear_util, jax.prng: jax.extend.random, jax.tree_util.register_keypaths: "",
         jax.scipy.linalg.tril: jax.numpy.tril}}
      - {release: 0.4.25, apis: {jax.config.config: "`from jax import config`"}}
      - {release: 0.4.29, apis: {jax.nn.normalize: jax.nn.standardize, jax.lax.tie_in: ""}}
      - {release: 0.4.31, apis: {jax.random.shuffle: jax.random.permutation, jax.experimental.maps: shard_map}}
      - {release: 0.4.34, apis: {jax.xla_computation: "jax.jit(f).lower(...)"}}
      - {release: 0.4.35, apis: {jax.experimental.host_callback: jax.experimental.io_callback}}
      - {release: 0.4.36, apis: {jax.clear_backends: "", jax.experimental.export: jax.export}}
      - {release: 0.6.0, apis: {jax.tree_map: jax.tree_util.tree_map, jax.tree_leaves: jax.tree_util.tree_leaves,
         jax.tree_flatten: jax.tree_util.tree_flatten, jax.tree_unflatten: jax.tree_util.tree_unflatten,
         jax.core.Primitive: jax.extend.core.Primitive}}
      - {release: 0.7.0, apis: {jax.extend.ffi: jax.ffi, jax.lax.infeed: "", jax.lax.outfeed: ""}}
      - {release: 0.8.0, apis: {jax.util: ""}}
      - {release: 0.10.0, apis: {jax.device_put_replicated: jax.device_put, jax.device_put_sharded: jax.device_put}}
  jaxlib: {fast_moving: true}
  jupyter: {brings: [IPython]}
  keras:
    conda_names: [keras-gpu]
    fast_moving: true
    removed:
      - {release: 2.13, apis: {keras.engine: keras}}
  lap: {apt: [build-essential]}
  librosa: {apt: [libsndfile1]}
  matplotlib: {modules: [matplotlib, mpl_toolkits], conda_names: [matplotlib-base], brings: [PIL, dateutil]}
  mediapy: {apt: [ffmpeg], brings: [PIL, matplotlib]}
  ml-collections: {brings: [yaml]}
  mmcv-full: {built_against_torch: true}
  mpi4py: {apt: [build-essential, libopenmpi-dev]}
  msgpack: {conda_names: [msgpack-python]}
  mujoco-py: {apt: [build-essential, libosmesa6-dev, libgl1, patchelf]}
  numpy:
    fast_moving: true
    removed:
      - {release: 1.24, apis: {numpy.float: float, numpy.int: int, numpy.object: object, numpy.str: str, numpy.complex: complex,
         numpy.typeDict: numpy.sctypeDict}}
      - {release: 2.0, apis: {numpy.float_: numpy.float64, numpy.complex_: numpy.complex128, numpy.string_: numpy.bytes_,
         numpy.unicode_: numpy.str_, numpy.NaN: numpy.nan, numpy.Inf: numpy.inf, numpy.infty: numpy.inf, numpy.NINF: "-numpy.inf",
         numpy.issubsctype: numpy.issubdtype, numpy.asfarray: numpy.asarray, numpy.find_common_type: numpy.result_type,
         numpy.alltrue: numpy.all, numpy.mat: numpy.asmatrix}}
  omegaconf: {brings: [yaml]}
  onnxruntime: {modules: [onnxruntime]}
  onnxruntime-gpu: {modules: [onnxruntime]}
  opencv-python: {modules: [cv2], misnamed_as: [cv2], apt: [libgl1, libglib2.0-0, libsm6, libxext6, libxrender1]}
  opencv-contrib-python: {modules: [cv2], apt: [libgl1, libglib2.0-0, libsm6, libxext6, libxrender1]}
  opencv-contrib-python-headless: {modules: [cv2]}
  opencv-python-headless: {modules: [cv2], conda_names: [opencv, py-opencv]}
  optax: {brings: [chex], fast_moving: true}
  orbax-checkpoint: {modules: [orbax], fast_moving: true}
  orbax: {modules: [orbax]}
  ott-jax: {modules: [ott]}
  pandas: {fast_moving: true}
  pesq: {apt: [build-essential]}
  pillow:
    modules: [PIL]
    misnamed_as: [pil]
    fast_moving: true
    removed:
      - {release: 10.0, apis: {PIL.Image.ANTIALIAS: PIL.Image.LANCZOS, PIL.Image.LINEAR: PIL.Image.BILINEAR}}
  protobuf: {modules: [google]}
  pybullet: {apt: [build-essential]}
  pycocotools: {apt: [build-essential]}
  pydub: {apt: [ffmpeg]}
  pyopengl: {modules: [OpenGL]}
  pyqt5: {conda_names: [pyqt]}
  python:
    modules: []
    removed:
      - {release: 3.10, apis: {collections.Mapping: collections.abc.Mapping,
         collections.MutableMapping: collections.abc.MutableMapping, collections.Iterable: collections.abc.Iterable,
         collections.Sequence: collections.abc.Sequence, collections.Callable: collections.abc.Callable}}
      - {release: 3.11, apis: {inspect.getargspec: inspect.getfullargspec}}
      - {release: 3.12, apis: {imp: importlib, pkgutil.ImpImporter: importlib}}
  python-dateutil: {modules: [dateutil]}
  python-dotenv: {modules: [dotenv]}
  pytorch-lightning:
    brings: [tqdm, yaml]
    fast_moving: true
    removed:
      - {release: 1.5, apis: {pytorch_lightning.metrics: torchmetrics}}
      - {release: 2.0, apis: {pytorch_lightning.utilities.distributed: pytorch_lightning.utilities.rank_zero}}
  pytorch3d: {built_against_torch: true}
  pyworld: {apt: [build-essential]}
  pyyaml: {modules: [yaml]}
  scikit-image: {modules: [skimage], misnamed_as: [skimage], brings: [PIL, imageio], fast_moving: true}
  scikit-learn: {modules: [sklearn], misnamed_as: [sklearn], fast_moving: true}
  scikit-video: {apt: [ffmpeg]}
  scipy:
    fast_moving: true
    removed:
      - {release: 1.3, apis: {scipy.misc.imread: imageio.imread, scipy.misc.imsave: imageio.imwrite,
         scipy.misc.imresize: PIL.Image.resize}}
  seaborn: {conda_names: [seaborn-base]}
  setuptools: {modules: [setuptools, pkg_resources]}
  soundfile: {apt: [libsndfile1]}
  tables: {conda_names: [pytables]}
  taming-transformers: {modules: [taming]}
  tensorboard: {brings: [requests]}
  tensorflow:
    modules: [tensorflow]
    fast_moving: true
    removed:
      - {release: 2.0, apis: {tensorflow.contrib: ""}}
      - {release: 2.0, moved_to: tensorflow.compat.v1, apis: {tensorflow.Session: "", tensorflow.InteractiveSession: "",
         tensorflow.placeholder: "", tensorflow.ConfigProto: "", tensorflow.GPUOptions: "", tensorflow.GraphDef: "",
         tensorflow.GraphKeys: "", tensorflow.get_variable: "", tensorflow.variable_scope: "", tensorflow.get_default_graph: "",
         tensorflow.reset_default_graph: "", tensorflow.global_variables_initializer: "", tensorflow.trainable_variables: "",
         tensorflow.set_random_seed: "", tensorflow.random_normal: "", tensorflow.random_uniform: "",
         tensorflow.truncated_normal: "", tensorflow.log: "", tensorflow.app: "", tensorflow.flags: "", tensorflow.gfile: "",
         tensorflow.logging: "", tensorflow.layers: "", tensorflow.enable_eager_execution: "", tensorflow.to_float: "",
         tensorflow.assign: "", tensorflow.python_io: "", tensorflow.train.AdamOptimizer: "",
         tensorflow.train.GradientDescentOptimizer: "", tensorflow.train.Saver: "", tensorflow.summary.FileWriter: ""}}
      - {release: 2.16, apis: {tensorflow.estimator: Keras}}
  tensorflow-cpu: {modules: [tensorflow]}
  tensorflow-datasets: {brings: [tqdm, requests]}
  tensorflow-gpu: {modules: [tensorflow]}
  tinycudann: {built_against_torch: true}
  torch:
    conda_names: [pytorch, pytorch-gpu, pytorch-cpu]
    fast_moving: true
    removed:
      - {release: 1.8, apis: {torch.rfft: torch.fft.rfft, torch.irfft: torch.fft.irfft}}
      - {release: 1.9, apis: {torch._six.container_abcs: collections.abc}}
      - {release: 1.13, apis: {torch.solve: torch.linalg.solve, torch.eig: torch.linalg.eig, torch.lstsq: torch.linalg.lstsq}}
      - {release: 2.0, apis: {torch._six: "", torch.symeig: torch.linalg.eigh}}
  torch-cluster: {built_against_torch: true}
  torch-geometric: {conda_names: [pyg]}
  torch-scatter: {conda_names: [pytorch-scatter], built_against_torch: true}
  torch-sparse: {built_against_torch: true}
  torch-spline-conv: {built_against_torch: true}
  torchaudio: {fast_moving: true}
  torchtext: {fast_moving: true}
  torchvision:
    brings: [PIL]
    fast_moving: true
    removed:
      - {release: 0.11, apis: {torchvision.models.utils: torch.hub}}
      - {release: 0.17, apis: {torchvision.transforms.functional_tensor: torchvision.transforms.functional}}
  transformers: {brings: [tqdm, requests, filelock, regex, tokenizers], fast_moving: true}
  triton: {conda_names: [torchtriton]}
