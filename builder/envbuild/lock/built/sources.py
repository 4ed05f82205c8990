"""Fetches and describes the packages that have no wheel. None of their code runs on this machine."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from urllib.parse import parse_qs, urlsplit

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.digests import digest
from envbuild.core.errors import InputError
from envbuild.lock import git
from envbuild.lock.built import fetching
from envbuild.lock.built.description import BuildFiles, Description
from envbuild.lock.built.tree import SourceTree
from envbuild.lock.context import LockContext
from envbuild.lock.model import Checkout, Wheel
from envbuild.machine.files import write_text
from envbuild.machine.places import cache_entry
from envbuild.profile import schema
from envbuild.profile.values import requirement_name


@dataclass(frozen=True)
class Source:
    # The lock's entry, which says where the source comes from.
    package: Wheel
    files: BuildFiles
    # A folder under /src.
    path: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    # True if the profile lists the package under `extensions`.
    is_listed: bool = False

    @property
    def is_extension(self) -> bool:
        record = distributions.named(self.package.name)
        return self.is_listed or record.built_against_torch or self.files.is_native


class Sources:
    def __init__(self, context: LockContext, describe: Callable[[Source], Description]) -> None:
        """Reuse the previous lock's commits and hashes. `describe` runs a source's setup script in a container."""
        self._context = context
        self._settings = context.settings
        self._describe = describe
        previous = context.previous.packages if context.previous else []
        self._pinned = {(wheel.git.url, wheel.git.rev): wheel.git for wheel in previous if wheel.git}
        self._hashes = {wheel.url: wheel.sha256[0] for wheel in previous if wheel.url and wheel.sha256}
        extensions = context.profile.extensions
        self._listed = {requirement_name(entry.package): entry for entry in extensions if entry.package}

    def is_compiled_by_choice(self, name: str) -> bool:
        """Return whether the profile asks to compile the package, by listing it under `extensions`.

        A package that takes hours to compile, such as xformers, counts only if its entry also sets `env`.
        """
        entry = self._listed.get(name)
        return bool(entry and (entry.env or not distributions.named(name).heavy))

    def has_build_variables(self, name: str) -> bool:
        """Return whether `extensions` gives the package an `env`, with which it is always compiled."""
        return name in self._listed and bool(self._listed[name].env)

    def of_index(self, package: Wheel) -> Source:
        tree = fetching.from_index(package, self._context.draft, self._settings, self._context.progress)
        return self._source(package.model_copy(update={"sha256": [tree.identity], "sdist": True}), tree)

    def of_url(self, requirement: Requirement) -> Source:
        """Fetch a `git+` URL or an archive. The requirement's name may be a guess, which the source corrects."""
        name = canonicalize_name(requirement.name)
        url = requirement.url or ""
        if not url.startswith("git+"):
            tree = fetching.from_url(self._settings.mirrored(url), self._hashes.get(url), self._settings)
            return self._source(Wheel(name=name, url=url, sha256=[tree.identity], sdist=True), tree)
        # Old files still use git:// URLs, but hosts such as GitHub no longer serve that protocol.
        parts = urlsplit(url.removeprefix("git+").replace("git://", "https://", 1))
        path, _, rev = parts.path.partition("@")
        subdirectory = parse_qs(parts.fragment).get("subdirectory", [None])[0]
        return self._of_git(name, f"{parts.scheme}://{parts.netloc}{path}", rev or None, subdirectory)

    def of_extension(self, extension: schema.Extension) -> Source:
        """Fetch an entry of `extensions` that names a repository or a folder."""
        if extension.git:
            source = self._of_git("extension", extension.git, extension.rev, extension.subdirectory)
        else:
            tree = fetching.from_source(extension.path or ".", self._context)
            source = Source(Wheel(name="extension"), BuildFiles(tree), extension.path)
        return replace(source, env=extension.env, is_listed=True)

    def description(self, source: Source) -> Description:
        if description := source.files.description:
            return description
        draft = self._context.draft
        key = [source.files.tree.identity, source.env, draft.plan.python, repr(draft.plan.framework)]
        cached = cache_entry("metadata", digest([*key, str(draft.as_of)]))
        with contextlib.suppress(OSError, ValueError, TypeError):
            return Description(**json.loads(cached.read_bytes()))
        description = self._describe(source)
        write_text(cached, json.dumps(asdict(description)))
        return description

    def _of_git(self, name: str, url: str, rev: str | None, subdirectory: str | None) -> Source:
        pinned = self._pinned.get((url, rev)) or git.pin(url, rev, self._context.draft.as_of, self._settings)
        checkout = Checkout(url=url, rev=rev, commit=pinned.commit, subdirectory=subdirectory)
        tree = fetching.from_git(checkout, self._settings)
        if not tree.is_project:
            raise InputError(
                f"{url} has no setup.py or pyproject.toml{f' in {subdirectory}' if subdirectory else ''}, "
                "and cannot be installed",
                "List the repository under `source` instead, with `into` set to the name by which it is imported.",
            )
        return self._source(Wheel(name=name, git=checkout), tree)

    def _source(self, package: Wheel, tree: SourceTree) -> Source:
        entry = self._listed.get(package.name)
        return Source(package, BuildFiles(tree), env=entry.env if entry else {}, is_listed=entry is not None)
