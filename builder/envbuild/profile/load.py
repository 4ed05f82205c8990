"""Finds a profile, and merges it with its requirements files and the profiles that it extends."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from envbuild.core.errors import InputError, did_you_mean
from envbuild.machine import yamlfile
from envbuild.machine.files import shipped
from envbuild.profile.project_lock.of_profile import with_locked_framework
from envbuild.profile.requirements_file import read_requirements
from envbuild.profile.schema import Profile
from envbuild.profile.values import match_spec, requirement_name

MAX_EXTENDS_DEPTH = 20
DEFAULT_NAME = "envbuild.yaml"
LOCK_SUFFIX = ".lock.yaml"

_BY_NAME = ("packages", "overrides")
_REPLACED = ("gpu", "command", "project_lock")


@dataclass(frozen=True)
class LoadedProfile:
    profile: Profile
    # The profile's own file first, then those that it extends.
    documents: tuple[yamlfile.Document, ...]
    is_shipped: bool

    @property
    def path(self) -> Path:
        return self.documents[0].path

    @property
    def name(self) -> str:
        return self.profile.name or self.path.stem

    @property
    def reference(self) -> str:
        """Return the word that names this profile on a command line."""
        return self.path.stem if self.is_shipped else str(self.path)

    def place(self, *key: str) -> str:
        """Return the 'file:line' at which a key got its value."""
        documents = (document for document in self.documents if key in document.lines)
        return next(documents, self.documents[0]).place(key)


def shipped_profiles() -> dict[str, Path]:
    files = sorted(shipped("profiles").glob("*.yaml"))
    return {path.stem: path for path in files if not path.name.endswith(LOCK_SUFFIX)}


def nearest_profile() -> str:
    """Return the envbuild.yaml in the working folder, or else in the nearest folder above it."""
    for folder in (Path(), *Path.cwd().parents):
        if (folder / DEFAULT_NAME).is_file():
            return str(folder / DEFAULT_NAME)
    fix = "Pass a profile's file or folder, or write one with `envbuild init .` or `envbuild revive .`."
    raise InputError(f"there is no {DEFAULT_NAME} here or above", fix)


def names_profile(word: str) -> bool:
    """Return whether a word on a command line can only be meant as a profile, even if there is none."""
    is_folder = (word in (".", "..") or "/" in word) and os.path.isdir(word)  # noqa: PTH112
    return is_folder or word in shipped_profiles() or word.endswith((".yaml", ".yml"))


def profile_file(reference: str, folder: Path = Path()) -> Path | None:
    """Return the file that a path means: itself, itself with a YAML suffix, or a folder's envbuild.yaml."""
    # Unlike Path's methods, those of os.path accept any word, such as one too long for a file's name.
    name = os.path.expanduser(reference)  # noqa: PTH111
    paths = (folder / f"{name}{ending}" for ending in ("", ".yaml", ".yml", f"/{DEFAULT_NAME}"))
    return next(filter(os.path.isfile, paths), None) if reference else None


def load_profile(reference: str, text: str | None = None) -> LoadedProfile:
    """Load a shipped profile, a file or a folder's profile. `text` replaces the content of its file."""
    path = _find(reference, Path(), "")
    documents = [yamlfile.read(path) if text is None else yamlfile.parse(text, path)]
    while parent := documents[-1].validate(Profile).extends:
        place = documents[-1].place(("extends",))
        path = _find(parent, documents[-1].path.parent, f"{place}: ")
        if len(documents) > MAX_EXTENDS_DEPTH:
            problem = f"`extends` is nested more than {MAX_EXTENDS_DEPTH} deep"
            raise InputError(f"{place}: {problem}", "Merge some of the profiles.")
        if any(path.samefile(seen.path) for seen in documents):
            chain = " -> ".join(step.name for step in [*(seen.path for seen in documents), path])
            raise InputError(f"{place}: `extends` makes a cycle: {chain}", "Remove one of these links.")
        documents.append(yamlfile.read(path))
    merged: dict[str, Any] = {}
    for document in reversed(documents):
        # Two profiles of one name would replace each other's images in a registry.
        merged.pop("name", None)
        for key in document.cleared:
            _remove(merged, key)
        merged = _merge(merged, _read_keys(document))
    profile = Profile.model_validate(merged)
    if profile.framework is None:
        fix = "Add a line such as `framework: torch`. The choices are jax, tensorflow and torch."
        raise InputError(f"{documents[0].path}:1: 'framework' is missing", fix)
    return LoadedProfile(
        with_locked_framework(profile), tuple(documents), is_shipped=reference in shipped_profiles()
    )


