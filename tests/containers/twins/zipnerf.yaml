description: The Zip-NeRF profile with the nearest jaxlib that conda-forge has, for the CPU
extends: cuda11.3-jax0.4.6-zipnerf
framework: jax==0.4.3
cuda: none
conda: [jaxlib=0.4.3=cpu*]
packages: [jaxlib==0.4.3, chex==0.1.6]
