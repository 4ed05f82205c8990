"""From the evidence to the findings, for each GPU of a host."""

from dataclasses import dataclass, field, replace
from typing import Literal

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.findings import Finding, ranked, unknown
from envbuild.host import Host
from envbuild.plan import rules
from envbuild.plan.advice import what_is_missing
from envbuild.plan.describe import SERIAL_XLA
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.judge import of_gpu
from envbuild.plan.stack import Stack
from envbuild.verify.audit import compiler, container, linkage
from envbuild.verify.audit.evidence import Library, Survey, Trials, family
from envbuild.verify.audit.installed import Installed
from envbuild.verify.audit.kernels import Judged, Role, coverage_findings
from envbuild.versions import minor


@dataclass(frozen=True)
class Evidence:
    kind: Literal["image", "folder", "wheel"]
    survey: Survey
    # The one that trains first.
    frameworks: list[Installed]
    trials: Trials
    env: dict[str, str] = field(default_factory=dict)

    def version_of(self, name: str) -> str | None:
        """As the library itself said, or else as its file or package is named."""
        load = next((load for load in self.trials.loads if family(load.name) == name and load.path), None)
        files = [each.version for each in self.survey.libraries if load and each.path == load.path]
        return next(filter(None, [load.version if load else None, *files]), None)


@dataclass(frozen=True)
class Audit:
    findings: list[Finding]
    libraries: list[Judged] = field(default_factory=list)
    # Name and version, or path, of what was found.
    found: dict[str, str] = field(default_factory=dict)


def judge(evidence: Evidence, host: Host) -> Audit:
    framework = next(iter(evidence.frameworks), None)
    in_use = _in_use(evidence, framework)
    judged = [each for each in in_use if each.library.code]
    found = [
        linkage.damaged(each.library, each.label, each.role == "core")
        for each in in_use
        if each.library.damage and (each.role == "core" or each.library.is_nvidias or each.library.code)
    ]
    if framework and not framework.has_cuda and not (evidence.kind == "wheel" and framework.name == "jax"):
        fix = f"Install its CUDA build: `envbuild init --framework {framework.name}` writes a profile."
        return Audit([Finding("cpu-only-build", "error", f"{framework} has no CUDA code.", fix)], judged)
    if not judged:
        found.append(
            unknown("no-cuda-code", "No CUDA code was found.", "Check that this is the right place.")
        )
    elif framework:
        found += _of_framework(evidence, framework, host)

    def of_card(card: Card | None) -> list[Finding]:
        own = (
            container.container_findings(evidence.env, evidence.survey, card, host.driver)
            if host.driver
            else []
        )
        if card:
            own += filter(None, [rules.driver_drives_gpu(card, host.driver) if host.driver else None])
            own += coverage_findings(judged, card, host.driver)
            own += compiler.ptxas_for(evidence.trials.ptxas, card)
        return ranked(own)

    for gpu, cards in host.candidates.items():
        found += of_gpu(gpu, {card: of_card(card) for card in cards})
    found += [] if host.cards else of_card(None)
    return Audit(ranked([*found, *what_is_missing(host)]), judged, _summary(evidence, framework))


def _in_use(evidence: Evidence, framework: Installed | None) -> list[Judged]:
    """Not the copies that lose to another, nor those of NVIDIA's that the framework never loads."""
    survey, table = evidence.survey, catalog.libraries()
    winners = {load.name: load.path for load in evidence.trials.loads}
    core = {each.path for each in framework.core_files} if framework else set()
    foreign = {each.path for other in evidence.frameworks[1:] for each in other.files}

    def is_used(library: Library) -> bool:
        if library.name in winners:
            # One that did not load is judged for its damage.
            return library.path == winners[library.name] or not winners[library.name]
        is_nvidias = library.is_nvidias or survey.short(library.path).startswith("nvidia/")
        return framework is None or not is_nvidias or library.is_one_of(table.on_demand)

    def role(library: Library) -> Role:
        if library.path in foreign or library.is_one_of(table.optional):
            return "optional"
        return "core" if library.path in core or library.is_one_of(table.core) else "lazy"

    judged = [
        Judged(each, each.name if each.is_nvidias else survey.short(each.path), role(each))
        for each in filter(is_used, survey.libraries)
    ]
    if evidence.kind == "wheel" and not any(each.role == "core" and each.library.code for each in judged):
        return [replace(each, role="core") for each in judged]
    return sorted(judged, key=lambda each: ("core", "lazy", "optional").index(each.role))


def _of_framework(evidence: Evidence, framework: Installed, host: Host) -> list[Finding]:
    trials = evidence.trials
    if evidence.kind == "image":
        found = linkage.unloadable(framework, trials) + container.shadowed_driver(trials)
    else:
        found = linkage.not_inside(framework, trials, evidence.kind == "wheel")
    found += linkage.mismatched_plugins(framework) + linkage.doubled(evidence.survey, trials)
    if evidence.kind != "wheel":
        found += compiler.absent_tools(framework, trials, is_complete=evidence.kind == "image")
    if framework.layout.loads and not framework.build:
        message = f"The catalog does not know this build of {framework}, so versions were not compared."
        found.append(Finding("unknown-release", "info", message))
    stack = _stack(evidence, framework)
    too_old = rules.driver_floor(stack, host.driver) if host.driver else None
    too_new = None if too_old or not host.driver else rules.ptxas_suits_driver(stack, host.driver)
    if too_new and SERIAL_XLA in evidence.env.get("XLA_FLAGS", ""):
        too_new = replace(too_new, severity="info", fix="")
    mismatches = filter(None, [rules.cuda_suits_build(stack), rules.cudnn_suits_build(stack)])
    fix = "Install that version, and remove the others."
    return [*filter(None, [too_old, too_new]), *found, *(replace(each, fix=fix) for each in mismatches)]


def _stack(evidence: Evidence, framework: Installed) -> Stack:
    """What was found, in the form that the planner's rules judge."""
    runtime = next(
        (name.partition(".so.")[2] for name in framework.libraries if family(name) == "cudart"), None
    )
    cuda = evidence.version_of("cudart") or (framework.build and framework.build.cuda) or runtime
    release = FRAMEWORKS[framework.name].presumed_release(framework.version.public)
    return Stack(
        framework=framework.package,
        version=str(framework.version),
        binary=release,
        python=release.python[0],
        origin="image",
        base_image="",
        build=framework.build,
        cuda=minor(cuda) if cuda else None,
        cudnn=evidence.version_of("cudnn"),
        ptxas=evidence.trials.ptxas.version if evidence.trials.ptxas else None,
    )


def _summary(evidence: Evidence, framework: Installed | None) -> dict[str, str]:
    ptxas = evidence.trials.ptxas
    found = {
        "framework": framework and str(framework),
        "cuda": evidence.version_of("cudart"),
        "cudnn": evidence.version_of("cudnn"),
        "ptxas": ptxas and f"{ptxas.version} at {ptxas.path}",
        "libdevice": evidence.trials.libdevice,
    }
    return {name: text for name, text in found.items() if text}
