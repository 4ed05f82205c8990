"""The image for `run`, and the mounts that put today's source into it without a build."""

import contextlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from envbuild.engine.run_command import Mount
from envbuild.errors import OutsideError
from envbuild.source.folders import LocalFolders
from envbuild.workflow.building import ORIGINS, ensure_image, is_current
from envbuild.workflow.held_source import HeldSource, folder_for, has_local_source, may_add_files, recall
from envbuild.workflow.locking import Locked
from envbuild.workflow.overlay import SOURCE, WORKSPACE, Overlay
from envbuild.workflow.source_changes import NeedsBuildError, SourceChanges
from envbuild.workflow.tools import Tools


@dataclass(frozen=True)
class LiveImage:
    tag: str
    mounts: tuple[Mount, ...] = ()
    # The user's files from which the patched and built files were made. An edit to one outdates the mounts.
    originals: tuple[Path, ...] = ()


def ready_image(current: Locked, stated: tuple[Mount, ...], tools: Tools) -> LiveImage:
    """Builds only where no image was made for this profile and lock. `stated` are the user's own mounts."""
    try:
        if found := as_built(current, stated, tools):
            return found
    except NeedsBuildError as error:
        tools.progress.result(f"Building, since {error.problem}.")
    current, origin = ensure_image(current, tools)
    if tools.settings.registry:
        tools.progress.step(f"{ORIGINS[origin]}: {current.tag}")
    return as_built(current, stated, tools) or LiveImage(current.tag)


def printable_image(current: Locked, stated: tuple[Mount, ...], tools: Tools) -> LiveImage:
    """Never builds, and so may name an image that is still to be built."""
    if found := without_building(current, stated, tools):
        return found
    if has_local_source(current.profile):
        tools.progress.result(
            "This lacks the mounts for patched and built files. Print it again after `envbuild build`."
        )
    return LiveImage(current.tag)


def without_building(current: Locked, stated: tuple[Mount, ...], tools: Tools) -> LiveImage | None:
    """Return None without a local source, or where only a build can tell what to mount. Needs no engine."""
    with contextlib.suppress(OutsideError):
        if found := as_built(current, stated, tools):
            return found
    if not has_local_source(current.profile) or may_add_files(current.profile):
        return None
    return _laid_over(current, HeldSource(current.tag, {}), "", folder_for(current), stated, tools)


def as_built(current: Locked, stated: tuple[Mount, ...], tools: Tools) -> LiveImage | None:
    """None without a local source, or where no image was made for this profile and lock."""
    if not has_local_source(current.profile):
        return None
    folder = folder_for(current)
    held = recall(folder)
    image = tools.engine.images.find(held.tag) if held else None
    if held is None or image is None or not is_current(image, current, tools):
        return None
    return _laid_over(current, held, image.id, folder, stated, tools)


def _laid_over(
    current: Locked, held: HeldSource, image_id: str, folder: Path, stated: tuple[Mount, ...], tools: Tools
) -> LiveImage:
    local = LocalFolders.of(current.profile)
    overlay = Overlay(local, SourceChanges(current, held, folder, tools).find(image_id))
    targets = {PurePosixPath(mount.target): mount for mount in stated}
    taken = {target.relative_to(SOURCE) for target in targets if target.is_relative_to(SOURCE)}
    in_workspace, left_out = overlay.in_workspace(Path(targets.pop(WORKSPACE).source or "."), folder)
    checkouts = [PurePosixPath(each.into) for each in current.profile.source]
    names = [str(name) for name in left_out if not any(at.is_relative_to(name) for at in checkouts)]
    if names and not (told := folder / "told").exists():
        told.touch()
        tools.progress.result(f"In /src, where imports find them, but not in /workspace: {', '.join(names)}.")
    # The user's own mounts win.
    mounts = [
        mount
        for mount in (*overlay.in_source(taken, list(held.copied)), *in_workspace)
        if not any(map(PurePosixPath(mount.target).is_relative_to, targets))
    ]
    originals = map(local.file, sorted({*overlay.changes.replaced, *overlay.changes.inputs}))
    return LiveImage(held.tag, tuple(mounts), tuple(filter(None, originals)))
