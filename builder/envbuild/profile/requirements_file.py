"""pip's requirements files, with their includes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.errors import BadValueError, InputError
from envbuild.files import read_text
from envbuild.profile.values import requirement
from envbuild.settings import JAX_INDEX, TORCH_INDEX

MAX_INCLUDE_DEPTH = 10
MAX_INCLUDES = 1000

_OPTION = re.compile(r"(--[a-z-]+|-[a-z])[ =]*(.*)")
INCLUDES, CONSTRAINTS, EDITABLE = ("-r", "--requirement"), ("-c", "--constraint"), ("-e", "--editable")
INDEXES = ("-i", "--index-url", "--extra-index-url", "-f", "--find-links")
HARMLESS = ("--pre", "--prefer-binary", "--require-hashes", "--trusted-host", "--only-binary")


@dataclass
class Requirements:
    packages: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)
    files: int = 0


def read_requirements(path: Path, named_at: str) -> Requirements:
    found = Requirements()
    _read(path, named_at, found.packages, found, ())
    return found


def _read(path: Path, named_at: str, into: list[str], found: Requirements, outer: tuple[Path, ...]) -> None:
    if path.resolve() in outer:
        raise InputError(f"{named_at}: {path} includes itself", "Remove this line.")
    if len(outer) > MAX_INCLUDE_DEPTH or found.files > MAX_INCLUDES:
        raise InputError(
            f"{named_at}: includes are more than {MAX_INCLUDE_DEPTH} deep, or more than {MAX_INCLUDES:,} in all",
            "Merge some of the files.",
        )
    found.files += 1
    for number, line in logical_lines(read_text(path, named_at)):
        place = f"{path}:{number}"
        name, value = option_of(line)
        if name in (*INCLUDES, *CONSTRAINTS):
            target = into if name in INCLUDES else found.constraints
            _read(path.parent / value, place, target, found, (*outer, path.resolve()))
        elif name in INDEXES:
            # The plan knows the frameworks' own indexes.
            if not value.startswith((JAX_INDEX, TORCH_INDEX)):
                raise InputError(
                    f"{place}: an index cannot be named in a requirements file",
                    "Remove the line, and name the index and its packages under `indexes` in the profile.",
                )
        elif name in ("", *EDITABLE):
            into.append(_requirement(value, place))
        elif name not in HARMLESS:
            raise InputError(f"{place}: the option {name} is not supported", "Remove the line.")


def option_of(line: str) -> tuple[str, str]:
    """A line's option, which is empty for a requirement, and the rest of it."""
    option = _OPTION.fullmatch(line)
    return (option[1], option[2]) if option else ("", line)


def _requirement(text: str, place: str) -> str:
    if text.startswith((".", "/", "file:")):
        raise InputError(
            f"{place}: {text!r} is a local path",
            "Remove the line, put the folder under `source`, and install it with a `setup` command.",
        )
    try:
        return requirement(re.sub(r"(?<!\s)\s+--hash[= ]\S+", "", text))
    except BadValueError as error:
        raise error.at(place) from error


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    parts: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        part = re.sub(r"(^|\s)#.*", "", line).rstrip()
        parts.append(part.removesuffix("\\"))
        if not part.endswith("\\"):
            if whole := "".join(parts).strip():
                yield number - len(parts) + 1, whole
            parts = []
