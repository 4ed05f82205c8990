"""What git and Docker would leave out of a folder. Paths are relative to it, with forward slashes."""

import os
import posixpath
import shutil
import subprocess
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from envbuild.core.errors import InputError
from envbuild.machine.files import read_text


class Patterns:
    """Patterns in the syntax of .gitignore. As in Docker, a later one can take back a file in an excluded folder."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._rules = [
            (
                line.removeprefix("!"),
                GitIgnoreSpec.from_lines([line.removeprefix("!")]),
                not line.startswith("!"),
            )
            for line in lines
        ]

    def match(self, path: str, is_folder: bool) -> bool:
        """Whether the last pattern that fits the path, or a folder above it, is no exception."""
        if not self._rules:
            return False
        forms = [f"{path}/" if is_folder else path, *(f"{at}/" for at in PurePosixPath(path).parents[:-1])]
        fitting = (
            is_plain for _, spec, is_plain in reversed(self._rules) if any(map(spec.match_file, forms))
        )
        return next(fitting, False)

    def naming(self, path: str) -> list[str]:
        """Return the last parts of the patterns that fit the file's own name, and not just its folder."""
        if not self.match(path, is_folder=False):
            return []
        last_parts = (text.rpartition("/")[2] for text, _, _ in self._rules)
        return [part for part in last_parts if fnmatchcase(PurePosixPath(path).name, part)]

    def may_reach_into(self, folder: str, exceptions: bool) -> bool:
        """Whether a pattern of that kind could fit something inside the folder, which is then worth listing."""
        return any(
            _may_reach_into(text, folder) for text, _, is_plain in self._rules if is_plain != exceptions
        )


def _may_reach_into(pattern: str, folder: str) -> bool:
    if "/" not in pattern.rstrip("/"):
        return True
    for wanted, name in zip(pattern.strip("/").split("/"), folder.split("/"), strict=False):
        if wanted == "**" or not fnmatchcase(name, wanted):
            return wanted == "**"
    return True


def dockerignore(root: Path) -> Patterns:
    """Docker's patterns start at the root, where git's match at any depth."""
    lines = []
    for line in _lines(root / ".dockerignore"):
        path = posixpath.normpath(line.removeprefix("!").strip()).lstrip("/")
        lines.append(f"!/{path}" if line.startswith("!") else f"/{path}")
    return Patterns(lines)


class GitIgnored:
    """Asks git inside a repository. Elsewhere, the folder's own .gitignore files decide."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._is_asking = _is_versioned(root)
        self._ignored = _ask_git(root) if self._is_asking else set()
        self._specs: dict[PurePosixPath, GitIgnoreSpec] = {}
        self.enter("")

    def enter(self, folder: str) -> None:
        """Call it before asking about what a folder holds."""
        path = self._root / folder
        if not self._is_asking:
            self._specs[PurePosixPath(folder)] = GitIgnoreSpec.from_lines(_lines(path / ".gitignore"))
        elif folder and os.path.lexists(path / ".git"):
            # A submodule has rules of its own, of which the repository around it says nothing.
            self._ignored |= {f"{folder}/{name}" for name in _ask_git(path)}

    def match(self, path: str, is_folder: bool) -> bool:
        if self._is_asking:
            return path in self._ignored
        # The nearest .gitignore that mentions the path decides.
        for parent in PurePosixPath(path).parents:
            inner = PurePosixPath(path).relative_to(parent).as_posix()
            verdict = self._specs[parent].check_file(f"{inner}/" if is_folder else inner).include
            if verdict is not None:
                return verdict
        return False


def _is_versioned(folder: Path) -> bool:
    """Not a folder that its repository ignores as a whole, since the profile asks for that one by name."""
    if shutil.which("git") is None or _git(folder, "rev-parse", "--is-inside-work-tree") != "true\n":
        return False
    return os.path.lexists(folder / ".git") or not _git(folder, "check-ignore", ".")


def _ask_git(folder: Path) -> set[str]:
    listed = _git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return {name.rstrip("/") for name in listed.split("\0")}


def _git(folder: Path, *arguments: str) -> str:
    """Prints nothing outside a repository."""
    # A repository's own settings can name a program to run as its file monitor.
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    env = os.environ | {"LC_ALL": "C"}
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    said = os.fsdecode(done.stderr).strip()
    if done.returncode > 1 and "not a git repository" not in said:
        fix = "Mend that first, since files that git ignores could otherwise end up in the image."
        raise InputError(f"git cannot tell what it ignores in {folder}:", fix, tool_output=said)
    return os.fsdecode(done.stdout)


def _lines(path: Path) -> list[str]:
    lines = read_text(path).split("\n") if path.is_file() else []
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]
