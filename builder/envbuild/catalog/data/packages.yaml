# Python packages around the frameworks. The fields are described in docs/catalog.md.
sources:
  removed: the changelogs of JAX and Flax; NumPy's _expired_attrs_2_0.py and __init__.py; the release notes of the others
  modules: the top-level folders in the wheels
  system_libraries: the file lists of Debian 12 and Ubuntu 22.04
# `removed` is the first release without them.
removed:
  - {package: jax, removed: 0.2.21, apis: {jax.api: jax, jax.partial: functools.partial}}
  - {package: jax, removed: 0.3.2, apis: {jax.ops.index_update: "x.at[i].set(y)", jax.ops.index_add: "x.at[i].add(y)", jax.ops.index: jax.numpy.index_exp}}
  - {package: jax, removed: 0.3.15, apis: {jax.test_util.JaxTestCase: ""}}
  - package: jax
    removed: 0.3.16
    apis: {jax.tree_multimap: jax.tree_util.tree_map, jax.tree_util.tree_multimap: jax.tree_util.tree_map,
      jax.experimental.stax: jax.example_libraries.stax, jax.experimental.optimizers: jax.example_libraries.optimizers,
      jax.experimental.loops: "", jax.mask: ""}
  - {package: jax, removed: 0.3.18, apis: {jax.soft_pmap: ""}}
  - {package: jax, removed: 0.4.9, apis: {jax.numpy.msort: "jax.numpy.sort(a, axis=0)"}}
  - {package: jax, removed: 0.4.11, apis: {jax.experimental.PartitionSpec: jax.sharding.PartitionSpec, jax.experimental.maps.Mesh: jax.sharding.Mesh}}
  - package: jax
    removed: 0.4.14
    apis: {jax.numpy.DeviceArray: jax.Array, jax.interpreters.xla.DeviceArray: jax.Array, jax.ShapedArray: jax.core.ShapedArray,
      jax.xla: jax.interpreters.xla, jax.pxla: jax.interpreters.pxla, jax.interpreters.pxla.ShardedDeviceArray: jax.Array}
  - {package: jax, removed: 0.4.16, apis: {jax.lax.prod: math.prod, jax.numpy.product: jax.numpy.prod, jax.numpy.alltrue: jax.numpy.all}}
  - {package: jax, removed: 0.4.17, apis: {jax.abstract_arrays: jax.core}}
  - package: jax
    removed: 0.4.24
    apis: {jax.random.PRNGKeyArray: jax.Array, jax.random.KeyArray: jax.Array, jax.linear_util: jax.extend.linear_util,
      jax.prng: jax.extend.random, jax.tree_util.register_keypaths: "", jax.scipy.linalg.tril: jax.numpy.tril}
  - {package: jax, removed: 0.4.25, apis: {jax.config.config: "`from jax import config`"}}
  - {package: jax, removed: 0.4.29, apis: {jax.nn.normalize: jax.nn.standardize, jax.lax.tie_in: ""}}
  - {package: jax, removed: 0.4.31, apis: {jax.random.shuffle: jax.random.permutation, jax.experimental.maps: shard_map}}
  - {package: jax, removed: 0.4.34, apis: {jax.xla_computation: "jax.jit(f).lower(...)"}}
  - {package: jax, removed: 0.4.35, apis: {jax.experimental.host_callback: jax.experimental.io_callback}}
  - {package: jax, removed: 0.4.36, apis: {jax.clear_backends: "", jax.experimental.export: jax.export}}
  - package: jax
    removed: 0.6.0
    apis: {jax.tree_map: jax.tree_util.tree_map, jax.tree_leaves: jax.tree_util.tree_leaves, jax.tree_flatten: jax.tree_util.tree_flatten,
      jax.tree_unflatten: jax.tree_util.tree_unflatten, jax.core.Primitive: jax.extend.core.Primitive}
  - {package: jax, removed: 0.7.0, apis: {jax.extend.ffi: jax.ffi, jax.lax.infeed: "", jax.lax.outfeed: ""}}
  - {package: jax, removed: 0.8.0, apis: {jax.util: ""}}
  - {package: jax, removed: 0.10.0, apis: {jax.device_put_replicated: jax.device_put, jax.device_put_sharded: jax.device_put}}
  - {package: flax, removed: 0.4.0, apis: {flax.nn: flax.linen, flax.deprecated: flax.linen}}
  - {package: flax, removed: 0.6.0, apis: {flax.optim: optax}}
  - {package: tensorflow, removed: "2.0", apis: {tensorflow.contrib: ""}}
  - package: tensorflow
    removed: "2.0"
    moved_to: tensorflow.compat.v1
    apis: {tensorflow.Session: "", tensorflow.InteractiveSession: "", tensorflow.placeholder: "", tensorflow.ConfigProto: "",
      tensorflow.GPUOptions: "", tensorflow.GraphDef: "", tensorflow.GraphKeys: "", tensorflow.get_variable: "",
      tensorflow.variable_scope: "", tensorflow.get_default_graph: "", tensorflow.reset_default_graph: "",
      tensorflow.global_variables_initializer: "", tensorflow.trainable_variables: "", tensorflow.set_random_seed: "",
      tensorflow.random_normal: "", tensorflow.random_uniform: "", tensorflow.truncated_normal: "", tensorflow.log: "",
      tensorflow.app: "", tensorflow.flags: "", tensorflow.gfile: "", tensorflow.logging: "", tensorflow.layers: "",
      tensorflow.enable_eager_execution: "", tensorflow.to_float: "", tensorflow.assign: "", tensorflow.python_io: "",
      tensorflow.train.AdamOptimizer: "", tensorflow.train.GradientDescentOptimizer: "", tensorflow.train.Saver: "",
      tensorflow.summary.FileWriter: ""}
  - {package: tensorflow, removed: "2.16", apis: {tensorflow.estimator: Keras}}
  - {package: keras, removed: "2.13", apis: {keras.engine: keras}}
  - {package: torch, removed: "1.8", apis: {torch.rfft: torch.fft.rfft, torch.irfft: torch.fft.irfft}}
  - {package: torch, removed: "1.9", apis: {torch._six.container_abcs: collections.abc}}
  - {package: torch, removed: "1.13", apis: {torch.solve: torch.linalg.solve, torch.eig: torch.linalg.eig, torch.lstsq: torch.linalg.lstsq}}
  - {package: torch, removed: "2.0", apis: {torch._six: "", torch.symeig: torch.linalg.eigh}}
  - {package: torchvision, removed: "0.11", apis: {torchvision.models.utils: torch.hub}}
  - {package: torchvision, removed: "0.17", apis: {torchvision.transforms.functional_tensor: torchvision.transforms.functional}}
  - {package: pytorch-lightning, removed: "1.5", apis: {pytorch_lightning.metrics: torchmetrics}}
  - {package: pytorch-lightning, removed: "2.0", apis: {pytorch_lightning.utilities.distributed: pytorch_lightning.utilities.rank_zero}}
  - {package: huggingface-hub, removed: "0.26", apis: {huggingface_hub.cached_download: huggingface_hub.hf_hub_download}}
  - {package: numpy, removed: "1.24", apis: {numpy.float: float, numpy.int: int, numpy.object: object, numpy.str: str, numpy.complex: complex, numpy.typeDict: numpy.sctypeDict}}
  - package: numpy
    removed: "2.0"
    apis: {numpy.float_: numpy.float64, numpy.complex_: numpy.complex128, numpy.string_: numpy.bytes_, numpy.unicode_: numpy.str_,
      numpy.NaN: numpy.nan, numpy.Inf: numpy.inf, numpy.infty: numpy.inf, numpy.NINF: "-numpy.inf", numpy.issubsctype: numpy.issubdtype,
      numpy.asfarray: numpy.asarray, numpy.find_common_type: numpy.result_type, numpy.alltrue: numpy.all, numpy.mat: numpy.asmatrix}
  - {package: scipy, removed: "1.3", apis: {scipy.misc.imread: imageio.imread, scipy.misc.imsave: imageio.imwrite, scipy.misc.imresize: PIL.Image.resize}}
  - {package: pillow, removed: "10.0", apis: {PIL.Image.ANTIALIAS: PIL.Image.LANCZOS, PIL.Image.LINEAR: PIL.Image.BILINEAR}}
  - {package: python, removed: "3.10", apis: {collections.Mapping: collections.abc.Mapping, collections.MutableMapping: collections.abc.MutableMapping, collections.Iterable: collections.abc.Iterable, collections.Sequence: collections.abc.Sequence, collections.Callable: collections.abc.Callable}}
  - {package: python, removed: "3.11", apis: {inspect.getargspec: inspect.getfullargspec}}
  - {package: python, removed: "3.12", apis: {imp: importlib, pkgutil.ImpImporter: importlib}}
