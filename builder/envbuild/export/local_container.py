"""What the Compose and devcontainer exports share, as containers on the user's own machine."""

from envbuild.export.job import Folder, Job, edit_check
from envbuild.render.shell_steps import HOME

# Volumes keep what training writes there after the container is removed.
_VOLUMES = {"home": HOME, "tmp": "/tmp", "var-tmp": "/var/tmp"}
# Elsewhere in the container, a patched copy lies over each of the user's own files.
_ORIGINALS = "/opt/envbuild/originals"


def folders_with_originals(job: Job) -> list[Folder]:
    parents = {path.parent for path in job.originals}
    outermost = sorted(folder for folder in parents if parents.isdisjoint(folder.parents))
    originals = [
        Folder(str(folder).replace("$", "$$"), f"{_ORIGINALS}{folder}", True) for folder in outermost
    ]
    return [*job.folders, *originals]


def free_volumes(job: Job) -> dict[str, str]:
    """Return the volumes' targets by name, less those where the user mounts something."""
    taken = {folder.target for folder in job.folders}
    return {name: target for name, target in _VOLUMES.items() if target not in taken}


def edit_check_script(job: Job, target: str) -> str:
    return "".join(f"{line}\n" for line in edit_check(job, target, _ORIGINALS))
