"""Reads poetry.lock, with poetry-core's own versions, markers and dependencies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from poetry.core.constraints.version import Version, parse_constraint
from poetry.core.factory import Factory
from poetry.core.packages.dependency import Dependency
from poetry.core.version.markers import parse_marker

from envbuild.machine.files import parse_toml, read_text
from envbuild.profile.project_lock.files import parse_without_files
from envbuild.profile.project_lock.model import (
    PYTHONS,
    LockedPackage,
    ProjectLock,
    Selection,
    git_url,
    require_known,
)

# A table of the lock's `package` array.
Entry = dict[str, Any]


def read(path: Path, text: str, selection: Selection) -> ProjectLock:
    data = parse_without_files(text)
    project = _Project(parse_toml(read_text(path.with_name("pyproject.toml"))), selection)
    require_known(path, "group", selection.groups, project.groups.keys())
    require_known(path, "extra", selection.extras, project.extras.keys())
    entries = data["package"]
    allowed = parse_constraint(data.get("metadata", {}).get("python-versions", "*"))
    pythons = tuple(python for python in PYTHONS if allowed.allows_any(parse_constraint(f"{python}.*")))
    # Since Poetry 2.0, each entry says which groups need it, and when. Before, its dependents had to be followed.
    if all("groups" in entry for entry in entries):
        selected = {python: set(_marked(entries, project, python)) for python in pythons}
    else:
        graph = _Graph(entries, project)
        selected = {python: graph.reached(python) for python in pythons}
    packages = [
        replace(_package(entry), pythons=needing)
        for position, entry in enumerate(entries)
        if (needing := tuple(python for python in pythons if position in selected[python]))
    ]
    versions = {str(canonicalize_name(entry["name"])): entry["version"] for entry in entries}
    return ProjectLock(packages, pythons, versions=versions)


@dataclass(frozen=True)
class _Project:
    pyproject: dict[str, Any]
    selection: Selection

    @property
    def poetry(self) -> dict[str, Any]:
        return dict(self.pyproject.get("tool", {}).get("poetry", {}))

    @cached_property
    def groups(self) -> dict[str, dict[str, Any]]:
        groups = {name: {} for name in self.pyproject.get("dependency-groups", {})} | self.poetry.get(
            "group", {}
        )
        if "dev-dependencies" in self.poetry:
            listed = self.poetry["dev-dependencies"] | groups.get("dev", {}).get("dependencies", {})
            groups["dev"] = {"dependencies": listed}
        groups["main"] = {"dependencies": self.poetry.get("dependencies", {})}
        return {canonicalize_name(name): group for name, group in groups.items()}

    @property
    def extras(self) -> dict[str, list[str]]:
        extras = self.poetry.get("extras", {}) | self.pyproject.get("project", {}).get(
            "optional-dependencies", {}
        )
        return {canonicalize_name(name): listed for name, listed in extras.items()}

    @cached_property
    def selected_groups(self) -> set[str]:
        defaults = [name for name, group in self.groups.items() if not group.get("optional")]
        names = [*self.selection.groups, *(defaults if self.selection.default_groups else ["main"])]
        return set(map(canonicalize_name, names))

    @cached_property
    def selected_extras(self) -> set[str]:
        return set(map(canonicalize_name, self.selection.extras))


def _marked(entries: list[Entry], project: _Project, python: str) -> Iterator[int]:
    environment = project.selection.environment(python) | {"extra": project.selected_extras}
    for position, entry in enumerate(entries):
        markers = entry.get("markers", "")
        for group in project.selected_groups.intersection(entry["groups"]):
            if parse_marker(markers.get(group, "") if isinstance(markers, dict) else markers).validate(
                environment
            ):
                yield position


class _Graph:
    """The dependencies among a lock's entries, which are identified by their positions."""

    def __init__(self, entries: list[Entry], project: _Project) -> None:
        self._entries = entries
        self._project = project
        self._positions: dict[str, list[int]] = {}
        for position, entry in enumerate(entries):
            self._positions.setdefault(canonicalize_name(entry["name"]), []).append(position)
        self._needs = [list(_dependencies(entry.get("dependencies", {}))) for entry in entries]
        tables = (project.groups[name].get("dependencies", {}) for name in project.selected_groups)
        roots = [dependency for table in tables for dependency in _dependencies(table)]
        self._roots = _activated(roots, project.extras, project.selected_extras)
        # Old releases of Poetry left the installer's own packages out of the lock.
        names = {root.name for root in self._roots} - {"pip", "setuptools", "wheel"}
        if missing := sorted(names - self._positions.keys()):
            raise ValueError(f"it lacks {', '.join(missing)}, which pyproject.toml requires")

    def reached(self, python: str) -> set[int]:
        environment = self._project.selection.environment(python)
        pending = [(dependency, self._project.selected_extras) for dependency in self._roots]
        visited: set[tuple[int, frozenset[str]]] = set()
        for dependency, parent_extras in pending:
            if not dependency.marker.validate(environment | {"extra": parent_extras}):
                continue
            position = self._match(dependency, python)
            if position is not None and (position, dependency.extras) not in visited:
                visited.add((position, dependency.extras))
                extras: set[str] = set(dependency.extras)
                needs = _activated(self._needs[position], self._entries[position].get("extras", {}), extras)
                pending += [(need, extras) for need in needs]
        return {position for position, _ in visited}

    def _match(self, dependency: Dependency, python: str) -> int | None:
        """Return the entry that suits a dependency best. A lock has several where versions differ by platform."""

        def fitness(position: int) -> tuple[bool, bool, bool, Version]:
            entry = self._entries[position]
            version = Version.parse(entry["version"])
            source = entry.get("source", {})
            same_place = source.get("url") == dependency.source_url or (
                dependency.source_name is not None and source.get("reference") == dependency.source_name
            )
            runs = parse_constraint(entry.get("python-versions", "*")).allows(Version.parse(f"{python}.99"))
            return dependency.constraint.allows(version), runs, same_place, version

        positions = self._positions.get(dependency.name, [])
        return positions[0] if len(positions) == 1 else max(positions, key=fitness, default=None)


