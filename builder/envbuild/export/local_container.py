"""The parts that the Compose and devcontainer exports share. Both run on the user's own machine."""

from envbuild.export.job import Folder, Job, edit_check
from envbuild.render.shell_steps import HOME

# Volumes keep what training writes there after the container is removed.
_VOLUMES = {"home": HOME, "tmp": "/tmp", "var-tmp": "/var/tmp"}
# The user's unpatched files are mounted here too, since patched copies cover them at their usual paths.
_ORIGINALS = "/opt/envbuild/originals"


def folders_with_originals(job: Job) -> list[Folder]:
    parents = {path.parent for path in job.originals}
    outermost = sorted(folder for folder in parents if parents.isdisjoint(folder.parents))
    originals = [Folder(str(path).replace("$", "$$"), f"{_ORIGINALS}{path}", True) for path in outermost]
    return [*job.folders, *originals]


def free_volumes(job: Job) -> dict[str, str]:
    """Return the volumes' targets by name, except those where the user mounts something."""
    taken = {folder.target for folder in job.folders}
    return {name: target for name, target in _VOLUMES.items() if target not in taken}


def edit_check_script(job: Job, target: str) -> str:
    return "".join(f"{line}\n" for line in edit_check(job, target, _ORIGINALS))
