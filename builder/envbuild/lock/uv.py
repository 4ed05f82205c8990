"""Runs uv's resolver on this machine, and prevents it from running any package's code."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name
from uv import find_uv_bin

from envbuild.core.errors import InputError, OutsideError
from envbuild.core.progress import Progress
from envbuild.lock.model import Checkout, Wheel
from envbuild.machine import network
from envbuild.machine.files import parse_toml
from envbuild.machine.settings import Settings
from envbuild.machine.urls import redacted

OUTPUT = "pylock.toml"

# A pylock.toml's entry for one package.
Resolved = dict[str, Any]

_NEEDS_BUILD = re.compile(r"Failed to (?:download and )?build\s+`([\w.-]+)(?:==([^`\s]+)|\s+@\s+([^`\s]+))?`")
_NAMED = re.compile(
    r"([A-Za-z][\w.-]*)(?:\[[\w,-]+\])?[=<>!~]=?\d|(?:depends on|versions? of|[Bb]ecause|only) ([a-z][\w.-]*\w)"
)
_TOO_NEW = re.compile(
    r"([A-Za-z][\w.-]*)\S* (?:was|were) (?:published after the exclude|filtered by `exclude)"
)
_HINT = re.compile(r"(?m)^\s*hint: `[\w.-]+` was filtered by `exclude-newer.*")
_UNDATED_FILE = re.compile(r"`?([\w.-]+?)-\d\S* is missing an upload date")
_FIRST_ERROR = re.compile(r"(?m)^(?:error:|\s*\u00d7)")
_NETWORK = re.compile(r"Failed to fetch|Request failed|error sending request|HTTP status|timed out")


@dataclass(frozen=True)
class Place:
    """A location of packages: a package index or, if `is_flat`, a page of links as for --find-links."""

    url: str
    is_flat: bool

    @property
    def lock_fields(self) -> dict[str, Any]:
        return {"find_links" if self.is_flat else "index": self.url}

    def mirrored(self, settings: Settings) -> "Place":
        return Place(settings.mirrored(self.url), self.is_flat)


class NoMetadataError(OutsideError):
    """uv needs a package's requirements, and cannot read them without building it."""

    def __init__(self, name: str, version: str | None, url: str | None, output: str) -> None:
        problem = f"cannot read the dependencies of {name}:"
        super().__init__(problem, "Pin a release that has a wheel.", tool_output=output)
        self.name = name
        self.version = version
        self.url = url


class UnresolvableError(InputError):
    """The requirements contradict each other, or the index lacks one."""

    def __init__(self, output: str, complete_output: str = "") -> None:
        """`output` is the end of uv's explanation, and is shown. Package names are also read from `complete_output`."""
        complete_output = complete_output or output
        fix = (
            "Loosen or correct the pins named above. `overrides` forces a version, `exclude` drops a package, "
            "and a later `as_of` admits newer ones."
        )
        # These packages match only in releases after `as_of`. uv's hint is removed, since it names uv's options.
        self.too_new = tuple(dict.fromkeys(map(canonicalize_name, _TOO_NEW.findall(complete_output))))
        if self.too_new:
            output = _HINT.sub("", output).strip()
            fix = (
                f"The required version of {', '.join(self.too_new)} is newer than `as_of`. Run `envbuild add` with the "
                "requirement, which writes its release date to `package_dates`. Or set a later `as_of`."
            )
        super().__init__("the packages cannot be resolved:", fix, tool_output=output)
        # The packages are in the order in which uv last mentions them.
        self.packages = tuple(reversed(dict.fromkeys(reversed(_names_in(output)))))
        self.involved = set(_names_in(complete_output))


def _names_in(output: str) -> list[str]:
    return [canonicalize_name(name) for match in _NAMED.findall(output) for name in match if name]


