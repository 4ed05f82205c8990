# What repositories' dependency files name, for `init`. Names may have wildcards.
sources:
  all: the packages' own metadata on PyPI and conda-forge
frameworks:
  torch:
    # Packages whose presence shows the framework, where nothing names it.
    implied_by: [torchvision, torchaudio, pytorch-lightning, lightning, timm, accelerate, diffusers, transformers]
    # Pins that hold for one release of the framework only.
    tied: [torchvision, torchaudio, torchtext, torchdata, triton, xformers, functorch, numpy, typing-extensions]
  jax:
    implied_by: [jaxlib, flax, dm-haiku, optax, equinox, trax]
    tied: [jaxlib, flax, optax, chex, orbax, orbax-checkpoint, dm-haiku, equinox, distrax, rlax, ml-dtypes, numpy, scipy, tensorflow-probability]
    # These reach into the framework and declare no upper bound, so they are dated by its release.
    companions: [flax, optax, chex, orbax-checkpoint, dm-haiku, equinox]
    companions_follow_in_days: 30
  tensorflow:
    implied_by: [keras, tensorflow-hub, tensorflow-text, tf-agents, tf-slim, dm-sonnet, tensorflow-addons]
    tied: [tensorboard, tensorflow-estimator, tensorflow-text, tensorflow-probability, tensorflow-addons, tensorflow-io*, keras, keras-nightly,
      tf-keras, numpy, protobuf, gast, flatbuffers, absl-py, h5py, grpcio, wrapt, typing-extensions, ml-dtypes]
    companions: [tensorflow-probability, tensorflow-addons, tensorflow-hub, tensorflow-datasets, tf-agents]
    companions_follow_in_days: 120
# The plan supplies these.
cuda: [cuda, cuda-toolkit, cudatoolkit, cudatoolkit-dev, cudnn, nccl, pytorch-cuda, cuda-cudart*, cuda-cupti*, cuda-libraries*, cuda-nv*, cuda-runtime,
  cuda-version, cuda-cccl*, cuda-compiler, libcu*, libnpp*, libnv*, "nvidia-*-cu1?", nvidia-cublas, nvidia-cuda-*, nvidia-cufft, nvidia-cufile, nvidia-curand,
  nvidia-cusolver, nvidia-cusparse, nvidia-nvjitlink, nvidia-nvtx, nvidia-nvvm, "jax-cuda1?-*"]
# They belong to a distribution, to conda or to another operating system, and turn up in freezes and exports.
system: [pip, conda, conda-*, anaconda*, mamba, python-abi, pkg-resources, apturl, brlapi, cloud-init, command-not-found, cupshelpers, dbus-python, defer,
  distro-info, language-selector, louis, macaroonbakery, netifaces, pycups, pygobject, python-apt, python-debian, screen-resolution-extra, sos,
  ssh-import-id, systemd-python, ubuntu-*, ufw, unattended-upgrades, usb-creator, xkit, appnope, pywin32, pypiwin32, pywinpty, wincertstore, win-inet-pton,
  mkl-fft, mkl-random, mkl-service, numpy-base, pytorch-mutex, cpuonly, tensorflow-base, tensorflow-macos, tensorflow-metal, "libtpu*"]
# Each torchvision is for one torch: 0.N.P for 1.(N-1).P, and from 0.15 on for 2.(N-15).P. These are the exceptions.
torchvision: {0.8.1: 1.7.0, 0.8.2: 1.7.1, 0.11.1: 1.10.0, 0.11.2: 1.10.1, 0.11.3: 1.10.2, 0.15.1: 2.0.0, 0.15.2: 2.0.1}
# In a conda environment, these are kept as conda packages.
conda_programs: [ffmpeg, imagemagick, git, git-lfs, cmake, ninja, make, graphviz, nodejs, colmap, openmpi, mpich, sox, swig, wget, curl, unzip, openmm, pdbfixer]
# And these are what its Python packages were linked against.
conda_libraries: ["-*", "lib*-ng", libblas, libcblas, liblapack, libopenblas, libffi, libgcc*, libgomp, libpng, libtiff, libjpeg*, libuv, libwebp*, libzlib, libstdcxx*, "ld-impl-*",
  blas, openblas, mkl, intel-openmp, llvm-openmp, ca-certificates, openssl, ncurses, readline, sqlite, tk, xz, zlib, zstd, bzip2, jpeg, freetype, lame, x264, openh264, gnutls, nettle, gmp, tzdata, hdf5,
  "gcc*", "gxx*", "*-compiler", compilers]
# Nearly every stack has these, so an import of one needs no declaration.
always_there: [numpy, scipy, six, absl, packaging, typing_extensions, setuptools, pkg_resources, google]
