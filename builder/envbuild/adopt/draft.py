"""Puts the pieces together, as the entries of a profile."""

import contextlib
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import SpecifierSet

from envbuild.adopt import bounds, packages
from envbuild.adopt.dates import Day, day_of_code, day_of_profile
from envbuild.adopt.fitting import Fitted, fit
from envbuild.adopt.framework import intended_release, version_hints
from envbuild.adopt.indexes import tie_to_indexes
from envbuild.adopt.layout import Origin, env_entry, source_entry, take_checkouts
from envbuild.adopt.options import Draft, InitOptions
from envbuild.adopt.patches import find_patches
from envbuild.adopt.remarks import remarks
from envbuild.adopt.survey import Survey, survey
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.platforms import DEFAULT_PLATFORM
from envbuild.plan.describe import plan_for
from envbuild.plan.model import Plan
from envbuild.plan.request import Request
from envbuild.profile.requirements_file import read_requirements
from envbuild.profile.write import Commented, Entry
from envbuild.usercode.lines import Line
from envbuild.usercode.tree import Tree

_LONG_LIST = 20


def stack_entries(request: Request, plan: Plan, reasons: dict[str, str]) -> list[Entry]:
    host, why = request.host, plan.reasons | reasons
    # Where nvidia-smi gave the capability of a card that the catalog lacks, the capability is what carries over.
    gpus = [gpu.name if cards[0].kind else cards[0].capability for gpu, cards in host.candidates.items()]
    target = {"gpu": gpus[0] if len(gpus) == 1 else gpus, "driver": host.driver} if host.is_known else None
    no_target = "No GPU is known, so this targets none. Add `target: {gpu: NAME, driver: VERSION}`."
    is_usual = plan.platform is DEFAULT_PLATFORM and host.platform in (None, DEFAULT_PLATFORM)
    platform: list[Entry] = [] if is_usual else [("platform", plan.platform.value, why.get("platform", ""))]
    return [
        ("target", target, f"from {host.origin}" if target else no_target),
        *platform,
        ("framework", f"{plan.framework.name}=={plan.framework.version}", why["framework"]),
        ("python", plan.python, why["python"]),
        ("cuda", plan.cuda or "none", why.get("cuda", "")),
    ]


def draft_for(tree: Tree, origin: Origin, options: InitOptions) -> Draft:
    found = survey(tree, origin, options)
    if any(finding.blocks for finding in found.training.findings):
        return Draft(found.training.findings, entry=found.entry, other_entries=found.other_entries)
    declared, usage = found.dependencies.declared, found.usage
    written = (
        Day(options.as_of, "as asked")
        if options.as_of
        else day_of_code(tree, found.dependencies, found.pages.pins)
    )
    fitted = _fitted(found, options, written)
    if not isinstance(fitted, Fitted):
        return Draft(fitted, entry=found.entry, other_entries=found.other_entries)
    stack, plan = fitted.stack, plan_for(fitted.request, fitted.stack)
    as_of, lines = day_of_profile(written, stack), packages.suited(declared, fitted, plan)
    checkouts = take_checkouts(lines)
    lines += packages.undeclared_needs(lines, as_of.date)
    limits = bounds.of_removed_apis(usage) + bounds.of_age(lines, stack, written.date, as_of.date)
    constraints = [Commented(line.text, str(line.place)) for line in declared.constraints]
    constraints += bounds.constraints(lines, stack, limits, declared.notes)
    patches = find_patches(tree, usage, lines, stack, found.into)
    dates = packages.companion_dates(stack, lines, as_of.date)
    ties = tie_to_indexes(lines, found.dependencies, found.pages.installed.indexes, tree)
    second_indexes = [] if options.pypi_only else packages.second_framework_indexes(lines)
    optional: list[Entry] = [
        ("package_dates", dates, f"these must be of {stack.framework} {stack.version}'s own time"),
        *_package_entries(tree, origin, found, fitted, lines),
        ("constraints", constraints + ties.constraints, ""),
        ("exclude", packages.exclusions(lines) + ties.excluded, ""),
        ("indexes", second_indexes + ties.entries, ""),
        ("conda", list(dict.fromkeys(declared.conda)), ""),
        packages.system_packages([*(line.name for line in lines), *declared.programs], found.pages.apt),
        ("compilers", fitted.request.compilers, found.compiles_at_first_use or ""),
        source_entry(tree, origin, found.into, checkouts),
        ("extensions", list(found.extensions.entries.values()), ""),
        ("patches", patches.entries, ""),
        env_entry([*_unbuilt_folders(found), *checkouts], found.training.keras_backend),
        *_entry_script_entries(found),
    ]
    entries = [*stack_entries(fitted.request, plan, fitted.reasons), ("as_of", as_of.date, as_of.why)]
    return Draft(
        remarks(found, fitted, options, bounds.broken_apis(usage, stack, lines, patches.places))
        + ties.findings,
        plan,
        entries + [(key, value, why) for key, value, why in optional if value],
        entry=found.entry,
        other_entries=found.other_entries,
        missing_arguments=tuple(found.command.missing if found.command else ()),
        essential=frozenset(found.supplied.essential),
        unknown_modules=tuple(found.supplied.unknown),
        own_modules=frozenset(
            {use.imported.top for use in usage.uses if use.is_local} | found.extensions.modules
        )
        - {""},
    )


