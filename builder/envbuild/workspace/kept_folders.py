"""The home and temporary folders of a project's containers, which are kept after a container exits.

Training code writes results there too, such as Ray's `~/ray_results`.
"""

import os
import posixpath
import sys
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from envbuild.core.digests import digest
from envbuild.engine.protocols import Job
from envbuild.engine.run_command import Mount
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.export.job import slug
from envbuild.machine.files import write_text
from envbuild.machine.places import cache_entry, data_folder
from envbuild.render.shell_steps import HOME
from envbuild.render.steps import RunSetup

TEMPORARY_FOLDERS = ("/tmp", "/var/tmp")


def project_folder(environment: Environment) -> Path:
    folder = environment.loaded.path.absolute().parent.resolve()
    label = environment.name if environment.loaded.is_shipped else folder.name
    return data_folder() / "projects" / f"{slug(label)}-{environment.project_key}"


def kept_mounts(environment: Environment, shares_tmp: bool) -> list[Mount]:
    """Return the folders' mounts. With `shares_tmp`, the engine already mounts the host's temporary folders."""
    root = project_folder(environment)
    # The folder is private, because a login made in the container leaves its token here.
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    # An engine would create the cache's mount point as root.
    (root / "home/.cache").mkdir(parents=True, exist_ok=True)
    mounts = [Mount(root / "home", HOME)]
    if shares_tmp:
        return mounts
    (root / "tmp").mkdir(exist_ok=True)
    # Make /tmp world-writable, because programs started by root, such as apt, may switch to another user.
    (root / "tmp").chmod(0o1777)
    # Data loaders create sockets in /tmp. Bind mounts on macOS and Windows cannot hold sockets, so use a volume there.
    source = root / "tmp" if sys.platform == "linux" else f"envbuild-tmp-{environment.project_key}"
    return mounts + [Mount(source, target, is_volume=isinstance(source, str)) for target in TEMPORARY_FOLDERS]


def link_images_home(tag: str, environment: Environment, tools: Tools) -> None:
    """Link the files that setup commands left in the image's home folder into the container's persistent home."""
    if not environment.profile.setup:
        return
    image = tools.engine.images.find(tag)
    listing = cache_entry("passed", digest(["home", image.id if image else tag]))
    if not listing.exists():
        command = ["find", RunSetup.home_folder, "-mindepth", "1", "-maxdepth", "1", "-print0"]
        write_text(listing, tools.engine.runner.run(Job(tag, environment.lock.platform, command)).stdout)
    for target in map(PurePosixPath, filter(None, listing.read_text("utf-8").split("\0"))):
        link = project_folder(environment) / "home" / target.name
        if not os.path.lexists(link):
            link.symlink_to(target)


def make_mount_points(outer_mounts: list[Mount], user_mounts: Iterable[Mount]) -> None:
    """Create the folders for the user's mounts that lie inside others. An engine would do so as root, or fail."""
    for inner in (mount for mount in user_mounts if isinstance(mount.source, Path) and mount.source.is_dir()):
        target = PurePosixPath(posixpath.normpath(inner.target))
        for outer in outer_mounts:
            if isinstance(outer.source, Path) and target.is_relative_to(outer.target):
                (outer.source / target.relative_to(outer.target)).mkdir(parents=True, exist_ok=True)
