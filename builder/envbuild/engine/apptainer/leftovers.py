"""Finds and removes the .sif files that envbuild packed, and its files in scratch."""

import os
import re
from pathlib import Path

from envbuild.engine.apptainer.scratch import Scratch, remove_tree
from envbuild.engine.in_use import may_have_slurm_jobs, mounted_here
from envbuild.engine.protocols import Leftover
from envbuild.machine.places import MOUNTED_KINDS
from envbuild.machine.settings import Settings

# The folder may hold other people's images. This also matches the partial file of a killed process.
_OWN_FILE = re.compile(r"\.?envbuild-[a-z0-9.-]+-[0-9a-f]{12}\.sif(\.[0-9a-f]{8}\.tmp)?")


class ApptainerLeftovers:
    def __init__(self, scratch: Scratch, settings: Settings) -> None:
        self._scratch = scratch
        self._folder = settings.image_folder

    def images(self) -> list[Leftover]:
        files = {path: path.lstat() for path in self._folder.glob("*") if _OWN_FILE.fullmatch(path.name)}
        owned = sorted(path for path in files if files[path].st_uid == os.getuid())
        return [Leftover(str(path), files[path].st_size) for path in owned]

    def build_cache(self) -> list[Leftover]:
        folders = self._scratch.abandoned()
        if not self._scratch.is_busy():
            folders += self._scratch.root.glob("kept/*/")
        return [Leftover(str(folder), _size(folder)) for folder in folders if folder.is_dir()]

    def in_use(self, paths: list[Path]) -> set[Path]:
        # There is no way to see what a job on another node has mounted.
        mountable = {path for path in paths if path.parent.name in MOUNTED_KINDS}
        return mountable if may_have_slurm_jobs() else mounted_here(paths)

    def remove(self, images: list[Leftover], build_cache: list[Leftover]) -> list[Leftover]:
        # Keep all images while Slurm jobs exist. On a network file system, deleting a file breaks jobs that use it.
        in_use = images if images and may_have_slurm_jobs() else []
        for image in (image for image in images if image not in in_use):
            Path(image.reference).unlink(missing_ok=True)
        with self._scratch.locked():
            # Check again, because a build may have started during the confirmation prompt.
            if not self._scratch.is_busy():
                for folder in build_cache:
                    remove_tree(Path(folder.reference))
        return in_use


def _size(folder: Path) -> int:
    return sum(os.lstat(f"{parent}/{name}").st_size for parent, _, names in os.walk(folder) for name in names)