def _fitted(found: Survey, options: InitOptions, written: Day) -> Fitted | list[Finding]:
    declared, pages = found.dependencies.declared, found.pages
    limits = bounds.of_removed_apis(found.usage) + bounds.of_packages(
        bounds.stated_versions(declared.packages)
    )
    hints = version_hints(found.training.framework, found.dependencies, pages)
    intended = intended_release(
        options.framework or found.training.framework, declared.packages, hints, limits, written.date
    )
    own_limits = (str(limit.versions) for limit in limits if limit.name == intended.request.framework)
    intended = replace(intended, usable=SpecifierSet(",".join(own_limits)))
    pythons = declared.python + pages.python + bounds.python_limits(declared.packages, found.usage)
    return fit(intended, options, pythons, declared.cuda + pages.cuda, bool(found.compiles_at_first_use))


def _package_entries(
    tree: Tree, origin: Origin, found: Survey, fitted: Fitted, lines: list[Line]
) -> list[Entry]:
    path, added = found.dependencies.path, [Commented(line.text, line.why) for line in lines if line.why]
    stated = [line for line in lines if not line.why]
    if path and not origin.git and _can_stay_in(tree.root / path, stated, fitted):
        return [("requirements", [origin.path_to(tree.root / path)], ""), ("packages", added, "")]
    return [("packages", [*(line.text for line in stated), *added], f"from {path}" if stated else "")]


def _can_stay_in(file: Path, stated: list[Line], fitted: Fitted) -> bool:
    """Whether the list is long, and the profile would only repeat it."""
    if len(stated) <= _LONG_LIST or fitted.has_moved:
        return False
    with contextlib.suppress(InputError):
        written = [Line(text, stated[0].place) for text in read_requirements(file, "").packages]
        others = [str(line.requirement) for line in written if line.name != fitted.stack.framework]
        return others == [line.text for line in stated]
    return False


def _unbuilt_folders(found: Survey) -> list[Path]:
    """An extension's own folder stays off the path, where it would hide the wheel with the compiled parts."""
    built = [found.into / folder for folder in found.extensions.entries if folder.parts]
    folders = [*found.usage.search_path.added, *([found.command.import_root] if found.command else [])]
    return [at for at in folders if at.parts and not any(map(at.is_relative_to, built))]


def _entry_script_entries(found: Survey) -> list[Entry]:
    script = found.usage.entry
    if script is None or not str(script).isprintable():
        return []
    smoke: Entry = ("smoke", {"entry": script}, "all that this script imports must load")
    command = found.command
    if command is None:
        return [smoke]
    why = (
        f"from {command.place}" if command.place else "the repository gives no usable command for this script"
    )
    if command.missing:
        why += f"; add {', '.join(command.missing)}"
    return [("command", command.text, why), smoke]
