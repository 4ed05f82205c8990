"""Drafts a repository's profile from the indexes that are reachable, and repairs it."""

from dataclasses import replace
from pathlib import Path

from envbuild.adopt.options import InitOptions
from envbuild.commands.fix import FixResult, Training, fix
from envbuild.commands.init import draft_profile
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.lock.own_index import reach
from envbuild.machine.files import require_new, write_text
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.repair.loop import Round
from envbuild.repair.workbench import RepairOptions
from envbuild.workspace.working_folder import script_of

# These findings of a draft no longer matter once the imports have loaded and the code has been scanned.
_SETTLED_BY_IMPORTS = ("undeclared-import", "no-dependency-file", "api-removed")
_NO_ENTRY = Finding("not-verified", "error", "No training script was found.", "Name it with --entry.")


def revive(
    repository: str,
    options: InitOptions,
    variant: Variant,
    path: Path,
    overwrite: bool,
    repair: RepairOptions,
    training: Training,
    rounds: list[Round],
    tools: Tools,
) -> FixResult:
    if path.exists() and not overwrite:
        advice = f"Continue with `envbuild fix {path}`, or pass -o with another name, or --force."
        raise InputError(f"{path} already exists", advice)
    options = replace(options, will_port=True)
    script = script_of(training.command) or ""
    if (
        options.entry is None
        and script.endswith((".py", ".ipynb"))
        and (Path(repository, script).is_file() or not Path(repository).is_dir())
    ):
        options = replace(options, entry=Path(script))
    draft = draft_profile(repository, options, path, variant, tools.settings, tools.progress.step)
    notes = []
    index = draft.plan and FRAMEWORKS[draft.plan.framework.name].own_index(draft.plan.stack())
    if index and not reach(index, tools.settings):
        message = f"The index of {index.package} {index.version} is unreachable, so PyPI is used."
        advice = "To get that build, set `torch_index` or `jax_index` to a mirror."
        notes.append(Finding("wheel-unavailable", "warning", message, advice))
        options = replace(options, pypi_only=True)
        draft = draft_profile(repository, options, path, variant, tools.settings, tools.progress.step)
    if draft.plan is None:
        return FixResult(None, draft.findings)
    if training.command:
        # The draft's own command goes, with its comment and its warning about missing arguments.
        findings = [finding for finding in draft.findings if finding.cause != "arguments-missing"]
        draft = replace(
            draft, entries=[entry for entry in draft.entries if entry[0] != "command"], findings=findings
        )
    if not overwrite:
        # Drafting can take long enough for the file to appear.
        require_new(path)
    write_text(path, training.written_into(draft.text, Profile(), keeps_command=False))
    tools.progress.step(f"Wrote {path}")
    project = Project.named(str(path), Variant())
    dispensable = frozenset(map(requirement_name, project.loaded.profile.packages)) - draft.essential
    has_moved = any(finding.cause == "framework-moved" for finding in draft.findings)
    repair = replace(repair, dispensable=dispensable, fixes_known_faults=True, has_moved=has_moved)
    result = fix(project, None, repair, Training(), rounds, tools)
    settled: set[str] = {finding.cause for finding in result.findings}
    settled.update(_SETTLED_BY_IMPORTS if result.succeeded else ())
    findings = [*result.findings, *notes, *(note for note in draft.findings if note.cause not in settled)]
    if draft.entry is None:
        findings.append(_NO_ENTRY)
    return replace(result, findings=findings, succeeded=result.succeeded and bool(draft.entry))