class UndatedIndexError(OutsideError):
    """The index gives no upload times, so uv ignores its files whenever versions are limited by date.

    This error leaves `packages` empty, since changing a requirement would not help.
    """

    def __init__(self, name: str, index_url: str | None) -> None:
        index = redacted(index_url) if index_url else "the package index"
        super().__init__(
            f"{index} gives no upload times for {name}, so versions cannot be chosen by date",
            "Use a mirror that serves `upload-time` in the JSON API (PEP 700), or run `envbuild lock` on a "
            "machine that reaches one and commit the lock. Any mirror can install the wheels of a lock.",
        )


def unbuilt_packages(output: str) -> tuple[str, ...]:
    """Return the packages that uv, or the script that compiles an extension, failed to build."""
    return tuple(canonicalize_name(match[0]) for match in _NEEDS_BUILD.findall(output))


def resolve(arguments: list[str], folder: Path, settings: Settings, progress: Progress) -> list[Resolved]:
    command = [find_uv_bin(), "pip", "compile", *arguments, "--output-file", OUTPUT]
    command += ["--default-index", settings.index_url] if settings.index_url else []
    command += ["--no-python-downloads", "--no-progress", "--color", "never"]
    # --no-build would skip a release that has only an sdist, and silently take an older one. So
    # builds are allowed, and made to fail before any code runs: no Python starts with this PYTHONHOME.
    # uv can still query the interpreter, because it does so in isolated mode, which ignores the variable.
    command += ["--python", sys.executable, "--no-build-isolation"]
    kept = ("UV_CACHE_DIR", "UV_HTTP_TIMEOUT", "UV_HTTP_RETRIES")
    env = {name: value for name, value in os.environ.items() if not name.startswith("UV_") or name in kept}
    env |= settings.network_variables() | {"PYTHONHOME": str(folder / "no-python"), "UV_NO_WRAP": "1"}
    with progress.waiting_for(settings.index_url or "the package index"):
        result = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, text=True, errors="replace", check=False
        )
    if result.returncode:
        raise _failure(result.stderr, settings)
    packages: list[Resolved] = parse_toml((folder / OUTPUT).read_text("utf-8")).get("packages", [])
    return packages


def locked_wheel(package: Resolved, place: Place | None, settings: Settings) -> Wheel:
    """Return the lock's entry for a package. `place` must be the original URL, since locks store no mirror URLs."""
    name = package["name"]
    version = package.get("version")
    if vcs := package.get("vcs"):
        checkout = Checkout(url=vcs["url"], commit=vcs["commit-id"], subdirectory=vcs.get("subdirectory"))
        return Wheel(name=name, version=version, git=checkout)
    files = package.get("wheels") or [package.get("archive") or package["sdist"]]
    hashes = {
        file.get("hashes", {}).get("sha256") or network.download(file["url"], settings) for file in files
    }
    return Wheel(
        name=name,
        version=version,
        **(place.lock_fields if place else {}),
        url=package.get("archive", {}).get("url"),
        sdist=not files[0].get("url", "").endswith(".whl"),
        sha256=sorted(hashes),
    )


def _failure(stderr: str, settings: Settings) -> Exception:
    # Only uv's warnings distinguish a file with no upload date from a file that is too new.
    undated = set(map(canonicalize_name, _UNDATED_FILE.findall(stderr)))
    first_error = _FIRST_ERROR.search(stderr)
    printed = stderr[first_error.start() :] if first_error else stderr
    output = redacted("\n".join(printed.strip().splitlines()[-25:]))
    needs_build = _NEEDS_BUILD.search(printed)
    if needs_build and (needs_build[3] or not _NETWORK.search(printed)):
        return NoMetadataError(needs_build[1], needs_build[2], needs_build[3], output)
    if _NETWORK.search(printed):
        return OutsideError("cannot read the package index:", network.NETWORK_FIX, tool_output=output)
    error = UnresolvableError(output, printed)
    blamed = next((name for name in (*error.too_new, *error.packages) if name in undated), None)
    return UndatedIndexError(blamed, settings.index_url) if blamed else error
