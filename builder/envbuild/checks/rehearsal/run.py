"""Starts the container of a rehearsal: that of `envbuild run`, with its folders copied on write."""

import contextlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from envbuild.checks.climb import Climb
from envbuild.checks.device import device_for, engine_host
from envbuild.checks.rehearsal.hidden_code import if_hidden_by_mount
from envbuild.checks.rehearsal.judge import CHECK, has_failed, judge, may_come_from_a_cut
from envbuild.checks.rehearsal.model import Rehearsal, RehearsalOptions
from envbuild.core.errors import InputError, OutsideError
from envbuild.core.findings import Finding
from envbuild.core.progress import Progress
from envbuild.engine.protocols import Job
from envbuild.engine.run_command import Mount
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.explain.situation import KnownFacts
from envbuild.images.trial_layer import TrialLayer
from envbuild.probe.rehearsal import events
from envbuild.probe.rehearsal.record import Record
from envbuild.probe.rehearsal.supervisor import PROGRESS_MARK
from envbuild.profile.load import LoadedProfile
from envbuild.render.recipe import START
from envbuild.render.support_files import PROBE
from envbuild.workspace.caches import is_download_cache
from envbuild.workspace.container import all_mounts, plan_launch
from envbuild.workspace.copy_on_write import copied_on_write
from envbuild.workspace.kept_folders import link_images_home
from envbuild.workspace.live_source import ready_image
from envbuild.workspace.mounts import mounts_for
from envbuild.workspace.overlay import WORKSPACE

_FOLDER = "/.envbuild/rehearsal"
# The supervisor keeps the time limit. This much later, the container is killed in case the supervisor hangs.
_GRACE_SECONDS = 60


@dataclass(frozen=True)
class _Workspace:
    tag: str
    command: tuple[str, ...]
    # As `envbuild run` would mount them.
    mounts: tuple[Mount, ...]


def check(climb: Climb) -> list[Finding]:
    """The rehearsal rung. A profile without a command has nothing to rehearse."""
    options = climb.options.rehearsal
    profile = climb.environment.profile
    if options is None or not (options.command or profile.rehearsal.command or profile.command):
        return []
    if not climb.tools.engine.is_local:
        message = "The training was not rehearsed, since the engine is on another machine."
        return [Finding("not-verified", "warning", message, "Run `envbuild rehearse` there.", check=CHECK)]
    facts = climb.facts(engine_host(climb.tools))
    environment = climb.layer.base if climb.layer else climb.environment
    climb.rehearsal = rehearse(environment, options, facts, climb.tools, climb.layer)
    if not climb.rehearsal.has_trained:
        climb.positions[CHECK] = climb.rehearsal.position
    return climb.rehearsal.findings


def require_command(loaded: LoadedProfile, options: RehearsalOptions) -> None:
    if not (options.command or loaded.profile.rehearsal.command or loaded.profile.command):
        fix = "Add one, or pass it: `envbuild rehearse -- python train.py`."
        raise InputError(f"{loaded.path} has no `command` to rehearse", fix)


def rehearse(
    environment: Environment,
    options: RehearsalOptions,
    facts: KnownFacts,
    tools: Tools,
    layer: TrialLayer | None = None,
) -> Rehearsal:
    wanted = options.defaults or environment.profile.rehearsal
    has_cuda = bool(environment.plan.cuda)
    device, remarks = (
        device_for(environment, engine_host(tools)) if options.device == "auto" else (options.device, [])
    )
    settings = events.Settings(
        _FOLDER,
        options.steps or wanted.steps,
        options.timeout or wanted.timeout,
        redirects=device == "cpu",
        cuts=True,
        is_offline=options.network in (None, "none"),
        is_seeded=options.is_seeded,
    )
    workspace = _workspace(environment, options, tools)
    if layer:
        workspace = replace(workspace, mounts=(*workspace.mounts, layer.mount))
        options = replace(options, env=(*options.env, *map("=".join, layer.variables.items())))
    # A comparison rehearses two profiles in turn.
    subject = environment.loaded.path.name if options.is_seeded else "the training"
    tools.progress.step(f"Rehearsing {subject} on the {device.upper()}")
    record = _record(environment, workspace, options, settings, tools)
    rehearsal = judge(record, settings, facts, has_cuda)
    if may_come_from_a_cut(record) and not any(finding.remedies for finding in rehearsal.findings):
        tools.progress.step("Rehearsing again without shortened loops, in case those caused the failure")
        uncut = _record(environment, workspace, options, settings._replace(cuts=False), tools)
        if has_failed(uncut) or uncut.ending == "exited":
            rehearsal = judge(uncut, settings, facts, has_cuda)
        else:
            rehearsal = replace(rehearsal, findings=list(map(_as_unconfirmed, rehearsal.findings)))
    findings = [
        if_hidden_by_mount(finding, facts.own_modules, workspace.mounts) for finding in rehearsal.findings
    ]
    return replace(rehearsal, findings=[*findings, *remarks])


