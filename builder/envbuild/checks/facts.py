"""Collects the facts about a locked environment that `explain` uses."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from envbuild.core.errors import OutsideError
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host
from envbuild.lock import git
from envbuild.lock.model import Lock
from envbuild.machine.files import decode
from envbuild.machine.settings import Settings
from envbuild.plan.model import Plan
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.render.extension_files import touched_by

# Modules nested deeper than this are assumed to be inside a package, and not imported by their bare names.
_DEPTHS = ("*.py", "*/*.py", "*/*/*.py", "*/*/*/*.py")


def facts_from_lock(lock: Lock, host: Host) -> KnownFacts:
    plan = lock.plan
    compiled = (name for extension in lock.extensions for name in (extension.package.name, extension.path))
    return KnownFacts(
        host,
        f"{plan.framework.name}=={plan.framework.version}",
        plan.cuda,
        installed=lock.versions,
        python=plan.python,
        base_image=plan.base_image,
        planned=_planned_keys(plan),
        compiled=frozenset(filter(None, compiled)),
    )


def _planned_keys(plan: Plan) -> dict[str, str]:
    values = {
        "python": plan.python,
        "base_image": plan.base_image,
        "cuda": plan.cuda,
        "cuda.version": plan.cuda,
        "cuda.cudnn": plan.cudnn,
        "cuda.from": plan.cuda_from,
        # A plan sets CUDA_HOME only if the profile sets `compilers`.
        "compilers": "true" if "CUDA_HOME" in plan.env else None,
    }
    return {key: value for key, value in values.items() if value}


def facts_for_repair(profile: Profile, lock: Lock | None, host: Host, settings: Settings) -> KnownFacts:
    """Return facts that let `explain` query the package index, except for the names of the user's own modules."""
    unlocked = KnownFacts(host, profile.framework, python=profile.python)
    facts = facts_from_lock(lock, host) if lock else unlocked
    # An extension that sets `env` is always compiled from source, even if it is not in the lock yet.
    with_env = [entry.package for entry in profile.extensions if entry.package and entry.env]
    compiled = facts.compiled.union(map(requirement_name, with_env))
    files = _ImageFiles(profile, lock, settings)
    modules = files.modules()
    facts = replace(facts, repository=_repository_name(profile))
    return replace(facts, compiled=compiled, own_modules=modules, online=settings, read_file=files.read)


def _repository_name(profile: Profile) -> str | None:
    """Return the name of the repository at the root of /src, so that a remedy can move it to a subfolder.

    Return None if the profile patches the source with a diff, because the diff's paths would then be wrong.
    """
    top = next((source for source in profile.source if source.into == "."), None)
    if top is None or any(patch.diff and not patch.package for patch in profile.patches):
        return None
    return top.path.resolve().name if top.path else PurePosixPath(top.git or "").name.removesuffix(".git")


@dataclass(frozen=True)
class _ImageFiles:
    """Reads source files and locked wheels as they would be in the image, with the profile's patches applied."""

    profile: Profile
    lock: Lock | None
    settings: Settings

    def modules(self) -> dict[str, str]:
        """Return the names of the source's modules and packages, each with its folder under /src."""
        paths = [
            PurePosixPath(into, path.relative_to(root).as_posix())
            for into, root in self._source_folders()
            for pattern in _DEPTHS
            for path in root.glob(pattern)
        ]
        modules: dict[str, str] = {}
        for path in sorted(paths, key=lambda path: len(path.parts)):
            for depth, part in enumerate(path.with_suffix("").parts):
                modules.setdefault(part, str(PurePosixPath(*path.parts[:depth])))
        return modules

    def read(self, package: str | None, file: str) -> str | None:
        data = self._installed(package, file) if package else self._source(file)
        if data is None:
            return None
        text = decode(data)
        for patch in self.profile.patches:
            if patch.diff and file in touched_by(patch.diff.read_bytes()):
                # Diffs are applied only inside the image, so the patched text is unknown here.
                return None
            if patch.replace and patch.file == file and bool(patch.package) == bool(package):
                text = text.replace(patch.replace, patch.replacement or "")
        return text

    def _source(self, file: str) -> bytes | None:
        # A later source overwrites an earlier one.
        for into, root in reversed(list(self._source_folders())):
            with contextlib.suppress(OSError, ValueError):
                return (root / PurePosixPath(file).relative_to(into)).read_bytes()
        return None

    def _installed(self, package: str, file: str) -> bytes | None:
        # Imported late, since its libraries are slow to load and few repairs need them.
        from envbuild.index.client import Index

        version = self.lock.versions.get(package) if self.lock else None
        index = Index(self.settings)
        with contextlib.suppress(OutsideError, KeyError):
            for release in index.releases(package) if version else ():
                if release.version == version and release.url:
                    with index.opened(release) as wheel:
                        return wheel.read(file)
        return None

    def _source_folders(self) -> Iterator[tuple[str, Path]]:
        """Yield each source's folder under /src, and its folder on this machine."""
        checkouts = {checkout.url: checkout for checkout in self.lock.source} if self.lock else {}
        for source in self.profile.source:
            if source.git in checkouts:
                yield source.into, git.working_tree(checkouts[source.git], self.settings)
            elif source.path:
                yield source.into, source.path
