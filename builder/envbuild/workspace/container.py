"""Puts together the mounts of a container in which the user's command runs, for `run` and for a rehearsal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from envbuild.core.progress import Progress
from envbuild.engine.run_command import Mount
from envbuild.environment.model import Environment
from envbuild.source.folders import LocalFolders
from envbuild.workspace.caches import Caches, cache_mounts
from envbuild.workspace.kept_folders import kept_mounts, make_mount_points
from envbuild.workspace.live_source import LiveImage
from envbuild.workspace.overlay import SOURCE, WORKSPACE
from envbuild.workspace.working_folder import start_for


@dataclass(frozen=True)
class Launch:
    command: tuple[str, ...]
    # The working folder first, and then what the profile and the flags mount.
    mounts: tuple[Mount, ...]


def plan_launch(
    environment: Environment, command: Sequence[str], mounts: Sequence[Mount], progress: Progress
) -> Launch:
    """Choose the working directory for the user's command, or for the profile's default command."""
    workspace, *others = mounts
    folder = Path(workspace.source or ".")
    start = start_for(environment.profile, command, folder, may_move=folder == Path.cwd().resolve())
    if start.folder != folder:
        progress.result(f"Starting in {start.folder}, where the code is. Outputs are written there.")
    if (PurePosixPath(), start.folder) in LocalFolders.of(environment.profile).places:
        others = _also_in_workspace(others) + others
    by_target = {mount.target: mount for mount in (replace(workspace, source=start.folder), *others)}
    return Launch(start.command, tuple(by_target.values()))


def _also_in_workspace(mounts: list[Mount]) -> list[Mount]:
    """Repeat the mounts under /src in /workspace. Both show the same code, so relative paths must work in both."""
    return [
        replace(mount, target=str(WORKSPACE / PurePosixPath(mount.target).relative_to(SOURCE)))
        for mount in mounts
        if SOURCE in PurePosixPath(mount.target).parents
    ]


def all_mounts(
    user_mounts: Sequence[Mount], image: LiveImage, environment: Environment, caches: Caches, shares_tmp: bool
) -> tuple[Mount, ...]:
    """Add mounts for the source, the home, /tmp and the caches. User mounts override all of these but the source."""
    taken = [mount.target for mount in user_mounts]
    kept = [
        mount
        for mount in (*kept_mounts(environment, shares_tmp), *cache_mounts(environment, caches))
        if not any(map(PurePosixPath(mount.target).is_relative_to, taken))
    ]
    make_mount_points(kept, user_mounts)
    by_target = {mount.target: mount for mount in (*user_mounts, *image.mounts, *kept)}
    # A mount must come after the mounts that contain it.
    return tuple(sorted(by_target.values(), key=lambda mount: len(PurePosixPath(mount.target).parts)))
