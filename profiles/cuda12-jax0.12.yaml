description: JAX 0.12 with Flax on CUDA 12, for Pascal to Blackwell and driver 525 on
# One Maxwell GPU works too, but NCCL cannot join several. On a B200 or B300, `check` warns of cuBLAS.
target: {gpu: ["5.2", "12.0"]}
framework: jax==0.12.1
cuda: "12"
as_of: 2026-12-24
packages: [flax, optax, orbax-checkpoint]
smoke: {imports: [flax.nnx, optax]}
