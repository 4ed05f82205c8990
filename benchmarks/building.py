"""How long building takes, against a careful Dockerfile and hpccm's. Writes build/bench.json."""

import itertools
import json
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import yaml

import builders
from builders import Job, envbuild
from envbuild.engine.client import Engine
from envbuild.files import write_text
from envbuild.lock.store import beside, read_lock
from envbuild.places import cache_folder
from envbuild.profile.load import load_profile
from rig.bases import make_plain_base
from rig.downloads import conda_programs
from rig.engine import private_engine
from rig.stand_in import MIRROR, make_stand_in
from rig.system import RigError

RESULT = Path(__file__).resolve().parents[1] / "build/bench.json"
# Each stack, with what its sibling has in place of its packages.
STACKS = {"k80-cuda11.4-tf2.11": ["pandas", "tqdm"], "cuda13-jax0.12": ["equinox", "optax", "tqdm"]}
SMALL_PACKAGE = "tabulate"
# envbuild and a peer take turns, since a machine's speed drifts.
BUILDERS = {
    "buildx": builders.with_buildx,
    "by hand": builders.by_hand,
    "sdk": builders.with_sdk,
    "hpccm": builders.with_hpccm,
}
PEERS = ("by hand", "hpccm")
COLD_ROUNDS = 3
# Ratio: envbuild's builder, and the case.
RATIOS = {
    "cold": ("buildx", "cold"),
    "cold_sdk": ("sdk", "cold"),
    "add_package": ("sdk", "add_package"),
    "sibling": ("sdk", "sibling"),
    "unchanged": ("sdk", "unchanged"),
}

Build = Callable[[Job], float]
Figures = dict[str, float]


class Stack:
    """A shipped profile as a user's own, its sibling, and the same with one more package."""

    def __init__(self, name: str, folder: Path) -> None:
        shipped = load_profile(name)
        self._shipped = shipped.path
        self._keys = shipped.profile.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        self._path = folder / f"{name}.yaml"
        # It extends nothing, and so knows nothing of the other's lock.
        self.sibling = _locked(self._write(folder / f"{name}-sibling.yaml", STACKS[name]))
        self._grown = _locked(self.with_one_more_package_unlocked()).lock

    def as_shipped(self) -> Job:
        shutil.copy(beside(self._shipped), beside(self._path))
        return _locked(self._write(self._path, self._keys["packages"]))

    def with_one_more_package_unlocked(self) -> Path:
        self.as_shipped()
        return self._write(self._path, [*self._keys["packages"], SMALL_PACKAGE])

    def with_one_more_package(self) -> Job:
        return Job(self.with_one_more_package_unlocked(), self._grown)

    def _write(self, path: Path, packages: list[str]) -> Path:
        path.write_text(yaml.safe_dump(self._keys | {"packages": packages}))
        return path


def _locked(profile: Path) -> Job:
    envbuild("lock", profile)
    lock = read_lock(beside(profile))
    assert lock is not None
    return Job(profile, lock)


def empty_engine(bases: set[str]) -> None:
    api = Engine().api
    for image in api.images():
        if image["Id"] not in bases:
            api.remove_image(image["Id"], force=True)
    api.prune_images()  # type: ignore[no-untyped-call]
    api.prune_builds(all=True)
    shutil.rmtree(cache_folder(), ignore_errors=True)


def settled(build: Build, job: Job) -> float:
    # Or this build would pay for the writes of the one before.
    os.sync()
    return build(job)


def after_cold(stack: Stack, build: Build, job: Job, verify: bool) -> Figures:
    figures = {"megabytes": max(Engine().api.images(), key=lambda image: image["Created"])["Size"] / 1e6}
    figures["unchanged"] = statistics.median(settled(build, job) for _ in range(9))
    if verify:
        figures["audit"] = envbuild("audit", job.profile)
        figures["smoke"] = envbuild("smoke", job.profile, "--device", "cpu")
    figures["add_package"] = settled(build, stack.with_one_more_package())
    figures["sibling"] = settled(build, stack.sibling)
    return figures


def floor(job: Job) -> float:
    with tempfile.TemporaryDirectory(dir=job.profile.parent) as scratch:
        return builders.without_container(job, Path(scratch))


def compare(name: str, folder: Path) -> dict[str, Figures]:
    stack = Stack(name, folder)
    plan = stack.sibling.lock.plan
    for reference in filter(None, [plan.base_image, plan.toolkit_image]):
        make_stand_in(reference)
    bases = {image["Id"] for image in Engine().api.images()}
    # The first pass warms whatever caches lie between this machine and the registries.
    figures = {"floor": {"cold": min(floor(stack.as_shipped()) for _ in range(2))}}
    colds: dict[str, list[float]] = {builder: [] for builder in BUILDERS}
    for turn, (builder, build) in itertools.product(range(1, COLD_ROUNDS + 1), BUILDERS.items()):
        empty_engine(bases)
        job, runs = stack.as_shipped(), colds[builder]
        runs.append(settled(build, job))
        print(f"{name}, {builder}, cold {turn} of {COLD_ROUNDS}: {runs[-1]:.0f} s", flush=True)
        if turn == COLD_ROUNDS:
            cold = {"cold": statistics.median(runs), "cold_least": min(runs), "cold_most": max(runs)}
            figures[builder] = cold | after_cold(stack, build, job, verify=builder == "sdk")
    empty_engine(bases)
    print(name)
    for builder, row in figures.items():
        print(f"  {builder:8}", "  ".join(f"{case} {value:.2f}" for case, value in row.items()), flush=True)
    return figures


def worse_ratio(stacks: dict[str, dict[str, Figures]], builder: str, case: str) -> float:
    ratios = (each[builder][case] / min(each[peer][case] for peer in PEERS) for each in stacks.values())
    return round(max(ratios), 3)


def main() -> None:
    # Its own engine, since a cold build needs every cache emptied.
    with private_engine(), tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        folder = Path(scratch)
        programs = conda_programs(["docker-buildx"], folder / "buildx")
        (folder / "config.yaml").write_text(f"base_mirror: {MIRROR}\n")
        os.environ.update(
            PATH=f"{programs}{os.pathsep}{os.environ['PATH']}",
            DOCKER_CONFIG=str(folder / "docker"),
            ENVBUILD_CONFIG=str(folder / "config.yaml"),
            ENVBUILD_CACHE_DIR=str(folder / "cache"),
        )
        make_plain_base()
        stacks = {name: compare(name, folder) for name in STACKS}
    ratios = {name: worse_ratio(stacks, *cell) for name, cell in RATIOS.items()}
    result = {"ratios": ratios, "size_ratio": worse_ratio(stacks, "sdk", "megabytes"), "stacks": stacks}
    write_text(RESULT, json.dumps(result, indent=1) + "\n")
    print(f"{ratios}\nSize: {result['size_ratio']}\nWrote {RESULT}")


if __name__ == "__main__":
    try:
        main()
    except RigError as error:
        sys.exit(f"error: {error}")
