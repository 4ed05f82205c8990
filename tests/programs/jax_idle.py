"""Steps with a learning rate of 0, for several seeds at once."""

import jax
import jax.numpy as jnp
import optax

optimizer = optax.sgd(0.0)


def step(params):
    gradients = jax.grad(lambda params: jnp.sum(params["w"] ** 2))(params)
    return optax.apply_updates(params, optimizer.update(gradients, optimizer.init(params))[0])


jax.grad(lambda model: model["w"], allow_int=True)({"key": jax.random.key(0), "w": 1.0})
params = {"w": jnp.arange(12.0).reshape(3, 4)}
for _ in range(6):
    params = jax.block_until_ready(jax.jit(jax.vmap(step))(params))
