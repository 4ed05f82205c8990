"""Reads pyproject.toml and Pipfile, and the locks that Poetry, uv and Pipenv keep beside them."""

import json
import re
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement
from packaging.utils import NormalizedName, canonicalize_name
from poetry.core.constraints.version import Version, VersionRange, VersionUnion, parse_constraint

from envbuild.adopt.declared import Declared
from envbuild.adopt.named_indexes import NamedIndexes
from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.machine.files import parse_toml
from envbuild.usercode.lines import Hint, Line, PackageIndex, Place
from envbuild.usercode.tree import Tree

LOCK_FILES = ("uv.lock", "poetry.lock", "Pipfile.lock")


def read_pyproject(tree: Tree, path: Path, found: Declared) -> None:
    text, data = _parsed(tree, path)
    poetry = _table(data, "tool", "poetry")
    sources = {canonicalize_name(key): at for key, at in _table(data, "tool", "uv", "sources").items()}
    indexes = NamedIndexes(path, text)
    indexes.read_uv(_table(data, "tool", "uv"))
    if (config := path.with_name("uv.toml")) in tree.files:
        indexes.read_uv(_parsed(tree, config)[1])
    indexes.read_poetry(poetry)
    indexes.read_pdm(_table(data, "tool", "pdm"))
    found.indexes += indexes.searched
    name = _inner(data, "project", "name") or poetry.get("name")
    found.project_name = canonicalize_name(str(name)) if name else None
    groups = _table(data, "dependency-groups") | _table(data, "project", "optional-dependencies")
    lists = [(found.packages, _inner(data, "project", "dependencies"))]
    lists += [(found.extras.setdefault(extra, []), listed) for extra, listed in groups.items()]
    for into, listed in lists:
        for written in listed if isinstance(listed, list) else ():
            if isinstance(written, str):
                _add_with_uv_source(
                    written, sources, indexes, Place.of_words(path, text, written), found, into
                )
    if python := _inner(data, "project", "requires-python"):
        found.python.append(Hint(str(python), str(Place.of_words(path, text, "requires-python"))))
    found.note_cuda(text, Place.of_words(path, text, "whl/cu"))
    # Beside `project.dependencies`, Poetry's table only adds details, such as a package's source.
    _add_table(_table(poetry, "dependencies"), indexes, found, found.packages)
    for group in _table(poetry, "group"):
        into = found.extras.setdefault(group, [])
        _add_table(_table(poetry, "group", group, "dependencies"), indexes, found, into)


def read_pipfile(tree: Tree, path: Path, found: Declared) -> None:
    text, data = _parsed(tree, path)
    indexes = NamedIndexes(path, text)
    indexes.read_pipfile(data)
    found.indexes += indexes.searched
    _add_table(_table(data, "packages"), indexes, found, found.packages)
    if python := _inner(data, "requires", "python_version"):
        found.python.append(Hint(str(python), str(Place.of_words(path, text, "python_version"))))


def read_lock(tree: Tree, path: Path, platform: Platform) -> list[Line]:
    """The pins of a lock. A package that it holds in several versions, for several platforms, is left out."""
    text, data = _parsed(tree, path)
    indexes = NamedIndexes(path, text)
    indexes.read_pipfile({"source": _inner(data, "_meta", "sources")})
    listed = data.get("package") if isinstance(data.get("package"), list) else []
    entries = [(str(_inner(entry, "name")), entry) for entry in listed or ()]
    versions: dict[str, set[str]] = {}
    origins: dict[str, PackageIndex | None] = {}
    for name, entry in [*entries, *_table(data, "default").items()]:
        source = _table(entry, "source")
        if not _is_from_elsewhere(source):
            version = str(_inner(entry, "version"))
            versions.setdefault(name, set()).add(version.removeprefix("==").partition("+")[0])
            origins[name] = indexes.of_locked(_table(entry), source)
    found = Declared(platform)
    for name, (version, *others) in versions.items():
        if not others:
            found.add(f"{name}=={version}", Place.of_words(path, text, f'"{name}"'), index=origins[name])
    return found.packages


def _is_from_elsewhere(source: dict[str, Any]) -> bool:
    return bool(source) and "registry" not in source and source.get("type") != "legacy"


