"""Describes one run of uv's resolver, and writes the files and arguments that uv takes for it."""

import datetime
import json
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.core.platforms import Platform
from envbuild.core.progress import Progress
from envbuild.core.versions import v
from envbuild.lock.built.description import Description
from envbuild.lock.uv import OUTPUT, Place, Resolved, resolve
from envbuild.machine.settings import Settings
from envbuild.plan.frameworks.base import OwnIndex

# The manylinux versions that uv has a platform name for, below 2.31.
_OLD_MANYLINUX = (28, 17)


@dataclass
class Problem:
    python: str
    platform: Platform
    glibc: str
    as_of: datetime.date | None
    requirements: list[str]
    constraints: list[str] = field(default_factory=list)
    # The constraints that come from the plan, and not from the profile.
    bounds: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    # By package name: exemptions from `as_of`, separate dates, separate indexes, and versions to keep if possible.
    undated: set[str] = field(default_factory=set)
    dates: dict[str, datetime.date] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    preferred: dict[str, str] = field(default_factory=dict)
    # Set if the framework's index is unreachable. uv then gets an empty wheel with the catalog's dependencies.
    stand_in: OwnIndex | None = None
    # The metadata of releases that have no wheel. It is passed to uv, so that uv need not build them.
    described: list[Description] = field(default_factory=list)

    def solve(self, settings: Settings, progress: Progress, *flags: str) -> list[Resolved]:
        with tempfile.TemporaryDirectory(prefix="envbuild-") as folder:
            return resolve([*self.write(Path(folder)), *flags], Path(folder), settings, progress)

    def write(self, folder: Path) -> list[str]:
        (folder / "pyproject.toml").write_text(self._project(), "utf-8")
        preferences = [_table("packages", name=name, version=pin) for name, pin in self.preferred.items()]
        header = 'lock-version = "1.0"\ncreated-by = "envbuild"'
        (folder / OUTPUT).write_text("\n".join([header, *(preferences or ["packages = []"])]), "utf-8")
        arguments = ["pyproject.toml", "--python-version", self.python, "--python-platform", self._platform()]
        # Passing this file also keeps uv from reading the user's own configuration.
        (folder / "uv.toml").write_text("".join(map(_metadata_table, self.described)), "utf-8")
        arguments += ["--config-file", "uv.toml"]
        for name, lines in (
            ("constraints", [*self.bounds, *self.constraints]),
            ("overrides", self.overrides),
            ("excludes", self.excluded),
        ):
            if lines:
                (folder / f"{name}.txt").write_text("\n".join(lines), "utf-8")
                arguments += [f"--{name}", f"{name}.txt"]
        if self.as_of:
            # The time is in UTC, since uv would read a bare date in the host's time zone.
            arguments += ["--exclude-newer", f"{self.as_of}T23:59:59Z"]
            arguments += [f"--exclude-newer-package={name}=false" for name in sorted(self.undated)]
        dated = {name: date for name, date in self.dates.items() if name not in self.undated}
        arguments += [f"--exclude-newer-package={name}={date}T23:59:59Z" for name, date in dated.items()]
        if self.stand_in:
            wheel = self.stand_in
            write_stand_in(Description(wheel.package, wheel.version, list(wheel.needs)), folder / "stand-in")
            arguments += ["--find-links", "stand-in"]
        return arguments

    def _platform(self) -> str:
        glibc = min(v(self.glibc).minor, 40)
        known = glibc if glibc >= 31 else next(minor for minor in _OLD_MANYLINUX if minor <= glibc)
        return f"{self.platform.machine}-manylinux_2_{known}"

    def _project(self) -> str:
        """Return a pyproject.toml, since only that can tie a package to an index."""
        labels = {place: f"place{number}" for number, place in enumerate(dict.fromkeys(self.places.values()))}
        lines = ["[project]", 'name = "your-profile"', 'version = "0"']
        lines += [f"dependencies = {json.dumps(self.requirements, ensure_ascii=False)}", "[tool.uv.sources]"]
        lines += [f'"{name}" = {{ index = "{labels[place]}" }}' for name, place in self.places.items()]
        for place, label in labels.items():
            kind = "flat" if place.is_flat else "simple"
            lines.append(_table("tool.uv.index", name=label, url=place.url, explicit=True, format=kind))
        return "\n".join(lines)


def _metadata_table(release: Description) -> str:
    needs = {"requires_dist": release.requires, "provides_extra": release.extras}
    return _table("dependency-metadata", name=release.name, version=release.version, **needs)


def _table(header: str, /, **fields: object) -> str:
    """Return one entry of a TOML array of tables. JSON's strings, lists and booleans are valid TOML."""
    lines = (f"{key.replace('_', '-')} = {json.dumps(fields[key], ensure_ascii=False)}\n" for key in fields)
    return f"[[{header}]]\n" + "".join(lines)


def write_stand_in(release: Description, folder: Path) -> Path:
    """Write an empty wheel with the release's requirements, and return its path."""
    stem = f"{release.name.replace('-', '_')}-{release.version}"
    metadata = ["Metadata-Version: 2.1", f"Name: {release.name}", f"Version: {release.version}"]
    metadata += [f"Provides-Extra: {extra}" for extra in release.extras]
    metadata += [f"Requires-Dist: {need}" for need in release.requires]
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{stem}-py3-none-any.whl", "w") as archive:
        archive.writestr(f"{stem}.dist-info/METADATA", "\n".join(metadata) + "\n")
        archive.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{stem}.dist-info/RECORD", "")
    return path
