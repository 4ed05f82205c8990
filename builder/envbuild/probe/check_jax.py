"""The checks for JAX, from 0.2 on."""

from __future__ import annotations

import importlib.util
import pkgutil
import tempfile
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy

from . import outcome
from .outcome import CheckError, Details, NotApplicableError


def versions(device: str) -> Details:
    # JAX loads this only on demand, and it is the first module to break when SciPy is too new.
    importlib.import_module("jax.scipy.linalg")
    jaxlib = importlib.import_module("jaxlib.version")
    return {"jax": jax.__version__, "jaxlib": jaxlib.__version__, "numpy": numpy.__version__}


def devices(device: str) -> Details:
    gpus = [gpu.device_kind for gpu in jax.devices() if gpu.platform in ("gpu", "cuda")]
    jaxlib = Path(str(importlib.import_module("jaxlib").__file__)).parent
    has_plugin = any(module.name.startswith("jax_cuda") for module in pkgutil.iter_modules())
    has_kernels = any(any(jaxlib.glob(pattern)) for pattern in ("cuda/_*.so", "*cublas*.so"))
    outcome.require_devices(device, gpus, "JAX", has_plugin or has_kernels)
    return outcome.listing(device, gpus)


def jit(device: str) -> Details:
    def function(left: Any, right: Any) -> Any:
        return jnp.tanh(left @ right) + jnp.sin(left)

    left, right = map(jax.device_put, outcome.matrices(device))
    compiled = jax.jit(function)
    details = outcome.benchmark(
        device,
        lambda: compiled(left, right),
        lambda: function(left, right),
        lambda result: result.block_until_ready(),
        numpy.asarray,
    )
    outcome.require_device("the result", _device_of(compiled(left, right)), jax.devices()[0])
    return details


def convolution(device: str) -> Details:
    images, filters = outcome.convolution_inputs()

    def convolve(filters: Any) -> Any:
        layouts = ("NHWC", "HWIO", "NHWC")
        return jax.lax.conv_general_dilated(images, filters, (1, 1), "VALID", dimension_numbers=layouts)

    jax.jit(jax.grad(lambda filters: (convolve(filters) ** 2).sum()))(filters).block_until_ready()
    return outcome.convolved(numpy.asarray(jax.jit(convolve)(filters)), device)


def train_step(device: str) -> Details:
    features, targets = outcome.regression()

    def loss(weights: Any) -> Any:
        return ((jnp.tanh(features @ weights[0]) @ weights[1] - targets) ** 2).mean()

    def step(weights: Any) -> Any:
        value, gradients = jax.value_and_grad(loss)(weights)
        return value, [weight - 0.1 * gradient for weight, gradient in zip(weights, gradients)]

    # jax.random has a kernel of its own on GPUs.
    weights = [0.3 * jax.random.normal(jax.random.PRNGKey(0), shape) for shape in ((8, 16), (16, 1))]
    compiled = jax.jit(step)
    losses = []
    for _ in range(20):
        value, weights = compiled(weights)
        losses.append(float(value))
    for weight in weights:
        outcome.require_device("after a train step, the weights", _device_of(weight), jax.devices()[0])
    return outcome.trained(losses, jax.devices()[0])


def checkpoint(device: str) -> Details:
    # Old Flax saves only arrays that are on the host.
    state = jax.device_get({"weights": jnp.arange(12.0).reshape(3, 4)})
    libraries = {"flax": _by_flax, "orbax": _by_orbax}
    savers = {name: saver for name, saver in libraries.items() if importlib.util.find_spec(name)}
    savers = savers or {"jax.numpy": _by_numpy}
    for name, save_and_restore in savers.items():
        with tempfile.TemporaryDirectory() as folder:
            outcome.require_restored(state["weights"], save_and_restore(state, folder)["weights"], name)
    return {"summary": f"saved and restored with {' and '.join(savers)}"}


def _by_flax(state: Any, folder: str) -> Any:
    empty = {"weights": numpy.zeros_like(state["weights"])}
    try:
        from flax.training import checkpoints
    except ModuleNotFoundError as error:
        # Early releases write files through TensorFlow, and do not depend on it.
        if error.name != "tensorflow":
            raise
        from flax import serialization

        return serialization.from_bytes(empty, serialization.to_bytes(state))
    # These two functions call Orbax in different ways, and either can break alone.
    checkpoints.save_checkpoint(folder, state, step=1)
    getattr(checkpoints, "save_checkpoint_multiprocess", checkpoints.save_checkpoint)(folder, state, step=2)
    return checkpoints.restore_checkpoint(folder, empty)


def _by_orbax(state: Any, folder: str) -> Any:
    import orbax.checkpoint as orbax

    checkpointer = orbax.Checkpointer(orbax.PyTreeCheckpointHandler())
    checkpointer.save(f"{folder}/state", state)
    return checkpointer.restore(f"{folder}/state")


def _by_numpy(state: Any, folder: str) -> Any:
    jnp.save(f"{folder}/weights.npy", state["weights"])
    return {"weights": jnp.load(f"{folder}/weights.npy")}


def cost_analysis(device: str) -> Details:
    function = jax.jit(lambda values: values * values + values)
    compiled = function.lower(jnp.ones(64)).compile() if hasattr(function, "lower") else None
    if compiled is None or not hasattr(compiled, "cost_analysis"):
        raise NotApplicableError("this JAX release has no cost_analysis()")
    analysis = compiled.cost_analysis()
    is_list = isinstance(analysis, list)
    costs = analysis[0] if is_list and analysis else analysis
    if not costs or "flops" not in costs:
        raise CheckError("wrong-result", f"the compiled cost analysis is {analysis!r}")
    call = ".lower(...).compile().cost_analysis()" + ("[0]" if is_list else "")
    return {"summary": f"{call} counts {costs['flops']:.0f} flops", "returns": "list" if is_list else "dict"}


def transfer(device: str) -> Details:
    outcome.require_several_devices(len(jax.devices()))
    (start,) = outcome.inputs((256, 256))
    values = start
    for target in jax.devices():
        values = jax.device_put(values, target) * 2
        outcome.require_device("a transfer", _device_of(values), target)
    outcome.require_close(values, start * 2.0 ** len(jax.devices()), device)
    return {"summary": f"through {len(jax.devices())} devices"}


def all_reduce(device: str) -> Details:
    count = jax.local_device_count()
    outcome.require_several_devices(count)
    (parts,) = outcome.inputs((count, 1024))
    sums = jax.pmap(lambda part: jax.lax.psum(part, "devices"), axis_name="devices")(parts)
    outcome.require_close(sums, numpy.tile(parts.sum(0), (count, 1)), device)
    return {"summary": f"across {count} devices"}


def _device_of(array: Any) -> Any:
    return next(iter(array.devices())) if hasattr(array, "devices") else array.device_buffer.device()
