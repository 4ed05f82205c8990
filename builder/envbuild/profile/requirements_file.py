"""pip's requirements files, with their includes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.errors import InputError
from envbuild.files import read_text
from envbuild.profile.values import requirement
from envbuild.settings import JAX_INDEX, TORCH_INDEX

MAX_INCLUDE_DEPTH = 10

_OPTION = re.compile(r"(--[a-z-]+|-[a-z])[ =]*(.*)")
_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url", "-f", "--find-links")
_HARMLESS_OPTIONS = ("--pre", "--prefer-binary", "--require-hashes", "--trusted-host", "--only-binary")


@dataclass
class Requirements:
    packages: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)


def read_requirements(path: Path, named_at: str) -> Requirements:
    found = Requirements()
    _read(path, named_at, found.packages, found, ())
    return found


def _read(path: Path, named_at: str, into: list[str], found: Requirements, outer: tuple[Path, ...]) -> None:
    if path.resolve() in outer or len(outer) > MAX_INCLUDE_DEPTH:
        raise InputError(f"{named_at}: {path} includes itself, or is nested too deeply", "Remove this line.")
    for number, line in _logical_lines(read_text(path, named_at)):
        place = f"{path}:{number}"
        option = _OPTION.fullmatch(line)
        name, value = option.groups() if option else ("", line)
        if name in ("-r", "--requirement", "-c", "--constraint"):
            target = into if name in ("-r", "--requirement") else found.constraints
            _read(path.parent / value, place, target, found, (*outer, path.resolve()))
        elif name in _INDEX_OPTIONS:
            # The plan knows the frameworks' own indexes.
            if not value.startswith((JAX_INDEX, TORCH_INDEX)):
                raise InputError(
                    f"{place}: an index cannot be named in a requirements file",
                    "Remove the line, and name the index and its packages under `indexes` in the profile.",
                )
        elif name in ("", "-e", "--editable"):
            into.append(_requirement(value, place))
        elif name not in _HARMLESS_OPTIONS:
            raise InputError(f"{place}: the option {name} is not supported", "Remove the line.")


def _requirement(text: str, place: str) -> str:
    if text.startswith((".", "/", "file:")):
        raise InputError(
            f"{place}: {text!r} is a local path",
            "Remove the line, put the folder under `source`, and install it with a `setup` command.",
        )
    try:
        return requirement(re.sub(r"\s+--hash[= ]\S+", "", text))
    except ValueError as error:
        problem, _, fix = str(error).rpartition("|")
        raise InputError(f"{place}: {problem}", fix) from error


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pending, start = "", 0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        start = start if pending else number
        pending += re.sub(r"(^|\s)#.*", "", line).rstrip()
        if pending.endswith("\\"):
            pending = pending[:-1]
            continue
        if pending.strip():
            yield start, pending.strip()
        pending = ""
