"""Checks that an image contains the script that the profile's `command` runs."""

from pathlib import Path, PurePosixPath

from envbuild.core.findings import Finding
from envbuild.engine.protocols import Job
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.workspace.overlay import SOURCE, WORKSPACE
from envbuild.workspace.working_folder import script_of


def missing_script(environment: Environment, tools: Tools) -> list[Finding]:
    """Report a missing script. Skip a profile without `source`, because its code is mounted at run time."""
    profile = environment.profile
    name = script_of(profile.command) if profile.source else None
    script = PurePosixPath(name) if name else None
    if script is None or f"src/{script}" in environment.own_files.files.entries:
        return []
    places = (SOURCE / script, WORKSPACE / script)
    if any(place.is_relative_to(target) for place in places for target in profile.mounts):
        return []
    job = Job(environment.tag, environment.lock.platform, ["test", "-e", str(SOURCE / script)])
    if tools.engine.runner.run(job).status == 0:
        return []
    message = f"The profile's command starts {script}, which is not in the image, so `docker run` would fail."
    # This is only a warning, because `envbuild run` mounts the working folder and finds the script there.
    if Path(script).exists():
        return [Finding("check-failed", "warning", message, "Add its folder to the profile's `source`.")]
    fix = "Correct the profile's `command`. Its paths are relative to /src, the root of the source."
    return [Finding("check-failed", "error", message, fix)]
