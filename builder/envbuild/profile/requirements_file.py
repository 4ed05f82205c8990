"""Reads pip's requirements files, with their includes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from envbuild.core.errors import BadValueError
from envbuild.machine.files import read_text
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.profile.values import requirement

MAX_INCLUDE_DEPTH = 10
MAX_INCLUDES = 1000

_OPTION = re.compile(r"(--[a-z-]+|-[a-z])[ =]*(.*)")
_INCLUDES = ("-r", "--requirement")
_CONSTRAINTS = ("-c", "--constraint")
_EDITABLE = ("-e", "--editable")
_INDEXES = ("-i", "--index-url", "--extra-index-url", "-f", "--find-links")
_HARMLESS = ("--pre", "--prefer-binary", "--require-hashes", "--trusted-host", "--only-binary")
_LOCAL_PATH = re.compile(r"[./~]|file:|[\w.-]+/[\w./-]*(\[.*\])?$")


@dataclass(frozen=True)
class Statement:
    """One requirement or option in a requirements file."""

    file: Path
    number: int
    kind: Literal["requirement", "constraint", "local-path", "framework-index", "index", "option", "include"]
    text: str
    # The reason why an include was not followed.
    error: BadValueError | None = None
    # The option that names an index.
    option: str = ""

    @property
    def is_find_links(self) -> bool:
        return self.option in ("-f", "--find-links")

    @property
    def replaces_pypi(self) -> bool:
        return self.option in ("-i", "--index-url")


@dataclass
class Reader:
    # A repository's folder. Paths are then relative to it, and an include is read once and must be inside it.
    root: Path | None = None
    _read: list[tuple[Path, bool]] = field(default_factory=list)

    def file(
        self, path: Path, named_at: str = "", is_constraint: bool = False, outer: tuple[Path, ...] = ()
    ) -> Iterator[Statement]:
        if self.root and (path, is_constraint) in self._read:
            return
        self._read.append((path, is_constraint))
        for number, line in logical_lines(read_text(self._on_disk(path), named_at)):
            yield from self.line(path, number, line, is_constraint, (*outer, self._on_disk(path).resolve()))

    def line(
        self, path: Path, number: int, line: str, is_constraint: bool = False, outer: tuple[Path, ...] = ()
    ) -> Iterator[Statement]:
        match = _OPTION.fullmatch(line)
        option, value = match.groups() if match else ("", line)
        if option in ("", *_EDITABLE):
            text, *trailing = re.split(r"(?<!\s)\s+(?=--?[a-z])", value)
            if _LOCAL_PATH.match(text) or (option and re.fullmatch(r"[\w.-]+", text)):
                yield Statement(path, number, "local-path", text)
            else:
                yield Statement(path, number, "constraint" if is_constraint else "requirement", text)
            yield from self._indexes_in(path, number, " ".join(trailing))
        elif option in (*_INCLUDES, *_CONSTRAINTS):
            try:
                inner = self._included(path.parent / value.removeprefix("file:"), outer)
            except BadValueError as error:
                yield Statement(path, number, "include", line, error)
            else:
                is_constraint = is_constraint or option in _CONSTRAINTS
                yield from self.file(inner, f"{path}:{number}", is_constraint, outer)
        elif option in _INDEXES:
            # One line may hold several options.
            url, *rest = value.split(maxsplit=1) or [""]
            url = url.strip("'\"")
            is_planned = url.startswith((JAX_INDEX, TORCH_INDEX))
            yield Statement(path, number, "framework-index" if is_planned else "index", url, option=option)
            yield from self._indexes_in(path, number, "".join(rest))
        else:
            if option not in _HARMLESS:
                yield Statement(path, number, "option", option)
            yield from self._indexes_in(path, number, value)

    def _indexes_in(self, path: Path, number: int, options: str) -> Iterator[Statement]:
        for option in re.split(r"(?<!\s)\s+(?=--?[a-z])", options):
            if option.startswith(_INDEXES):
                yield from self.line(path, number, option)

    def _on_disk(self, path: Path) -> Path:
        return self.root / path if self.root else path

    def _included(self, path: Path, outer: tuple[Path, ...]) -> Path:
        full = self._on_disk(path).resolve()
        if full in outer:
            raise BadValueError(f"{path} includes itself", "Remove this line.")
        if len(outer) > MAX_INCLUDE_DEPTH:
            problem = f"includes are nested too deeply: more than {MAX_INCLUDE_DEPTH} levels"
            raise BadValueError(problem, "Merge some of the files.")
        if len(self._read) > MAX_INCLUDES:
            raise BadValueError(f"there are more than {MAX_INCLUDES:,} includes", "Merge some of the files.")
        if self.root is None:
            return path
        if not (full.is_relative_to(self.root) and full.is_file()):
            raise BadValueError("the repository has no such file", "Add its packages to `packages`.")
        return full.relative_to(self.root)


@dataclass
class Requirements:
    packages: list[str] = field(default_factory=list)
    constraints: list[str] = field(default_factory=list)


def read_requirements(path: Path, named_at: str) -> Requirements:
    """Read a profile's requirements file. Unlike `init`, this refuses any line that it cannot use."""
    requirements = Requirements()
    for statement in Reader().file(path, named_at):
        try:
            _add_statement(statement, requirements)
        except BadValueError as error:
            raise error.at(f"{statement.file}:{statement.number}") from error
    return requirements


def _add_statement(statement: Statement, requirements: Requirements) -> None:
    if statement.error:
        raise statement.error
    match statement.kind:
        case "requirement":
            requirements.packages.append(requirement(statement.text))
        case "constraint":
            requirements.constraints.append(requirement(statement.text))
        case "local-path":
            fix = (
                "Remove the line. In the profile, put the folder under `source`. Then list it under "
                "`editable`, or under `extensions` if its build compiles or generates files."
            )
            raise BadValueError(f"{statement.text!r} is a local path", fix)
        case "index":
            fix = "Remove the line. In the profile, list the index and its packages under `indexes`."
            raise BadValueError("an index cannot be named in a requirements file", fix)
        case "option":
            raise BadValueError(f"the option {statement.text} is not supported", "Remove the line.")


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, without comments, and with its continuation lines joined."""
    parts: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        part = re.sub(r"(^|\s)#.*", "", line).rstrip()
        parts.append(part.removesuffix("\\"))
        if not part.endswith("\\"):
            if joined := "".join(parts).strip():
                yield number - len(parts) + 1, joined
            parts = []
