description: CamP Zip-NeRF with JAX 0.4.6 on CUDA 11.3, for drivers from 465 on
target: {gpu: ["5.2", "8.6"], driver: "465.19.01"}
framework: jax==0.4.6
python: "3.10"  # the last that TensorFlow 2.10 has wheels for
cuda: "11.3"
as_of: 2024-01-31
packages:
  - jaxlib==0.4.6+cuda11.cudnn82
  # From 0.7, Flax passes Orbax an argument that the Orbax for this JAX lacks, and the first checkpoint fails.
  - flax==0.6.1
  - chex==0.1.7
  - numpy==1.26.3
  - tensorflow==2.10.0  # for data and TensorBoard
  - tensorboard==2.10.1
  - opencv-python-headless==4.9.0.80  # needs no libGL
  - pillow==10.2.0
  - gin-config==0.5.0
  - dm-pix==0.4.2
  - rawpy==0.19.0
  - mediapy==1.2.0
  - immutabledict==4.1.0
  - jaxcam==0.1.1
  - ml_collections
apt: [ffmpeg]  # for mediapy; PyPI's ffmpeg is not the program
source:
  # The last commit before the repository was restructured.
  - {git: "https://github.com/jonbarron/camp_zipnerf.git", rev: 16206bd88f37d5c727976557abfbd9b4fa28bbe1}
  # PyPI's pycolmap is another project.
  - git: https://github.com/rmbrualla/pycolmap.git
    rev: af32dca290811bc083496bc5cdfe4bdfee5914d4
    into: internal/pycolmap
patches:
  # flax.core.copy arrived in Flax 0.6.6.
  - {file: internal/train_utils.py, replace: flax.core.copy, with: flax.core.FrozenDict.copy, count: 3}
env:
  # The code finds pycolmap by a relative path, which holds only when it is started in /src.
  PYTHONPATH: /src:/src/internal/pycolmap:/src/internal/pycolmap/pycolmap
command: >-
  exec python -m train --gin_configs=/src/configs/zipnerf/360.gin
  --gin_bindings="Config.data_dir = '/data'" --gin_bindings="Config.checkpoint_dir = '/workspace/checkpoints'"
smoke: {imports: [train]}
