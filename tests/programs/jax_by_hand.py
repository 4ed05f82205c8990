"""Updates its weights with no optimizer, and saves them with pickle."""

import itertools
import pickle
from pathlib import Path

import jax
import jax.numpy as jnp


def loss(params, x):
    return jnp.mean((x @ params["w"] - x.sum(1)) ** 2)


@jax.jit
def update(params, x):
    return jax.tree_util.tree_map(lambda p, g: p - 0.01 * g, params, jax.grad(loss)(params, x))


params = jax.device_put({"w": jnp.zeros(4)}, jax.devices("gpu")[0])
for step in itertools.count(1):
    params = jax.device_get(update(params, jnp.ones((8, 4))))
    if step % 20 == 0:
        Path("losses.pkl").write_bytes(pickle.dumps([1.0]))
        Path("params.pkl").write_bytes(pickle.dumps(params))
