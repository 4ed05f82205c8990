"""Constrains companions, such as torchvision, to the versions that are built for the planned framework."""

from packaging.specifiers import SpecifierSet

from envbuild.core.versions import minor, v
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.stack import Stack


def companion_bounds(plan: Plan, pins: dict[str, str] | None = None) -> list[str]:
    """Return constraints for the resolver, since many of these wheels declare no framework, or only a minimum.

    A companion that is pinned to a release from before the catalog's first is left alone: those are plain Python.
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
    # A row that starts at 0 stands for the releases that are plain Python.
    suits = {
        version: release in SpecifierSet(releases) for version, releases in rows.items() if version != "0"
    }
    return name + _specifier(suits) if any(suits.values()) else None


def _specifier(suits: dict[str, bool]) -> str:
    """Return a specifier that admits the suitable versions. An entry holds from its version up to the next."""
    versions = list(suits)
    suitable = [position for position, version in enumerate(versions) if suits[version]]
    if not suitable:
        return f"<{versions[0]}"
    span = versions[suitable[0] : suitable[-1] + 1]
    gaps = [f"!={version}" for version in span if not suits[version]]
    ceiling = [f"<{version}" for version in versions[suitable[-1] + 1 :]][:1]
    return ",".join([f">={span[0]}", *gaps, *ceiling])
