import contextlib
import os

import pytest

from bench import Bench
from rig.engine import any_engine
from rig.system import RigError


@pytest.fixture(scope="session")
def bench(isolated):
    """A real engine with the plain base. Every image that the tests make is removed afterwards."""
    with contextlib.ExitStack() as stack:
        try:
            is_private = stack.enter_context(any_engine())
            made = stack.enter_context(Bench(is_private))
        except RigError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
        yield made


@pytest.fixture
def small(bench, write):
    """Writes p.yaml: JAX for the CPU on the plain base, and these keys."""
    return lambda text="": write("p.yaml", f"extends: {bench.small}\n{text}")


@pytest.fixture
def large(bench):
    """For a test whose images fill gigabytes, and go as soon as it ends."""
    before = set(bench.made)
    yield bench
    bench.remove(set(bench.made) - before)
