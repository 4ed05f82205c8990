"""Reads a source's name, requirements and build tools without running it."""

import ast
import contextlib
import email
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from envbuild.index.outline import parse_quietly
from envbuild.lock.built.tree import SourceTree
from envbuild.machine.files import parse_toml

# Modules that setup scripts import without declaring them, and their distributions.
_USUAL_TOOLS = {
    "Cython": "cython",
    "cffi": "cffi",
    "ninja": "ninja",
    "numpy": "numpy",
    "packaging": "packaging",
    "psutil": "psutil",
    "pybind11": "pybind11",
    "yaml": "pyyaml",
}
_NATIVE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".pyx")


@dataclass(frozen=True)
class Description:
    name: str
    version: str
    requires: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)


def from_metadata(text: str) -> Description:
    message = email.message_from_string(text)
    return Description(
        canonicalize_name(message.get("Name", "")),
        _version(message.get("Version", "")),
        _valid(message.get_all("Requires-Dist", [])),
        message.get_all("Provides-Extra", []),
    )


@dataclass(frozen=True)
class BuildFiles:
    tree: SourceTree

    @property
    def description(self) -> Description | None:
        """Return the name, version and requirements, or None if they can be found only by running setup.py."""
        return self._from_sdist() or self._from_pyproject() or self._from_setup_call()

    @cached_property
    def imports(self) -> set[str]:
        """Return the top-level modules that the setup script imports, in any scope."""
        names = []
        for node in self._nodes:
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.append(node.module)
        return {name.partition(".")[0] for name in names}

    @property
    def tools(self) -> list[Requirement]:
        """Return the build requirements: those that are declared, and those that setup.py only imports."""
        declared = self.pyproject.get("build-system", {}).get("requires", [])
        declared = [*declared, *(self.literal("setup_requires") or [])]
        imported = [name for module, name in _USUAL_TOOLS.items() if module in self.imports]
        cython = ["cython"] if self.tree.has(".pyx") and "PKG-INFO" not in self.tree.texts else []
        return [Requirement(text) for text in _valid([*declared, *imported, *cython, "setuptools", "wheel"])]

    @property
    def is_native(self) -> bool:
        """Return whether the setup script compiles something, or imports what such scripts need."""
        compiles = re.search(r"Extension\b|cythonize", self.tree.texts.get("setup.py", ""))
        imports_native = self.imports & {"torch", "numpy", "Cython"}
        return bool(imports_native or (compiles and self.tree.has(*_NATIVE_SUFFIXES)))

    @property
    def uses_torchs_cuda(self) -> bool:
        return self.tree.has(".cu") and "CUDAExtension" in self.tree.texts.get("setup.py", "")

    def _from_sdist(self) -> Description | None:
        if "PKG-INFO" not in self.tree.texts:
            return None
        metadata = from_metadata(self.tree.texts["PKG-INFO"])
        listed = next((text for name, text in self.tree.texts.items() if name.endswith("requires.txt")), None)
        if listed is not None and not metadata.requires:
            return Description(metadata.name, metadata.version, *_from_requires_txt(listed))
        # setuptools writes requires.txt unless there are no requirements. Other tools may just have left them out.
        if metadata.requires or self.tree.has(".egg-info/PKG-INFO"):
            return metadata
        scripts = [self.tree.texts.get(name, "") for name in ("setup.py", "setup.cfg", "pyproject.toml")]
        may_have_requirements = re.search("require|dependencies|pbr", "".join(scripts))
        return metadata if scripts[0] and not may_have_requirements else None

    def _from_pyproject(self) -> Description | None:
        project = self.pyproject.get("project", {})
        if not {"name", "version"} <= project.keys() or "dependencies" in str(project.get("dynamic")):
            return None
        extras = project.get("optional-dependencies", {})
        return _described(project["name"], project["version"], project.get("dependencies", []), extras)

    def _from_setup_call(self) -> Description | None:
        has_only_setup_py = "project" not in self.pyproject and "require" not in self.tree.texts.get(
            "setup.cfg", ""
        )
        # A key of None stands for **keywords.
        if not has_only_setup_py or "name" not in self._keywords or None in self._keywords:
            return None
        defaults: dict[str, Any] = {"name": "", "version": "0", "install_requires": [], "extras_require": {}}
        values = [self.literal(key) if key in self._keywords else defaults[key] for key in defaults]
        return _described(*values) if all(map(isinstance, values, (str, str, list | tuple, dict))) else None

    @cached_property
    def pyproject(self) -> dict[str, Any]:
        with contextlib.suppress(ValueError):
            return parse_toml(self.tree.texts.get("pyproject.toml", ""))
        return {}

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        script = parse_quietly(self.tree.texts.get("setup.py", ""))
        return list(ast.walk(script)) if script else []

    @cached_property
    def _keywords(self) -> dict[str | None, ast.expr]:
        calls = [node for node in self._nodes if isinstance(node, ast.Call)]
        setups = [call for call in calls if ast.unparse(call.func).rpartition(".")[2] == "setup"]
        return {keyword.arg: keyword.value for keyword in setups[0].keywords} if len(setups) == 1 else {}

    def literal(self, keyword: str) -> Any:
        with contextlib.suppress(KeyError, ValueError, TypeError):
            return ast.literal_eval(self._keywords[keyword])
        return None


def _described(name: Any, version: Any, requires: Any, extras: Any) -> Description:
    """Build a description from setuptools' arguments, in which an extra's key may end in a colon and a marker."""
    sections = "".join(
        f"\n[{key}]\n" + (texts if isinstance(texts, str) else "\n".join(map(str, texts)))
        for key, texts in extras.items()
    )
    listed = _from_requires_txt("\n".join(map(str, requires)) + sections)
    return Description(canonicalize_name(str(name)), _version(str(version)), *listed)


def _from_requires_txt(text: str) -> tuple[list[str], list[str]]:
    """Return the requirements, with their sections as markers, and the extras."""
    requires = []
    extras = []
    conditions: list[str] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("["):
            extra, _, marker = line[1:-1].partition(":")
            conditions = [marker, extra and f'extra == "{extra}"']
            extras += [extra] if extra else []
            continue
        requirement, _, marker = line.partition(";")
        markers = " and ".join(f"({part})" for part in (marker, *conditions) if part.strip())
        requires.append(f"{requirement.strip()} ; {markers}" if markers else requirement)
    return _valid(requires), list(dict.fromkeys(extras))


def _valid(texts: list[str]) -> list[str]:
    """Return the valid requirements. Old specifiers such as `>=1.0.*`, now invalid, are first fixed to `>=1.0`."""
    valid = []
    for text in texts:
        with contextlib.suppress(InvalidRequirement):
            valid.append(str(Requirement(re.sub(r"([<>]=?\s*[\d.]+)\.\*", r"\1", str(text)))))
    return valid


def _version(text: str) -> str:
    try:
        return str(Version(text))
    except InvalidVersion:
        return "0"