def _find(reference: str, folder: Path, prefix: str) -> Path:
    known = shipped_profiles()
    if reference in known:
        return known[reference]
    if path := profile_file(reference, folder):
        if path.name.endswith(LOCK_SUFFIX):
            raise InputError(f"{prefix}{path} is a lock, not a profile", "Pass the profile beside it.")
        return path
    if reference and os.path.isdir(folder / reference):  # noqa: PTH112
        # Without -o, `init` writes into the working folder.
        quoted = shlex.quote(str(folder / reference))
        command = f"envbuild init {quoted}" if quoted == "." else f"envbuild init {quoted} -o {quoted}"
        raise InputError(f"{prefix}the folder {quoted} has no {DEFAULT_NAME}", f"Write one with `{command}`.")
    nearby = [path.name for path in folder.glob("*.y*ml") if not path.name.endswith(LOCK_SUFFIX)]
    partial = [name for name in known if reference and reference.lower() in name]
    hint = did_you_mean(partial[0] if partial else reference, [*known, *nearby])
    fix = f"{hint}Run `envbuild list` to see the shipped profiles."
    raise InputError(f"{prefix}there is no profile, file or folder named '{reference}'", fix)


def _read_keys(document: yamlfile.Document) -> dict[str, Any]:
    """Return one file's keys, with its paths made absolute and its requirements files read."""
    keys = document.validate(Profile).model_dump(by_alias=True, exclude_unset=True, exclude={"extends"})

    def existing(path: Path, *key: str | int, folder: bool = False) -> Path:
        full = (document.path.parent / path.expanduser()).absolute()
        if not (full.is_dir() if folder else full.is_file()):
            raise InputError(
                f"{document.place(key)}: there is no {'folder' if folder else 'file'} {full.resolve()}",
                "Paths are relative to the profile's own folder.",
            )
        return full

    for section, name in (("source", "path"), ("patches", "diff")):
        for index, entry in enumerate(keys.get(section, [])):
            if name in entry:
                entry[name] = existing(entry[name], section, index, name, folder=name == "path")
    if (project_lock := keys.get("project_lock")) and project_lock.get("path"):
        project_lock["path"] = existing(project_lock["path"], "project_lock")
    scripts = keys.get("smoke", {}).get("scripts", [])
    scripts[:] = [existing(path, "smoke", "scripts", index) for index, path in enumerate(scripts)]
    for point, origin in keys.get("mounts", {}).items():
        if not origin.startswith(("$", "~")):
            keys["mounts"][point] = str(document.path.parent.absolute() / origin)
    listed: list[str] = []
    for index, path in enumerate(keys.pop("requirements", [])):
        requirements = read_requirements(document.path.parent / path, document.place(("requirements", index)))
        listed += requirements.packages
        keys["constraints"] = keys.get("constraints", []) + requirements.constraints
    return _merge({"packages": listed}, keys)


def _merge(base: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in child.items():
        inherited = merged.get(key)
        if isinstance(inherited, dict) and key not in _REPLACED:
            merged[key] = _merge(inherited, value)
        elif isinstance(inherited, list) and key not in _REPLACED:
            name = conda_name if key == "conda" else requirement_name if key in _BY_NAME else None
            if name:
                replaced = {name(item) for item in value}
                inherited = [item for item in inherited if name(item) not in replaced]
            merged[key] = inherited + value
        else:
            merged[key] = value
    return merged


def conda_name(spec: str) -> str:
    return str(match_spec(spec).name.normalized)


def _remove(data: Any, key: yamlfile.Key) -> None:
    if isinstance(data, dict) and len(key) == 1:
        data.pop(key[0], None)
    elif isinstance(data, dict):
        _remove(data.get(key[0]), key[1:])
