"""Takes a step with Trax's own trainer, and fails if the weights have left the default device."""

import os
import sys

# Without a GPU, two host devices stand in: the first for the GPU, and the second for "the CPU".
STAND_IN = os.environ.get("ENVBUILD_SMOKE_DEVICE") == "cpu"
if STAND_IN:
    os.environ["XLA_FLAGS"] = os.environ.get("XLA_FLAGS", "") + " --xla_force_host_platform_device_count=2"


def main():
    import jax
    import numpy
    from trax import fastmath, layers, optimizers, shapes

    devices = jax.devices()
    if STAND_IN:
        jax.devices = lambda backend=None: devices[1:] if backend == "cpu" else devices
    batch = (numpy.ones((4, 8), "float32"), numpy.zeros((4, 1), "float32"), numpy.ones((4, 1), "float32"))
    model = layers.Serial(layers.Dense(1), layers.L2Loss())
    model.init(shapes.signature(batch))
    optimizer = optimizers.Adam(0.01)
    optimizer.tree_init(model.weights)
    trainer = optimizers.Trainer(model, optimizer, n_devices=1)
    trainer.one_step(batch, fastmath.random.get_prng(0))
    for weight in jax.tree_leaves(trainer.accelerated_model_with_loss.weights):
        device = weight.device_buffer.device()
        if device != devices[0]:
            sys.exit(f"after one step of Trax's trainer, the weights are on {device}, not on {devices[0]}")


main()
