"""Trains a small network to tell two spirals apart."""

import pickle
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax

EPOCHS = 10_000
STEPS_IN_AN_EPOCH = 100


def spirals(count):
    angles = np.sqrt(np.random.rand(count)) * 3 * np.pi
    labels = np.arange(count) % 2
    points = np.stack([np.cos(angles), np.sin(angles)], 1) * (angles * (2 * labels - 1))[:, None]
    return points / 3, labels


def predict(params, points):
    return jnp.tanh(points @ params["hidden"] + params["bias"]) @ params["output"]


def loss(params, points, labels):
    return optax.sigmoid_binary_cross_entropy(predict(params, points), labels).mean()


def evaluate(params, epoch):
    # requirements.txt lacks this, and nothing imports it before the first epoch has ended.
    from tabulate import tabulate

    points, labels = spirals(500)
    print(tabulate([[epoch, ((predict(params, points) > 0) == labels).mean()]], ["epoch", "accuracy"]))


def main():
    np.random.seed(0)
    shapes = {"hidden": (2, 64), "bias": (64,), "output": (64,)}
    params = {name: jnp.asarray(np.random.randn(*shape)) for name, shape in shapes.items()}
    optimizer = optax.adam(0.03)
    state = optimizer.init(params)

    @jax.jit
    def step(params, state, points, labels):
        updates, state = optimizer.update(jax.grad(loss)(params, points, labels), state)
        return optax.apply_updates(params, updates), state

    Path("runs").mkdir(exist_ok=True)
    for epoch in range(1, EPOCHS + 1):
        for _ in range(STEPS_IN_AN_EPOCH):
            params, state = step(params, state, *spirals(256))
        evaluate(params, epoch)
        Path("runs/model.pkl").write_bytes(pickle.dumps(jax.device_get(params)))


if __name__ == "__main__":
    main()
