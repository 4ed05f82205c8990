"""Starts every source of random numbers from one seed, so that the losses of two rehearsals can be compared."""

from __future__ import annotations

import hashlib
import itertools
import random
from typing import Any, Callable

from .events import emit
from .patching import after_import, wrap

SEED = 0
_DRAWS = 16


def _report_draws(library: str, values: list[float]) -> None:
    """Releases whose generators differ give other numbers here, and then their losses cannot be compared."""
    text = " ".join(f"{value:.4f}" for value in values)
    emit("draws", library=library, digest=hashlib.sha256(text.encode()).hexdigest())


@after_import("random")
def _seed_python(module: Any) -> None:
    module.seed(SEED)


@after_import(r"numpy\.random")
def _seed_numpy(module: Any) -> None:
    def default_rng(original: Callable[..., Any], seed: Any = None) -> Any:
        return original(SEED if seed is None else seed)

    module.seed(SEED)
    wrap(module, "default_rng", default_rng)


@after_import("torch")
def _seed_torch(torch: Any) -> None:
    torch.manual_seed(SEED)
    layers = (torch.nn.Linear(2, 2), torch.nn.Conv2d(1, 1, 2), torch.nn.Embedding(2, 2))
    draws = [torch.rand(_DRAWS), torch.randn(_DRAWS), torch.randn(3), torch.randperm(_DRAWS).float()]
    draws += [torch.nn.functional.dropout(torch.ones(_DRAWS)), *(layer.weight.flatten() for layer in layers)]
    _report_draws("torch", torch.cat(draws).tolist())
    torch.manual_seed(SEED)
    epochs = itertools.count(SEED)

    # Releases differ in how a loader shuffles, and in how many numbers it draws for that.
    def shuffle(original: Callable[[Any], Any], sampler: Any) -> Any:
        count = len(sampler.data_source)
        if getattr(sampler, "replacement", False) or len(sampler) != count:
            return original(sampler)
        return iter(random.Random(next(epochs)).sample(range(count), count))

    def iterate(original: Callable[[Any], Any], loader: Any) -> Any:
        seed = next(epochs)
        torch.manual_seed(seed)
        iterator = original(loader)
        torch.manual_seed(seed)
        return iterator

    wrap(torch.utils.data.RandomSampler, "__iter__", shuffle)
    wrap(torch.utils.data.DataLoader, "__iter__", iterate)


@after_import("jax")
def _watch_jax_keys(jax: Any) -> None:
    """JAX code passes its own seeds. Drawing must wait for the first key, since the code may still configure JAX."""
    keys: list[Any] = []

    def make_key(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if not keys:
            keys.append(original(SEED))
            draws = jax.random.normal(jax.random.split(keys[0])[1], (_DRAWS,))
            # Under `jit` the numbers do not exist yet.
            if not isinstance(draws, jax.core.Tracer):
                _report_draws("jax", draws.tolist())
        return original(*args, **kwargs)

    for name in ("PRNGKey", "key"):
        wrap(jax.random, name, make_key)


@after_import("tensorflow")
def _seed_tensorflow(tensorflow: Any) -> None:
    tensorflow.compat.v1.set_random_seed(SEED)
    # A layer's numbers follow from its place in the graph and from Keras' own generator, which releases change.
    emit("draws", library="tensorflow", digest=".".join(tensorflow.__version__.split(".")[:2]))
