"""The `docker run` that `envbuild run` hands over to. The SDK has no terminal handling; the client has."""

import csv
import io
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from envbuild.core.platforms import Platform

# A cap, not a reservation. Docker's default of 64 MB kills data loaders.
FALLBACK_SHARED_MEMORY = "8g"
RUN_LABEL = "envbuild.run"
# The hard limit that systemd gives to services and logins.
_MOST_OPEN_FILES = 524288
# Where NVIDIA's is the default runtime, the image's own value of this variable would bring in every GPU.
NO_IMPLICIT_GPUS = {"NVIDIA_VISIBLE_DEVICES": "void"}


@dataclass(frozen=True)
class Mount:
    # None for an empty folder that goes with the container.
    source: Path | str | None
    target: str
    read_only: bool = False
    # Whether `source` is the name of one of the engine's volumes.
    is_volume: bool = False


@dataclass(frozen=True)
class EngineTraits:
    """The defaults are for an engine that cannot be asked."""

    uses_cdi: bool = False
    is_rootless: bool = False
    memory_bytes: int | None = None
    # The limit to set on a container's open files, where the engine's default is too low.
    open_files: int | None = None


@dataclass(frozen=True)
class RunOptions:
    platform: Platform
    command: tuple[str, ...]
    # "all", "none", or ids with commas between.
    gpus: str
    # Folders and single files, each after any that it lies in. Every source exists.
    mounts: tuple[Mount, ...]
    # What "all" means on a shared machine. None for every GPU, also where the user passes the variable in.
    visible_gpus: list[str] | None = None
    ports: tuple[str, ...] = ()
    # NAME=VALUE, or NAME for this process's value. The later wins, and all win over `env_files`.
    env: tuple[str, ...] = ()
    network: str | None = None
    shared_memory: str | None = None
    terminal: bool = False
    # In the format that `read_env_file` reads. They may hold secrets, which stay off command lines.
    env_files: tuple[Path, ...] = ()
    # The container's name, and the profile's, by which `ps` knows it.
    name: str | None = None
    profile: str | None = None
    # Return at once, and keep the container when it ends, for its log.
    detach: bool = False


def docker_run(image: str, options: RunOptions, engine: EngineTraits) -> list[str]:
    # With --init, signals reach a command that has no handlers of its own.
    words = ["docker", "run", "--detach" if options.detach else "--rm", "--init"]
    # The container's own files go with it, so a write outside the mounts must fail.
    words.append("--read-only")
    # A detached shell waits on its input, where a detached job should find it closed.
    if not (options.detach and options.command):
        words.append("--interactive")
    if options.terminal:
        words.append("--tty")
    if options.name:
        words += ["--name", options.name]
    if options.profile:
        words += ["--label", f"{RUN_LABEL}={options.profile}", "--label", own_runs_label()]
    gpus = options.gpus
    if gpus == "all" and options.visible_gpus is not None:
        gpus = ",".join(options.visible_gpus) or "none"
    words += ["--platform", options.platform.value, *_gpus(gpus, engine.uses_cdi)]
    words += _user(engine.is_rootless)
    half_of_memory = f"{engine.memory_bytes // 2**21}m" if engine.memory_bytes else FALLBACK_SHARED_MEMORY
    words += ["--shm-size", options.shared_memory or half_of_memory]
    if engine.open_files:
        words += ["--ulimit", f"nofile={engine.open_files}"]
    for mount in options.mounts:
        # Unlike --volume, --mount never creates a missing source.
        words += ["--mount", mount_option(mount)]
    for flag, values in (
        ("--publish", options.ports),
        ("--env-file", list(map(str, options.env_files))),
        ("--env", options.env),
        ("--network", [options.network]),
    ):
        words += [word for value in values if value for word in (flag, value)]
    return [*words, image, *options.command]


def open_files_limit() -> int:
    """Return a limit that suits data loaders, which pass tensors as open files. Docker 29 allows 1,024.

    It keeps within this user's hard limit, which a rootless engine cannot exceed.
    """
    if sys.platform != "linux":
        return _MOST_OPEN_FILES
    import resource

    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    return _MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_OPEN_FILES)


def own_runs_label() -> str:
    """Several people may share one engine."""
    return f"{RUN_LABEL}.uid={os.getuid() if hasattr(os, 'getuid') else 0}"


def mount_option(mount: Mount) -> str:
    if mount.source is None:
        return _csv(["type=volume", f"target={mount.target}"])
    fields = [
        f"type={'volume' if mount.is_volume else 'bind'}",
        f"source={mount.source}",
        f"target={mount.target}",
    ]
    return _csv([*fields, "readonly"] if mount.read_only else fields)


def _gpus(wanted: str, cdi: bool) -> list[str]:
    no_others = [word for name, value in NO_IMPLICIT_GPUS.items() for word in ("--env", f"{name}={value}")]
    if wanted == "none":
        return no_others
    if cdi:
        return [
            *no_others,
            *(word for gpu in wanted.split(",") for word in ("--device", f"nvidia.com/gpu={gpu}")),
        ]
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
