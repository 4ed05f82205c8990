"""The checks for TensorFlow, from 1.15 on."""

from __future__ import annotations

import inspect
import os
import tempfile
from typing import Any

import numpy
import tensorflow as tf

from . import outcome
from .outcome import Details

if tf.__version__.startswith("1."):
    tf.compat.v1.enable_eager_execution()


def versions(device: str) -> Details:
    build: dict[str, Any] = getattr(tf.sysconfig, "get_build_info", dict)()
    cuda = build.get("cuda_version")
    return {"tensorflow": tf.__version__, "built for CUDA": cuda, "numpy": numpy.__version__}


def devices(device: str) -> Details:
    describe: Any = getattr(tf.config.experimental, "get_device_details", lambda gpu: {})
    gpus = [describe(gpu).get("device_name", gpu.name) for gpu in _gpus()]
    outcome.require_devices(device, gpus, "TensorFlow", tf.test.is_built_with_cuda())
    return outcome.listing(device, gpus)


def jit(device: str) -> Details:
    def function(left: Any, right: Any) -> Any:
        return tf.tanh(tf.matmul(left, right)) + tf.sin(left)

    accepted = inspect.signature(tf.function).parameters
    flag = next((name for name in ("jit_compile", "experimental_compile") if name in accepted), None)
    # Before 2.1, a single function cannot ask for XLA, so this is a plain graph.
    options = {flag: True} if flag and tf.__version__[:4] not in ("1.15", "2.0.") else {}
    compiled = tf.function(function, **options)
    with tf.device(_name(device)):
        left, right = (tf.identity(matrix) for matrix in outcome.matrices(device))
        details = outcome.benchmark(
            device,
            lambda: compiled(left, right),
            lambda: function(left, right),
            lambda result: result[0, 0].numpy(),
            lambda result: result.numpy(),
        )
        outcome.require_device("the result", _device_of(compiled(left, right)), _name(device))
    return details


def convolution(device: str) -> Details:
    with tf.device(_name(device)):
        images, filters = (tf.identity(values) for values in outcome.convolution_inputs())
        with tf.GradientTape() as tape:
            tape.watch(filters)
            result = tf.nn.conv2d(images, filters, strides=1, padding="VALID")
        tape.gradient(result, filters).numpy()
    outcome.require_device("the convolution", _device_of(result), _name(device))
    return outcome.convolved(result.numpy(), device)


def train_step(device: str) -> Details:
    # There is no device scope, because this checks where an ordinary program's weights go.
    features, targets = outcome.regression()
    model = _model()
    model.compile(optimizer=tf.keras.optimizers.Adam(0.02), loss="mse")
    losses = model.fit(features, targets, batch_size=64, epochs=20, verbose=0).history["loss"]
    for weight in model.weights:
        variable = weight if hasattr(weight, "device") else weight.value
        outcome.require_device("after a train step, the weights", _device_of(variable), _name(device))
    return outcome.trained([float(loss) for loss in losses], _name(device))


def checkpoint(device: str) -> Details:
    saved = _model()
    restored = _model()
    restored.set_weights([weight + 1 for weight in saved.get_weights()])
    with tempfile.TemporaryDirectory() as folder:
        # Keras 3 insists on this name. Old Keras would take it as HDF5, which later h5py breaks.
        is_keras_3 = hasattr(tf.keras, "ops")
        path = f"{folder}/model" + (".weights.h5" if is_keras_3 else "")
        saved.save_weights(path)
        restored.load_weights(path)
    for before, after in zip(saved.get_weights(), restored.get_weights()):
        outcome.require_restored(before, after, "Keras")
    return {"summary": "saved and restored with Keras"}


def transfer(device: str) -> Details:
    outcome.require_several_devices(len(_gpus()))
    (start,) = outcome.inputs((256, 256))
    values = start
    for index in range(len(_gpus())):
        with tf.device(f"GPU:{index}"):
            values = tf.identity(values) * 2
        outcome.require_device("a transfer", _device_of(values), f"GPU:{index}")
    outcome.require_close(values.numpy(), start * 2.0 ** len(_gpus()), device)
    return {"summary": f"through {len(_gpus())} devices"}


def all_reduce(device: str) -> Details:
    """Sum across devices with MirroredStrategy, which uses NCCL on GPUs. On the CPU, only `--only` runs this."""
    count = len(_gpus()) if device == "gpu" else int(os.environ.get("ENVBUILD_SMOKE_CPU_RANKS", "1"))
    outcome.require_several_devices(count)
    if device == "cpu":
        config = tf.config.experimental
        parts = [config.VirtualDeviceConfiguration() for _ in range(count)]
        config.set_virtual_device_configuration(config.list_physical_devices("CPU")[0], parts)
    strategy = tf.distribute.MirroredStrategy([f"{device.upper()}:{index}" for index in range(count)])

    def summed() -> Any:
        replica = tf.distribute.get_replica_context()
        values = tf.fill([1024], tf.cast(replica.replica_id_in_sync_group + 1, "float32"))
        return replica.all_reduce(tf.distribute.ReduceOp.SUM, values)

    run = getattr(strategy, "run", None) or strategy.experimental_run_v2
    with strategy.scope():
        for result in strategy.experimental_local_results(tf.function(lambda: run(summed))()):
            outcome.require_close(result.numpy(), numpy.full(1024, count * (count + 1) / 2), device)
    return {"summary": f"across {count} devices"}


def _model() -> Any:
    seed = getattr(tf.keras.utils, "set_random_seed", tf.compat.v1.set_random_seed)
    seed(0)
    layers = tf.keras.layers
    return tf.keras.Sequential([tf.keras.Input((8,)), layers.Dense(16, activation="tanh"), layers.Dense(1)])


def _gpus() -> Any:
    return tf.config.experimental.list_physical_devices("GPU")


def _name(device: str) -> str:
    return f"{device.upper()}:0"


def _device_of(tensor: Any) -> str:
    return str(tensor.device).rpartition("device:")[2]
