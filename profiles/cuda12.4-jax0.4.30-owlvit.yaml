description: Scenic's OWL-ViT with JAX 0.4.30 on CUDA 12.4, for an RTX 3090 with driver 550
target: {gpu: RTX 3090, driver: "550.54.14"}
framework: jax==0.4.30
python: "3.10"
cuda: {version: "12.4", cudnn: 9.1.0.70}
as_of: 2024-07-25
# Scenic is used from /src, since its setup.py downloads a file and takes optax from a moving branch.
packages:
  - flax
  - optax
  - clu
  - ml-collections
  - immutabledict
  - tensorflow  # for data
  - tensorflow-datasets
  - ott-jax==0.3.1
  - lvis
  - pycocotools
  - scikit-image
  - einops
  - clip @ git+https://github.com/openai/CLIP.git@dcba3cb2e2827b402d2701e7e1c7d9fed8a20ef1
  # CLIP needs torch. This release pins the same CUDA and cuDNN as above, so the image has each once.
  - torch==2.5.1
  - torchvision==0.20.1
  - opencv-python-headless  # in place of the opencv-python that lvis asks for, which needs libGL
constraints: [numpy<2]
exclude: [opencv-python, triton]
source:
  - {git: "https://github.com/google-research/scenic.git", rev: 934c94225d7a23d20dae2fecab5338ef5ef871b0}
  # Imported by OWL-ViT's layers, and named in no requirements file.
  - git: https://github.com/google-research/big_vision.git
    rev: b8dab6e4de3436849415f37c591399c93b1eaf39
    into: third_party/big_vision
patches:
  # With the CUDA plugin, only a compiled function has a cost analysis. Up to JAX 0.4.38 it is a list of one.
  - file: scenic/common_lib/debug_utils.py
    replace: ).cost_analysis()
    with: ).compile().cost_analysis()[0]
    count: 4
  # Removed in JAX 0.4.24.
  - {package: ott-jax, file: ott/initializers/nn/initializers.py, replace: jax.random.PRNGKeyArray, with: jax.Array}
env: {PYTHONPATH: "/src:/src/third_party/big_vision"}
smoke:
  imports: [scenic.projects.owl_vit.main]
  scripts: [checks/scenic_flops.py]
