"""Fills a rendered context with what must be downloaded or is the machine's own."""

import shutil
import tarfile
import tempfile
from pathlib import Path

import certifi

from envbuild import network
from envbuild.errors import OutsideError
from envbuild.files import staged
from envbuild.lock import git
from envbuild.lock.conda import channel_url
from envbuild.lock.model import CondaPackage, Lock
from envbuild.places import cache_entry
from envbuild.progress import Progress
from envbuild.render.context import Context
from envbuild.settings import Settings


def add_materials(context: Context, lock: Lock, settings: Settings, progress: Progress) -> None:
    context.files["bootstrap/micromamba"] = _micromamba(lock.micromamba, settings, progress)
    # A plain Ubuntu base has no certificates at all.
    context.files["bootstrap/ca.pem"] = (settings.ca_bundle or Path(certifi.where())).read_bytes()
    for folder, checkout in context.checkouts:
        progress.step(f"Checking out {checkout.url} at {checkout.commit[:8]}")
        context.add_folder(folder, git.working_tree(checkout, settings), honour_ignore_files=False)


def _micromamba(package: CondaPackage, settings: Settings, progress: Progress) -> Path:
    program = cache_entry("micromamba", package.sha256)
    if program.exists():
        return program
    progress.step(f"Downloading micromamba {package.version}")
    with tempfile.TemporaryFile() as download:
        if network.download(f"{channel_url(settings)}/{package.file}", settings, download) != package.sha256:
            raise OutsideError(
                f"{package.file} does not have the sha256 in the lock", "Check the conda mirror."
            )
        download.seek(0)
        # As a stream, or the slow bzip2 would be decoded twice.
        with tarfile.open(fileobj=download, mode="r|*", bufsize=2**20) as archive, staged(program) as scratch:
            member = archive.extractfile(next(each for each in archive if each.name == "bin/micromamba"))
            assert member is not None
            with scratch.open("wb") as file:
                shutil.copyfileobj(member, file)
            scratch.chmod(0o755)
    return program
