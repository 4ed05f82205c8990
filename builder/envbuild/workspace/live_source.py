"""The image for `run`, and the mounts that put today's source into it without a build."""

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
    # The user's files from which the patched and built files were made. An edit to one outdates the mounts.
    originals: tuple[Path, ...] = ()


def ready_image(environment: Environment, stated: tuple[Mount, ...], tools: Tools) -> LiveImage:
    """Builds only where no image was made for this profile and lock. `stated` are the user's own mounts."""
    try:
        if found := as_built(environment, stated, tools):
            return found
    except NeedsBuildError as error:
        tools.progress.result(f"Building, since {error.problem}.")
    environment, origin = ensure_image(environment, tools)
    if tools.settings.registry:
        tools.progress.step(f"{ORIGINS[origin]}: {environment.tag}")
    return as_built(environment, stated, tools) or LiveImage(environment.tag)


def printable_image(environment: Environment, stated: tuple[Mount, ...], tools: Tools) -> LiveImage:
    """Never builds, and so may name an image that is still to be built."""
    if found := without_building(environment, stated, tools):
        return found
    if has_local_source(environment.profile):
        tools.progress.result(
            "This lacks the mounts for patched and built files. Print it again after `envbuild build`."
        )
    return LiveImage(environment.tag)


def without_building(environment: Environment, stated: tuple[Mount, ...], tools: Tools) -> LiveImage | None:
    """Return None without a local source, or where only a build can tell what to mount. Needs no engine."""
    with contextlib.suppress(OutsideError):
        if found := as_built(environment, stated, tools):
            return found
    if not has_local_source(environment.profile) or may_add_files(environment.profile):
        return None
    return _laid_over(
        environment, LastBuild(environment.tag, {}), "", last_build_folder(environment), stated, tools
    )


def as_built(environment: Environment, stated: tuple[Mount, ...], tools: Tools) -> LiveImage | None:
    """None without a local source, or where no image was made for this profile and lock."""
    if not has_local_source(environment.profile):
        return None
    folder = last_build_folder(environment)
    last_build = read_last_build(folder)
    image = tools.engine.images.find(last_build.tag) if last_build else None
    if last_build is None or image is None or not is_current(image, environment, tools):
        return None
    return _laid_over(environment, last_build, image.id, folder, stated, tools)


def _laid_over(
    environment: Environment,
    last_build: LastBuild,
    image_id: str,
    folder: Path,
    stated: tuple[Mount, ...],
    tools: Tools,
) -> LiveImage:
    local = LocalFolders.of(environment.profile)
    overlay = Overlay(local, SourceChanges(environment, last_build, folder, tools).find(image_id))
    targets = {PurePosixPath(mount.target): mount for mount in stated}
    taken = {target.relative_to(SOURCE) for target in targets if target.is_relative_to(SOURCE)}
    in_workspace, left_out = overlay.in_workspace(Path(targets.pop(WORKSPACE).source or "."), folder)
    checkouts = [PurePosixPath(each.into) for each in environment.profile.source]
    names = [str(name) for name in left_out if not any(at.is_relative_to(name) for at in checkouts)]
    if names and not (told := folder / "told").exists():
        told.touch()
        tools.progress.result(f"In /src, where imports find them, but not in /workspace: {', '.join(names)}.")
    # The user's own mounts win.
    mounts = [
        mount
        for mount in (*overlay.in_source(taken, list(last_build.copied)), *in_workspace)
        if not any(map(PurePosixPath(mount.target).is_relative_to, targets))
    ]
    originals = map(local.file, sorted({*overlay.changes.replaced, *overlay.changes.inputs}))
    return LiveImage(last_build.tag, tuple(mounts), tuple(filter(None, originals)))
