"""Lists a local folder's files, less those that its ignore files name."""

import os
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from envbuild.files import read_text
from envbuild.profile.load import LOCK_SUFFIX

_NEVER = GitIgnoreSpec.from_lines([".git", "__pycache__/", f"*{LOCK_SUFFIX}"])


def files_under(root: Path, honour_ignore_files: bool = True) -> Iterator[Path]:
    """Files and symbolic links, in a fixed order. Links are kept as links and never followed."""
    rules = [(root, _NEVER)]
    if honour_ignore_files and (root / ".dockerignore").is_file():
        rules.append((root, GitIgnoreSpec.from_lines(map(_anchored, _lines(root / ".dockerignore")))))
    yield from _walk(root, rules, [], honour_ignore_files)


def _walk(
    folder: Path,
    fixed: list[tuple[Path, GitIgnoreSpec]],
    nested: list[tuple[Path, GitIgnoreSpec]],
    honour: bool,
) -> Iterator[Path]:
    if honour and (folder / ".gitignore").is_file():
        nested = [(folder, GitIgnoreSpec.from_lines(_lines(folder / ".gitignore"))), *nested]
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path, is_folder = Path(entry.path), entry.is_dir(follow_symlinks=False)
        # Of the .gitignore files, the nearest one that mentions the path decides.
        mentions = (_verdict(path, is_folder, *rule) for rule in nested)
        if any(_verdict(path, is_folder, *rule) for rule in fixed) or next(
            (m for m in mentions if m is not None), False
        ):
            continue
        if is_folder and not (path / "pyvenv.cfg").exists():
            yield from _walk(path, fixed, nested, honour)
        elif entry.is_symlink() or entry.is_file():
            yield path


def _verdict(path: Path, is_folder: bool, base: Path, spec: GitIgnoreSpec) -> bool | None:
    return spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include


def _lines(path: Path) -> list[str]:
    return [line.strip() for line in read_text(path).split("\n") if line.strip() and not line.startswith("#")]


def _anchored(pattern: str) -> str:
    """Docker's patterns start at the root, where git's match at any depth."""
    negation = "!" if pattern.startswith("!") else ""
    return f"{negation}/{pattern.removeprefix('!').removeprefix('./').lstrip('/')}"
