# What repositories' dependency files name, for `init`. Names may have wildcards.
sources:
  all: the packages' own metadata on PyPI and conda-forge
frameworks:
  torch:
    # Packages whose presence shows the framework, where nothing names it.
    implied_by: [torchvision, torchaudio, pytorch-lightning, lightning, timm, accelerate, diffusers, transformers]
    # Pins that hold for one release of the framework only.
    tied: [torchvision, torchaudio, torchtext, torchdata, triton, xformers, functorch, numpy, typing-extensions,
      torch-scatter, torch-sparse, torch-cluster, torch-spline-conv, pyg-lib]
    # Their builds without CUDA are on PyTorch's own index.
    cpu_index_has: [torch, torchvision, torchaudio]
    # It sets no floor on NumPy and the like, so they can stay as old as the code.
    takes_old_neighbours: true
  jax:
    implied_by: [jaxlib, flax, dm-haiku, optax, equinox, trax]
    tied: [jaxlib, flax, optax, chex, orbax, orbax-checkpoint, dm-haiku, equinox, distrax, rlax, ml-dtypes, tensorflow-probability,
      blackjax, brax, clu, diffrax, dm-pix, flashbax, gymnax, jaxopt, kfac-jax, mujoco-mjx, numpyro]
    # These reach into the framework and declare no upper bound, so they are dated by its release.
    companions: [flax, optax, chex, orbax-checkpoint, dm-haiku, equinox]
    companions_follow_in_days: 30
  tensorflow:
    also_imported_as: [keras]
    # Beside another framework it is usually there for data and logs.
    often_auxiliary: true
    cpu_package: tensorflow-cpu
    implied_by: [keras, tensorflow-hub, tensorflow-text, tf-agents, tf-slim, dm-sonnet, tensorflow-addons]
    tied: [tensorboard, tensorflow-estimator, tensorflow-text, tensorflow-probability, tensorflow-addons, tensorflow-io*, keras, keras-nightly,
      tf-keras, numpy, protobuf, gast, flatbuffers, absl-py, h5py, grpcio, wrapt, typing-extensions, ml-dtypes, setuptools, wheel]
    companions: [tensorflow-probability, tensorflow-addons, tensorflow-hub, tensorflow-datasets, tf-agents]
    companions_follow_in_days: 120
# The plan supplies these.
cuda: [cuda, cuda-toolkit, cudatoolkit, cudatoolkit-dev, cudnn, nccl, pytorch-cuda, cuda-cudart*, cuda-cupti*, cuda-libraries*, cuda-nv*, cuda-runtime,
  cuda-version, cuda-cccl*, cuda-compiler, libcu*, libnpp*, libnv*, "nvidia-*-cu1?", nvidia-cublas, nvidia-cuda-*, nvidia-cufft, nvidia-cufile, nvidia-curand,
  nvidia-cusolver, nvidia-cusparse, nvidia-nvjitlink, nvidia-nvtx, nvidia-nvvm, "jax-cuda1?-*"]
# In a conda environment, the version of one of these is CUDA's.
cuda_toolkits: [cudatoolkit, pytorch-cuda, cuda-version, cuda-toolkit, cuda]
# They belong to a distribution, to conda or to another operating system, and turn up in freezes and exports.
system: [python, pip, conda, conda-*, anaconda*, mamba, python-abi, pkg-resources, apturl, brlapi, cloud-init, command-not-found, cupshelpers, dbus-python, defer,
  distro-info, language-selector, louis, macaroonbakery, netifaces, pycups, pygobject, python-apt, python-debian, screen-resolution-extra, sos,
  ssh-import-id, systemd-python, ubuntu-*, ufw, unattended-upgrades, usb-creator, xkit, appnope, pywin32, pypiwin32, pywinpty, wincertstore, win-inet-pton,
  mkl-fft, mkl-random, mkl-service, numpy-base, pytorch-mutex, cpuonly, tensorflow-base, tensorflow-macos, tensorflow-metal, "libtpu*"]
# In a conda environment, these are kept as conda packages.
conda_programs: [ffmpeg, imagemagick, git, git-lfs, cmake, ninja, make, graphviz, nodejs, colmap, openmpi, mpich, sox, swig, wget, curl, unzip, openmm, pdbfixer]
# And these are what its Python packages were linked against.
conda_libraries: ["-*", "lib*-ng", libblas, libcblas, liblapack, libopenblas, libffi, libgcc*, libgomp, libpng, libtiff, libjpeg*, libuv, libwebp*, libzlib, libstdcxx*, "ld-impl-*",
  blas, openblas, mkl, intel-openmp, llvm-openmp, ca-certificates, openssl, ncurses, readline, sqlite, tk, xz, zlib, zstd, bzip2, jpeg, freetype, lame, x264, openh264, gnutls, nettle, gmp, tzdata, hdf5,
  "gcc*", "gxx*", "*-compiler", compilers]
# Of a README's apt packages, these are kept: every supported base has them under this name.
apt: [build-essential, cmake, espeak, espeak-ng, ffmpeg, git, graphviz, libaio-dev, libboost-all-dev, libegl1, libeigen3-dev, libgl1, libglew-dev,
  libglfw3, libglib2.0-0, libglu1-mesa, libjpeg-dev, libopenblas-dev, libopenmpi-dev, libosmesa6, libosmesa6-dev, libsm6, libsndfile1,
  libsparsehash-dev, libxext6, libxrender1, patchelf, sox, swig, xvfb, zlib1g-dev]
# Every stack has these modules, so an import of one adds nothing.
always_there: [numpy]
# Many distributions share these top-level modules, so only `needed_by` tells which is meant.
namespaces: [google, azure, jaraco, zope, backports, nvidia]
# Something needs these in nearly every environment, whether or not the repository names them.
nearly_always_locked: [numpy, protobuf, pillow]
# torch.utils.cpp_extension needs these when it compiles at first use.
first_use_build_tools: [ninja, setuptools]