def _workspace(environment: Environment, options: RehearsalOptions, tools: Tools) -> _Workspace:
    profile = environment.profile
    # The profile's command for a rehearsal starts where its usual one does.
    rehearsed = profile.model_copy(
        update={"command": (options.defaults or profile.rehearsal).command or profile.command}
    )
    user_mounts = mounts_for(environment.loaded, options.mounts)
    launch = plan_launch(replace(environment, profile=rehearsed), options.command, user_mounts, Progress())
    image = ready_image(environment, launch.mounts, tools)
    mounts = all_mounts(launch.mounts, image, environment, "shared", shares_tmp=False)
    link_images_home(image.tag, environment, tools)
    return _Workspace(image.tag, launch.command, mounts)


def _as_unconfirmed(finding: Finding) -> Finding:
    if finding.severity != "error":
        return finding
    message = f"{finding.message} The rehearsal had cut its loops short, which may be the reason."
    fix = "Rehearse on a small part of the data, so that no loop has to be cut."
    return replace(finding, cause="not-verified", severity="warning", message=message, fix=fix)


def _record(
    environment: Environment,
    workspace: _Workspace,
    options: RehearsalOptions,
    settings: events.Settings,
    tools: Tools,
) -> Record:
    def show(line: str) -> None:
        if line.startswith(PROGRESS_MARK):
            tools.progress.result(line.removeprefix(PROGRESS_MARK))
        elif line:
            tools.progress.output(line)

    # A download that the user allows goes into the model caches, as it would in a real run.
    downloads = [mount for mount in workspace.mounts if is_download_cache(mount) and not settings.is_offline]
    mounts = [mount for mount in workspace.mounts if mount not in downloads]
    start = [START, "--entrypoint"] if environment.profile.source else ["env"]
    supervisor = ["/opt/python/bin/python", "-I", f"{_FOLDER}/envbuild_probe", "--rehearse"]
    limit = ["timeout", "--signal=KILL", str(int(settings.timeout) + _GRACE_SECONDS)]
    with _scratch(tools) as scratch:
        shutil.copytree(PROBE, scratch / "own/envbuild_probe")
        job = Job(
            workspace.tag,
            environment.lock.platform,
            [*limit, *supervisor, *start, *workspace.command],
            gpus=not settings.redirects,
            network=options.network or "none",
            env={**_variables(options), events.VARIABLE: json.dumps(settings._asdict())},
            workdir=str(WORKSPACE),
            mounts=(
                *copied_on_write(mounts, scratch / "copies"),
                *downloads,
                Mount(scratch / "own", _FOLDER),
            ),
            as_user=True,
            large_shared_memory=True,
        )
        result = tools.engine.runner.run(job, show)
    try:
        return Record(**json.loads(result.stdout))
    except ValueError as error:
        fix = "If the machine ran out of memory, pass your script's option for a smaller batch after `--`."
        problem = f"the rehearsal's container ended with status {result.status}, and gave no report:"
        raise OutsideError(problem, fix, tool_output="\n".join(result.stderr.splitlines()[-10:])) from error


def _variables(options: RehearsalOptions) -> dict[str, str]:
    """As in `docker run`, a name without a value passes on this process's, if it has one."""
    pairs = (text.partition("=") for text in options.env)
    return {
        name: value if equals else os.environ[name]
        for name, equals, value in pairs
        if equals or name in os.environ
    }


@contextlib.contextmanager
def _scratch(tools: Tools) -> Iterator[Path]:
    parent = tools.settings.scratch_dir
    if parent:
        parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix="envbuild-rehearsal-", dir=parent, ignore_cleanup_errors=True
    ) as folder:
        yield Path(folder).resolve()
