"""Supplies what the code imports and the dependency file leaves out.

A module is matched to a distribution by the catalog's records or by the repository's own words. A name that
only looks right is reported, since PyPI's project of that name may be another one.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from packaging.utils import canonicalize_name

from envbuild.adopt.dependency_files import Dependencies
from envbuild.adopt.pages import Pages
from envbuild.catalog import distributions
from envbuild.core.findings import Finding
from envbuild.plan.request import framework_of
from envbuild.usercode.code import Need
from envbuild.usercode.lines import Line
from envbuild.usercode.usage import Usage, Use


@dataclass
class Supplied:
    # The distributions that hold what the entry script is sure to import.
    essential: set[str] = field(default_factory=set)
    unknown: dict[str, Use] = field(default_factory=dict)

    def findings(self) -> list[Finding]:
        if not self.unknown:
            return []
        listed = ", ".join(f"{name} ({use.place})" for name, use in self.unknown.items())
        fix = (
            "Some may come with other packages. Add the rest to `packages` or `source`, after checking that the "
            "package of that name is the one meant."
        )
        return [
            Finding("undeclared-import", "warning", f"Imported, and in no file or record: {listed}.", fix)
        ]


def holds(line: Line, module: str) -> bool:
    """Whether a requirement that the repository wrote stands for a top-level module."""
    if line.name in distributions.known():
        return module in distributions.modules_of(line.name)
    plain = canonicalize_name(module)
    lookalikes = (f"py{plain}", f"python-{plain}", f"{plain}-py", f"{plain}-python", f"{plain}-pytorch")
    is_build_of_it = bool(re.fullmatch(rf"{re.escape(plain)}-(gpu|cpu|nightly|cu(da)?\d+x?)", line.name))
    return (
        line.name == plain
        or is_build_of_it
        or (line.name in lookalikes and not distributions.providers(module))
    )


def supply_imports(
    dependencies: Dependencies,
    pages: Pages,
    usage: Usage,
    preparing: list[Usage],
    framework: str,
    built: set[str],
) -> Supplied:
    """Adds to the declared packages.

    `preparing` is for the scripts that prepare data, and `built` has the modules of the repository's extensions.
    """
    declared, found = dependencies.declared, Supplied()
    _settle_unknown_conda(dependencies, usage)
    mentioned = [
        line
        for line in (*pages.installed.packages, *pages.installed.unknown_conda, *dependencies.mentioned)
        if line.name not in dependencies.projects
    ]
    aside = [
        replace(use, need=min(use.need, Need.POSSIBLE)) for each in preparing for use in each.third_party
    ]
    for use in _distinct(sorted(usage.third_party + aside, key=lambda use: -use.need)):
        top, implied = use.imported.top, distributions.needed_for(use.imported.name)
        if not implied and (top == framework or top in built):
            continue
        line = _provider(use, declared.packages)
        if line is None and (line := _missing_line(use, dependencies.locked + mentioned, usage)):
            declared.packages.append(line)
        if use.need == Need.CERTAIN and line:
            found.essential.add(line.name)
        elif use.need == Need.CERTAIN and not _is_accounted_for(top, declared.packages, usage):
            found.unknown.setdefault(top, use)
    if dependencies.path is None:
        _add_the_rest(mentioned, dependencies)
    return found


def _distinct(uses: list[Use]) -> Iterable[Use]:
    """The first use of each top-level module, and of each dotted name that needs more than its module."""
    first: dict[tuple[str, str | None], Use] = {}
    for use in uses:
        first.setdefault((use.imported.top, distributions.needed_for(use.imported.name)), use)
    return first.values()


def _provider(use: Use, lines: list[Line]) -> Line | None:
    if implied := distributions.needed_for(use.imported.name):
        return next((line for line in lines if line.name in distributions.variants(implied)), None)
    return next((line for line in lines if holds(line, use.imported.top)), None)


def _missing_line(use: Use, mentioned: list[Line], usage: Usage) -> Line | None:
    top, table = use.imported.top, distributions.repositories()
    is_certain, implied = use.need == Need.CERTAIN, distributions.needed_for(use.imported.name)
    why = f"{use.place} imports {use.imported.name if implied else top}"
    if line := _provider(use, mentioned):
        is_risky = line.requirement.url or not distributions.named(line.name).is_light
        if is_certain or not is_risky:
            return replace(line, why=f"{why}; from {line.place}")
        return None
    name = implied or next(iter(distributions.providers(top)), None)
    if name is None or (not implied and top in (*table.namespaces, *table.always_there)):
        return None
    # A lazy import that shares its name with one of the repository's own modules may mean that one.
    is_worth_a_try = use.need == Need.POSSIBLE and distributions.named(name).is_light
    if is_certain or (is_worth_a_try and top not in usage.catalogue.holders):
        return Line(distributions.requirement_for(name), use.place, why=why)
    return None


def _is_accounted_for(top: str, lines: list[Line], usage: Usage) -> bool:
    brought = (module for line in lines for module in distributions.named(line.name).brings)
    return top in (*brought, *distributions.repositories().always_there) or top in usage.catalogue.holders


def _settle_unknown_conda(dependencies: Dependencies, usage: Usage) -> None:
    """One is taken from PyPI only if some file of the repository imports a module of its name."""
    declared = dependencies.declared
    for line in declared.unknown_conda:
        if any(holds(line, top) for top in usage.catalogue.imported_tops if top):
            declared.packages.append(line)
        else:
            why = "the code does not import it, and PyPI may have another project under its conda name"
            declared.notes.dropped(line.place, line.name, why)


def _add_the_rest(mentioned: list[Line], dependencies: Dependencies) -> None:
    """Where the pages are the only list of dependencies, their harmless packages are all installed."""
    packages = dependencies.declared.packages
    for line in mentioned:
        record = distributions.known().get(line.name)
        listed = {framework_of(each.requirement) for each in packages}
        is_new = not listed.intersection(distributions.variants(line.name))
        if (
            record
            and record.is_light
            and is_new
            and line.place.file.suffix != ".txt"
            and not line.requirement.url
        ):
            packages.append(replace(line, why=f"from {line.place}"))
