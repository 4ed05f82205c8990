"""Runs uv's resolver: on this machine, and in a container once that takes running a package's code."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Protocol

from uv import find_uv_bin

from envbuild.errors import InputError, OutsideError
from envbuild.files import parse_toml
from envbuild.lock.model import Lock
from envbuild.network import NETWORK_FIX
from envbuild.progress import Progress
from envbuild.settings import Settings
from envbuild.urls import redacted

OUTPUT = "pylock.toml"

_NEEDS_BUILD = re.compile(r"Failed to build|Failed to download and build|build backend returned an error")
_GIT_FAILED = re.compile(r"Failed to download and build `([\w.-]+) @ (git\+[^`\s]+)`")
_NETWORK = re.compile(r"Failed to fetch|Request failed|error sending request|HTTP status|timed out")


class Sandbox(Protocol):
    def resolve(self, draft: Lock, arguments: list[str], folder: Path) -> tuple[int, str]:
        """Runs uv under the draft's Python in a copy of the folder, and copies OUTPUT back.

        Returns uv's exit status and what it printed.
        """


class GitDependencyError(OutsideError):
    """A package depends on a git URL, which uv could not fetch."""

    def __init__(self, name: str, url: str, said: str) -> None:
        super().__init__(f"cannot fetch {name} from {url}:", NETWORK_FIX, said=said)
        self.name, self.url = name, url


class Resolver:
    def __init__(self, draft: Lock, settings: Settings, sandbox: Sandbox, progress: Progress) -> None:
        self._draft, self._settings, self._sandbox, self._progress = draft, settings, sandbox, progress

    def compile(self, arguments: list[str], folder: Path) -> list[dict[str, Any]]:
        """The `packages` of the resolution."""
        index = ["--default-index", self._settings.index_url] if self._settings.index_url else []
        arguments = ["pip", "compile", *arguments, *index, "--output-file", OUTPUT]
        arguments += ["--no-config", "--no-python-downloads", "--quiet", "--color", "never"]
        with self._progress.waiting_for(self._settings.index_url or "the package index"):
            status, said = self._on_this_machine(arguments, folder)
        if status and _NEEDS_BUILD.search(said):
            status, said = self._sandbox.resolve(self._draft, arguments, folder)
        if status:
            raise _failure(redacted(said))
        packages: list[dict[str, Any]] = parse_toml((folder / OUTPUT).read_text("utf-8")).get("packages", [])
        return packages

    def _on_this_machine(self, arguments: list[str], folder: Path) -> tuple[int, str]:
        # --no-build would pass over a release that has only an sdist, and quietly take an older one. So
        # builds are allowed, and made to fail before any code runs: no Python starts with this PYTHONHOME.
        # uv's own look at the interpreter is isolated from the variable.
        kept = ("UV_CACHE_DIR", "UV_HTTP_TIMEOUT", "UV_HTTP_RETRIES")
        env = {
            name: value for name, value in os.environ.items() if not name.startswith("UV_") or name in kept
        }
        done = subprocess.run(
            [find_uv_bin(), *arguments, "--python", sys.executable, "--no-build-isolation"],
            cwd=folder,
            env={**env, **self._settings.network_variables(), "PYTHONHOME": str(folder / "no-python")},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        return done.returncode, done.stderr


def _failure(said: str) -> Exception:
    text = "\n".join(said.strip().splitlines()[-25:])
    if wanted := _GIT_FAILED.search(said):
        return GitDependencyError(wanted[1], wanted[2], text)
    if _NETWORK.search(said):
        return OutsideError("cannot read the package index:", NETWORK_FIX, said=text)
    if _NEEDS_BUILD.search(said):
        return OutsideError(
            "a package that has no wheel failed to build:",
            "Pin a release that has a wheel, or give it what it lacks with `apt` or `compilers: true`.",
            said=text,
        )
    return InputError(
        "the packages cannot be resolved:",
        "Loosen or correct the pins named above. `overrides` forces a version, `exclude` drops a package, "
        "and a later `as_of` admits newer ones.",
        said=text,
    )