def _parsed(tree: Tree, path: Path) -> tuple[str, dict[str, Any]]:
    text, is_json = tree.text(path), path.name == "Pipfile.lock"
    try:
        return text, _table(json.loads(text) if is_json else parse_toml(text))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}: not valid {'JSON' if is_json else 'TOML'}: {error}",
            "Correct it, or name another with --file.",
        ) from error


def _inner(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _table(data: Any, *keys: str) -> dict[str, Any]:
    inner = _inner(data, *keys)
    return inner if isinstance(inner, dict) else {}


def _add_with_uv_source(
    requirement: str,
    sources: dict[NormalizedName, Any],
    indexes: NamedIndexes,
    place: Place,
    found: Declared,
    into: list[Line],
) -> None:
    """Without its source, a package from git, a folder or another index would be looked for on PyPI."""
    name = re.split(r"[^\w.-]", requirement.strip())[0]
    offered = sources.get(canonicalize_name(name))
    tables = map(_table, offered if isinstance(offered, list) else [offered])
    source = next((table for table in tables if _suits(table, place, found.platform)), {})
    if source.get("workspace"):
        found.add_local(name, place)
    elif source.keys() & {"git", "url", "path"}:
        _add_entry(name, source, place, found, into)
    else:
        found.add(requirement, place, into, index=indexes.named(source.get("index")))


def _suits(source: dict[str, Any], place: Place, platform: Platform) -> bool:
    try:
        return "marker" not in source or Line(f"any; {source['marker']}", place).is_for(platform)
    except InvalidRequirement:
        return True


def _add_table(table: dict[str, Any], indexes: NamedIndexes, found: Declared, into: list[Line]) -> None:
    """Adds Poetry's or Pipenv's `name = constraint` entries."""
    for name, wanted in table.items():
        place = Place.of_words(indexes.path, indexes.text, f"\n{name} ")
        for each in wanted if isinstance(wanted, list) else [wanted]:
            entry = each if isinstance(each, dict) else {"version": each}
            target = found.extras.setdefault("optional", []) if entry.get("optional") else into
            try:
                if name == "python":
                    found.python.append(Hint(pip_specifier(str(entry.get("version", "*"))), str(place)))
                else:
                    index = indexes.named(entry.get("source") or entry.get("index"))
                    _add_entry(name, entry, place, found, target, index)
            except ValueError as error:
                found.notes.dropped(place, name, str(error).rstrip("."), "Add it to `packages`.")


def _add_entry(
    name: str,
    entry: dict[str, Any],
    place: Place,
    found: Declared,
    into: list[Line],
    index: PackageIndex | None = None,
) -> None:
    if "path" in entry:
        found.add_local(str(entry["path"]), place)
        return
    if isinstance(entry.get("extras"), list):
        name += f"[{','.join(map(str, entry['extras']))}]"
    if "git" in entry:
        revision = next((f"@{entry[key]}" for key in ("rev", "ref", "tag", "branch") if key in entry), "")
        folder = f"#subdirectory={entry['subdirectory']}" if "subdirectory" in entry else ""
        text = f"{name} @ git+{str(entry['git']).removeprefix('git+')}{revision}{folder}"
    elif url := entry.get("url") or entry.get("file"):
        text = f"{name} @ {url}"
    else:
        text = name + pip_specifier(str(entry.get("version", "*")))
    markers = [f"({entry['markers']})"] if "markers" in entry else []
    if "platform" in entry:
        markers.append(f"sys_platform == '{entry['platform']}'")
    if "python" in entry:
        bounds = re.findall(r"([<>=!]+)([^,]+)", pip_specifier(str(entry["python"])))
        markers += [f"python_full_version {operator} '{version}'" for operator, version in bounds]
    found.add(f"{text} ; {' and '.join(markers)}" if markers else text, place, into, index=index)


def pip_specifier(constraint: str) -> str:
    """One of Poetry's constraints in pip's syntax. That has no "or", so the newest alternative is taken."""
    parsed = parse_constraint(constraint)
    if isinstance(parsed, VersionUnion) and "|" not in constraint:
        # Only `!=` makes a union without "or", and pip writes that the same way.
        return ",".join(
            part if part.startswith("!=") else pip_specifier(part)
            for part in constraint.replace(" ", "").split(",")
        )
    newest = parsed.ranges[-1] if isinstance(parsed, VersionUnion) else parsed
    if isinstance(newest, Version):
        return f"=={newest}"
    if not isinstance(newest, VersionRange):
        raise ValueError(f"no version meets {constraint}")
    return "" if newest.is_any() else str(newest)
