"""Assembles a profile's entries from the survey of a repository."""

import contextlib
import datetime
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from packaging.specifiers import SpecifierSet

from envbuild.adopt import bounds, packages
from envbuild.adopt.dates import Dated, code_date, profile_date
from envbuild.adopt.indexes import assign_indexes
from envbuild.adopt.layout import Origin, env_entry, source_entry, take_checkouts
from envbuild.adopt.options import Draft, InitOptions
from envbuild.adopt.own_packages import editable_entry
from envbuild.adopt.patches import find_patches
from envbuild.adopt.project_lock import AdoptedLock, locked_lines
from envbuild.adopt.release import intended_release, version_hints
from envbuild.adopt.report import draft_findings
from envbuild.adopt.stack import FittedStack, fit_stack
from envbuild.adopt.survey import Survey
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.platforms import DEFAULT_PLATFORM
from envbuild.plan.choose import choose
from envbuild.plan.describe import plan_for
from envbuild.plan.model import Plan
from envbuild.plan.request import Request
from envbuild.profile.project_lock.of_profile import locked_release
from envbuild.profile.requirements_file import read_requirements
from envbuild.profile.write import Commented, Entry
from envbuild.usercode.lines import Line
from envbuild.usercode.tree import Tree

_LONG_LIST = 20


def stack_entries(request: Request, plan: Plan, reasons: dict[str, str]) -> list[Entry]:
    host = request.host
    why = plan.reasons | reasons
    # A card that the catalog lacks is written as the compute capability that nvidia-smi reported.
    gpus = [gpu.name if cards[0].kind else cards[0].capability for gpu, cards in host.candidates.items()]
    target = {"gpu": gpus[0] if len(gpus) == 1 else gpus, "driver": host.driver} if host.is_known else None
    no_target = "No GPU was detected or named. To plan for one, add `target: {gpu: NAME, driver: VERSION}`."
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
    survey = Survey(tree, origin, options)
    dependencies = survey.dependencies
    declared = dependencies.declared
    if any(finding.blocks for finding in survey.training.findings):
        return Draft(survey.training.findings, entry=survey.entry, other_entries=survey.other_entries)
    written = Dated(options.as_of, "from --as-of") if options.as_of else None
    written = written or code_date(tree, dependencies, survey.guides.pins)
    fitted = _fit_stack(survey, options, written.date)
    if not isinstance(fitted, FittedStack):
        return Draft(fitted, entry=survey.entry, other_entries=survey.other_entries)
    stack = fitted.stack
    plan = plan_for(fitted.request, stack)
    as_of, date_reason = profile_date(written, stack)
    if lock := dependencies.project_lock:
        # Its packages stay in the lock. The profile lists only those that the code needs besides.
        declared.packages = [line for line in declared.packages if line.why]
    locked = list(lock.contents.for_python(plan.python)) if lock else []
    editable = editable_entry(tree, survey)
    lines = packages.adapt_to_stack(declared, fitted, plan)
    checkouts = take_checkouts(lines)
    lines += packages.undeclared_needs(lines, as_of)
    limits = bounds.of_removed_apis(survey.usage) + bounds.of_age(lines, stack, written.date, as_of)
    constraints = packages.limiting_entries(declared.constraints, fitted, declared.notes)
    overrides = packages.limiting_entries(declared.overrides, fitted, declared.notes)
    if lock and fitted.has_moved:
        limits = bounds.agreeing_with(lock.contents.versions_for(plan.python), limits)
    else:
        limits = [limit for limit in limits if limit.name not in locked]
    constraints += bounds.constraints(lines, stack, limits, declared.notes)
    all_lines = lines + (locked_lines(lock, plan.python) if lock else [])
    patches = find_patches(tree, survey.usage, all_lines, stack, survey.into, options.will_port)
    dates = {} if lock else packages.companion_dates(stack, lines, as_of)
    indexes = assign_indexes(lines, dependencies, survey.guides.installed.indexes, tree)
    cpu_indexes = [] if options.pypi_only else packages.second_framework_indexes(lines)
    exclusions = [entry for entry in packages.exclusions(lines) if entry.value not in locked]
    optional: list[Entry] = [
        (
            "package_dates",
            dates,
            f"later releases of these may not support {stack.framework} {stack.version}",
        ),
        *([_lock_entry(lock, tree, origin, survey.into)] if lock else []),
        *_package_entries(tree, origin, dependencies.path, fitted, lines),
        ("constraints", constraints, ""),
        ("overrides", overrides, ""),
        ("exclude", exclusions + indexes.excluded, ""),
        ("indexes", cpu_indexes + indexes.entries, ""),
        ("conda", list(dict.fromkeys(declared.conda)), ""),
        packages.system_packages([*(line.name for line in all_lines), *declared.programs], survey.guides.apt),
        ("compilers", fitted.request.compilers, survey.compilers_reason),
        source_entry(tree, origin, survey.into, checkouts),
        editable,
        ("extensions", list(survey.extensions.entries.values()), ""),
        ("patches", patches.entries, ""),
        env_entry([*_python_path(survey), *checkouts], survey.training.keras_backend, survey.dockerfile),
        *_entry_script_entries(survey),
    ]
    entries = [*stack_entries(fitted.request, plan, fitted.reasons), ("as_of", as_of, date_reason)]
    if lock and not origin.git and _follows(lock, plan):
        entries = _left_to_lock(entries, lock, fitted, options)
    if survey.dockerfile and (base := survey.dockerfile.unverified_base):
        caveat = f"envbuild's record of the versions in {base} is not verified"
        entries = [
            (key, value, f"{why}; {caveat}" if key == "framework" else why) for key, value, why in entries
        ]
    broken_apis = bounds.broken_apis(survey.usage, stack, all_lines, patches.places)
    return Draft(
        draft_findings(survey, fitted, options, broken_apis) + indexes.findings,
        plan,
        entries + [(key, value, why) for key, value, why in optional if value],
        entry=survey.entry,
        other_entries=survey.other_entries,
        missing_arguments=tuple(survey.command.missing if survey.command else ()),
        essential=frozenset(survey.imports.essential),
    )


