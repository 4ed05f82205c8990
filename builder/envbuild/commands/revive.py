"""`revive`: drafts a repository's profile for what can be had from here, and repairs it."""

from dataclasses import replace
from pathlib import Path

from envbuild.adopt.options import Draft, InitOptions
from envbuild.commands.fix import Fixed, fix
from envbuild.commands.init import initialize
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.engine.tools import Tools
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.lock.own_index import reach
from envbuild.machine.files import require_new, write_text
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.values import requirement_name
from envbuild.repair.workbench import RepairOptions

# What `fix` finds out for itself, by checking the stack and loading the imports.
_SETTLED_BY_TRYING = ("undeclared-import", "no-dependency-file")


def revive(
    repository: str, wanted: InitOptions, variant: Variant, path: Path, most_rounds: int, tools: Tools
) -> Fixed:
    if path.exists():
        raise InputError(
            f"{path} already exists", f"Go on with `envbuild fix {path}`, or name another file with -o."
        )
    wanted = replace(wanted, cpu=variant.is_cpu, platform=variant.platform)
    draft, notes = _draft(repository, wanted, path, tools)
    if draft.plan is None:
        return Fixed(None, draft.findings)
    require_new(path)
    write_text(path, _with_flags(draft.text, variant))
    tools.progress.step(f"Wrote {path}")
    project = Project.named(str(path), Variant())
    listed = frozenset(map(requirement_name, project.loaded.profile.packages))
    fixed = fix(
        project,
        None,
        RepairOptions(most_rounds, dispensable=listed - draft.essential, fixes_known_faults=True),
        tools,
    )
    causes = {each.cause for each in fixed.findings}
    notes += [
        each
        for each in draft.findings
        if each.cause not in causes and not (fixed.succeeded and each.cause in _SETTLED_BY_TRYING)
    ]
    if draft.entry is None:
        notes.append(
            Finding("not-verified", "error", "No training script was found.", "Name it with --entry.")
        )
    return replace(fixed, findings=[*fixed.findings, *notes], succeeded=fixed.succeeded and bool(draft.entry))


def _with_flags(text: str, variant: Variant) -> str:
    """Write the flags into the profile, so that later commands name the same image without them.

    The draft already holds --cpu and --platform.
    """
    editor = ProfileEditor(text)
    if variant.cuda_from and not variant.is_cpu:
        editor.put("cuda.from", variant.cuda_from, "from --cuda-from")
    if variant.base_image:
        editor.put("base_image", variant.base_image, "from --base-image")
    return editor.text


def _draft(repository: str, wanted: InitOptions, path: Path, tools: Tools) -> tuple[Draft, list[Finding]]:
    def drafted(options: InitOptions) -> Draft:
        return initialize(
            repository, options, path, writes=False, settings=tools.settings, announce=tools.progress.step
        )

    draft = drafted(wanted)
    index = draft.plan and FRAMEWORKS[draft.plan.framework.name].own_index(draft.plan.stack())
    if not index or reach(index, tools.settings):
        return draft, []
    message = (
        f"{index.package} {index.version} needs an index that is out of reach, so a build from PyPI is taken."
    )
    fix = "With `torch_index` or `jax_index` set to a mirror, the code's own release can be had."
    return drafted(replace(wanted, pypi_only=True)), [Finding("wheel-unavailable", "warning", message, fix)]
