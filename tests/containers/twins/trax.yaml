description: The Trax profile with the nearest jaxlib that conda-forge has, for the CPU
extends: titanx-cuda11.2-trax1.3.8
framework: jax==0.2.26
python: "3.9"
cuda: none
conda: [jaxlib=0.1.75]
packages: [jaxlib==0.1.75]