def _fit_stack(survey: Survey, options: InitOptions, written: datetime.date) -> FittedStack | list[Finding]:
    declared = survey.dependencies.declared
    framework = survey.training.framework
    limits = bounds.of_removed_apis(survey.usage)
    limits += bounds.of_packages(bounds.stated_versions(declared.packages))
    hints = version_hints(framework, survey.dependencies, survey.guides)
    intended = intended_release(options.framework or framework, declared.packages, hints, limits, written)
    usable = (str(limit.versions) for limit in limits if limit.name == intended.request.framework)
    intended = replace(intended, usable=SpecifierSet(",".join(usable)))
    pythons = declared.python + survey.guides.python + bounds.python_limits(declared.packages, survey.usage)
    cudas = declared.cuda + survey.guides.cuda
    return fit_stack(intended, options, pythons, cudas, bool(survey.compilers_reason))


def _follows(lock: AdoptedLock, plan: Plan) -> bool:
    """Return whether the plan has the lock's releases, so that the profile can leave them to the lock."""
    packages = lock.contents.for_python(plan.python)
    framework = plan.framework
    jaxlib = locked_release(packages, "jaxlib") if framework.name == "jax" else None
    return locked_release(packages, framework.name) == framework.version and jaxlib in (
        None,
        framework.binary,
    )


def _left_to_lock(
    entries: list[Entry], lock: AdoptedLock, fitted: FittedStack, options: InitOptions
) -> list[Entry]:
    """Leave out the release, and the CUDA if the planner takes it anyway, so that both follow the project's lock."""
    stack = fitted.stack
    replacements: list[Entry] = [("framework", stack.framework, f"the release comes from {lock.path}")]
    if stack.cuda and not options.cuda and choose(replace(fitted.request, cuda=None)).stack == stack:
        replacements.append(("cuda", None, f"CUDA follows the framework's release. It is now {stack.cuda}."))
    by_key = {entry[0]: entry for entry in replacements}
    return [by_key.get(entry[0], entry) for entry in entries]


def _lock_entry(lock: AdoptedLock, tree: Tree, origin: Origin, into: Path) -> Entry:
    entry: dict[str, object] = {"groups": list(lock.selection.groups), "extras": list(lock.selection.extras)}
    place = (
        {"in_checkout": (into / lock.path).as_posix()}
        if origin.git
        else {"path": origin.path_to(tree.root / lock.path)}
    )
    return (
        "project_lock",
        place | entry,
        "its versions are installed exactly; `envbuild lock` lists any that must differ",
    )


def _package_entries(
    tree: Tree, origin: Origin, path: Path | None, fitted: FittedStack, lines: list[Line]
) -> list[Entry]:
    added = [Commented(line.text, line.why) for line in lines if line.why]
    listed = [line for line in lines if not line.why]
    if path and not origin.git and _can_stay_in(tree.root / path, listed, fitted):
        return [("requirements", [origin.path_to(tree.root / path)], ""), ("packages", added, "")]
    return [("packages", [*(line.text for line in listed), *added], f"from {path}" if listed else "")]


def _can_stay_in(file: Path, listed: list[Line], fitted: FittedStack) -> bool:
    """Return whether the list is long and unchanged, so that the profile had better refer to its file."""
    if len(listed) > _LONG_LIST and not fitted.has_moved:
        with contextlib.suppress(InputError):
            in_file = [Line(text, listed[0].place) for text in read_requirements(file, "").packages]
            others = [str(line.requirement) for line in in_file if line.name != fitted.stack.framework]
            return others == [line.text for line in listed]
    return False


def _python_path(survey: Survey) -> list[Path]:
    """Return the folders for PYTHONPATH. An extension's folder is left out, as it would hide the built wheel."""
    built = [survey.into / folder for folder in survey.extensions.entries if folder.parts]
    folders = [*survey.usage.search_path.added, *([survey.command.import_root] if survey.command else [])]
    return [folder for folder in folders if folder.parts and not any(map(folder.is_relative_to, built))]


def _entry_script_entries(survey: Survey) -> Iterator[Entry]:
    if command := survey.command:
        why = f"from {command.place}" if command.place else "the repository documents no usable command"
        advice = f"; add your own {', '.join(command.missing)}" if command.missing else ""
        yield "command", command.text, why + advice
    if (script := survey.usage.entry) and str(script).isprintable():
        yield "smoke", {"entry": script}, "`envbuild smoke` checks that this script's imports load"
