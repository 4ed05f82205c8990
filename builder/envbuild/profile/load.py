"""From a name or a path to one profile, with what it extends and its requirements files merged in."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from envbuild.core.errors import InputError, did_you_mean
from envbuild.machine import yamlfile
from envbuild.machine.files import shipped
from envbuild.profile.requirements_file import read_requirements
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name

MAX_EXTENDS_DEPTH = 20
DEFAULT_NAME = "envbuild.yaml"
LOCK_SUFFIX = ".lock.yaml"

_BY_NAME = ("packages", "overrides")
_REPLACED = ("gpu", "command")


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
        """How to name it on a command line."""
        return self.path.stem if self.is_shipped else str(self.path)

    def place(self, *key: str) -> str:
        """'file:line' where a key got its value."""
        stating = (document for document in self.documents if key in document.lines)
        return next(stating, self.documents[0]).place(key)


def shipped_profiles() -> dict[str, Path]:
    files = sorted(shipped("profiles").glob("*.yaml"))
    return {path.stem: path for path in files if not path.name.endswith(LOCK_SUFFIX)}


def nearest_profile() -> str:
    """The envbuild.yaml in the working folder, or else in the nearest folder above it."""
    for folder in (Path(), *Path.cwd().parents):
        if (folder / DEFAULT_NAME).is_file():
            return str(folder / DEFAULT_NAME)
    raise InputError(
        f"there is no {DEFAULT_NAME} here or above", "Name a profile, or write one with `envbuild init`."
    )


def names_profile(word: str) -> bool:
    """Whether a word on a command line is meant as a profile, though it may be misspelt."""
    return word in shipped_profiles() or word.endswith((".yaml", ".yml"))


def load_profile(reference: str, text: str | None = None) -> LoadedProfile:
    """`text` is loaded in place of the file's own content."""
    own = _find(reference, Path(), "")
    documents = [yamlfile.read(own) if text is None else yamlfile.parse(text, own)]
    while parent := documents[-1].validate(Profile).extends:
        place = documents[-1].place(("extends",))
        path = _find(parent, documents[-1].path.parent, f"{place}: ")
        if len(documents) > MAX_EXTENDS_DEPTH:
            raise InputError(
                f"{place}: `extends` is more than {MAX_EXTENDS_DEPTH} deep", "Merge some profiles."
            )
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
        merged = _merge(merged, _stated(document))
    profile = Profile.model_validate(merged)
    if profile.framework is None:
        raise InputError(
            f"{documents[0].path}:1: 'framework' is missing", "Add `framework: jax`, `tensorflow` or `torch`."
        )
    return LoadedProfile(profile, tuple(documents), is_shipped=reference in shipped_profiles())


def _find(reference: str, folder: Path, prefix: str) -> Path:
    known = shipped_profiles()
    if reference in known:
        return known[reference]
    for name in (reference, f"{reference}.yaml", f"{reference}.yml"):
        path = folder / Path(name).expanduser()
        if path.is_file():
            if path.name.endswith(LOCK_SUFFIX):
                raise InputError(f"{prefix}{path} is a lock, not a profile", "Name the profile beside it.")
            return path
    nearby = [path.name for path in folder.glob("*.y*ml") if not path.name.endswith(LOCK_SUFFIX)]
    partial = [name for name in known if reference and reference.lower() in name]
    hint = did_you_mean(partial[0] if partial else reference, [*known, *nearby])
    raise InputError(
        f"{prefix}no profile or file is named '{reference}'", f"{hint}`envbuild list` shows the shipped ones."
    )


def _stated(document: yamlfile.Document) -> dict[str, Any]:
    """What one file says, with its paths made absolute and its requirements files read."""
    stated = document.validate(Profile).model_dump(by_alias=True, exclude_unset=True, exclude={"extends"})

    def existing(path: Path, *key: str | int, folder: bool = False) -> Path:
        full = (document.path.parent / path.expanduser()).absolute()
        if not (full.is_dir() if folder else full.is_file()):
            raise InputError(
                f"{document.place(key)}: there is no {'folder' if folder else 'file'} {full.resolve()}",
                "Paths are relative to the profile that states them.",
            )
        return full

    for section, name in (("source", "path"), ("patches", "diff")):
        for index, entry in enumerate(stated.get(section, [])):
            if name in entry:
                entry[name] = existing(entry[name], section, index, name, folder=name == "path")
    scripts = stated.get("smoke", {}).get("scripts", [])
    scripts[:] = [existing(path, "smoke", "scripts", index) for index, path in enumerate(scripts)]
    for point, origin in stated.get("mounts", {}).items():
        if not origin.startswith(("$", "~")):
            stated["mounts"][point] = str(document.path.parent.absolute() / origin)
    listed: list[str] = []
    for index, path in enumerate(stated.pop("requirements", [])):
        found = read_requirements(document.path.parent / path, document.place(("requirements", index)))
        listed += found.packages
        stated["constraints"] = stated.get("constraints", []) + found.constraints
    return _merge({"packages": listed}, stated)


def _merge(base: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in child.items():
        inherited = merged.get(key)
        if isinstance(inherited, dict):
            merged[key] = _merge(inherited, value)
        elif isinstance(inherited, list) and key not in _REPLACED:
            name = conda_name if key == "conda" else requirement_name if key in _BY_NAME else None
            if name:
                restated = {name(item) for item in value}
                inherited = [item for item in inherited if name(item) not in restated]
            merged[key] = inherited + value
        else:
            merged[key] = value
    return merged


def conda_name(spec: str) -> str:
    return re.split(r"[ =<>!]", spec)[0]


def _remove(data: Any, key: yamlfile.Key) -> None:
    if isinstance(data, dict) and len(key) == 1:
        data.pop(key[0], None)
    elif isinstance(data, dict):
        _remove(data.get(key[0]), key[1:])
