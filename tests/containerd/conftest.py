import os

import pytest

from bench import Bench
from rig.engine import can_start_private_engine, private_engine


@pytest.fixture(scope="package")
def bench(isolated):
    """Engine 28 or later with the containerd image store, and buildx."""
    if not can_start_private_engine():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("only root can start this engine, and only where Docker has no bridge of its own")
    with private_engine(containerd_store=True), Bench(is_private=True) as made:
        yield made
