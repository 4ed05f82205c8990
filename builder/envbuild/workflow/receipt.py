"""Answers a repeated `build` from a record of all that its answer rested on. Imports nothing slow.

A receipt holds for one command line, folder, environment and day. Any doubt leads to the full command.
"""

import contextlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from envbuild.digests import SETTLED_S, digest, file_state
from envbuild.engine.glance import image_id
from envbuild.files import shipped, write_text
from envbuild.places import cache_entry, cache_folder, config_file, nvidia_smi

_STARTED = time.time()


@dataclass
class Seen:
    since: float = field(default_factory=time.time)
    paths: set[str] = field(default_factory=set)
    commands: set[tuple[str, ...]] = field(default_factory=set)


@contextlib.contextmanager
def watching() -> Iterator[Seen]:
    """What the block reads and runs, as the interpreter reports it. It does not report `stat` or `which`."""
    seen, is_on = Seen(), True

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if is_on and event in ("open", "os.scandir", "os.listdir") and isinstance(arguments[0], str | Path):
            seen.paths.add(str(arguments[0]))
        elif is_on and event == "subprocess.Popen":
            seen.commands.add(tuple(map(str, arguments[1])))

    sys.addaudithook(hook)
    try:
        yield seen
    finally:
        is_on = False


def leave(
    seen: Seen, folders: Iterable[Path], socket: str, built: list[str], bases: list[str], text: str
) -> None:
    """`folders` are those in which a new file could change the answer."""
    cache, package = cache_folder(), Path(__file__).parents[1]
    own = [*package.rglob("*.py"), *package.rglob("*.yaml"), *shipped("dockerfiles").rglob("*")]
    docker = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker", "config.json")
    read_at_start = {str(path): _state(str(path)) for path in (config_file(), *own)}
    read_in_block = {
        path: _state(path) for path in map(str, (*seen.paths, *folders, docker, cache / "locks"))
    }
    for files, moment in ((read_at_start, _STARTED), (read_in_block, seen.since)):
        # A file in the cache is replaced whole, and so has a new inode.
        changes = (
            state[0] for path, state in files.items() if state and not path.startswith(f"{cache}{os.sep}")
        )
        if max(changes, default=0) > (moment - SETTLED_S) * 1e9:
            return
    receipt: dict[str, Any] = {
        "files": read_at_start | read_in_block,
        "commands": [[command, _output(command)] for command in seen.commands],
        "socket": socket,
        "images": {reference: image_id(socket, reference) for reference in (*built, *bases)},
    }
    if all(receipt["images"][reference] for reference in built):
        write_text(_path(), json.dumps(receipt | {"occasion": _occasion(), "text": text}))


def answer() -> str | None:
    """What this command would print, if nothing has changed since it last succeeded."""
    with contextlib.suppress(OSError, ValueError, KeyError, subprocess.SubprocessError):
        receipt = json.loads(_path().read_bytes())
        if (
            receipt["occasion"] == _occasion()
            and all(_state(path) == state for path, state in receipt["files"].items())
            and all(image_id(receipt["socket"], name) == known for name, known in receipt["images"].items())
            and all(_output(command) == said for command, said in receipt["commands"])
        ):
            return str(receipt["text"])
    return None


def _path() -> Path:
    return cache_entry("receipts", digest([sys.argv[1:], str(Path.cwd())]))


def _occasion() -> str:
    # Shells change these two between commands.
    variables = {name: value for name, value in os.environ.items() if name not in ("_", "OLDPWD")}
    return digest([sorted(variables.items()), __file__, time.strftime("%F"), nvidia_smi()])


def _state(path: str) -> list[int] | None:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return None
    state = file_state(descriptor)
    os.close(descriptor)
    return state


def _output(command: Sequence[str]) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=20, check=False)
    return repr((done.returncode, done.stdout, done.stderr))
