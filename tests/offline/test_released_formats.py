"""Files as each released format wrote them. They are never regenerated: they must go on opening."""

from pathlib import Path

import pytest

from envbuild.lock.model import FORMAT
from envbuild.lock.store import lock_text, read_lock

DATA = Path(__file__).parents[1] / "data"
K80_BASE = "nvidia/cuda:11.4.3-cudnn8-runtime"
# Each sample's Python, number of wheels and base image.
SAMPLES = {
    1: ("3.8.10", 52, K80_BASE),
    2: ("3.8.10", 54, K80_BASE),
    3: ("3.8.10", 54, K80_BASE),
    4: ("3.11.15", 23, "nvidia/cuda:12.4.1-base"),
}


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_released_profile_and_lock_are_still_current(envbuild, number):
    folder = DATA / f"format-{number}"
    python, wheels, base = SAMPLES[number]
    lock = read_lock(folder / "profile.lock.yaml")
    assert (lock.format, lock.plan.python, len(lock.wheels)) == (number, python, wheels)
    assert lock_text(lock) == (folder / "profile.lock.yaml").read_text()
    assert f"FROM {base}" in envbuild("render", folder / "profile.yaml", "--locked").out
