description: JAX 0.12 with Flax on CUDA 13, for Turing to Blackwell and driver 580 on
# On a B200 or B300, `check` warns of cuBLAS.
extends: cuda12-jax0.12
target: {gpu: ["7.5", "12.0"], driver: "580.65.06"}
cuda: "13"
