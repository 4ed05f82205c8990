"""What the Compose and devcontainer exports share, as containers on the user's own machine."""

import os
from pathlib import Path

from envbuild.export.job import Folder, Job, edit_check
from envbuild.render.shell_steps import HOME

# Volumes keep what training writes there after the container is removed.
_VOLUMES = {"home": HOME, "tmp": "/tmp", "var-tmp": "/var/tmp"}
# Elsewhere in the container, a patched copy lies over each of the user's own files.
_ORIGINALS = "/opt/envbuild/originals"


def folders_with_originals(job: Job) -> list[Folder]:
    if not job.originals:
        return list(job.folders)
    common = os.path.commonpath([Path(path).parent for path in job.originals])
    return [*job.folders, Folder(common.replace("$", "$$"), f"{_ORIGINALS}{common}", read_only=True)]


def free_volumes(job: Job) -> dict[str, str]:
    """Return the volumes' targets by name, less those where the user mounts something."""
    taken = {folder.target for folder in job.folders}
    return {name: target for name, target in _VOLUMES.items() if target not in taken}


def edit_check_script(job: Job, target: str) -> str:
    return "".join(f"{line}\n" for line in edit_check(job, target, _ORIGINALS))
