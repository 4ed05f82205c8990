"""The `docker run` that `envbuild run` hands over to. The SDK has no terminal handling; the client has."""

import csv
import io
import os
from dataclasses import dataclass
from pathlib import Path

from envbuild.engine.client import Engine
from envbuild.lock.model import PLATFORM

# A cap, not a reservation. Docker's default of 64 MB kills data loaders.
FALLBACK_SHARED_MEMORY = "8g"


@dataclass(frozen=True)
class Mount:
    source: Path | str
    target: str
    read_only: bool = False


@dataclass(frozen=True)
class RunOptions:
    command: tuple[str, ...]
    # "all", "none", or ids with commas between.
    gpus: str
    mounts: tuple[Mount, ...]
    ports: tuple[str, ...] = ()
    env: tuple[str, ...] = ()
    network: str | None = None
    shared_memory: str | None = None
    terminal: bool = False


def docker_run(image: str, options: RunOptions, engine: Engine | None) -> list[str]:
    # With --init, signals reach a command that has no handlers of its own.
    words = ["docker", "run", "--rm", "--init", "--interactive", *["--tty"] * options.terminal]
    words += ["--platform", PLATFORM, *_gpus(options.gpus, bool(engine and engine.uses_cdi))]
    words += _user(bool(engine and engine.is_rootless))
    half_of_memory = f"{engine.info['MemTotal'] // 2**21}m" if engine else FALLBACK_SHARED_MEMORY
    words += ["--shm-size", options.shared_memory or half_of_memory]
    for mount in options.mounts:
        # Unlike --volume, --mount never creates a missing source.
        words += ["--mount", mount_option(mount)]
    for flag, values in (
        ("--publish", options.ports),
        ("--env", options.env),
        ("--network", [options.network]),
    ):
        words += [word for value in values if value for word in (flag, value)]
    return [*words, image, *options.command]


def mount_option(mount: Mount) -> str:
    return _csv(
        ["type=bind", f"source={mount.source}", f"target={mount.target}", *["readonly"] * mount.read_only]
    )


def _gpus(wanted: str, cdi: bool) -> list[str]:
    if wanted == "none":
        # Where NVIDIA's is the default runtime, the image's own variable would bring the GPUs in.
        return ["--env", "NVIDIA_VISIBLE_DEVICES=void"]
    if cdi:
        return [word for each in wanted.split(",") for word in ("--device", f"nvidia.com/gpu={each}")]
    return ["--gpus", "all" if wanted == "all" else _csv([f"device={wanted}"])]


def _user(rootless: bool) -> list[str]:
    # A rootless engine maps root to the caller, and any other uid to a stranger.
    if rootless or not hasattr(os, "getuid"):
        return []
    groups = sorted(set(os.getgroups()) - {os.getgid()})
    return [
        "--user",
        f"{os.getuid()}:{os.getgid()}",
        *(word for gid in groups for word in ("--group-add", str(gid))),
    ]


def _csv(fields: list[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(fields)
    return text.getvalue().removesuffix("\r\n")
