description: CamP Zip-NeRF with JAX 0.4.6 on CUDA 11.6, for drivers from 510 on
extends: cuda11.3-jax0.4.6-zipnerf
target: {driver: "510.39.01"}
cuda: "11.6"
