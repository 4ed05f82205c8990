"""Constrains companions, which are packages such as torchvision that must match the framework's release."""

from packaging.specifiers import SpecifierSet

from envbuild.core.versions import minor, v
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.stack import Stack


def companion_bounds(plan: Plan, pins: dict[str, str] | None = None) -> list[str]:
    """Return version constraints for the companions, since many do not declare which framework release they need.

    A companion that is pinned to a release older than any in the catalog gets no constraint, because those releases
    are pure Python.
    """
    return companions_of(plan.stack(), pins)


def companions_of(stack: Stack, pins: dict[str, str] | None = None) -> list[str]:
    release = stack.version
    table = FRAMEWORKS[stack.framework].table
    if v(release).is_prerelease:
        # The companions of a nightly are nightlies, which the catalog does not list.
        return []
    bounds = [f"{name}=={minor(release)}.*" for name in table.same_series]
    for name, rows in table.companions.items():
        if pins and name in pins and v(pins[name]) < v(next(iter(rows))):
            continue
        suits = {version: release in SpecifierSet(releases) for version, releases in rows.items()}
        if any(suits.values()) or stack.is_known:
            bounds.append(name + _specifier(suits))
    return bounds


def compiled_for(name: str, framework: str, release: str) -> str | None:
    """Return a requirement for the releases of a companion that are compiled for this release of the framework."""
    rows = FRAMEWORKS[framework].table.companions.get(name, {})
    # The row with version "0" covers the pure-Python releases, which are not compiled for any framework.
    suits = {
        version: release in SpecifierSet(releases) for version, releases in rows.items() if version != "0"
    }
    return name + _specifier(suits) if any(suits.values()) else None


def _specifier(suits: dict[str, bool]) -> str:
    """Return a specifier for the compatible versions. Each key of `suits` covers the versions up to the next key."""
    versions = list(suits)
    suitable = [position for position, version in enumerate(versions) if suits[version]]
    if not suitable:
        return f"<{versions[0]}"
    span = versions[suitable[0] : suitable[-1] + 1]
    gaps = [f"!={version}" for version in span if not suits[version]]
    ceiling = [f"<{version}" for version in versions[suitable[-1] + 1 :]][:1]
    return ",".join([f">={span[0]}", *gaps, *ceiling])
