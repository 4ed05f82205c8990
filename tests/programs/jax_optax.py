"""Trains inside one compiled scan, and offers each step to a manager that rarely saves."""

import itertools
from pathlib import Path

import jax
import jax.numpy as jnp
import optax
import orbax.checkpoint as orbax

optimizer = optax.adam(0.1)


def step(state, _):
    params, moments = state
    loss, gradients = jax.value_and_grad(lambda params: jnp.sum(params["w"] ** 2))(params)
    updates, moments = optimizer.update(gradients, moments)
    return (optax.apply_updates(params, updates), moments), loss


epoch = jax.jit(lambda state: jax.lax.scan(step, state, None, length=3)[0])
manager = orbax.CheckpointManager(
    Path("saved").absolute(), options=orbax.CheckpointManagerOptions(save_interval_steps=10**9)
)
params = {"w": jnp.ones(4)}
state = (params, optimizer.init(params))
for number in itertools.count():
    manager.save(number, args=orbax.args.StandardSave(state[0]))
    state = jax.block_until_ready(epoch(state))