# A name that is missing from one of these has most likely been moved or removed.
fast_moving: [jax, jaxlib, flax, optax, chex, orbax-checkpoint, dm-haiku, tensorflow, keras, torch, torchvision, torchaudio, torchtext,
  pytorch-lightning, transformers, diffusers, huggingface-hub, numpy, scipy, scikit-learn, scikit-image, pandas, pillow, gym]
# Modules whose package has another name. The first is the usual one.
modules:
  {absl: [absl-py], Bio: [biopython], bs4: [beautifulsoup4], cv2: [opencv-python, opencv-python-headless, opencv-contrib-python, opencv-contrib-python-headless, opencv],
   dateutil: [python-dateutil], dotenv: [python-dotenv], faiss: [faiss-cpu, faiss-gpu], ffmpeg: [ffmpeg-python], gin: [gin-config], git: [gitpython],
   google: [protobuf], haiku: [dm-haiku], hydra: [hydra-core], IPython: [ipython, jupyter], mpl_toolkits: [matplotlib],
   onnxruntime: [onnxruntime, onnxruntime-gpu], OpenGL: [pyopengl], orbax: [orbax-checkpoint, orbax], ott: [ott-jax], PIL: [pillow],
   pkg_resources: [setuptools], skimage: [scikit-image], sklearn: [scikit-learn], sonnet: [dm-sonnet], taming: [taming-transformers],
   tensorflow: [tensorflow, tensorflow-cpu, tensorflow-gpu], tree: [dm-tree], yaml: [pyyaml]}
system_libraries:
  {libGL: libgl1, libEGL: libegl1, libGLU: libglu1-mesa, libOSMesa: libosmesa6, libglib-2.0: libglib2.0-0, libgthread-2.0: libglib2.0-0,
   libSM: libsm6, libICE: libice6, libX11: libx11-6, libXext: libxext6, libXrender: libxrender1, libxcb: libxcb1, libgomp: libgomp1,
   libsndfile: libsndfile1, libz: zlib1g, libnuma: libnuma1, libibverbs: libibverbs1, libusb-1.0: libusb-1.0-0}
