"""Builds and tests an image for `build` and `push`, and pushes it if it passes."""

from dataclasses import dataclass
from pathlib import Path

from envbuild.checks.climb import Climb, ClimbOptions
from envbuild.checks.ladder import ascend
from envbuild.checks.requirements import check_requirements
from envbuild.core.errors import OutsideError
from envbuild.core.findings import Finding, verdict
from envbuild.engine.protocols import Attachment
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.export.sbom import MEDIA_TYPE
from envbuild.host import Host
from envbuild.images import registry
from envbuild.images.contents import image_sbom
from envbuild.images.obtain import Origin
from envbuild.plan.model import Plan


@dataclass(frozen=True)
class BuildResult:
    name: str
    host: Host
    plan: Plan
    findings: list[Finding]
    # None if nothing was built, because the stack cannot run on the host.
    tag: str | None = None
    origin: Origin | None = None
    pushed: registry.Pushed | None = None
    # The .sif, if the engine is Apptainer.
    file: Path | None = None


def build(
    project: Project, options: ClimbOptions, tools: Tools, *, verify: bool = True, push: bool = False
) -> BuildResult:
    climb = Climb(project, options, tools)
    ascend(climb, last="smoke" if verify else "build")
    findings = climb.findings
    if climb.origin is None:
        refusal = Finding("not-built", "info", "Nothing was built.", "Pass --force to build it anyway.")
        return BuildResult(project.loaded.name, climb.host, project.plan, [*findings, refusal])
    environment = climb.environment
    findings += check_requirements(environment, tools)
    if not verify:
        fix = "Run `envbuild smoke` to test it."
        findings.append(Finding("not-verified", "warning", "The image was not tested.", fix))
    file = tools.engine.images.keep(environment.tag, tools.progress)
    pushed = None
    if push and verdict(findings) == "fail":
        findings.append(Finding("not-pushed", "info", "Nothing was pushed, because a test failed."))
    elif push:
        pushed = registry.push(environment, project.variant, tools)
        findings += _attach_sbom(environment, pushed, tools)
    return BuildResult(
        environment.name, climb.host, environment.plan, findings, environment.tag, climb.origin, pushed, file
    )


def _attach_sbom(environment: Environment, pushed: registry.Pushed, tools: Tools) -> list[Finding]:
    """Attach the SBOM to the pushed image. A failure is only a warning, since the image is published by then."""
    try:
        document = image_sbom(environment, environment.tag, pushed.pinned, tools)
        tools.progress.step(f"Attaching the SBOM to {pushed.pinned}")
        tools.engine.images.attach(pushed.pinned, Attachment("sbom.cdx.json", MEDIA_TYPE, document.encode()))
    except OutsideError as error:
        message = f"The image was pushed without its SBOM: {error.message}"
        return [Finding("not-pushed", "warning", message, f"{error.fix} Then push again.")]
    return []
