"""Adds the packages that the code imports and the dependency file leaves out.

A module is matched to a distribution only if the catalog or the repository names that distribution. Any other
module is reported, since PyPI's project of the same name may be unrelated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from packaging.utils import canonicalize_name

from envbuild.adopt.declared import Declared
from envbuild.adopt.dependency_files import Dependencies
from envbuild.adopt.entry import preparation_scripts
from envbuild.adopt.guides import Guides
from envbuild.catalog import distributions
from envbuild.core.findings import Finding
from envbuild.plan.request import framework_of
from envbuild.usercode.code import Need
from envbuild.usercode.lines import Line
from envbuild.usercode.usage import Usage, Use


@dataclass
class Imports:
    # The distributions that the entry script is certain to import.
    essential: set[str] = field(default_factory=set)
    unknown: dict[str, Use] = field(default_factory=dict)

    def findings(self) -> Iterator[Finding]:
        if self.unknown:
            listed = ", ".join(f"{name} ({use.place})" for name, use in self.unknown.items())
            message = f"The code imports modules that envbuild could not match to a package: {listed}."
            fix = (
                "Some may be installed with other packages. Add the rest to `packages` or `source`, but check "
                "first that PyPI's package of that name is the right project."
            )
            yield Finding("undeclared-import", "warning", message, fix)


def _provides(line: Line, module: str) -> bool:
    """Return whether one of the repository's requirements installs a top-level module."""
    if line.name in distributions.known():
        return module in distributions.modules_of(line.name)
    plain = canonicalize_name(module)
    if re.fullmatch(rf"{re.escape(plain)}(-(gpu|cpu|nightly|cu(da)?\d+x?))?", line.name):
        return True
    lookalikes = (f"py{plain}", f"python-{plain}", f"{plain}-py", f"{plain}-python", f"{plain}-pytorch")
    return line.name in lookalikes and not distributions.providers(module)


def add_imported_packages(
    dependencies: Dependencies, guides: Guides, usage: Usage, provided: set[str]
) -> Imports:
    """Extend the declared packages. `provided` names the modules of the framework and the extensions."""
    declared = dependencies.declared
    _resolve_unknown_conda(declared, usage)
    mentioned = [*guides.installed.packages, *guides.installed.unknown_conda, *dependencies.mentioned]
    mentioned = [line for line in mentioned if line.name not in dependencies.projects]
    uses = usage.third_party
    for script in preparation_scripts(usage.catalogue, guides.prose):
        preparing = Usage(usage.catalogue, script)
        uses += [replace(use, need=min(use.need, Need.POSSIBLE)) for use in preparing.third_party]
    # A submodule such as torch.utils.tensorboard implies another package than its top-level module does.
    first_uses: dict[tuple[str, str | None], Use] = {}
    for use in sorted(uses, key=lambda use: -use.need):
        first_uses.setdefault((use.imported.top, distributions.needed_for(use.imported.name)), use)
    imports = Imports()
    for (top, implied), use in first_uses.items():
        if not implied and top in provided:
            continue
        line = _provider(use, declared.packages)
        if line is None and (line := _missing_line(use, mentioned, usage)):
            declared.packages.append(line)
        if use.need == Need.CERTAIN and line:
            imports.essential.add(line.name)
        elif use.need == Need.CERTAIN and not _is_accounted_for(top, declared.packages, usage):
            imports.unknown.setdefault(top, use)
    if dependencies.path is None:
        _add_from_guides(mentioned, declared.packages)
    return imports


def _provider(use: Use, lines: list[Line]) -> Line | None:
    if implied := distributions.needed_for(use.imported.name):
        return next((line for line in lines if line.name in distributions.variants(implied)), None)
    return next((line for line in lines if _provides(line, use.imported.top)), None)


def _missing_line(use: Use, mentioned: list[Line], usage: Usage) -> Line | None:
    top = use.imported.top
    table = distributions.repositories()
    is_certain = use.need == Need.CERTAIN
    implied = distributions.needed_for(use.imported.name)
    why = f"{use.place} imports {use.imported.name if implied else top}"
    if line := _provider(use, mentioned):
        is_risky = line.requirement.url or not distributions.named(line.name).is_light
        return replace(line, why=f"{why}; from {line.place}") if is_certain or not is_risky else None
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


def _resolve_unknown_conda(declared: Declared, usage: Usage) -> None:
    """Take an unknown conda package from PyPI only if the repository imports a module of its name."""
    for line in declared.unknown_conda:
        if any(_provides(line, top) for top in usage.catalogue.imported_tops if top):
            declared.packages.append(line)
        else:
            why = "the code does not import it, and PyPI may have an unrelated project of that name"
            declared.notes.dropped(line.place, line.name, why)


def _add_from_guides(mentioned: list[Line], packages: list[Line]) -> None:
    """Add every known, lightweight package that the guides install, for a repository with no dependency file."""
    for line in mentioned:
        record = distributions.known().get(line.name)
        is_harmless = record and record.is_light and not line.requirement.url
        listed = {framework_of(package.requirement) for package in packages}
        is_new = listed.isdisjoint(distributions.variants(line.name))
        if is_harmless and is_new and line.place.file.suffix != ".txt":
            packages.append(replace(line, why=f"from {line.place}"))
