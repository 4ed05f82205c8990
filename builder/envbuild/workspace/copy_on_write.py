"""Swaps the writable folders among a container's mounts for copies, so that it cannot change the user's files.

An overlay file system would need privileges that Apptainer and rootless engines lack. So a copy holds the small
files themselves, and links to the rest in a read-only mount of the original. `probe.rehearsal.copies` is the other
half, inside the container.
"""

import os
import shutil
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from envbuild.engine.run_command import Mount
from envbuild.probe.rehearsal.copies import COPIES, ORIGINALS, is_stand_in

# A folder beyond these limits becomes a single link, so that even a huge data set takes a fraction of a second.
MOST_ENTRIES = 10_000
MOST_ENTRIES_IN_A_FOLDER = 1_000
# Small files are copied, because C libraries write to files without the Python hook that replaces a link with a copy.
LARGEST_COPIED_BYTES = 2**20
MOST_COPIED_BYTES = 32 * 2**20
_NEVER_WRITTEN = (".git", ".venv", "venv", "node_modules", "site-packages")


def copied_on_write(mounts: Sequence[Mount], scratch: Path) -> list[Mount]:
    """Return mounts that show the same files and write to `scratch`. Each mount must follow those that contain it."""
    # A source that is a link in another source would be a link in the copy too, and lead back to the user's files.
    mounts = [
        replace(mount, source=mount.source.resolve()) if isinstance(mount.source, Path) else mount
        for mount in mounts
    ]
    sources = {mount.source for mount in mounts if isinstance(mount.source, Path) and not mount.read_only}
    # A folder that is mounted twice, as in /src and /workspace, must stay one folder.
    roots = sorted(source for source in sources if sources.isdisjoint(source.parents))
    scratch.mkdir()
    copies = {root: _Copy(root, scratch, number) for number, root in enumerate(roots)}
    swapped: list[Mount] = []
    for mount in mounts:
        if mount.is_volume:
            mount = Mount(None, mount.target)
        elif isinstance(mount.source, Path) and not mount.read_only:
            copy = next(copy for root, copy in copies.items() if mount.source.is_relative_to(root))
            path = copy.real_path(mount.source.relative_to(copy.original))
            mount = replace(mount, read_only=True) if is_stand_in(str(path)) else replace(mount, source=path)
        _make_mount_point(mount, swapped, list(copies.values()))
        swapped.append(mount)
    originals = [
        Mount(root, copy.link_target, read_only=True) for root, copy in copies.items() if root.is_dir()
    ]
    return [*originals, Mount(scratch, COPIES), *swapped]


def _make_mount_point(mount: Mount, earlier: list[Mount], copies: "list[_Copy]") -> None:
    """Create a real mount point. The engine would follow a link there, or create a missing folder as root."""
    target = PurePosixPath(os.path.normpath(mount.target))
    outer = next((other for other in reversed(earlier) if target.is_relative_to(other.target)), None)
    if outer is None or not isinstance(outer.source, Path):
        return
    point = outer.source / target.relative_to(outer.target)
    for copy in (copy for copy in copies if point.is_relative_to(copy.path)):
        copy.real_path(point.relative_to(copy.path))
        # A link of the user's own may lead out of the copy.
        if not point.parent.resolve().is_relative_to(copy.path.resolve()):
            return
        if is_stand_in(str(point)):
            point.unlink()
        if not os.path.lexists(point):
            point.parent.mkdir(parents=True, exist_ok=True)
            point.touch() if isinstance(mount.source, Path) and mount.source.is_file() else point.mkdir()


class _Copy:
    def __init__(self, original: Path, scratch: Path, number: int) -> None:
        self.original = original
        self.path = scratch / str(number)
        self.link_target = f"{ORIGINALS}/{number}"
        self._entries_left = MOST_ENTRIES
        self._bytes_left = MOST_COPIED_BYTES
        self.path.symlink_to(self.link_target)
        if not original.is_dir():
            self._copy_if_small(Path(), is_crowded=False)
            return
        # Breadth first, since code and output folders lie near the top, and data deep down.
        pending = deque(self._expand(Path()))
        while pending and self._entries_left > 0:
            folder = pending.popleft()
            if folder.name not in _NEVER_WRITTEN and not self._is_large(folder):
                pending += self._expand(folder)

    def real_path(self, relative: Path) -> Path:
        """Return a path in the copy, after turning each folder on the way to it from a link into a real one."""
        for folder in (*reversed(relative.parents), relative):
            if is_stand_in(str(self.path / folder)) and (self.original / folder).is_dir():
                self._expand(folder)
        return self.path / relative

    def _is_large(self, folder: Path) -> bool:
        try:
            with os.scandir(self.original / folder) as entries:
                return any(count >= MOST_ENTRIES_IN_A_FOLDER for count, _ in enumerate(entries))
        except PermissionError:
            return True

    def _expand(self, folder: Path) -> list[Path]:
        """Turn a folder's link into a real folder, and return its subfolders."""
        with os.scandir(self.original / folder) as listing:
            entries = list(listing)
        self._entries_left -= len(entries)
        (self.path / folder).unlink()
        (self.path / folder).mkdir()
        for entry in entries:
            name = folder / entry.name
            # Keep the targets of the user's own links, so that they resolve as they would in a real run.
            (self.path / name).symlink_to(
                Path(entry).readlink() if entry.is_symlink() else f"{self.link_target}/{name}"
            )
            if entry.is_file(follow_symlinks=False):
                self._copy_if_small(name, is_crowded=len(entries) > MOST_ENTRIES_IN_A_FOLDER // 5)
        return [folder / entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]

    def _copy_if_small(self, name: Path, is_crowded: bool) -> None:
        source = self.original / name
        size = source.stat().st_size
        # Always copy scripts, because they often locate other folders from their own resolved path.
        is_wanted = source.suffix in (".py", ".sh") or (not is_crowded and size <= self._bytes_left)
        if is_wanted and size <= LARGEST_COPIED_BYTES and source.is_file() and os.access(source, os.R_OK):
            self._bytes_left -= size
            (self.path / name).unlink()
            shutil.copy2(source, self.path / name)
