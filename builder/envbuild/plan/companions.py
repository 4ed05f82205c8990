"""Holds the packages that are built for one release of a framework to the planned release."""

from packaging.specifiers import SpecifierSet

from envbuild.core.versions import minor, v
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan


def companion_bounds(plan: Plan, pins: dict[str, str] | None = None) -> list[str]:
    """Constraints for the resolver. Many of these wheels declare no framework, or only a floor.

    A companion that is pinned to a release from before the catalog's first is left alone: those are plain Python.
    """
    release, table = plan.framework.version, FRAMEWORKS[plan.framework.name].table
    if v(release).is_prerelease:
        # The companions of a nightly are nightlies, which the catalog does not list.
        return []
    bounds = [f"{name}=={minor(release)}.*" for name in table.same_series]
    for name, rows in table.companions.items():
        if pins and name in pins and v(pins[name]) < v(next(iter(rows))):
            continue
        suits = {version: release in SpecifierSet(releases) for version, releases in rows.items()}
        if any(suits.values()) or plan.stack().is_known:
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
    """Admits the versions that suit. Each entry holds from its version up to the next entry's."""
    versions = list(suits)
    suitable = [at for at, version in enumerate(versions) if suits[version]]
    if not suitable:
        return f"<{versions[0]}"
    first, last = suitable[0], suitable[-1]
    clauses = [f">={versions[first]}"]
    clauses += [f"!={version}" for version in versions[first:last] if not suits[version]]
    if last + 1 < len(versions):
        clauses.append(f"<{versions[last + 1]}")
    return ",".join(clauses)
