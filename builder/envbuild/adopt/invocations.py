"""Finds the commands with which a repository's documentation and shell scripts start its Python scripts."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from envbuild.adopt.command_words import WORD, simple_commands
from envbuild.adopt.dockerfile import is_dockerfile
from envbuild.adopt.guides import joined_lines
from envbuild.usercode.lines import Place
from envbuild.usercode.search_path import Catalogue, ends_with
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import is_aside

_MAX_FILES = 60
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?-([^{}]*))?\})")
_LAUNCHER = re.compile(r"python[\d.]*|torchrun|deepspeed|accelerate")
_WRAPPERS = ("nohup", "time", "env", "exec", "srun", "mpirun", "mpiexec", "uv", "poetry", "pipenv", "pdm")
_PROMPT = re.compile(r"^(?:(?:\(\S+\) ?)?\S{0,60}\$ |[>%!] *)")
_PROSE = ("or", "and", "to", "for", "the", "will", "which", "is", "see", "if")


@dataclass(frozen=True)
class Invocation:
    """One command. Its words are as they were typed, with their quotes."""

    place: Place
    # These two are relative to /src.
    script: Path
    folder: Path
    variables: tuple[str, ...]
    # The words before the script, such as `python -u`, and those that name it: a path, or -m and a module.
    launcher: tuple[str, ...]
    target: tuple[str, ...]
    arguments: tuple[str, ...]

    @property
    def is_prominent(self) -> bool:
        """Return whether it is in a README, or is a Dockerfile's command or a pixi task."""
        file = self.place.file
        return file.stem.lower() == "readme" or file.suffix == ".toml" or is_dockerfile(file)


def parse_commands(
    commands: Iterable[tuple[Place, str]], catalogue: Catalogue, into: Path
) -> list[Invocation]:
    """Return the invocations in single lines of shell."""
    return [invocation for line in commands for invocation in _Shell(catalogue, into).read([line])]


def read_invocations(tree: Tree, catalogue: Catalogue, into: Path) -> list[Invocation]:
    """Return the commands in the READMEs first, then those in other documents, then those in shell scripts."""
    files = [
        path
        for path in tree.files
        if path.suffix.lower() in (".md", ".rst", ".sh") or path.stem.lower() == "readme"
        if not is_aside(path) or path.parts[0] in ("doc", "docs")
    ]
    files.sort(
        key=lambda path: (
            len(path.parts) > 2,
            path.stem.lower() != "readme",
            path.suffix == ".sh",
            "train" not in str(path).lower(),
        )
    )
    pages = (joined_lines(path, text) for path, text in tree.readable_texts(files[:_MAX_FILES]))
    return [invocation for lines in pages for invocation in _Shell(catalogue, into).read(lines)]


class _Shell:
    """Follows `cd` and assignments through one file, as a reader who types its commands would."""

    def __init__(self, catalogue: Catalogue, into: Path) -> None:
        self._catalogue = catalogue
        self._into = into
        self._folder: Path | None = None
        self._variables: dict[str, str] = {}
        self._exported: dict[str, str] = {}

    def read(self, lines: list[tuple[Place, str]]) -> Iterator[Invocation]:
        for place, line in lines:
            if line.startswith(("```", "~~~")):
                self._folder = None
                self._exported = {}
            elif re.search(r"python|torchrun|deepspeed|accelerate|\.py\b|\bcd |^(?:export )?\w+=", line):
                spans = (
                    [] if place.file.suffix == ".sh" else re.findall(r"`+([^`]+)`|<code>(.*?)</code>", line)
                )
                for command in map("".join, spans) if spans else [line]:
                    for words in simple_commands(_PROMPT.sub("", command)):
                        yield from self._run([part for word in words for part in self._expand(word)], place)

    def _expand(self, word: str) -> list[str]:
        def value(match: re.Match[str]) -> str:
            return self._variables.get(match[1] or match[2], match[0] if match[3] is None else match[3])

        # The limit stops a script that doubles a variable again and again.
        text = word if word.startswith("'") else _VARIABLE.sub(value, word)[:2000]
        return WORD.findall(text) if _VARIABLE.fullmatch(word) else [text]

    def _run(self, words: list[str], place: Place) -> Iterator[Invocation]:
        if len(words) == 2 and words[0] == "cd":
            folders = (_joined(start, words[1]) for start in self._starts(place))
            self._folder = next((folder for folder in folders if folder in self._catalogue.folders), None)
            return
        is_export = words[:1] == ["export"]
        words = words[is_export:]
        variables = []
        while words and _ASSIGNMENT.fullmatch(words[0]):
            variables.append(words.pop(0))
        if not words:
            for name, _, value in (assignment.partition("=") for assignment in variables):
                self._variables[name] = value.strip("\"'")
                self._exported |= {name: f"{name}={value}"} if is_export else {}
        elif invocation := self._invocation((*self._exported.values(), *variables), words, place):
            yield invocation

    def _invocation(self, variables: tuple[str, ...], words: list[str], place: Place) -> Invocation | None:
        if words[0] in _WRAPPERS:
            programs = (word for word in words if _LAUNCHER.fullmatch(word) or word.endswith(".py"))
            words = words[words.index(next(programs, words[0])) :]
        has_options = len(words) > 1 and words[1].startswith("-")
        if words[0].endswith(".py") and (words[0].startswith("./") or has_options):
            words = ["python", *words]
        is_sentence = any(word in _PROSE and not before.startswith("-") for before, word in pairwise(words))
        if is_sentence or not _LAUNCHER.fullmatch(words[0]):
            return None
        for position, word in enumerate(words[1:], 1):
            is_module = words[position - 1] in ("-m", "--module")
            if is_module and word.endswith(".py"):
                return None
            if is_module:
                stem = word.replace(".", "/")
                located = self._locate(f"{stem}.py", place) or self._locate(f"{stem}/__main__.py", place)
            elif word.strip("\"'").endswith(".py"):
                located = self._locate(word.strip("\"'"), place)
                if located is None:
                    return None
            else:
                continue
            if located:
                start = position - is_module
                parts = (words[:start], words[start : position + 1], words[position + 1 :])
                return Invocation(place, *located, variables, *map(tuple, parts))
        return None

    def _starts(self, place: Place) -> list[Path]:
        """Return the folders that a reader may be in, likeliest first."""
        usual = [self._into / place.file.parent, self._into, Path()]
        return [self._folder, *usual] if self._folder else usual

    def _locate(self, written: str, place: Place) -> tuple[Path, Path] | None:
        """Return the script that a path means, and the folder from which that path leads to it."""
        for start in self._starts(place):
            if (script := _joined(start, written)) in self._catalogue.modules:
                return script, start
        parts = Path(written).parts
        holders = self._catalogue.holders.get(Path(written).stem, [])
        scripts = {folder / parts[-1] for folder in holders} & self._catalogue.modules.keys()
        matches = [path for path in scripts if ends_with(path, parts)]
        return (matches[0], matches[0].parents[len(parts) - 1]) if len(matches) == 1 else None


def _joined(folder: Path, written: str) -> Path:
    return Path(posixpath.normpath(folder / written))
