description: JAX on a GH200
framework: jax==0.4.35
target: {gpu: GH200, driver: "550"}
platform: linux/arm64
python: "3.11"
as_of: 2024-11-15
packages: [tabulate, toml]
