"""Turns the audit's evidence into findings, for each GPU of a host."""

from dataclasses import dataclass, field, replace
from typing import Literal, get_args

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
    # The first is the framework that is audited. The libraries of the others count as optional.
    frameworks: list[Installed]
    trials: Trials
    env: dict[str, str] = field(default_factory=dict)
    # None if the files contain no machine code, or contain machine code for several platforms.
    platform: Platform | None = None

    def version_of(self, name: str) -> str | None:
        """Return the version that a loaded library reported, or else the version in its file name or package name."""
        load = next((load for load in self.trials.loads if family(load.name) == name and load.path), None)
        if load is None:
            return None
        named = (file.version for file in self.survey.libraries if file.path == load.path)
        return load.version or next(named, None)


@dataclass(frozen=True)
class Audit:
    findings: list[Finding]
    libraries: list[Judged] = field(default_factory=list)
    # The version or path of each main component, by its name.
    found: dict[str, str] = field(default_factory=dict)


def judge(evidence: Evidence, host: Host) -> Audit:
    framework = next(iter(evidence.frameworks), None)
    in_use = _in_use(evidence, framework)
    judged = [file for file in in_use if file.library.code]
    findings = [
        linkage.damaged(file.library, file.label, file.role == "core")
        for file in in_use
        if file.library.damage and (file.role == "core" or file.library.is_nvidia or file.library.code)
    ]
    if framework and not framework.has_cuda and not (evidence.kind == "wheel" and framework.name == "jax"):
        fix = f"Install its CUDA build: `envbuild init --framework {framework.name}` writes a profile."
        if not FRAMEWORKS[framework.name].has_cuda_builds(evidence.platform or DEFAULT_PLATFORM):
            fix = f"PyPI has no CUDA build of it for {evidence.platform}. JAX and PyTorch have such builds."
        return Audit([Finding("cpu-only-build", "error", f"{framework} has no CUDA code.", fix)], judged)
    stack = _stack(evidence, framework) if framework and judged else None
    if not judged:
        findings.append(unknown("no-cuda-code", "No CUDA code was found.", "Check the path or image name."))
    elif framework and stack:
        findings += _framework_findings(evidence, framework, stack, host)
    for gpu, cards in host.candidates.items():
        findings += of_gpu(gpu, {card: _card_findings(evidence, stack, judged, card, host) for card in cards})
    if host.driver and not host.cards:
        findings += container.container_findings(evidence.env, evidence.survey, None, host.driver)
    findings += extension_findings(evidence.survey, host)
    return Audit(ranked([*findings, *what_is_missing(host)]), judged, _summary(evidence, framework))


def _card_findings(
    evidence: Evidence, stack: Stack | None, judged: list[Judged], card: Card, host: Host
) -> list[Finding]:
    findings: list[Finding] = []
    if evidence.platform:
        findings += filter(None, [platform_suits_gpu(evidence.platform, card, is_image=True)])
    if host.driver:
        findings += container.container_findings(evidence.env, evidence.survey, card, host.driver)
        findings += filter(None, [rules.driver_drives_gpu(card, host.driver)])
    core = coverage_findings([file for file in judged if file.role == "core"], card, host.driver)
    if stack:
        # Ignore the catalog's `gpu-too-old` records, because the audit has read the real GPU targets from the files.
        faults = known_faults(stack, card, evidence.version_of)
        core = ranked(with_faults(core, [fault for fault in faults if fault.cause != "gpu-too-old"]))
        core[:1] = [_with_nearest(finding, stack, host) for finding in core[:1]]
    others = coverage_findings([file for file in judged if file.role != "core"], card, host.driver)
    return ranked([*findings, *core, *others, *compiler.ptxas_for(evidence.trials.ptxas, card)])


