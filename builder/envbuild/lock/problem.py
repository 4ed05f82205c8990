"""One question for uv, written out as the files and arguments that it takes."""

import datetime
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.lock.uv import OUTPUT
from envbuild.plan.frameworks.base import OwnIndex
from envbuild.platforms import Platform
from envbuild.versions import v

# The manylinux versions that uv has a platform name for, below 2.31.
_OLD_MANYLINUX = (28, 17)


@dataclass(frozen=True)
class Place:
    url: str
    is_flat: bool


@dataclass
class Problem:
    python: str
    platform: Platform
    glibc: str
    as_of: datetime.date | None
    requirements: list[str]
    constraints: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    # Package names: those that ignore `as_of`, those with a day or a place of their own, and versions to keep.
    undated: set[str] = field(default_factory=set)
    dates: dict[str, datetime.date] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    preferred: dict[str, str] = field(default_factory=dict)
    # A wheel out of reach, for which an empty one with the catalog's dependencies stands in.
    stand_in: OwnIndex | None = None

    def write(self, folder: Path) -> list[str]:
        (folder / "pyproject.toml").write_text(self._project(), "utf-8")
        preferences = [
            f'[[packages]]\nname = "{name}"\nversion = "{at}"' for name, at in self.preferred.items()
        ]
        header = 'lock-version = "1.0"\ncreated-by = "envbuild"'
        (folder / OUTPUT).write_text("\n".join([header, *(preferences or ["packages = []"])]), "utf-8")
        arguments = ["pyproject.toml", "--python-version", self.python, "--python-platform", self._platform()]
        for name, lines in (
            ("constraints", self.constraints),
            ("overrides", self.overrides),
            ("excludes", self.excluded),
        ):
            if lines:
                (folder / f"{name}.txt").write_text("\n".join(lines), "utf-8")
                arguments += [f"--{name}", f"{name}.txt"]
        if self.as_of:
            # In UTC, where uv would take the host's time zone.
            arguments += ["--exclude-newer", f"{self.as_of}T23:59:59Z"]
            arguments += [f"--exclude-newer-package={name}=false" for name in sorted(self.undated)]
        dated = {name: day for name, day in self.dates.items() if name not in self.undated}
        arguments += [f"--exclude-newer-package={name}={day}T23:59:59Z" for name, day in dated.items()]
        if self.stand_in:
            _write_stand_in(self.stand_in, folder / "stand-in")
            arguments += ["--find-links", "stand-in"]
        return arguments

    def _platform(self) -> str:
        glibc = min(v(self.glibc).minor, 40)
        known = glibc if glibc >= 31 else next(each for each in _OLD_MANYLINUX if each <= glibc)
        return f"{self.platform.machine}-manylinux_2_{known}"

    def _project(self) -> str:
        """Only a pyproject.toml can tie a package to an index. JSON's strings are TOML's too."""
        labels = {place: f"place{number}" for number, place in enumerate(dict.fromkeys(self.places.values()))}
        lines = ["[project]", 'name = "your-profile"', 'version = "0"']
        lines += [f"dependencies = {json.dumps(self.requirements, ensure_ascii=False)}", "[tool.uv.sources]"]
        lines += [f'"{name}" = {{ index = "{labels[place]}" }}' for name, place in self.places.items()]
        for place, label in labels.items():
            lines += [
                "[[tool.uv.index]]",
                f'name = "{label}"',
                f"url = {json.dumps(place.url)}",
                "explicit = true",
            ]
            if place.is_flat:
                lines.append('format = "flat"')
        return "\n".join(lines)


def _write_stand_in(wheel: OwnIndex, folder: Path) -> None:
    stem = f"{wheel.package}-{wheel.version}"
    metadata = ["Metadata-Version: 2.1", f"Name: {wheel.package}", f"Version: {wheel.version}"]
    metadata += [f"Requires-Dist: {need}" for need in wheel.needs]
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as archive:
        archive.writestr(f"{stem}.dist-info/METADATA", "\n".join(metadata) + "\n")
        archive.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{stem}.dist-info/RECORD", "")
