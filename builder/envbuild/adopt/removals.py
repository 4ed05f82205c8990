"""What follows from the removed APIs that the code uses: bounds on versions, or else warnings."""

from packaging.specifiers import SpecifierSet

from envbuild.adopt.declared import Line
from envbuild.adopt.packages import Packages
from envbuild.adopt.usage import Usage
from envbuild.catalog import distributions
from envbuild.catalog.package_schema import RemovedApi
from envbuild.findings import Finding
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.stack import Stack
from envbuild.profile.write import Commented
from envbuild.versions import v


def _used(usage: Usage) -> list[tuple[RemovedApi, str]]:
    """The earliest removal first."""
    found = [(distributions.removed_apis()[name], place) for name, place in usage.removed.items()]
    return sorted(found, key=lambda each: v(each[0].removed))


def python_bounds(usage: Usage) -> list[Line]:
    return [
        Line(f"<{api.removed}", f"{api.name} ({place})")
        for api, place in _used(usage)
        if api.package == "python"
    ]


def bounds(usage: Usage, stack: Stack, found: Packages) -> tuple[list[Commented], list[Finding]]:
    constraints: dict[str, Commented] = {}
    broken = []
    stated = {Line(str(each), "").name: each.specifier for each in found.requirements}
    stated |= {
        stack.framework: SpecifierSet(f"=={stack.version}"),
        "python": SpecifierSet(f"=={stack.python}"),
    }
    for api, place in _used(usage):
        versions = stated.get(api.package, SpecifierSet())
        floors = [each for each in versions if each.operator in ("==", ">=", "~=", ">")]
        if any(v(each.version.removesuffix(".*")) >= v(api.removed) for each in floors):
            message = (
                f"{place}: {api.name} was removed in {api.package} {api.removed}; the profile has {versions}."
            )
            fix = (
                f"Replace it with {api.use}, in the code or under `patches`."
                if api.use
                else "The code must do without it."
            )
            broken.append(Finding("api-removed", "warning", message, fix))
        elif not any(each.operator == "==" for each in versions) and api.package not in FRAMEWORKS:
            constraints.setdefault(
                api.package, Commented(f"{api.package}<{api.removed}", f"{place} uses {api.name}")
            )
    return list(constraints.values()), broken
