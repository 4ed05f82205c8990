"""Finds the versions of a package that conflict with a stack's framework or Python, using only the catalog."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.core import ranges
from envbuild.core.versions import minor, v
from envbuild.plan.companions import companions_of
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.frameworks.base import Framework, is_within
from envbuild.plan.stack import Stack


@dataclass(frozen=True)
class Conflict:
    why: str
    # A specifier for the nearest versions without this conflict. If it is empty, the resolver chooses.
    instead: str = ""


def conflict(name: str, versions: SpecifierSet, stack: Stack) -> Conflict | None:
    """Return the reason why none of these versions suits the stack, if one is known."""
    return _conflict_of_release(name, versions, stack) or next(_unmet_bounds(name, versions, stack), None)


def nearest_usable(name: str, versions: SpecifierSet, stack: Stack) -> Conflict | None:
    """Return the first conflict of these versions, with the nearest versions that have no conflict at all."""
    first = last = conflict(name, versions, stack)
    while last and last.instead and (further := conflict(name, SpecifierSet(last.instead), stack)):
        last = further
    return first and last and Conflict(first.why, last.instead)


def first_python_without_wheels(name: str, versions: SpecifierSet) -> str | None:
    ceiling = ranges.highest(versions)
    wheels = distributions.named(name).first_wheels
    return next((python for python, first in wheels.items() if ceiling and ceiling < v(first)), None)


def missing_wheels(name: str, versions: SpecifierSet, python: str) -> Conflict | None:
    python = minor(python)
    why = f"it has no wheels for Python {python}"
    if framework := framework_in(name):
        newest_pythons = [
            framework.binary_of(row).python[1] for row in framework.releases() if row.version in versions
        ]
        newest = max(newest_pythons, key=v, default=python)
        return Conflict(why) if v(newest) < v(python) else None
    first_without = first_python_without_wheels(name, versions)
    if first_without is None or v(python) < v(first_without):
        return None
    wheels = distributions.named(name).first_wheels
    return Conflict(why, f"~={wheels[python]}" if python in wheels else "")


def framework_in(name: str) -> Framework | None:
    """Return the framework that a distribution installs. CPU-only builds such as tensorflow-cpu count too."""
    return next((row for row in FRAMEWORKS.values() if name in (row.name, *row.cpu_twins)), None)


def _conflict_of_release(name: str, versions: SpecifierSet, stack: Stack) -> Conflict | None:
    needed = _requirements(stack).get(name, SpecifierSet())
    if not ranges.overlap(versions, needed):
        return Conflict(f"{stack.release} needs {name}{needed}")
    return missing_wheels(name, versions, stack.python)


def _unmet_bounds(name: str, versions: SpecifierSet, stack: Stack) -> Iterator[Conflict]:
    """Yield a conflict for each undeclared requirement that the stack cannot meet and a later release drops."""
    fixed = {stack.framework: stack.version, "python": minor(stack.python)}
    for row in distributions.named(name).bounds:
        end = next((clause.version for clause in SpecifierSet(row.releases) if clause.operator == "<"), None)
        if end is None or not ranges.ends_within(versions, row.releases):
            continue
        needs = Requirement(row.needs)
        if needs.name in fixed:
            is_unmet = not is_within(fixed[needs.name], str(needs.specifier))
        else:
            is_unmet = _conflict_of_release(needs.name, needs.specifier, stack) is not None
        if is_unmet:
            why = f"it needs {row.needs}, which {stack.release} on Python {fixed['python']} rules out"
            # If the conflict is with the framework itself, suggest no version and let the resolver choose by date.
            series = ".".join(map(str, (*v(end).release, 0, 0)[: max(3, len(v(end).release))]))
            yield Conflict(why, "" if needs.name == stack.framework else f"~={series}")


@cache
def _requirements(stack: Stack) -> dict[str, SpecifierSet]:
    """Return the versions of other packages that the framework needs, whether or not it declares them."""
    framework = FRAMEWORKS[stack.framework]
    # Skip NVIDIA's wheels: the planner chooses them separately, and their names here contain placeholders.
    declared = [text for text in framework.dependencies(stack.binary) if not text.startswith("nvidia-")]
    undeclared = [row.needs for row in framework.table.bounds if is_within(stack.version, row.releases)]
    environment = stack.platform.marker_environment(stack.python)
    needed: dict[str, SpecifierSet] = {}
    for requirement in map(Requirement, [*declared, *undeclared, *companions_of(stack)]):
        if requirement.marker is None or requirement.marker.evaluate(environment):
            name = canonicalize_name(requirement.name)
            needed[name] = needed.get(name, SpecifierSet()) & requirement.specifier
    return needed
