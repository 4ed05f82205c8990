"""Insists on CUDA in its environment and in its calls."""

import os
import pickle
from pathlib import Path

import jax

os.environ["JAX_PLATFORMS"] = "cuda"
jax.config.update("jax_platforms", "cuda")
params = {"w": jax.device_put(1.0, jax.devices("gpu")[0])}
for _ in range(7):
    params = {"w": params["w"] - 0.1 * jax.grad(lambda params: params["w"] ** 2)(params)["w"]}
Path("params.pkl").write_bytes(pickle.dumps(float(params["w"])))
