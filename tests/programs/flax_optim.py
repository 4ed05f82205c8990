"""As JAX code was written in 2021."""

import flax.optim
import flax.serialization
import jax
import jax.numpy as jnp


@jax.jit
def step(optimizer):
    return optimizer.apply_gradient(jax.grad(lambda params: jnp.sum(params["w"] ** 2))(optimizer.target))


# A second derivative passes through the callbacks that watch the first.
jax.jacfwd(jax.grad(lambda params: jnp.sum(params["w"] ** 3)))({"w": jnp.ones(4)})
optimizer = flax.optim.Adam(0.1).create({"w": jnp.ones(4)})
for number in range(1, 10**9):
    optimizer = step(optimizer)
    if number % 50 == 0:
        with open("checkpoint", "wb") as file:
            file.write(flax.serialization.to_bytes(optimizer))
