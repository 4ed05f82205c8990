"""The rules by which git and Docker ignore a folder's files. Paths are relative to it, with forward slashes."""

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
    """A list of .gitignore patterns. As in Docker, a later one can re-include a file in an excluded folder."""

    def __init__(self, lines: Iterable[str]) -> None:
        # Each rule holds the pattern, the compiled pattern, and False if the pattern is negated with `!`.
        patterns = [(line.removeprefix("!"), not line.startswith("!")) for line in lines]
        self._rules = [(text, GitIgnoreSpec.from_lines([text]), is_plain) for text, is_plain in patterns]

    def match(self, path: str, is_folder: bool) -> bool:
        """Return whether the last pattern that matches the path or one of its parents is not negated with `!`."""
        if not self._rules:
            return False
        parents = [f"{parent}/" for parent in PurePosixPath(path).parents[:-1]]
        forms = [f"{path}/" if is_folder else path, *parents]
        matches = (is_plain for _, spec, is_plain in self._rules[::-1] if any(map(spec.match_file, forms)))
        return next(matches, False)

    def naming(self, path: str) -> list[str]:
        """Return the last parts of the patterns that match the file's own name, and not just its folder."""
        if not self.match(path, is_folder=False):
            return []
        last_parts = (text.rpartition("/")[2] for text, _, _ in self._rules)
        return [part for part in last_parts if fnmatchcase(PurePosixPath(path).name, part)]

    def may_reach_into(self, folder: str, exceptions: bool) -> bool:
        """Return whether a pattern could match inside the folder. `exceptions` selects negated or ordinary patterns."""
        patterns = (text for text, _, is_plain in self._rules if is_plain != exceptions)
        return any(_may_reach_into(pattern, folder) for pattern in patterns)


def _may_reach_into(pattern: str, folder: str) -> bool:
    if "/" not in pattern.rstrip("/"):
        return True
    for wanted, name in zip(pattern.strip("/").split("/"), folder.split("/"), strict=False):
        if wanted == "**" or not fnmatchcase(name, wanted):
            return wanted == "**"
    return True


def dockerignore(root: Path) -> Patterns:
    """Read .dockerignore. Its patterns start at the root, whereas git's match at any depth."""
    lines = []
    for line in _lines(root / ".dockerignore"):
        path = posixpath.normpath(line.removeprefix("!").strip()).lstrip("/")
        lines.append(f"!/{path}" if line.startswith("!") else f"/{path}")
    return Patterns(lines)


class GitIgnored:
    """The paths that git ignores. Outside a repository, the folder's own .gitignore files decide."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._uses_git = _is_versioned(root)
        self._ignored = _ignored_by_git(root) if self._uses_git else set()
        self._specs: dict[PurePosixPath, GitIgnoreSpec] = {}
        self.enter("")

    def enter(self, folder: str) -> None:
        """Load a folder's rules. This must be called before matching the paths in it."""
        path = self._root / folder
        if not self._uses_git:
            self._specs[PurePosixPath(folder)] = GitIgnoreSpec.from_lines(_lines(path / ".gitignore"))
        elif folder and os.path.lexists(path / ".git"):
            # A submodule has rules of its own, of which the repository around it says nothing.
            self._ignored |= {f"{folder}/{name}" for name in _ignored_by_git(path)}

    def match(self, path: str, is_folder: bool) -> bool:
        if self._uses_git:
            return path in self._ignored
        # The nearest .gitignore that mentions the path decides.
        for parent in PurePosixPath(path).parents:
            inner = PurePosixPath(path).relative_to(parent).as_posix()
            verdict = self._specs[parent].check_file(f"{inner}/" if is_folder else inner).include
            if verdict is not None:
                return verdict
        return False


def _is_versioned(folder: Path) -> bool:
    """Return whether the folder is in a git repository that does not ignore the folder as a whole."""
    if shutil.which("git") is None or _git(folder, "rev-parse", "--is-inside-work-tree") != "true\n":
        return False
    return os.path.lexists(folder / ".git") or not _git(folder, "check-ignore", ".")


def _ignored_by_git(folder: Path) -> set[str]:
    listed = _git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return {name.rstrip("/") for name in listed.split("\0")}


def _git(folder: Path, *arguments: str) -> str:
    """Return the output of a git command, which is empty outside a repository."""
    # A repository's own settings can name a program to run as its file monitor.
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    env = os.environ | {"LC_ALL": "C"}
    result = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    stderr = os.fsdecode(result.stderr).strip()
    if result.returncode > 1 and "not a git repository" not in stderr:
        fix = "Fix git's error first, since ignored files could otherwise end up in the image."
        raise InputError(f"git cannot tell what it ignores in {folder}:", fix, tool_output=stderr)
    return os.fsdecode(result.stdout)


def _lines(path: Path) -> list[str]:
    lines = read_text(path).split("\n") if path.is_file() else []
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]
