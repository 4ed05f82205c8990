"""Finds the image for `run`, and the mounts that put the current source into it without a build."""

import contextlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from envbuild.core.errors import OutsideError
from envbuild.engine.run_command import Mount
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.images.last_build import (
    LastBuild,
    has_local_source,
    last_build_folder,
    may_add_files,
    read_last_build,
)
from envbuild.images.obtain import ORIGINS, ensure_image, is_current
from envbuild.source.folders import LocalFolders
from envbuild.workspace.overlay import SOURCE, WORKSPACE, Overlay
from envbuild.workspace.source_changes import NeedsBuildError, SourceChanges


@dataclass(frozen=True)
class LiveImage:
    tag: str
    mounts: tuple[Mount, ...] = ()
    # The local files from which the patched and built files were made. Editing one makes the mounts out of date.
    originals: tuple[Path, ...] = ()


def ready_image(environment: Environment, user_mounts: tuple[Mount, ...], tools: Tools) -> LiveImage:
    """Return an image and its mounts. Build only if no image for this profile and lock fits the source."""
    try:
        if image := as_built(environment, user_mounts, tools):
            return image
    except NeedsBuildError as error:
        tools.progress.result(f"Building, since {error.problem}.")
    environment, origin = ensure_image(environment, tools)
    if tools.settings.registry:
        tools.progress.step(f"{ORIGINS[origin]}: {environment.tag}")
    return as_built(environment, user_mounts, tools) or LiveImage(environment.tag)


def printable_image(environment: Environment, user_mounts: tuple[Mount, ...], tools: Tools) -> LiveImage:
    """Return an image without building, even if it does not exist yet."""
    image = without_building(environment, user_mounts, tools)
    if image is None and has_local_source(environment.profile):
        note = "This lacks the mounts for patched and built files. Print it again after `envbuild build`."
        tools.progress.result(note)
    return image or LiveImage(environment.tag)


def without_building(
    environment: Environment, user_mounts: tuple[Mount, ...], tools: Tools
) -> LiveImage | None:
    """Return the image and its mounts without building it. This works even if no engine is available.

    Return None if the profile has no local source, or if the mounts are known only after a build.
    """
    with contextlib.suppress(OutsideError):
        if image := as_built(environment, user_mounts, tools):
            return image
    if not has_local_source(environment.profile) or may_add_files(environment.profile):
        return None
    return _overlaid(environment, LastBuild(environment.tag, {}), "", user_mounts, tools)


def as_built(environment: Environment, user_mounts: tuple[Mount, ...], tools: Tools) -> LiveImage | None:
    """Return the last image built for this profile and lock, or None if there is no such image or no local source."""
    if not has_local_source(environment.profile):
        return None
    last_build = read_last_build(last_build_folder(environment))
    image = tools.engine.images.find(last_build.tag) if last_build else None
    if last_build is None or image is None or not is_current(image, environment, tools):
        return None
    return _overlaid(environment, last_build, image.id, user_mounts, tools)


def _overlaid(
    environment: Environment, build: LastBuild, image_id: str, user_mounts: tuple[Mount, ...], tools: Tools
) -> LiveImage:
    folder = last_build_folder(environment)
    local = LocalFolders.of(environment.profile)
    overlay = Overlay(local, SourceChanges(environment, local, build, folder, tools).find(image_id))
    targets = {PurePosixPath(mount.target): mount for mount in user_mounts}
    taken = {target.relative_to(SOURCE) for target in targets if target.is_relative_to(SOURCE)}
    in_workspace, left_out = overlay.in_workspace(Path(targets.pop(WORKSPACE).source or "."), folder)
    checkouts = [PurePosixPath(source.into) for source in environment.profile.source]
    names = [str(name) for name in left_out if not any(path.is_relative_to(name) for path in checkouts)]
    if names and not (notice_shown := folder / "told").exists():
        notice_shown.touch()
        note = f"These built files are in /src, where imports find them, but not in /workspace: {', '.join(names)}."
        tools.progress.result(note)
    # The user's own mounts win.
    mounts = [
        mount
        for mount in (*overlay.in_source(taken, list(build.copied)), *in_workspace)
        if not any(map(PurePosixPath(mount.target).is_relative_to, targets))
    ]
    originals = map(local.file, sorted({*overlay.changes.replaced, *overlay.changes.inputs}))
    return LiveImage(build.tag, tuple(mounts), tuple(filter(None, originals)))
