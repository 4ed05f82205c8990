"""Fetches git repositories on this machine, so that the user's own credentials and mirrors apply."""

import datetime
import os
import subprocess
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.core.errors import InputError, OutsideError
from envbuild.lock.model import Checkout
from envbuild.machine.files import staged
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted


def pin(url: str, rev: str | None, as_of: datetime.date | None, settings: Settings) -> Checkout:
    """Resolve a revision to a commit. `as_of` applies to a branch, but not to a tag or a commit."""
    mirror = _mirror(url, settings, wanted=rev if rev and len(rev) == 40 else None)
    is_branch = rev is None or _has_revision(mirror, f"refs/heads/{rev}")
    if not _has_revision(mirror, rev or "HEAD"):
        raise InputError(f"{url} has no commit, tag or branch '{rev or 'HEAD'}'", "Correct the revision.")
    before = [f"--before={as_of}T23:59:59Z", "--first-parent"] if as_of and is_branch else []
    commit = _git(mirror, settings, "rev-list", "-1", *before, rev or "HEAD", "--")
    if not commit:
        raise InputError(f"{url} has no commit on or before {as_of}", "Pin a commit, or set a later `as_of`.")
    return Checkout(url=url, rev=rev, commit=commit)


def working_tree(checkout: Checkout, settings: Settings) -> Path:
    """Return a folder in the cache with the files of a commit and of its submodules."""
    tree = cache_entry("checkouts", checkout.commit)
    if not tree.exists():
        mirror = _mirror(checkout.url, settings, wanted=checkout.commit)
        with staged(tree, shared=True) as scratch:
            _git(None, settings, "clone", "--no-checkout", "--", str(mirror), str(scratch))
            # Relative submodule URLs start from the real origin.
            _git(scratch, settings, "remote", "set-url", "origin", checkout.url)
            _git(scratch, settings, "-c", "core.autocrlf=false", "checkout", "--detach", checkout.commit)
            _fill_submodules(scratch, settings)
    return tree


def _fill_submodules(tree: Path, settings: Settings) -> None:
    """Check out the submodules in .gitmodules. An undeclared nested repository stays empty, as in `git clone`."""
    if not (tree / ".gitmodules").is_file():
        return
    keys = _git(tree, settings, "config", "--file", ".gitmodules", "--null", "--list").split("\0")
    declared = {key.partition("\n")[2] for key in keys if key.partition("\n")[0].endswith(".path")}
    for entry in _git(tree, settings, "ls-files", "--stage", "-z").split("\0"):
        path = entry.partition("\t")[2]
        if entry.startswith("160000 ") and path in declared:
            _git(tree, settings, "--literal-pathspecs", "submodule", "update", "--init", "--", path)
            _fill_submodules(tree / path, settings)


def _mirror(url: str, settings: Settings, wanted: str | None) -> Path:
    mirror = cache_entry("git", digest(url))
    if not mirror.exists():
        with staged(mirror, shared=True) as scratch:
            _git(None, settings, "clone", "--bare", "--", url, str(scratch))
    elif not (wanted and _has_revision(mirror, wanted)):
        _git(mirror, settings, "fetch", "--force", "--tags", "--", url, "refs/heads/*:refs/heads/*")
    return mirror


def _has_revision(repository: Path, rev: str) -> bool:
    command = ["git", "-C", str(repository), "rev-parse", "--verify", "--quiet", f"{rev}^{{commit}}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _git(repository: Path | None, settings: Settings, *arguments: str) -> str:
    try:
        result = subprocess.run(
            ["git", *(["-C", str(repository)] if repository else []), *arguments],
            env={**os.environ, **settings.network_variables(), "GIT_TERMINAL_PROMPT": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except FileNotFoundError as error:
        raise OutsideError("this profile needs git, which is not installed", "Install git.") from error
    if result.returncode:
        lines = [line for line in result.stderr.splitlines() if not line.startswith("Cloning into")]
        raise OutsideError(
            "git failed:",
            "Check the URL and your access to it. git's `url.<mirror>.insteadOf` setting selects a mirror.",
            tool_output=redacted("\n".join(lines[-5:])),
        )
    return result.stdout.strip()
