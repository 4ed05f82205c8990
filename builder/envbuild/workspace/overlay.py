"""The mounts that show a local source in /src and in /workspace, with the build's results laid on top.

An engine creates a missing mount point, and would do so in the user's folder. So nothing is mounted at a
path that the folder lacks.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from envbuild.core.digests import digest
from envbuild.engine.run_command import Mount
from envbuild.machine.files import staged
from envbuild.source.folders import LocalFolders
from envbuild.workspace.source_changes import Changes, NeedsBuildError

SOURCE = PurePosixPath("/src")
WORKSPACE = PurePosixPath("/workspace")
# Each mount adds to the time that a container takes to start.
MOST_ENTRIES = 200


@dataclass(frozen=True)
class Overlay:
    local: LocalFolders
    changes: Changes

    def in_source(self, taken: set[PurePosixPath], copied: list[str]) -> list[Mount]:
        """Return the mounts under /src.

        `taken` has the user's own mount targets, and `copied` the build's source paths.
        """
        not_local = self.changes.added | self.changes.removed | taken
        places = {into for into, _ in self.local.places}
        mixed = {parent for name in not_local | places for parent in name.parents}

        def mounts_for(name: PurePosixPath) -> Iterator[Mount]:
            paths = self.local.behind(name)
            folders = [path for path in paths if path.is_dir() and not path.is_symlink()]
            if name in not_local:
                return
            if name in mixed or len(folders) > 1:
                # Keep the image's folder, with what was built in it, and mount each of the user's entries inside.
                inner = {path.name for folder in folders for path in _worth_mounting(folder)}
                inner |= {path.name for path in places | mixed if path.parts and path.parent == name}
                for entry in sorted(inner):
                    yield from mounts_for(name / entry)
            elif paths and not paths[-1].is_symlink():
                yield Mount(paths[-1], str(SOURCE / name))

        for module in (PurePosixPath(name) for name in copied if name.endswith(".py")):
            outermost = next((path for path in reversed(module.parents) if path not in mixed), module)
            if outermost.parent in mixed and outermost not in not_local and not self.local.behind(outermost):
                raise NeedsBuildError(f"{outermost} was deleted from a folder that the build writes to")
        replaced = (Mount(file, str(SOURCE / name), True) for name, file in self.changes.replaced.items())
        return _last_for_each_target([*mounts_for(PurePosixPath()), *replaced])

    def in_workspace(self, workspace: Path, scratch: Path) -> tuple[list[Mount], list[PurePosixPath]]:
        """Return the mounts, and the built files that appear only in /src. Stand-in folders go in `scratch`."""
        mounts = []
        left_out = []
        roots = [root for _, root in self.local.places]
        for folder, names in self._differing_folders(workspace).items():
            # Training writes its outputs to the source's root, so the root must stay the user's real, writable folder.
            is_top = folder in roots and not (folder / "__init__.py").exists()
            entries = sorted(folder.iterdir())
            if folder == workspace or is_top or len(entries) > MOST_ENTRIES:
                left_out += [name for name in names if name in self.changes.added]
                continue
            shown = [path for path in entries if path.name not in {name.name for name in names}]
            links = {path.name: str(path.readlink()) for path in shown if path.is_symlink()}
            links |= {name.name: str(SOURCE / name) for name in names if name in self.changes.added}
            plain = [path for path in shown if path.name not in links and path.name != "__pycache__"]
            # The stand-in folder is read-only, because a file created in it would never reach the user's folder.
            mounts.append(Mount(_stand_in(plain, links, scratch), _inside(folder, workspace), read_only=True))
            mounts += [Mount(path, _inside(path, workspace)) for path in plain]
        for name, file in self.changes.replaced.items():
            path = self.local.file(name)
            if path and path.is_relative_to(workspace) and not path.is_symlink():
                mounts.append(Mount(file, _inside(path, workspace), read_only=True))
        return _last_for_each_target(mounts), left_out

    def _differing_folders(self, workspace: Path) -> dict[Path, list[PurePosixPath]]:
        """Return the user's folders in which the build added or removed entries, outermost first."""
        new = (name for name in self.changes.added if not self.local.behind(name))
        added = [name for name in new if name.suffix != ".egg-info"]
        folders = defaultdict(list)
        for name in sorted([*added, *filter(self.local.behind, self.changes.removed)]):
            for folder in self.local.behind(name.parent):
                is_shown = folder.is_relative_to(workspace) and folder.is_dir() and not folder.is_symlink()
                if is_shown and name.parent not in self.changes.removed:
                    folders[folder].append(name)
        return dict(sorted(folders.items()))


def _last_for_each_target(mounts: list[Mount]) -> list[Mount]:
    """A patched copy replaces the user's file. Given both, Apptainer would mount the first, and Docker refuses."""
    return list({mount.target: mount for mount in mounts}.values())


def _worth_mounting(folder: Path) -> list[Path]:
    entries = [path for path in folder.iterdir() if path.name not in (".git", "__pycache__")]
    if len(entries) <= MOST_ENTRIES:
        return entries
    return [path for path in entries if path.suffix == ".py" or next(path.glob("*.py"), None)]


def _inside(path: Path, workspace: Path) -> str:
    return str(WORKSPACE / path.relative_to(workspace))


def _stand_in(entries: list[Path], links: dict[str, str], scratch: Path) -> Path:
    """Return a folder with these links, and a mount point for each entry."""
    is_folder = {path.name: path.is_dir() for path in entries}
    folder = scratch / digest([is_folder, links])
    if not folder.exists():
        with staged(folder, shared=True) as made:
            made.mkdir()
            for name, target in links.items():
                (made / name).symlink_to(target)
            for name in is_folder:
                (made / name).mkdir() if is_folder[name] else (made / name).touch()
    return folder
