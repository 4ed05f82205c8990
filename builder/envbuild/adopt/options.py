"""The options of `init`, and the draft that it returns."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.core.findings import Finding
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.host import Host
from envbuild.plan.model import Plan
from envbuild.profile.write import Entry, profile_text


@dataclass(frozen=True)
class InitOptions:
    host: Host
    framework: str | None = None
    python: str | None = None
    cuda: str | None = None
    as_of: datetime.date | None = None
    # The dependency file and the entry script, relative to the repository.
    file: Path | None = None
    entry: Path | None = None
    # The dependency groups and extras to install, besides those that the project's own tool installs unasked.
    groups: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    # Take only stacks that PyPI has, for when the framework's own index is unreachable.
    pypi_only: bool = False
    # Draft for a machine without a GPU.
    cpu: bool = False
    # The default is the host's platform.
    platform: Platform | None = None
    # A venv or conda environment to take all versions from, in place of a repository.
    environment: Path | None = None
    # Whether the code will be ported, so that a module which the GPU's release lacks is no reason to refuse.
    will_port: bool = False

    @property
    def image_platform(self) -> Platform:
        return self.platform or (None if self.cpu else self.host.platform) or DEFAULT_PLATFORM


@dataclass(frozen=True)
class Draft:
    findings: list[Finding]
    # None when nothing runs on the host.
    plan: Plan | None = None
    entries: list[Entry] = field(default_factory=list)
    # The entry script and the other scripts that could be it, relative to the repository.
    entry: Path | None = None
    other_entries: list[Path] = field(default_factory=list)
    # The arguments that the user must add to the profile's command.
    missing_arguments: tuple[str, ...] = ()
    # The listed distributions that the entry script is sure to import.
    essential: frozenset[str] = frozenset()

    @property
    def text(self) -> str:
        return profile_text(self.entries)
