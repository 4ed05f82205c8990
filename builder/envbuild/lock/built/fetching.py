"""Gets a package's source onto this machine: from an index, a URL, git or the profile's own source."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from envbuild.core.digests import digest
from envbuild.core.errors import InputError, OutsideError
from envbuild.core.progress import Progress
from envbuild.lock import git
from envbuild.lock.built import tree
from envbuild.lock.built.description import Description
from envbuild.lock.built.own_folders import inside, texts_read_by_setup
from envbuild.lock.built.tree import SourceTree
from envbuild.lock.context import LockContext
from envbuild.lock.links import Link
from envbuild.lock.model import Checkout, Lock, Wheel
from envbuild.lock.problem import Problem
from envbuild.lock.uv import Place
from envbuild.machine import network
from envbuild.machine.files import staged
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.source.entries import Entry, File, entries_under
from envbuild.source.snapshot import snapshot


def from_git(checkout: Checkout, settings: Settings) -> SourceTree:
    entries = dict(entries_under(git.working_tree(checkout, settings)))
    project = checkout.subdirectory or "."
    return tree.from_entries(entries, project, f"{checkout.commit}/{project}")


def from_source(path: str, context: LockContext) -> SourceTree:
    """Read a folder under /src."""
    checkouts = iter(context.draft.source)
    files: dict[PurePosixPath, Entry] = {}
    for source in context.profile.source:
        listing: Iterable[tuple[str, Entry]]
        if source.path:
            listing = snapshot(source.path, source.include, source.exclude).entries.items()
        else:
            listing = entries_under(git.working_tree(next(checkouts), context.settings))
        files |= {PurePosixPath(source.into, name): entry for name, entry in listing}
    entries = inside(PurePosixPath(path), files)
    folder = tree.from_entries(entries, ".", "")
    if not folder.is_project:
        raise InputError(
            f"extensions: /src/{path} has no setup.py or pyproject.toml",
            "Set `path` to the folder with that file, relative to /src. "
            "If it is a submodule, run `git submodule update --init`.",
        )
    # A setup script may read any of the files beside it.
    beside = {
        name: entry.sha256 for name, entry in entries.items() if isinstance(entry, File) and "/" not in name
    }
    commits = [checkout.commit for checkout in context.draft.source]
    identity = digest([folder.texts, texts_read_by_setup(folder), beside, commits, path])
    return replace(folder, identity=identity)


def from_url(url: str, sha256: str | None, settings: Settings) -> SourceTree:
    """Read an archive, and download it first unless the cache has it."""
    name = Link(url).file_name
    if sha256 is None or not cache_entry("sdists", sha256).exists():
        download = cache_entry("sdists", digest(url))
        with staged(download) as scratch, scratch.open("wb") as file:
            actual = network.download(url, settings, file)
            if sha256 not in (None, actual):
                problem = f"hash mismatch for {name}: expected sha256 {sha256}, but the download has {actual}"
                raise OutsideError(problem, "Check that the index or its mirror serves the original file.")
        sha256 = actual
        download.replace(cache_entry("sdists", sha256))
    return tree.from_archive(cache_entry("sdists", sha256), name, sha256)


def from_index(package: Wheel, lock: Lock, settings: Settings, progress: Progress) -> SourceTree:
    """Read a package's sdist. The lock does not store the URLs of an index's files, so uv looks the URL up."""
    sha256 = package.sha256[0] if package.sha256 else None
    if package.url or (sha256 and cache_entry("sdists", sha256).exists()):
        return from_url(settings.mirrored(package.url or package.name), sha256, settings)
    place = package.index or package.find_links
    problem = Problem(
        lock.plan.python,
        lock.platform,
        lock.plan.glibc,
        as_of=None,
        requirements=[f"{package.name}=={package.version}"],
        places={package.name: Place(settings.mirrored(place), package.index is None)} if place else {},
        described=[Description(package.name, package.version or "0")],
    )
    sdist = problem.solve(settings, progress)[0].get("sdist")
    if sdist is None:
        fix = "Check that the index or its mirror serves source distributions, or pin another release."
        raise OutsideError(f"the index has no source distribution of {package.name} {package.version}", fix)
    return from_url(sdist["url"], sha256 or sdist.get("hashes", {}).get("sha256"), settings)
