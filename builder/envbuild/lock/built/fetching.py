"""Gets a package's source onto this machine: from an index, a URL, git or the profile's own source."""

import tempfile
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from envbuild.core.digests import digest
from envbuild.core.errors import InputError, OutsideError
from envbuild.core.progress import Progress
from envbuild.lock import git
from envbuild.lock.built import tree
from envbuild.lock.built.description import Description
from envbuild.lock.built.own_folders import texts_read_by_setup
from envbuild.lock.built.tree import SourceTree
from envbuild.lock.model import Checkout, Lock, Wheel
from envbuild.lock.problem import Problem
from envbuild.lock.uv import Place, resolve
from envbuild.machine import network
from envbuild.machine.files import staged
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.profile.schema import Profile
from envbuild.source.entries import Entry, File, entries_under
from envbuild.source.snapshot import snapshot


def from_git(checkout: Checkout, settings: Settings) -> SourceTree:
    entries = dict(entries_under(git.working_tree(checkout, settings)))
    project = checkout.subdirectory or "."
    return tree.from_entries(entries, project, f"{checkout.commit}/{project}")


def from_source(path: str, profile: Profile, lock: Lock, settings: Settings) -> SourceTree:
    """A folder under /src."""
    checkouts = iter(lock.source)
    entries: dict[str, Entry] = {}
    for source in profile.source:
        inner: dict[str, Entry]
        if source.path:
            inner = snapshot(source.path, source.include, source.exclude).entries
        else:
            inner = dict(entries_under(git.working_tree(next(checkouts), settings)))
        placed = {PurePosixPath(source.into, name): entry for name, entry in inner.items()}
        entries |= {
            str(at.relative_to(path)): entry
            for at, entry in placed.items()
            if PurePosixPath(path) in at.parents
        }
    found = tree.from_entries(entries, ".", "")
    if not found.is_project:
        raise InputError(
            f"extensions: /src/{path} has no setup.py or pyproject.toml",
            "Name the folder that holds it, relative to /src. If it is a submodule, run `git submodule update --init`.",
        )
    # A setup script may read any of the files beside it.
    beside = {
        name: entry.sha256 for name, entry in entries.items() if isinstance(entry, File) and "/" not in name
    }
    commits = [checkout.commit for checkout in lock.source]
    return tree.from_entries(
        entries, ".", digest([found.texts, texts_read_by_setup(found), beside, commits, path])
    )


def from_url(url: str, sha256: str | None, settings: Settings) -> SourceTree:
    """Downloads the archive unless the cache has it."""
    name = unquote(PurePosixPath(urlsplit(url).path).name)
    if sha256 is None or not cache_entry("sdists", sha256).exists():
        with staged(cache_entry("sdists", digest(url))) as scratch, scratch.open("wb") as file:
            seen = network.download(url, settings, file)
        if sha256 not in (None, seen):
            cache_entry("sdists", digest(url)).unlink()
            raise OutsideError(
                f"{name} does not have the sha256 that is expected", "Check the index or its mirror."
            )
        sha256 = seen
        cache_entry("sdists", digest(url)).replace(cache_entry("sdists", sha256))
    return tree.from_archive(cache_entry("sdists", sha256), name, sha256)


def from_index(package: Wheel, lock: Lock, settings: Settings, progress: Progress) -> SourceTree:
    """A lock names no index's files, so uv is asked where the sdist is."""
    known = package.sha256[0] if package.sha256 else None
    if package.url or (known and cache_entry("sdists", known).exists()):
        return from_url(settings.mirrored(package.url or package.name), known, settings)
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
    with tempfile.TemporaryDirectory(prefix="envbuild-") as folder:
        (found,) = resolve(problem.write(Path(folder)), Path(folder), settings, progress)
    if "sdist" not in found:
        raise OutsideError(f"the index has no source of {package.name} {package.version}", "Check the index.")
    return from_url(found["sdist"]["url"], known or found["sdist"].get("hashes", {}).get("sha256"), settings)
