"""Gathers all the files of a build, including downloads and this machine's certificates."""

import tarfile
import tempfile
from pathlib import Path

import certifi

from envbuild.builds.package_sources import sources_of
from envbuild.core.errors import OutsideError
from envbuild.core.progress import Progress
from envbuild.lock import git
from envbuild.lock.built.fetching import from_index
from envbuild.lock.conda import channel_url
from envbuild.lock.model import CondaPackage, Extension, Lock
from envbuild.machine import network
from envbuild.machine.files import staged
from envbuild.machine.places import cache_entry
from envbuild.machine.settings import Settings
from envbuild.profile.schema import Profile
from envbuild.render.context import Context
from envbuild.render.extension_files import add_build_files, add_own_folder, context_folder
from envbuild.render.steps import BuildPackages, Recipe
from envbuild.render.support_files import support_files
from envbuild.source.entries import File


def all_files(
    recipe: Recipe, profile_files: Context, profile: Profile, settings: Settings, progress: Progress
) -> Context:
    files = support_files(recipe, channel_url(Settings())) | profile_files
    files |= bootstrap_files("bootstrap", recipe.lock, settings, progress)
    for folder, checkout in files.checkouts:
        progress.step(f"Checking out {checkout.url} at {checkout.commit[:8]}")
        files.add_folder(folder, git.working_tree(checkout, settings))
    for step in recipe.steps:
        if isinstance(step, BuildPackages):
            files |= sources_of(step.layer, recipe.lock, settings, progress)
    for extension in recipe.lock.extensions:
        _add_extension(files, extension, recipe.lock, profile, settings, progress)
    return files


def _add_extension(
    files: Context, extension: Extension, lock: Lock, profile: Profile, settings: Settings, progress: Progress
) -> None:
    package = extension.package
    folder = context_folder(extension)
    if extension.path:
        add_own_folder(files, extension)
        project = extension.path
    elif package.git:
        files.add_folder(f"{folder}/source", git.working_tree(package.git, settings))
        project = package.git.subdirectory or "."
    else:
        # The name is fixed, so that the build is the same whether the file came from the cache or the index.
        project = "archive"
        tree = from_index(package, lock, settings, progress)
        files.entries[f"{folder}/source/{project}"] = tree.entries[tree.project]
    add_build_files(files, folder, lock, profile, package.name, project, extension.env, extension.tools)


def bootstrap_files(folder: str, lock: Lock, settings: Settings, progress: Progress) -> Context:
    """Return the files that a base image needs before it can download. Plain Ubuntu has no CA certificates."""
    program = _micromamba(lock.micromamba, settings, progress)
    files = Context({f"{folder}/micromamba": File(program, program.stat().st_size, is_program=True)})
    files.entries[f"{folder}/ca.pem"] = (settings.ca_bundle or Path(certifi.where())).read_bytes()
    return files


def _micromamba(package: CondaPackage, settings: Settings, progress: Progress) -> Path:
    program = cache_entry("micromamba", package.sha256)
    if program.exists():
        return program
    progress.step(f"Downloading micromamba {package.version}")
    with tempfile.TemporaryFile() as download:
        if network.download(f"{channel_url(settings)}/{package.file}", settings, download) != package.sha256:
            raise OutsideError(
                f"the sha256 of {package.file} does not match the lock",
                "Check the conda mirror, and try again.",
            )
        download.seek(0)
        # Read the archive as a stream, or its slow bzip2 would be decoded twice.
        with tarfile.open(fileobj=download, mode="r|*", bufsize=2**20) as archive, staged(program) as scratch:
            member = archive.extractfile(next(entry for entry in archive if entry.name == "bin/micromamba"))
            assert member is not None
            scratch.write_bytes(member.read())
            scratch.chmod(0o755)
    return program
