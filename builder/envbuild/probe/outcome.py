"""The results and errors of checks, and the measurements that the frameworks' checks share."""

from __future__ import annotations

import time
from typing import Any, Callable, Dict

# A `summary` for people, and any other keys for programs.
Details = Dict[str, Any]


class CheckError(Exception):
    def __init__(self, cause: str, message: str, parts: list[dict[str, str]] | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        # Separate failures, each with a `summary` and a `log`.
        self.parts = parts or []


class NotApplicableError(Exception):
    """The check has nothing to test here."""


def inputs(*shapes: tuple[int, ...]) -> list[Any]:
    import numpy

    random = numpy.random.RandomState(0)
    return [random.uniform(-1, 1, shape).astype("float32") for shape in shapes]


def require_close(got: Any, expected: Any, device: str) -> float:
    import numpy

    error = float(numpy.linalg.norm(numpy.asarray(got, "float64") - expected) / numpy.linalg.norm(expected))
    # From Ampere on, GPUs multiply in TF32, which keeps ten bits.
    limit = 1e-2 if device == "gpu" else 1e-4
    if not error <= limit:
        raise CheckError("wrong-result", f"the result differs from NumPy by {error:.1e} (limit {limit:.0e})")
    return error


def require_device(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise CheckError("wrong-device", f"{what} ended up on {actual}, not on {expected}")


def require_devices(device: str, gpus: list[str], framework: str, has_cuda: bool) -> None:
    if device == "gpu" and not gpus:
        if has_cuda:
            raise CheckError("gpu-not-visible", f"{framework} sees no GPU and would run on the CPU")
        raise CheckError("cpu-only-build", f"this build of {framework} has no CUDA, and would run on the CPU")


def require_several_devices(count: int) -> None:
    if count < 2:
        raise NotApplicableError("only one device")


def listing(device: str, gpus: list[str]) -> Details:
    return {"summary": ", ".join(gpus) if device == "gpu" else "CPU", "gpus": gpus}


def matrices(device: str) -> list[Any]:
    size = 2048 if device == "gpu" else 512
    left, right = inputs((size, size), (size, size))
    return [left, right / size**0.5]


def benchmark(
    device: str,
    compiled: Callable[[], Any],
    eager: Callable[[], Any],
    wait: Callable[[Any], Any],
    to_numpy: Callable[[Any], Any],
) -> Details:
    """Time two functions that compute tanh(a @ b) + sin(a) over `matrices`. The sine needs libdevice on a GPU."""
    import numpy

    started = time.perf_counter()
    result = compiled()
    wait(result)
    first_call = time.perf_counter() - started
    left, right = (matrix.astype("float64") for matrix in matrices(device))
    error = require_close(to_numpy(result), numpy.tanh(left @ right) + numpy.sin(left), device)
    steady = _seconds_per_call(compiled, wait)
    uncompiled = _seconds_per_call(eager, wait)
    gigaflop = 2 * len(left) ** 3 / 1e9
    compile_s = max(first_call - steady, 0)
    return {
        "summary": f"compiled in {compile_s:.2f} s; {gigaflop / steady:.0f} GFLOP/s, {uncompiled / steady:.2f} x eager",
        "compile_seconds": compile_s,
        "gflops": gigaflop / steady,
        "eager_gflops": gigaflop / uncompiled,
        "relative_error": error,
    }


def _seconds_per_call(function: Callable[[], Any], wait: Callable[[Any], Any]) -> float:
    wait(function())
    calls = 0
    started = time.perf_counter()
    while time.perf_counter() - started < 0.5:
        # Work is queued, so the clock means nothing until the device has caught up.
        wait([function() for _ in range(5)][-1])
        calls += 5
    return (time.perf_counter() - started) / calls


def convolution_inputs() -> list[Any]:
    """Return images as NHWC and filters as HWIO."""
    return inputs((4, 16, 16, 8), (3, 3, 8, 16))


def convolved(got: Any, device: str) -> Details:
    import numpy

    images, filters = convolution_inputs()
    expected = sum(
        numpy.tensordot(images[:, row : row + 14, column : column + 14], filters[row, column], 1)
        for row in range(3)
        for column in range(3)
    )
    error = require_close(got, expected, device)
    return {"summary": f"forward and backward; within {error:.0e} of NumPy", "relative_error": error}


def regression() -> list[Any]:
    """Return features, and targets that a small network can learn."""
    features, weights = inputs((64, 8), (8, 1))
    return [features, features @ weights]


def trained(losses: list[float], where: object) -> Details:
    if not losses[-1] < 0.9 * losses[0]:
        raise CheckError("wrong-result", f"the loss went from {losses[0]:.3f} to {losses[-1]:.3f}")
    summary = f"loss {losses[0]:.3f} to {losses[-1]:.3f}; weights on {where}"
    return {"summary": summary, "first_loss": losses[0], "last_loss": losses[-1]}


def require_restored(saved: Any, restored: Any, how: str) -> None:
    import numpy

    if not numpy.array_equal(saved, restored):
        raise CheckError("wrong-result", f"the weights that {how} restored differ from those saved")
