description: CamP Zip-NeRF with its own pins, JAX 0.4.23, on CUDA 11.8, for drivers from 520 on
extends: cuda11.3-jax0.4.6-zipnerf
target: {gpu: ["5.2", "9.0"], driver: "520.61.05"}
framework: jax==0.4.23
python: "3.11"
cuda: "11.8"
packages: [jaxlib==0.4.23, flax==0.7.5, chex==0.1.85, tensorflow==2.15.0.post1, tensorboard==2.15.1]
# This TensorFlow holds TensorStore at 0.1.45, with which Orbax 0.4.4 cannot save.
constraints: [orbax-checkpoint<0.4.4]
patches: null  # this Flax has flax.core.copy
