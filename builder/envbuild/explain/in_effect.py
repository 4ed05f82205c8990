"""Detects remedies that the lock or the installed versions already satisfy, so that they are not suggested."""

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core.remedies import AddExtension, AddPackage, Constrain, Override, Remedy, SetKey
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation


def is_in_effect(remedy: Remedy, situation: Situation) -> bool:
    facts = situation.facts
    if isinstance(remedy, AddExtension):
        return (remedy.distribution or remedy.value) in facts.compiled
    # Without a lock, the command that reinstalls a package may still help.
    if not (facts.planned and facts.installed):
        return False
    match remedy:
        case AddPackage(instead_of=None, excluding=None) | Constrain() | Override() | SetKey(key="framework"):
            return _is_locked(Requirement(remedy.value), situation)
        case SetKey():
            # A locked 3.10.13 is what 3.10 asks for.
            return f"{facts.planned.get(remedy.key)}.".startswith(f"{remedy.value}.")
    return False


def is_ruled_out(signature: Signature, situation: Situation) -> bool:
    """Tell whether an uncertain signature can be skipped, because the releases that it blames are not installed."""
    bound = next(iter(signature.remedies), {}).get("constrain")
    if signature.level != "possible" or bound is None or signature.decide:
        return False
    requirement = Requirement(bound)
    versions = filter(None, map(situation.version_of, distributions.variants(requirement.name)))
    version = next(versions, None)
    return version in requirement.specifier if version else bool(situation.facts.planned)


def _is_locked(requirement: Requirement, situation: Situation) -> bool:
    version = situation.locked.get(canonicalize_name(requirement.name))
    if version is None or requirement.extras or requirement.url:
        return False
    return requirement.specifier.contains(version, prereleases=True)
