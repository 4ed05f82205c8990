# Lines that look like errors but are harmless. The fields are described in docs/development.md.
- &harmless
  cause: harmless
  level: harmless
  fix: ""
  match: [TF-TRT Warning, Cannot dlopen some TensorRT libraries]
  says: The warnings about TensorRT are harmless. Training does not use it, and TensorFlow uses the GPU without it.
  example: "TF-TRT Warning: Could not find TensorRT"
  source: the wheel of tensorflow 2.11.0
- <<: *harmless
  match: [successful NUMA node read from SysFS had negative value, could not open file to read NUMA node, Could not identify NUMA node]
  says: The lines about NUMA nodes are harmless.
  example: "successful NUMA node read from SysFS had negative value (-1), but there must be at least one NUMA node"
  source: the wheel of tensorflow 2.11.0
- <<: *harmless
  match: ["Attempting to register factory for plugin", computation placer already registered]
  says: The errors about something being registered already are harmless. Two copies of XLA's start-up code ran.
  example: "Unable to register cuFFT factory: Attempting to register factory for plugin cuFFT when one has already been registered"
  source: the wheel of jax-cuda12-pjrt 0.4.38
- <<: *harmless
  match: [This TensorFlow binary is optimized, oneDNN custom operations are on, Your CPU supports instructions that this TensorFlow binary was not compiled to use]
  says: The notes on CPU instructions are harmless.
  example: "This TensorFlow binary is optimized to use available CPU instructions in performance-critical operations."
  source: the wheel of tensorflow 2.11.0
- <<: *harmless
  match: ["Unable to initialize backend 'rocm'", "Unable to initialize backend 'tpu"]
  says: JAX's notes that it found no ROCm or TPU are harmless.
  example: "Unable to initialize backend 'tpu': INTERNAL: Failed to open libtpu.so"
  source: jax-ml/jax
- <<: *harmless
  match: [DeprecationWarning, "FutureWarning:", is deprecated and will be removed, "is deprecated, use", is deprecated. Please use]
  says: Deprecation warnings are harmless while the versions stay as they are.
  example: "UserWarning: The `lr` argument is deprecated, use `learning_rate` instead."
  source: the wheels of keras 3.4.1 and torch 2.10.0
- <<: *harmless
  match: [AUTO sharding policy will apply DATA sharding policy]
  says: The warning about the sharding policy is harmless. Each worker reads all the data, and keeps its share.
  example: "AUTO sharding policy will apply DATA sharding policy as it failed to apply FILE sharding policy"
  source: the wheel of tensorflow 2.11.0
- <<: *harmless
  match: ["All log messages before absl::InitializeLog() is called", "Local rendezvous is aborting with status: OUT_OF_RANGE", "is not a recognized feature for this target", Delay kernel timed out]
  says: XLA's and TensorFlow's notes on logging, rendezvous, target features and timers are harmless.
  example: "WARNING: All log messages before absl::InitializeLog() is called are written to STDERR"
  source: the wheel of jax-cuda12-pjrt 0.4.38
- <<: *harmless
  match: [The caller indicates that this is not a failure]
  says: The failed allocation that "is not a failure" is harmless. A slower algorithm is used.
  example: "The caller indicates that this is not a failure, but may mean that there could be performance gains"
  source: the wheel of tensorflow 2.11.0
- <<: *harmless
  match: [async_io requires the dev libaio, Please specify the CUTLASS repo directory, sparse_attn requires a torch version]
  says: DeepSpeed's notes on optional operators are harmless, unless the configuration uses those.
  example: "[WARNING] async_io requires the dev libaio .so object and headers but these were not found."
  source: DeepSpeed, which prints it
- <<: *harmless
  match: ["Failed to load image Python extension:"]
  says: torchvision's warning about its image extension is harmless, unless the code uses torchvision.io.
  example: "UserWarning: Failed to load image Python extension: libjpeg.so.9: cannot open shared object file"
  source: the wheel of torchvision 0.20.1
- <<: *harmless
  match: ["TORCH_CUDA_ARCH_LIST is not set, all archs", has a minor version mismatch with the version]
  says: These notes on CUDA are printed by runs that work, too.
  example: "UserWarning: TORCH_CUDA_ARCH_LIST is not set, all archs for visible cards are included for compilation."
  source: the wheel of torch 2.10.0; TensorFlow, which prints it
