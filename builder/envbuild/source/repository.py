"""Asks git where a local folder is published, and which commit its files belong to."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection
from pathlib import Path

from envbuild.machine.urls import has_token_in_path, has_unclear_login, redacted, without_login

_HOST = r"(?P<host>(?:[A-Za-z\d-]+\.)+[A-Za-z][A-Za-z\d-]*)"
_PATH = r"(?P<path>[\w.%-][\w.%~/-]*?)(?:\.git)?/*"
_WEB_URL = re.compile(rf"(?P<scheme>https?)://{_HOST}(?P<port>:\d+)?/{_PATH}(?:[?#].*)?", re.ASCII)
# Only code hosts have the user `git`. Any other SSH remote is a folder in somebody's account.
_GIT_URL = re.compile(
    rf"(?:(?:git://|(?:git\+)?ssh://git@)(?=[^/]*/)|git@){_HOST}(?::\d+/|[:/]){_PATH}", re.ASCII
)


def public_url(remote: str) -> str | None:
    """Return a remote's web address, without any login. Return None for a local path or a private alias."""
    is_web = remote.startswith("http") and not has_unclear_login(remote)
    match = _WEB_URL.fullmatch(without_login(remote)) if is_web else _GIT_URL.fullmatch(remote)
    if match is None:
        return None
    parts = match.groupdict()
    url = f"{parts.get('scheme', 'https')}://{parts['host']}{parts.get('port') or ''}/{parts['path']}"
    return None if has_token_in_path(url) or redacted(url) != url else url


def top_folder(folder: Path) -> Path | None:
    printed = _git(folder, "rev-parse", "--show-toplevel")
    return Path(printed.removesuffix("\n")) if printed else None


def origin_url(folder: Path) -> str | None:
    """Return the public URL of `origin`, or of the only remote, if git tracks any file in the folder."""
    remotes = _git(folder, "remote").split()
    if not _git(folder, "ls-files"):
        return None
    name = remotes[0] if len(remotes) == 1 else "origin"
    # `git remote get-url` would apply this machine's mirrors.
    return public_url(_git(folder, "config", "--get", f"remote.{name}.url").strip())


def head_commit(folder: Path) -> str | None:
    return _git(folder, "rev-parse", "--verify", "--quiet", "HEAD").strip() or None


def is_committed(folder: Path, files: Collection[str], folders: Collection[str]) -> bool:
    """Check that these files of a folder are as in its last commit, and that no committed file was deleted."""
    tracked = set(_git(folder, "ls-files", "-z", "--recurse-submodules").split("\0"))
    submodules = [name for name in folders if os.path.lexists(folder / name / ".git")]
    changed = _changed(folder) + [f"{name}/{path}" for name in submodules for path in _changed(folder / name)]
    return tracked.issuperset(files) and not any(
        name in files or name in folders or not os.path.lexists(folder / name) for name in changed
    )


def _changed(folder: Path) -> list[str]:
    # A repository's own settings can name programs that filter its files, and `git status` would run them.
    filters = _git(
        folder, "config", "--local", "--includes", "-z", "--name-only", "--get-regexp", r"^filter\."
    )
    without_filters = [word for key in filters.split("\0") if key for word in ("-c", f"{key}=")]
    flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty"]
    lines = _git(folder, *without_filters, "status", *flags, "--", ".").split("\0")
    prefix = _git(folder, "rev-parse", "--show-prefix").removesuffix("\n")
    return [line[3:].removeprefix(prefix) for line in lines if line]


def _git(folder: Path, *arguments: str) -> str:
    """Return the output of a git command, which is empty outside a repository or without git."""
    if shutil.which("git") is None:
        return ""
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    return os.fsdecode(subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout)
