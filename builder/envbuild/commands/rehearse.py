"""`rehearse`: runs a profile's training command for a few steps, in its image."""

from dataclasses import replace

from envbuild.checks.device import engine_host
from envbuild.checks.facts import facts_for_repair
from envbuild.checks.rehearsal.comparison import (
    Comparison,
    changed_defaults,
    compare,
    losses_agree,
    with_gym_draws,
)
from envbuild.checks.rehearsal.model import Rehearsal, RehearsalOptions
from envbuild.checks.rehearsal.run import rehearse, require_command
from envbuild.core.errors import InputError
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, environment_of
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.workspace.mounts import mounts_for


def rehearse_project(project: Project, options: RehearsalOptions, frozen: bool, tools: Tools) -> Rehearsal:
    return _rehearse(_environment(project, options, frozen, tools), options, tools)


def rehearse_against(
    project: Project, other: Project, options: RehearsalOptions, frozen: bool, tools: Tools
) -> tuple[Rehearsal, Comparison]:
    """Rehearse both projects on the CPU with the same seed, and with the first project's command, steps and mounts."""
    own = _environment(project, options, frozen, tools)
    options = replace(options, device="cpu", is_seeded=True)
    mounts = mounts_for(project.loaded, options.mounts)[1:]
    flags = tuple(f"{mount.source}:{mount.target}{':ro' * mount.read_only}" for mount in mounts)
    other_environment = environment_of(other, tools, LockPolicy(frozen=frozen))
    wanted = own.profile.rehearsal
    same_command = wanted.model_copy(update={"command": wanted.command or own.profile.command})
    first = _rehearse(own, options, tools)
    second = _rehearse(other_environment, replace(options, mounts=flags, defaults=same_command), tools)
    repeated = None if losses_agree(first, second) else _rehearse(own, options, tools)
    comparison = compare(first, second, repeated)
    notes = changed_defaults(own.lock.versions, other_environment.lock.versions)
    return first, replace(comparison, findings=[*comparison.findings, *notes])


def _environment(project: Project, options: RehearsalOptions, frozen: bool, tools: Tools) -> Environment:
    # Validate the input first, because locking and building are slow.
    require_command(project.loaded, options)
    mounts_for(project.loaded, options.mounts)
    if not tools.engine.is_local:
        problem = (
            f"the engine at {tools.engine.address} is on another machine, so it cannot mount your folders"
        )
        raise InputError(problem, "Run envbuild on that machine.")
    return environment_of(project, tools, LockPolicy(frozen=frozen))


def _rehearse(environment: Environment, options: RehearsalOptions, tools: Tools) -> Rehearsal:
    facts = facts_for_repair(environment.profile, environment.lock, engine_host(tools), tools.settings)
    rehearsal = rehearse(environment, options, facts, tools)
    # Save any image that was built for this rehearsal, as `run` does, so that later commands can use it.
    if tools.engine.images.find(environment.tag):
        tools.engine.images.keep(environment.tag, tools.progress)
    return with_gym_draws(rehearsal, environment.lock.versions)
