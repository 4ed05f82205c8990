"""Checks a profile's compiled packages for known problems, before anything is locked or built."""

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.findings import Finding
from envbuild.core.remedies import Exclude, SetKey
from envbuild.core.versions import v
from envbuild.host import Host
from envbuild.plan.model import Plan
from envbuild.profile.schema import Profile


def check_extensions(profile: Profile, plan: Plan, host: Host) -> list[Finding]:
    requirement_texts = [*profile.packages, *(entry.package for entry in profile.extensions if entry.package)]
    excluded = set(map(canonicalize_name, profile.exclude))
    findings = []
    for requirement in map(Requirement, requirement_texts):
        name = canonicalize_name(requirement.name)
        if plan.cuda is None or name in excluded:
            continue
        findings += _too_old(name, requirement, host)
        if distributions.named(name).compiles_at_first_use and not profile.compilers:
            remedy = SetKey("true", key="compilers")
            message = f"{name} compiles its operators at first use, and the image has no nvcc."
            fix = f"Set {remedy.in_words}."
            findings.append(Finding("compiler-missing", "warning", message, fix, remedies=(remedy,)))
    return findings


def _too_old(name: str, requirement: Requirement, host: Host) -> list[Finding]:
    """Report a GPU that is too old for the newest release that the requirement allows, which is the one locked."""
    floors = distributions.named(name).compiling.oldest_gpu
    clauses = [clause for clause in requirement.specifier if clause.operator in ("==", "<", "<=", "~=")]

    def reaches(release: str) -> bool:
        limits = ((clause.operator, v(clause.version.removesuffix(".*"))) for clause in clauses)
        return all(
            limit > v(release) or (operator != "<" and limit == v(release)) for operator, limit in limits
        )

    floor = next((floors[release] for release in reversed(floors) if reaches(release)), None)
    too_old = [card for card in host.cards if floor and v(card.capability) < v(floor)]
    if not too_old:
        return []
    remedy = Exclude(name)
    message = f"{requirement} needs compute capability {floor} or later, and cannot run on {too_old[0]}."
    fix = f"If the code can do without it, add {remedy.in_words}."
    return [Finding("gpu-too-old", "error", message, fix, remedies=(remedy,))]