def _dependencies(table: dict[str, Any]) -> Iterator[Dependency]:
    for name, wanted in table.items():
        for constraint in wanted if isinstance(wanted, list) else [wanted]:
            if isinstance(constraint, dict) and constraint.keys() & {"path", "file"}:
                # Poetry would look at the path, which the lock has already settled.
                constraint = {key: constraint[key] for key in constraint.keys() - {"path", "file"}}
                constraint["version"] = "*"
            if name != "python":
                yield Factory.create_dependency(name, constraint)


def _activated(needs: list[Dependency], extras: dict[str, list[str]], chosen: set[str]) -> list[Dependency]:
    """Return the required dependencies, and the optional ones that the chosen extras list."""
    listed = (text for name, texts in extras.items() if canonicalize_name(name) in chosen for text in texts)
    # An extra's entry is a name, perhaps with its own extras, and then a constraint in Poetry's syntax.
    names = {canonicalize_name(Requirement(text.split()[0]).name) for text in listed}
    return [need for need in needs if not need.is_optional() or need.name in names]


def _package(entry: Entry) -> LockedPackage:
    package = LockedPackage(canonicalize_name(entry["name"]), entry["version"])
    source = entry.get("source", {})
    match source.get("type"):
        case "legacy":
            return replace(package, index=source["url"])
        case "git":
            commit = source.get("resolved_reference") or source["reference"]
            return replace(package, url=git_url(source["url"], commit, source.get("subdirectory")))
        case "url":
            return replace(package, url=source["url"])
        case "directory" | "file":
            return replace(package, folder=source["url"])
    return package
