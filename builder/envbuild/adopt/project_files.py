"""Reads pyproject.toml and Pipfile."""

import re
from pathlib import Path
from typing import Any

from packaging.dependency_groups import resolve_dependency_groups
from packaging.errors import ExceptionGroup
from packaging.requirements import InvalidRequirement
from packaging.utils import NormalizedName, canonicalize_name
from poetry.core.constraints.version import Version, VersionRange, VersionUnion, parse_constraint

from envbuild.adopt.declared import Declared
from envbuild.adopt.named_indexes import NamedIndexes
from envbuild.adopt.uv_settings import read_uv_settings
from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.machine.files import parse_toml
from envbuild.usercode.lines import Hint, Line, PackageIndex, Place
from envbuild.usercode.tree import Tree


def read_pyproject(tree: Tree, path: Path, declared: Declared) -> None:
    text, data = _parse(tree, path)
    poetry = _table(data, "tool", "poetry")
    uv = _table(data, "tool", "uv")
    sources = {canonicalize_name(name): source for name, source in _table(uv, "sources").items()}
    indexes = NamedIndexes(path, text)
    indexes.read_uv(uv)
    if (config := path.with_name("uv.toml")) in tree.files:
        indexes.read_uv(_parse(tree, config)[1])
    indexes.read_poetry(poetry)
    indexes.read_pdm(_table(data, "tool", "pdm"))
    declared.indexes += indexes.searched
    project = _table(data, "project")
    name = project.get("name") or poetry.get("name")
    declared.project_name = canonicalize_name(str(name)) if name else None
    groups = _dependency_groups(path, data, declared) | _table(project, "optional-dependencies")
    lists = [(declared.packages, project.get("dependencies"))]
    lists += [(declared.extras.setdefault(extra, []), listed) for extra, listed in groups.items()]
    for target, listed in lists:
        for requirement in listed if isinstance(listed, list) else ():
            if isinstance(requirement, str):
                _add_with_uv_source(requirement, sources, indexes, declared, target)
    read_uv_settings(uv, indexes.place, declared)
    if python := project.get("requires-python"):
        declared.python.append(Hint(str(python), indexes.place("requires-python")))
    declared.note_cuda(text, indexes.place("whl/cu"))
    # Beside `project.dependencies`, Poetry's table only adds details, such as a package's source.
    _add_table(_table(poetry, "dependencies"), indexes, declared, declared.packages)
    for group in _table(poetry, "group"):
        target = declared.extras.setdefault(group, [])
        _add_table(_table(poetry, "group", group, "dependencies"), indexes, declared, target)
    for extra, names in _table(poetry, "extras").items():
        wanted = {canonicalize_name(str(name)) for name in names} if isinstance(names, list) else set()
        declared.extras[extra] = [line for line in declared.extras.get("optional", []) if line.name in wanted]


def _dependency_groups(path: Path, data: dict[str, Any], declared: Declared) -> dict[str, Any]:
    """Return each group's requirements, with those of the groups that it includes."""
    groups = _table(data, "dependency-groups")
    resolved = {}
    for name in groups:
        try:
            resolved[name] = list(resolve_dependency_groups(groups, name))
        except (ExceptionGroup, ValueError, TypeError, LookupError):
            why = "it has an invalid requirement or `include-group`"
            declared.notes.dropped(Place(path, 1), f"the group {name}", why)
    return resolved


def extras_and_groups(tree: Tree, path: Path) -> tuple[set[str], set[str]]:
    """Return the names of a pyproject.toml's extras, and of its groups."""
    data = _parse(tree, path)[1]
    extras = {*_table(data, "project", "optional-dependencies"), *_table(data, "tool", "poetry", "extras")}
    return extras, {*_table(data, "dependency-groups"), *_table(data, "tool", "poetry", "group")}


