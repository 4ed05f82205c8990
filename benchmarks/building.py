"""Times builds against a careful Dockerfile and hpccm's, and updates build/bench.json."""

import argparse
import itertools
import json
import os
import shutil
import signal
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import builders
from builders import Job
from envbuild.engine.docker.client import Client
from envbuild.machine.files import write_text
from envbuild.machine.places import cache_folder
from rig.downloads import conda_programs
from rig.engine import private_engine
from rig.stand_in import MIRROR, make_stand_in
from rig.system import RigError
from stacks import SIBLINGS, Stack, large_torch_profile

RESULT = Path(__file__).resolve().parents[1] / "build/bench.json"
PEERS = ("by hand", "hpccm")
# Each ratio names its part, envbuild's builder in that part, and the case.
RATIOS = {
    "cold": ("classic", "buildx", "cold"),
    "cold_sdk": ("classic", "sdk", "cold"),
    "add_package": ("classic", "sdk", "add_package"),
    "sibling": ("classic", "sdk", "sibling"),
    "size": ("classic", "sdk", "megabytes"),
    "cold_containerd": ("containerd", "default", "cold"),
    "change_one": ("change", "buildx", "change_one"),
}

Build = Callable[[Job], float]
Figures = dict[str, float]


def classic(name: str, folder: Path, rounds: int) -> dict[str, Figures]:
    """Compare the builders on Debian's engine, which has the classic image store."""
    stack = Stack(name, folder)

    def afterwards(build: Build) -> Figures:
        newest = max(Client().api.images(), key=lambda image: image["Created"])
        return {
            "megabytes": newest["Size"] / 1e6,
            "add_package": settled(build, stack.with_one_more_package()),
            "sibling": settled(build, stack.sibling),
        }

    return compare(stack.as_shipped, ("buildx", "by hand", "sdk", "hpccm"), rounds, afterwards)


def containerd(name: str, folder: Path, rounds: int) -> dict[str, Figures]:
    return compare(Stack(name, folder).as_shipped, ("by hand", "default", "hpccm"), rounds, lambda build: {})


def change(name: str, folder: Path, rounds: int) -> dict[str, Figures]:
    """Compare rebuilds after a change of one version. One round is enough, since only the rebuild counts."""
    before, after = large_torch_profile(folder)
    names = ("by hand", "buildx", "hpccm")
    return compare(before, names, 1, lambda build: {"change_one": settled(build, after())})


PARTS = {"classic": classic, "containerd": containerd, "change": change}


def compare(
    job: Callable[[], Job], names: tuple[str, ...], rounds: int, afterwards: Callable[[Build], Figures]
) -> dict[str, Figures]:
    """Time the builders in turns, since a machine's speed drifts. `afterwards` follows the last cold build."""
    plan = job().lock.plan
    for reference in filter(None, [plan.base_image, plan.toolkit_image]):
        make_stand_in(reference)
    bases = {image["Id"] for image in Client().api.images()}
    # This warms whatever caches lie between this machine and the registries.
    figures = {"uv alone": {"cold": builders.without_container(job())}}
    colds: dict[str, list[float]] = {name: [] for name in names}
    for turn, name in itertools.product(range(1, rounds + 1), names):
        empty_engine(bases)
        build = builders.BY_NAME[name]
        runs = colds[name]
        runs.append(settled(build, job()))
        figures[name] = {"cold": statistics.median(runs), "cold_least": min(runs), "cold_most": max(runs)}
        if turn == rounds:
            figures[name] |= afterwards(build)
        row = "  ".join(f"{case} {value:.1f}" for case, value in figures[name].items())
        print(f"  {name:8} {row}", flush=True)
    return figures


def empty_engine(bases: set[str]) -> None:
    api = Client().api
    for image in api.images():
        if image["Id"] not in bases:
            api.remove_image(image["Id"], force=True)
    api.prune_images()  # type: ignore[no-untyped-call]
    api.prune_builds(all=True)
    shutil.rmtree(cache_folder(), ignore_errors=True)


def settled(build: Build, job: Job) -> float:
    # Otherwise this build would pay for the writes of the one before.
    os.sync()
    return build(job)


@contextmanager
def workplace(containerd_store: bool) -> Iterator[Path]:
    """Start a private engine and yield a folder to work in. A cold build needs every cache emptied."""
    with (
        private_engine(containerd_store=containerd_store),
        tempfile.TemporaryDirectory(dir="/var/tmp") as scratch,
    ):
        folder = Path(scratch)
        if not containerd_store:
            os.environ["PATH"] = f"{conda_programs(['docker-buildx'])}{os.pathsep}{os.environ['PATH']}"
        (folder / "config.yaml").write_text(f"base_mirror: {MIRROR}\n")
        os.environ.update(
            DOCKER_CONFIG=str(folder / "docker"),
            ENVBUILD_CONFIG=str(folder / "config.yaml"),
            ENVBUILD_CACHE_DIR=str(folder / "cache"),
        )
        yield folder


def worse_ratio(stacks: dict[str, dict[str, Figures]], builder: str, case: str) -> float:
    ratios = (stack[builder][case] / min(stack[peer][case] for peer in PEERS) for stack in stacks.values())
    return round(max(ratios), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="by default all")
    parser.add_argument("--stack", action="append", choices=SIBLINGS, help="by default both")
    parser.add_argument("--rounds", type=int, default=3, help="how often to repeat each cold build")
    arguments = parser.parse_args()
    parts: dict[str, Any] = json.loads(RESULT.read_bytes()).get("parts", {}) if RESULT.exists() else {}
    for part in arguments.part or PARTS:
        parts[part] = {}
        for name in ["torch"] if part == "change" else arguments.stack or SIBLINGS:
            print(f"{part}: {name}", flush=True)
            with workplace(containerd_store=part == "containerd") as folder:
                parts[part][name] = PARTS[part](name, folder, arguments.rounds)
        ratios = {
            name: worse_ratio(parts[key], *cell) for name, (key, *cell) in RATIOS.items() if key in parts
        }
        result = {"ratios": ratios, "size_ratio": ratios.pop("size", None), "parts": parts}
        write_text(RESULT, json.dumps(result, indent=1) + "\n")
        print(f"{ratios}\nWrote {RESULT}", flush=True)


if __name__ == "__main__":
    # The engine is stopped and its images removed on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except RigError as error:
        sys.exit(f"error: {error}")
