"""Reads the name, version, entry points and import folders of a project, without running its build backend."""

import configparser
import contextlib
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from envbuild.core.errors import InputError
from envbuild.lock.built.description import BuildFiles
from envbuild.lock.built.tree import SourceTree
from envbuild.machine.files import read_text

_BUILD_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_COMPILES = re.compile(r"Extension\b|cythonize|ext[_-]modules")
_COMPILING_BACKENDS = ("maturin", "mesonpy", "scikit_build", "py_build_cmake")
_SCRIPT_GROUPS = {"scripts": "console_scripts", "gui-scripts": "gui_scripts"}
_VERSION_ASSIGNMENT = re.compile(r"(?im)^_*version_*\s*(?::\s*str\s*)?=\s*['\"]([^'\"]+)['\"]")


@dataclass(frozen=True)
class ProjectMetadata:
    folder: Path

    @cached_property
    def name(self) -> str | None:
        """Return the canonical name, or None if no build file in the folder gives the name as a literal."""
        name = self._first(
            self._table("project").get("name"),
            self._table("tool", "poetry").get("name"),
            self._files.literal("name"),
            self._config.get("metadata", "name", fallback=None),
        )
        return canonicalize_name(name) if name else None

    @property
    def is_package(self) -> bool:
        """Return whether the project is meant to be installed, and is not just a list of dependencies."""
        switches = (
            self._table("tool", "uv").get("package"),
            self._table("tool", "poetry").get("package-mode"),
        )
        has_backend = (
            self._table("build-system") or self._table("tool", "poetry") or self._texts.get("setup.py")
        )
        return (
            bool(self.name)
            and False not in switches
            and bool(has_backend or any(switches) or self.entry_points)
        )

    @property
    def is_compiled(self) -> bool:
        backend = str(self._table("build-system").get("build-backend", ""))
        scripts = self._texts.get("setup.py", "") + " ".join(self._table("tool", "setuptools"))
        return backend.startswith(_COMPILING_BACKENDS) or bool(_COMPILES.search(scripts))

    @property
    def version(self) -> str | None:
        """Return the version, or None if only the build backend can compute it, for example from git tags."""
        written = self._first(
            self._table("project").get("version"),
            self._table("tool", "poetry").get("version"),
            self._files.literal("version"),
            self._config.get("metadata", "version", fallback=None),
        )
        is_reference = written is None or written.startswith(("attr:", "file:"))
        with contextlib.suppress(InvalidVersion):
            return str(Version((self._version_in_code(written) if is_reference else written) or ""))
        return None

    @cached_property
    def entry_points(self) -> dict[str, dict[str, str]]:
        groups: dict[str, Any] = {}
        if self._config.has_section("options.entry_points"):
            groups |= self._config.items("options.entry_points")
        if isinstance(in_setup := self._files.literal("entry_points"), dict):
            groups |= in_setup
        groups |= self._table("tool", "poetry", "plugins") | self._table("project", "entry-points")
        for key, group in _SCRIPT_GROUPS.items():
            if scripts := self._table("tool", "poetry", key) | self._table("project", key):
                groups[group] = scripts
        return {str(group): points for group, listed in groups.items() if (points := _entry_points(listed))}

    @cached_property
    def roots(self) -> list[str]:
        """Return the folders from which the project's modules are imported, relative to the project's folder."""
        setuptools = self._table("tool", "setuptools")
        hatch = self._table("tool", "hatch", "build") | self._table(
            "tool", "hatch", "build", "targets", "wheel"
        )
        in_setup = self._files.literal("package_dir")
        in_config = re.search(r"(?m)^\s*=\s*(\S+)", self._config.get("options", "package_dir", fallback=""))
        configured = [
            _mapping(setuptools.get("package-dir")).get(""),
            *_sequence(self._table("tool", "setuptools", "packages", "find").get("where")),
            *(posixpath.dirname(str(path).rstrip("/")) or "." for path in _sequence(hatch.get("packages"))),
            *_sequence(hatch.get("sources")),
            *(
                _mapping(entry).get("from", ".")
                for entry in _sequence(self._table("tool", "poetry").get("packages"))
            ),
            self._table("tool", "uv", "build-backend").get("module-root"),
            self._table("tool", "pdm", "build").get("package-dir"),
            _mapping(in_setup).get(""),
            in_config and in_config[1],
        ]
        roots = [posixpath.normpath(root) for root in configured if isinstance(root, str)]
        # Every backend finds a `src` layout by itself. A `src` that is a package is imported under that name.
        source = self.folder / "src"
        has_src_layout = source.is_dir() and not (source / "__init__.py").exists()
        is_flat = (self.folder / self._module).is_dir()
        return list(dict.fromkeys(roots)) or ["src" if has_src_layout and not is_flat else "."]

    @property
    def _module(self) -> str:
        return (self.name or "").replace("-", "_")

    def _version_in_code(self, reference: str | None) -> str | None:
        """Return the version from the file that the build files name, or else from the main module."""
        dynamic = self._table("tool", "setuptools", "dynamic", "version")
        kind, _, target = (part.strip() for part in (reference or "").partition(":"))
        attribute = self._first(dynamic.get("attr"), target if kind == "attr" else None)
        module = attribute.rpartition(".")[0].replace(".", "/") if attribute else self._module
        named = [self._table("tool", tool, "version").get("path") for tool in ("hatch", "pdm")]
        named += [*_sequence(dynamic.get("file")), dynamic.get("file"), target if kind == "file" else None]
        suffixes = (".py", "/__init__.py", "/version.py", "/__version__.py")
        usual_files = [f"{root}/{module}{suffix}" for root in self.roots for suffix in suffixes]
        for name in (name for name in (*named, *usual_files) if isinstance(name, str)):
            if text := self._text(name):
                if match := _VERSION_ASSIGNMENT.search(text):
                    return match[1]
                if not name.endswith(".py"):
                    return text.strip()
        return None

    def _text(self, name: str) -> str:
        path = (self.folder / name).resolve()
        with contextlib.suppress(InputError):
            return read_text(path) if path.is_file() and path.is_relative_to(self.folder.resolve()) else ""
        return ""

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {name: self._text(name) for name in _BUILD_FILES}

    @cached_property
    def _files(self) -> BuildFiles:
        return BuildFiles(SourceTree({}, ".", "", (), self._texts))

    @cached_property
    def _config(self) -> configparser.ConfigParser:
        config = configparser.ConfigParser(interpolation=None)
        with contextlib.suppress(configparser.Error):
            config.read_string(self._texts["setup.cfg"])
        return config

    def _table(self, *keys: str) -> dict[str, Any]:
        table = self._files.pyproject
        for key in keys:
            table = _mapping(table.get(key))
        return table

    @staticmethod
    def _first(*candidates: object) -> str | None:
        return next((text for text in candidates if isinstance(text, str) and text), None)


def _entry_points(listed: Any) -> dict[str, str]:
    """Return a group's entry points, from a table or from setuptools' lines of `name = module:function`."""
    if isinstance(listed, dict):
        # Poetry also takes a table, which may name a file in place of a function.
        targets = {name: _mapping(target).get("callable", target) for name, target in listed.items()}
        return {name: target for name, target in targets.items() if isinstance(target, str)}
    lines = listed.splitlines() if isinstance(listed, str) else map(str, _sequence(listed))
    pairs = (line.partition("=") for line in lines if "=" in line)
    return {name.strip(): target.strip() for name, _, target in pairs}


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sequence(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else []
