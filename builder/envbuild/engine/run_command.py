"""Writes the `docker run` command that `envbuild run` starts. Only the client can handle a terminal."""

import csv
import io
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from envbuild.core.platforms import Platform

# This is a cap, not a reservation. Docker's default of 64 MB kills data loaders.
FALLBACK_SHARED_MEMORY = "8g"
RUN_LABEL = "envbuild.run"
# The hard limit that systemd gives to services and logins.
_MOST_OPEN_FILES = 524288
# If NVIDIA's runtime is the default, the image's own value of this variable would expose every GPU.
NO_IMPLICIT_GPUS = {"NVIDIA_VISIBLE_DEVICES": "void"}


@dataclass(frozen=True)
class Mount:
    # None for an empty folder that is removed with the container.
    source: Path | str | None
    target: str
    read_only: bool = False
    # Whether `source` is the name of one of the engine's volumes.
    is_volume: bool = False

    @property
    def type(self) -> Literal["volume", "bind"]:
        return "volume" if self.is_volume or self.source is None else "bind"


@dataclass(frozen=True)
class EngineTraits:
    """The engine's features that affect the `docker run` command. The defaults apply if it is unreachable."""

    uses_cdi: bool = False
    is_rootless: bool = False
    memory_bytes: int | None = None
    # The limit to set on a container's open files, where the engine's default is too low.
    open_files: int | None = None

    @property
    def shared_memory(self) -> str:
        """Return the size of /dev/shm for training: half of the engine's memory."""
        return f"{self.memory_bytes // 2**21}m" if self.memory_bytes else FALLBACK_SHARED_MEMORY

    @property
    def user(self) -> str | None:
        """Return the caller's UID:GID, or None for a rootless engine, which maps root to the caller."""
        return None if self.is_rootless or not hasattr(os, "getuid") else f"{os.getuid()}:{os.getgid()}"

    @property
    def groups(self) -> list[str]:
        return [str(gid) for gid in sorted(set(os.getgroups()) - {os.getgid()})] if self.user else []


@dataclass(frozen=True)
class RunOptions:
    platform: Platform
    command: tuple[str, ...]
    # "all", "none", or ids with commas between.
    gpus: str
    # Folders and single files, each listed after any mount that contains it. Every source exists.
    mounts: tuple[Mount, ...]
    # The GPUs to which CUDA_VISIBLE_DEVICES limits "all". None if it is unset, or is set for the container itself.
    visible_gpus: list[str] | None = None
    ports: tuple[str, ...] = ()
    # NAME=VALUE, or NAME to pass on this process's value. Later entries override earlier ones and `env_files`.
    env: tuple[str, ...] = ()
    network: str | None = None
    shared_memory: str | None = None
    terminal: bool = False
    # Files of NAME=VALUE lines. They may hold secrets, so their values never appear on a command line.
    env_files: tuple[Path, ...] = ()
    # `envbuild ps` identifies the container by its own name and by the name of its profile.
    name: str | None = None
    profile: str | None = None
    # Return at once, and keep the container when it ends, for its log.
    detach: bool = False


def docker_run(image: str, options: RunOptions, engine: EngineTraits) -> list[str]:
    # With --init, signals reach a command that has no handlers of its own.
    argv = ["docker", "run", "--detach" if options.detach else "--rm", "--init"]
    # Files outside the mounts are lost when the container ends, so writing there must fail.
    argv.append("--read-only")
    # Keep stdin open so that a detached shell does not exit. A detached command gets a closed stdin.
    if not (options.detach and options.command):
        argv.append("--interactive")
    if options.terminal:
        argv.append("--tty")
    argv += _flag("--name", options.name)
    if options.profile:
        argv += ["--label", f"{RUN_LABEL}={options.profile}", "--label", own_runs_label()]
    gpus = options.gpus
    if gpus == "all" and options.visible_gpus is not None:
        gpus = ",".join(options.visible_gpus) or "none"
    argv += ["--platform", options.platform.value, *_gpu_flags(gpus, engine.uses_cdi)]
    argv += [*_flag("--user", engine.user), *_flag("--group-add", *engine.groups)]
    argv += ["--shm-size", options.shared_memory or engine.shared_memory]
    if engine.open_files:
        argv += ["--ulimit", f"nofile={engine.open_files}"]
    # Unlike --volume, --mount never creates a missing source.
    argv += _flag("--mount", *map(mount_option, options.mounts))
    argv += [*_flag("--publish", *options.ports), *_flag("--env-file", *options.env_files)]
    argv += [*_flag("--env", *options.env), *_flag("--network", options.network)]
    return [*argv, image, *options.command]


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
    """Return the label of this user's containers, since several people may share one engine."""
    return f"{RUN_LABEL}.uid={os.getuid() if hasattr(os, 'getuid') else 0}"


def mount_option(mount: Mount) -> str:
    source = [] if mount.source is None else [f"source={mount.source}"]
    fields = [f"type={mount.type}", *source, f"target={mount.target}"]
    return _csv([*fields, "readonly"] if mount.read_only and source else fields)


def _gpu_flags(gpus: str, uses_cdi: bool) -> list[str]:
    hide_other_gpus = _flag("--env", *(f"{name}={value}" for name, value in NO_IMPLICIT_GPUS.items()))
    if gpus == "none":
        return hide_other_gpus
    if uses_cdi:
        return hide_other_gpus + _flag("--device", *(f"nvidia.com/gpu={gpu}" for gpu in gpus.split(",")))
    return ["--gpus", "all" if gpus == "all" else _csv([f"device={gpus}"])]


def _flag(name: str, *values: object) -> list[str]:
    """Repeat a flag for each value that is set."""
    return [word for value in values if value for word in (name, str(value))]


def _csv(fields: list[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(fields)
    return text.getvalue().removesuffix("\r\n")
