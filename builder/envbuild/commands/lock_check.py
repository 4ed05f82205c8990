"""Checks that a profile's lock is up to date, with no network and without writing anything."""

import shlex

from envbuild.core.findings import Finding
from envbuild.environment.project import Project
from envbuild.lock.flaws import flaws_of
from envbuild.lock.model import inputs


def check_lock(project: Project) -> tuple[bool, list[Finding]]:
    """Return whether the profile's own lock is up to date, and the findings. Locks for variants derive from it."""
    lock = project.own_lock
    if lock and lock.inputs == inputs(project.profile):
        return True, flaws_of(lock, project.profile)
    state = "is out of date: the profile, or a file that it names, has changed" if lock else "does not exist"
    flags = ["--platform", str(project.other_platform)] if project.other_platform else []
    fix = f"Run `envbuild lock {shlex.join([project.loaded.reference, *flags])}`, and commit the lock."
    return False, [Finding("lock-stale", "error", f"{project.own_lock_path} {state}.", fix)]
