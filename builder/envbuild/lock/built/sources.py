"""Keeps track of the packages without a wheel while a profile is resolved. None of their code runs on this machine."""

import contextlib
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Protocol
from urllib.parse import parse_qs, urlsplit

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.digests import digest
from envbuild.core.errors import InputError
from envbuild.core.progress import Progress
from envbuild.lock import git
from envbuild.lock.built import fetching
from envbuild.lock.built.description import BuildFiles, Description
from envbuild.lock.built.tree import SourceTree
from envbuild.lock.model import Checkout, Lock, Wheel
from envbuild.lock.problem import write_stand_in
from envbuild.machine.files import write_text
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.profile import schema


@dataclass(frozen=True)
class Source:
    # Where it comes from, as the lock will say.
    package: Wheel
    files: BuildFiles
    # A folder under /src.
    path: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    # The profile lists it under `extensions`.
    is_asked: bool = False

    @property
    def is_extension(self) -> bool:
        record = distributions.named(self.package.name)
        return self.is_asked or record.built_against_torch or self.files.is_native


class Describer(Protocol):
    def __call__(self, source: Source) -> Description:
        """Runs the source's setup script in a container."""


class Sources:
    def __init__(
        self,
        profile: schema.Profile,
        draft: Lock,
        previous: list[Wheel],
        describe: Describer,
        settings: Settings,
        progress: Progress,
    ) -> None:
        self._profile, self._draft, self._describe = profile, draft, describe
        self._settings, self._progress = settings, progress
        self._pinned = {(each.git.url, each.git.rev): each.git for each in previous if each.git}
        self._hashes = {each.url: each.sha256[0] for each in previous if each.url and each.sha256}
        self._asked = {Requirement(each.package).name: each for each in profile.extensions if each.package}
        self._asked = {canonicalize_name(name): each for name, each in self._asked.items()}
        # Those that come from git, a URL or a folder, by their real names.
        self.direct: dict[str, Source] = {}

    def is_compiled_by_choice(self, name: str) -> bool:
        """Listed under `extensions`. One as large as xformers, which takes hours, must also be given variables."""
        asked = self._asked.get(name)
        return bool(asked and (asked.env or not distributions.named(name).heavy))

    def has_build_variables(self, name: str) -> bool:
        """Tell whether `extensions` gives the package an `env`, with which it is always compiled."""
        return name in self._asked and bool(self._asked[name].env)

    def of_index(self, package: Wheel) -> Source:
        tree = fetching.from_index(package, self._draft, self._settings, self._progress)
        return self._source(package.model_copy(update={"sha256": [tree.identity], "sdist": True}), tree)

    def of_url(self, requirement: Requirement) -> Source:
        """A `git+` URL or an archive's. Its name may be a guess, which the source itself corrects."""
        name, url = canonicalize_name(requirement.name), requirement.url or ""
        if not url.startswith("git+"):
            tree = fetching.from_url(self._settings.mirrored(url), self._hashes.get(url), self._settings)
            return self._source(Wheel(name=name, url=url, sha256=[tree.identity], sdist=True), tree)
        # Hosts have closed the git:// protocol, which old files still name.
        parts = urlsplit(url.removeprefix("git+").replace("git://", "https://", 1))
        path, _, rev = parts.path.partition("@")
        subdirectory = parse_qs(parts.fragment).get("subdirectory", [None])[0]
        return self._of_git(name, f"{parts.scheme}://{parts.netloc}{path}", rev or None, subdirectory)

    def of_extension(self, extension: schema.Extension) -> Source:
        """One that names a repository or a folder."""
        if extension.git:
            source = self._of_git("extension", extension.git, extension.rev, extension.subdirectory)
        else:
            tree = fetching.from_source(extension.path or ".", self._profile, self._draft, self._settings)
            source = Source(Wheel(name="extension"), BuildFiles(tree), extension.path)
        return replace(source, env=extension.env, is_asked=True)

    def description(self, source: Source) -> Description:
        if stated := source.files.description:
            return stated
        plan = self._draft.plan
        occasion = [
            source.files.tree.identity,
            source.env,
            plan.python,
            repr(plan.framework),
            str(self._draft.as_of),
        ]
        record = cache_entry("metadata", digest(occasion))
        with contextlib.suppress(OSError, ValueError, TypeError):
            return Description(**json.loads(record.read_bytes()))
        learnt = self._describe(source)
        write_text(record, json.dumps(asdict(learnt)))
        return learnt

    def stand_in(self, source: Source, description: Description, folder: Path) -> tuple[str, str]:
        """The real name, and the URL of an empty wheel that has the source's requirements."""
        named = source.package.model_copy(update={"name": description.name, "version": description.version})
        self.direct[description.name] = replace(source, package=named)
        return description.name, write_stand_in(description, folder / "direct").as_uri()

    def _of_git(self, name: str, url: str, rev: str | None, subdirectory: str | None) -> Source:
        pinned = self._pinned.get((url, rev)) or git.pin(url, rev, self._profile.as_of, self._settings)
        checkout = Checkout(url=url, rev=rev, commit=pinned.commit, subdirectory=subdirectory)
        tree = fetching.from_git(checkout, self._settings)
        if not tree.is_project:
            raise InputError(
                f"{url} has no setup.py or pyproject.toml{f' in {subdirectory}' if subdirectory else ''}, "
                "and cannot be installed",
                "Move it to `source`, with `into` set to the name by which it is imported.",
            )
        return self._source(Wheel(name=name, git=checkout), tree)

    def _source(self, package: Wheel, tree: SourceTree) -> Source:
        asked = self._asked.get(package.name)
        return Source(package, BuildFiles(tree), env=asked.env if asked else {}, is_asked=asked is not None)