def _with_nearest(finding: Finding, stack: Stack, host: Host) -> Finding:
    """Suggest the nearest working stack in a finding, unless that stack has the same versions as the audited one."""
    if host.platform not in (None, stack.platform):
        # The host has a different CPU architecture, so changing versions would not help.
        return finding
    nearest = nearest_stack(stack, host) if finding.blocks else nearest_without(finding.cause, stack, host)
    if nearest is None:
        return finding
    # The files do not tell where CUDA came from, so only versions are compared.
    current = replace(stack, origin=nearest.origin, base_image=nearest.base_image)
    return leading_to(nearest, current, finding) if first_change(current, nearest) else finding


def _in_use(evidence: Evidence, framework: Installed | None) -> list[Judged]:
    """Return the libraries to judge, leaving out shadowed copies and NVIDIA libraries that are never loaded."""
    survey = evidence.survey
    table = catalog.libraries()
    loaded_paths = {load.name: load.path for load in evidence.trials.loads}
    core = {file.path for file in framework.core_files} if framework else set()
    other_frameworks_files = {file.path for other in evidence.frameworks[1:] for file in other.files}

    def is_used(library: Library) -> bool:
        if library.name in loaded_paths:
            # A library that did not load is kept, so that any damage is reported.
            return library.path == loaded_paths[library.name] or not loaded_paths[library.name]
        is_nvidia = library.is_nvidia or survey.short(library.path).startswith("nvidia/")
        return framework is None or not is_nvidia or library.is_one_of(table.on_demand)

    def role(library: Library) -> Role:
        if library.path in other_frameworks_files or library.is_one_of(table.optional):
            return "optional"
        return "core" if library.path in core or library.is_one_of(table.core) else "lazy"

    judged = [
        Judged(file, file.name if file.is_nvidia else survey.short(file.path), role(file))
        for file in filter(is_used, survey.libraries)
    ]
    if evidence.kind == "wheel" and not any(file.role == "core" and file.library.code for file in judged):
        # When a wheel is audited, all of its libraries count as core. Optional libraries stay optional only if the
        # wheel also has a main library with GPU code.
        has_main = any(file.role == "lazy" and file.library.code for file in judged)
        optional = [file for file in judged if has_main and file.role == "optional"]
        judged = [replace(file, role="core") for file in judged if file not in optional] + optional
    return sorted(judged, key=lambda file: get_args(Role).index(file.role))


def _framework_findings(evidence: Evidence, framework: Installed, stack: Stack, host: Host) -> list[Finding]:
    trials = evidence.trials
    if evidence.kind == "image":
        findings = list(linkage.unloadable(framework, trials, evidence.env.get("LD_LIBRARY_PATH", "")))
        findings += container.shadowed_driver(trials) + missing_for_packages(framework, trials)
    else:
        findings = list(linkage.not_inside(framework, trials, evidence.kind == "wheel"))
    findings += [*linkage.mismatched_plugins(framework), *linkage.duplicated(evidence.survey, trials)]
    if evidence.kind != "wheel":
        findings += compiler.absent_tools(framework, trials, is_complete=evidence.kind == "image")
    if framework.layout.loads and not framework.build:
        message = f"The catalog does not know this build of {framework}, so versions were not compared."
        findings.append(Finding("unknown-release", "info", message))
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
    findings += [replace(mismatch, fix=f"{reinstall} {mismatch.fix}") for mismatch in mismatches]
    return [*filter(None, [too_old, too_new]), *findings]


def _stack(evidence: Evidence, framework: Installed) -> Stack:
    """Describe the installed files as a stack, so that the planner's rules can judge them."""
    cuda = evidence.version_of("cudart") or (framework.build and framework.build.cuda) or framework.runtime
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
    components = {
        "framework": framework and str(framework),
        "platform": evidence.platform and evidence.platform.value,
        "cuda": evidence.version_of("cudart"),
        "cudnn": evidence.version_of("cudnn"),
        "ptxas": ptxas and f"{ptxas.version} at {ptxas.path}",
        "libdevice": evidence.trials.libdevice,
    }
    return {name: text for name, text in components.items() if text}
