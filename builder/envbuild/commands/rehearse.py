"""`rehearse`: runs a profile's training command for a few steps, in its image."""

from envbuild.checks.device import engine_host
from envbuild.checks.facts import facts_for_repair
from envbuild.checks.rehearsal.model import Rehearsal, RehearsalOptions
from envbuild.checks.rehearsal.run import rehearse, require_command
from envbuild.core.errors import InputError
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, environment_of
from envbuild.environment.project import Project
from envbuild.workspace.mounts import mounts_for


def rehearse_project(project: Project, options: RehearsalOptions, frozen: bool, tools: Tools) -> Rehearsal:
    # Bad input is refused before a lock or a build is spent on it.
    require_command(project.loaded, options)
    mounts_for(project.loaded, options.mounts)
    if not tools.engine.is_local:
        problem = (
            f"the engine at {tools.engine.address} is on another machine, so it cannot mount your folders"
        )
        raise InputError(problem, "Run envbuild on that machine.")
    environment = environment_of(project, tools, LockPolicy(frozen=frozen))
    facts = facts_for_repair(environment.profile, environment.lock, engine_host(tools), tools.settings)
    rehearsal = rehearse(environment, options, facts, tools)
    # An image that was built for this rehearsal must outlast it, as one that `run` builds does.
    if tools.engine.images.find(environment.tag):
        tools.engine.images.keep(environment.tag, tools.progress)
    return rehearsal
