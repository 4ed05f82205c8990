"""Downloads the sources of packages that have no wheel, so that the step that builds them needs no credentials."""

import tempfile
import zipfile
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from envbuild.core.digests import digest
from envbuild.core.progress import Progress
from envbuild.engine.credentials import is_private
from envbuild.lock.built.description import BuildFiles
from envbuild.lock.built.fetching import from_git, from_index
from envbuild.lock.built.tree import SourceTree
from envbuild.lock.links import Link
from envbuild.lock.model import Lock
from envbuild.lock.problem import Problem
from envbuild.lock.uv import resolve
from envbuild.machine import network
from envbuild.machine.files import staged
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.render.context import Context
from envbuild.render.layers import WheelLayer
from envbuild.source.entries import File

_IN_IMAGE = "/opt/envbuild"
_TAR_SUFFIXES = {b"BZ": ".tar.bz2", b"\xfd7": ".tar.xz"}


def sources_of(layer: WheelLayer, lock: Lock, settings: Settings, progress: Progress) -> Context:
    """Return the files of a `BuildPackages` step: the sources, their list, and the installer's flags."""
    files = Context()
    folder = f"built/{layer.name}"
    lines = []
    trees = []
    for package in layer.wheels:
        if package.git:
            tree = from_git(package.git, settings)
            place = f"{folder}/git/{package.name}"
            files.entries |= {f"{place}/{name}": entry for name, entry in tree.entries.items()}
            place = f"{place}/{tree.project}"
        else:
            tree = from_index(package, lock, settings, progress)
            archive = tree.entries[tree.project]
            assert isinstance(archive, File)
            place = f"{folder}/archives/{package.name}-{package.version}{_suffix(archive.path)}"
            files.entries[place] = archive
        lines.append(f"{package.name} @ file://{quote(str(PurePosixPath(_IN_IMAGE, place)))}")
        trees.append(tree)
    if settings.index_url and is_private(settings.index_url):
        for tree in trees:
            tools = _build_tools(tree, lock, settings, progress)
            files.entries |= {f"{folder}/tools/{name}": wheel for name, wheel in tools.items()}
        flags = ["--no-index", f"--find-links={_IN_IMAGE}/{folder}/tools"]
    else:
        # Limit the build tools to `as_of`, as during locking, since old setup scripts can fail with newer tools.
        flags = [f"--exclude-newer={lock.as_of}T23:59:59Z"] if lock.as_of else []
    files.add_text(f"{folder}/0.txt", "\n".join([*lines, ""]))
    files.add_text(f"{folder}/0.flags", "\n".join([*flags, ""]))
    return files


def _suffix(archive: Path) -> str:
    """Return the suffix that tells the installer an archive's format. The cache names files by hash alone."""
    if zipfile.is_zipfile(archive):
        return ".zip"
    with archive.open("rb") as file:
        return _TAR_SUFFIXES.get(file.read(2), ".tar.gz")


def _build_tools(tree: SourceTree, lock: Lock, settings: Settings, progress: Progress) -> dict[str, File]:
    """Download the wheels that a source's build files ask for, and return them by file name."""
    tools = [str(requirement) for requirement in BuildFiles(tree).tools]
    problem = Problem(lock.plan.python, lock.platform, lock.plan.glibc, as_of=lock.as_of, requirements=tools)
    with tempfile.TemporaryDirectory(prefix="envbuild-") as scratch:
        arguments = [*problem.write(Path(scratch)), "--only-binary=:all:"]
        resolved = resolve(arguments, Path(scratch), settings, progress)
    wheels = {}
    for url in (wheel["url"] for package in resolved for wheel in package["wheels"]):
        path = cache_entry("sdists", digest(url))
        if not path.exists():
            with staged(path) as partial, partial.open("wb") as file:
                network.download(url, settings, file)
        wheels[Link(url).file_name] = File(path, path.stat().st_size, is_program=False)
    return wheels
