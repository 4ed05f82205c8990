"""From the evidence to the findings, for each GPU of a host."""

from dataclasses import dataclass, field, replace
from typing import Literal

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.checks.audit import compiler, container, linkage
from envbuild.checks.audit.evidence import Library, Survey, Trials, family
from envbuild.checks.audit.extensions import extension_findings
from envbuild.checks.audit.installed import Installed
from envbuild.checks.audit.kernels import Judged, Role, coverage_findings
from envbuild.checks.audit.package_libraries import missing_for_packages
from envbuild.core.findings import Finding, ranked, unknown
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform
from envbuild.core.remedies import SetKey
from envbuild.core.versions import minor
from envbuild.host import Host
from envbuild.plan import rules
from envbuild.plan.advice import what_is_missing
from envbuild.plan.describe import SERIAL_XLA, can_compile_serially
from envbuild.plan.faults import known_faults
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.judge import of_gpu, with_faults
from envbuild.plan.nearest import first_change, leading_to, nearest_stack, nearest_without
from envbuild.plan.platform_rules import platform_suits_gpu
from envbuild.plan.stack import Stack


@dataclass(frozen=True)
class Evidence:
    kind: Literal["image", "folder", "wheel"]
    survey: Survey
    # The first is the one that trains.
    frameworks: list[Installed]
    trials: Trials
    env: dict[str, str] = field(default_factory=dict)
    # None for files that have no machine code, or some for each platform.
    platform: Platform | None = None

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
        if not FRAMEWORKS[framework.name].has_cuda_builds(evidence.platform or DEFAULT_PLATFORM):
            fix = f"PyPI has no CUDA build of it for {evidence.platform}. JAX and PyTorch have such builds."
        return Audit([Finding("cpu-only-build", "error", f"{framework} has no CUDA code.", fix)], judged)
    if not judged:
        found.append(
            unknown("no-cuda-code", "No CUDA code was found.", "Check that this is the right place.")
        )
    elif framework:
        found += _of_framework(evidence, framework, host)
    stack = _stack(evidence, framework) if framework and judged else None
    for gpu, cards in host.candidates.items():
        found += of_gpu(gpu, {card: _of_card(evidence, stack, judged, card, host) for card in cards})
    if host.driver and not host.cards:
        found += container.container_findings(evidence.env, evidence.survey, None, host.driver)
    found += extension_findings(evidence.survey, host)
    return Audit(ranked([*found, *what_is_missing(host)]), judged, _summary(evidence, framework))


def _of_card(
    evidence: Evidence, stack: Stack | None, judged: list[Judged], card: Card, host: Host
) -> list[Finding]:
    found: list[Finding] = []
    if evidence.platform:
        found += filter(None, [platform_suits_gpu(evidence.platform, card, is_image=True)])
    if host.driver:
        found += container.container_findings(evidence.env, evidence.survey, card, host.driver)
        found += filter(None, [rules.driver_drives_gpu(card, host.driver)])
    core = coverage_findings([each for each in judged if each.role == "core"], card, host.driver)
    if stack:
        # A library that lacks code for an old GPU is found from its own file.
        faults = [
            each for each in known_faults(stack, card, evidence.version_of) if each.cause != "gpu-too-old"
        ]
        core = ranked(with_faults(core, faults))
        core[:1] = [_with_nearest(each, stack, host) for each in core[:1]]
    found += [*core, *coverage_findings([each for each in judged if each.role != "core"], card, host.driver)]
    return ranked([*found, *compiler.ptxas_for(evidence.trials.ptxas, card)])


def _with_nearest(finding: Finding, stack: Stack, host: Host) -> Finding:
    """Offers the nearest stack, unless that is the one whose files were just found wanting."""
    if host.platform not in (None, stack.platform):
        # No other stack for this platform would run there either.
        return finding
    nearest = nearest_stack(stack, host) if finding.blocks else nearest_without(finding.cause, stack, host)
    if nearest is None:
        return finding
    # The files do not tell where CUDA came from, so only versions are compared.
    seen = replace(stack, origin=nearest.origin, base_image=nearest.base_image)
    return leading_to(nearest, seen, finding) if first_change(seen, nearest) else finding


def _in_use(evidence: Evidence, framework: Installed | None) -> list[Judged]:
    """The libraries to judge: all but copies that lose to another, and NVIDIA's that are never loaded."""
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
        # The wheel is the subject, so its libraries are core, except for those that merely come with them.
        has_main = any(each.role == "lazy" and each.library.code for each in judged)
        judged = [
            each if has_main and each.role == "optional" else replace(each, role="core") for each in judged
        ]
    return sorted(judged, key=lambda each: ("core", "lazy", "optional").index(each.role))


def _of_framework(evidence: Evidence, framework: Installed, host: Host) -> list[Finding]:
    trials = evidence.trials
    if evidence.kind == "image":
        found = linkage.unloadable(framework, trials, evidence.env.get("LD_LIBRARY_PATH", ""))
        found += container.shadowed_driver(trials) + missing_for_packages(framework, trials)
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
    too_old = too_old and _with_nearest(too_old, stack, host)
    too_new = None if too_old or not host.driver else rules.ptxas_suits_driver(stack, host.driver)
    if too_new and SERIAL_XLA in evidence.env.get("XLA_FLAGS", ""):
        too_new = replace(too_new, severity="info", fix="")
    elif too_new and too_new.severity == "warning" and can_compile_serially(stack):
        flags = f"{evidence.env.get('XLA_FLAGS', '')} {SERIAL_XLA}".strip()
        serial = SetKey(flags, key="env.XLA_FLAGS")
        too_new = replace(too_new, fix=f"Set {serial.in_words}. {too_new.fix}", remedies=(serial,))
    mismatches = filter(None, [rules.cuda_suits_build(stack), rules.cudnn_suits_build(stack)])
    reinstall = "Install that version, and remove the others. In a profile:"
    found += [replace(each, fix=f"{reinstall} {each.fix}") for each in mismatches]
    return [*filter(None, [too_old, too_new]), *found]


def _stack(evidence: Evidence, framework: Installed) -> Stack:
    """What was found, in the form that the planner's rules judge."""
    runtime = next(
        (name.partition(".so.")[2] for name in framework.libraries if family(name) == "cudart"), None
    )
    cuda = evidence.version_of("cudart") or (framework.build and framework.build.cuda) or runtime
    release = FRAMEWORKS[framework.name].presumed_release(framework.version.public)
    return Stack(
        framework=framework.name,
        version=str(framework.version),
        binary=release,
        python=release.python[0],
        origin="image",
        base_image="",
        build=framework.build,
        cuda=minor(cuda) if cuda else None,
        cudnn=evidence.version_of("cudnn"),
        ptxas=evidence.trials.ptxas.version if evidence.trials.ptxas else None,
        platform=evidence.platform or DEFAULT_PLATFORM,
    )


def _summary(evidence: Evidence, framework: Installed | None) -> dict[str, str]:
    ptxas = evidence.trials.ptxas
    found = {
        "framework": framework and str(framework),
        "platform": evidence.platform and evidence.platform.value,
        "cuda": evidence.version_of("cudart"),
        "cudnn": evidence.version_of("cudnn"),
        "ptxas": ptxas and f"{ptxas.version} at {ptxas.path}",
        "libdevice": evidence.trials.libdevice,
    }
    return {name: text for name, text in found.items() if text}
