"""Chooses the packages whose release may be behind a failure, most likely first."""

import re

from envbuild.catalog import distributions
from envbuild.core.causes import Cause
from envbuild.core.findings import Finding
from envbuild.explain.situation import KnownFacts
from envbuild.lock.model import Lock
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name

MOST_SUSPECTS = 4
_MAY_BE_ABOUT_VERSIONS: tuple[Cause, ...] = (
    "abi-mismatch",
    "api-removed",
    "check-failed",
    "dependency-drift",
    "not-environment",
    "unrecognised",
)
# When the user's own code raises one of these, no release of a package changes that.
_OWN_MISTAKES = ("NameError", "UnboundLocalError", "SyntaxError", "IndentationError", "FileNotFoundError")


def suspects_for(finding: Finding, lock: Lock, profile: Profile, facts: KnownFacts) -> dict[str, str]:
    """Return the locked version of each suspect. The framework and CUDA stay as they are."""
    raised = finding.raised
    if raised is None or finding.cause not in _MAY_BE_ABOUT_VERSIONS:
        return {}
    if not raised.module and raised.exception in _OWN_MISTAKES:
        return {}
    movable = {
        wheel.name: wheel.version
        for wheel in lock.wheels
        if wheel.layer in ("dependencies", "packages") and wheel.version and not (wheel.git or wheel.url)
    }
    owners = {module: name for name in movable for module in distributions.modules_of(name)}
    code = (facts.read_file(None, finding.file) if facts.read_file and finding.file else None) or ""
    imported = re.findall(r"(?m)^\s*(?:from|import)\s+(\w+)", code)
    names = [finding.package, *map(owners.get, raised.modules)]
    # A name that is known to have left one package does not come back with a bystander's release.
    if not (finding.cause == "api-removed" and finding.package):
        names += [*map(owners.get, imported), *map(requirement_name, profile.packages)]
    ranked = [name for name in dict.fromkeys(names) if name and name in movable]
    return {name: movable[name] for name in ranked[:MOST_SUSPECTS]}
