"""The profiles that `building.py` builds, and the changes that it makes to them."""

import shutil
from collections.abc import Callable
from pathlib import Path

import yaml

from builders import Job, envbuild
from envbuild.lock.store import beside, read_lock
from envbuild.profile.load import load_profile

# Each shipped profile, with what its sibling has in place of its packages.
SIBLINGS = {"k80-cuda11.4-tf2.11": ["pandas", "tqdm"], "cuda13-jax0.12": ["equinox", "optax", "tqdm"]}
SMALL_PACKAGE = "tabulate"
LARGE_PROFILE = """framework: torch==2.4.1
target: {gpu: A100, driver: "550"}
as_of: 2024-10-01
packages: [torchvision, transformers, datasets, accelerate, diffusers, timm, pytorch-lightning, scikit-learn,
  scikit-image, matplotlib, seaborn, tensorboard, wandb, ipykernel, nbconvert, einops, opencv-python-headless,
  rich, h5py, sentencepiece]
"""
ONE_CHANGE = "constraints: [diffusers==0.30.0]\n"


class Stack:
    """A user's copy of a shipped profile, with a sibling profile and a variant that has one more package."""

    def __init__(self, name: str, folder: Path) -> None:
        shipped = load_profile(name)
        self._shipped = shipped.path
        self._keys = shipped.profile.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        self._path = folder / f"{name}.yaml"
        # The sibling extends nothing, so it does not reuse the shipped lock.
        self.sibling = _locked(self._write(folder / f"{name}-sibling.yaml", SIBLINGS[name]))
        self._grown = _locked(self._with_one_more_package_unlocked()).lock

    def as_shipped(self) -> Job:
        shutil.copy(beside(self._shipped), beside(self._path))
        return _locked(self._write(self._path, self._keys["packages"]))

    def with_one_more_package(self) -> Job:
        return Job(self._with_one_more_package_unlocked(), self._grown)

    def _with_one_more_package_unlocked(self) -> Path:
        self.as_shipped()
        return self._write(self._path, [*self._keys["packages"], SMALL_PACKAGE])

    def _write(self, path: Path, packages: list[str]) -> Path:
        path.write_text(yaml.safe_dump(self._keys | {"packages": packages}))
        return path


def large_torch_profile(folder: Path) -> tuple[Callable[[], Job], Callable[[], Job]]:
    """Return functions that write the profile before and after the change. Both leave the first lock in place."""
    path = folder / "large.yaml"
    path.write_text(LARGE_PROFILE)
    first = _locked(path)
    first_lock = beside(path).read_text()
    path.write_text(LARGE_PROFILE + ONE_CHANGE)
    second = _locked(path)
    moved = set(second.pins.split()) - set(first.pins.split())
    print(f"  {len(first.lock.wheels)} packages; the change brings {', '.join(moved)}")

    def write(text: str, job: Job) -> Job:
        path.write_text(text)
        beside(path).write_text(first_lock)
        return job

    return lambda: write(LARGE_PROFILE, first), lambda: write(LARGE_PROFILE + ONE_CHANGE, second)


def _locked(profile: Path) -> Job:
    envbuild("lock", profile)
    lock = read_lock(beside(profile))
    assert lock is not None
    return Job(profile, lock)