def read_pipfile(tree: Tree, path: Path, declared: Declared) -> None:
    text, data = _parse(tree, path)
    indexes = NamedIndexes(path, text)
    indexes.read_pipfile(data)
    declared.indexes += indexes.searched
    _add_table(_table(data, "packages"), indexes, declared, declared.packages)
    _add_table(_table(data, "dev-packages"), indexes, declared, declared.extras.setdefault("dev", []))
    if python := _table(data, "requires").get("python_version"):
        declared.python.append(Hint(str(python), indexes.place("python_version")))


def _parse(tree: Tree, path: Path) -> tuple[str, dict[str, Any]]:
    text = tree.text(path)
    try:
        return text, parse_toml(text)
    except (ValueError, RecursionError) as error:
        problem = f"{path}: not valid TOML: {error}"
        raise InputError(problem, "Correct it, or name another file with --file.") from error


def _table(data: Any, *keys: str) -> dict[str, Any]:
    """Return the nested table at `keys`, or an empty one if anything else is there."""
    if not isinstance(data, dict):
        return {}
    return _table(data.get(keys[0]), *keys[1:]) if keys else data


def _add_with_uv_source(
    text: str,
    sources: dict[NormalizedName, Any],
    indexes: NamedIndexes,
    declared: Declared,
    target: list[Line],
) -> None:
    """Add a requirement with its source, so that one from git, a folder or another index is not taken from PyPI."""
    place = indexes.place(text)
    name = re.split(r"[^\w.-]", text.strip())[0]
    offered = sources.get(canonicalize_name(name))
    tables = map(_table, offered if isinstance(offered, list) else [offered])
    source = next((table for table in tables if _applies(table, place, declared.platform)), {})
    if source.get("workspace"):
        declared.add_local(name, place)
    elif source.keys() & {"git", "url", "path"}:
        _add_entry(name, source, place, declared, target)
    else:
        declared.add(text, place, target, index=indexes.named(source.get("index")))


def _applies(source: dict[str, Any], place: Place, platform: Platform) -> bool:
    try:
        return "marker" not in source or Line(f"any; {source['marker']}", place).is_for(platform)
    except InvalidRequirement:
        return True


def _add_table(table: dict[str, Any], indexes: NamedIndexes, declared: Declared, target: list[Line]) -> None:
    """Add Poetry's or Pipenv's `name = constraint` entries."""
    for name, wanted in table.items():
        place = indexes.place(f"\n{name} ")
        for constraint in wanted if isinstance(wanted, list) else [wanted]:
            entry = constraint if isinstance(constraint, dict) else {"version": constraint}
            lines = declared.extras.setdefault("optional", []) if entry.get("optional") else target
            try:
                if name == "python":
                    declared.python.append(Hint(pip_specifier(str(entry.get("version", "*"))), place))
                else:
                    index = indexes.named(entry.get("source") or entry.get("index"))
                    _add_entry(name, entry, place, declared, lines, index)
            except ValueError as error:
                declared.notes.dropped(place, name, str(error).rstrip("."), "Add it to `packages`.")


def _add_entry(
    name: str,
    entry: dict[str, Any],
    place: Place,
    declared: Declared,
    target: list[Line],
    index: PackageIndex | None = None,
) -> None:
    if "path" in entry:
        declared.add_local(str(entry["path"]), place)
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
    declared.add(f"{text} ; {' and '.join(markers)}" if markers else text, place, target, index=index)


def pip_specifier(constraint: str) -> str:
    """Convert a Poetry or conda constraint to pip's syntax. pip has no "or", so take the newest alternative."""
    parsed = parse_constraint(constraint)
    if isinstance(parsed, VersionUnion) and "|" not in constraint:
        # Only `!=` makes a union without "or", and pip writes that the same way.
        parts = constraint.replace(" ", "").split(",")
        return ",".join(part if part.startswith("!=") else pip_specifier(part) for part in parts)
    newest = parsed.ranges[-1] if isinstance(parsed, VersionUnion) else parsed
    if isinstance(newest, Version):
        return f"=={newest}"
    if not isinstance(newest, VersionRange):
        raise ValueError(f"no version meets {constraint}")
    return "" if newest.is_any() else str(newest)
