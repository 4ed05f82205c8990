"""Runs uv's resolver: on this machine, and in a container once that takes running a package's code."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from uv import find_uv_bin

from envbuild.errors import InputError, OutsideError
from envbuild.files import parse_toml
from envbuild.network import NETWORK_FIX
from envbuild.settings import Settings, redacted

OUTPUT = "pylock.toml"

# Runs uv with these arguments, under the image's Python, in a copy of the folder; copies OUTPUT back;
# and returns the exit status and what uv printed.
Sandbox = Callable[[list[str], Path], tuple[int, str]]

_NEEDS_BUILD = re.compile(r"Failed to build|Failed to download and build|build backend returned an error")
_NETWORK = re.compile(r"Failed to fetch|Request failed|error sending request|HTTP status|timed out")


class Resolver:
    def __init__(self, settings: Settings, sandbox: Sandbox) -> None:
        self._settings = settings
        self._sandbox = sandbox

    def compile(self, arguments: list[str], folder: Path) -> list[dict[str, Any]]:
        """The `packages` of the resolution."""
        index = ["--default-index", self._settings.index_url] if self._settings.index_url else []
        arguments = ["pip", "compile", *arguments, *index, "--output-file", OUTPUT]
        arguments += ["--no-config", "--no-python-downloads", "--quiet", "--color", "never"]
        status, said = self._on_this_machine(arguments, folder)
        if status and _NEEDS_BUILD.search(said):
            status, said = self._sandbox(arguments, folder)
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
    if _NETWORK.search(said):
        return OutsideError(f"cannot read the package index:\n{text}", NETWORK_FIX)
    if _NEEDS_BUILD.search(said):
        return OutsideError(
            f"a package that has no wheel failed to build:\n{text}",
            "Pin a release that has a wheel, or give it what it lacks with `apt` or `compilers: true`.",
        )
    return InputError(
        f"the packages cannot be resolved:\n{text}",
        "Loosen or correct the pins named above. `overrides` forces a version, `exclude` drops a package, "
        "and a later `as_of` admits newer ones.",
    )
