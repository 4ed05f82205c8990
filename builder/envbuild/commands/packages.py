"""Edits a profile's packages and updates its lock, for `add`, `remove` and `lock --upgrade-package`."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import replace

from packaging.requirements import Requirement

from envbuild.core.errors import InputError, did_you_mean
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, LockUpdate, update_lock
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.environment.trial import EditedMeanwhileError, Trial
from envbuild.index.client import Index
from envbuild.lock.uv import UnresolvableError
from envbuild.plan.markers import applies
from envbuild.plan.request import names_framework
from envbuild.profile.edit import ProfileEditor, entry_name
from envbuild.profile.values import requirement_name

_MAX_ATTEMPTS = 5


def add(project: Project, specs: Sequence[str], key: str, tools: Tools) -> LockUpdate:
    """Add requirements to the list `key`, which is `packages`, `apt` or `conda`."""
    return _edit_and_save(project, lambda trial: _add(trial, specs, key, tools))


def remove(project: Project, names: Sequence[str], key: str | None, tools: Tools) -> LockUpdate:
    """Remove packages from the list `key`, or else from every list."""
    return _edit_and_save(project, lambda trial: _remove(trial, names, key, tools))


def upgrade(project: Project, names: Sequence[str], tools: Tools) -> LockUpdate:
    """Upgrade the packages with these canonical names."""
    if project.loaded.is_shipped and not project.loaded.profile.as_of:
        # Without `as_of` the profile needs no edit. The new lock of a shipped profile is saved in the cache.
        before = _lock_for_upgrade(project, names, tools)
        update = update_lock(replace(project), tools, LockPolicy(upgraded=frozenset(names)))
        return replace(update, notes=_not_upgraded(names, before, update))
    return _edit_and_save(project, lambda trial: _upgrade(trial, names, tools))


def _edit_and_save(project: Project, edit: Callable[[Trial], tuple[Trial, LockUpdate]]) -> LockUpdate:
    """Make an edit and save it. If the profile changes on disk meanwhile, repeat the edit on the new text."""
    attempts_left = _MAX_ATTEMPTS
    while True:
        trial, update = edit(Trial.of(project))
        try:
            trial.save()
            return update
        except EditedMeanwhileError:
            attempts_left -= 1
            if not attempts_left:
                raise


def _add(original: Trial, specs: Sequence[str], key: str, tools: Tools) -> tuple[Trial, LockUpdate]:
    loaded = original.project().loaded
    editor = ProfileEditor(original.text, loaded.profile)
    for spec in specs:
        if key != "packages":
            editor.require(key, spec, "")
        elif names_framework(spec, loaded.profile):
            editor.put("framework", spec, "")
        else:
            _add_package(editor, spec)
    trial = original.edited(editor.text)
    notes = [f"{loaded.path} now lists {', '.join(specs)}."]
    try:
        update = update_lock(trial.project(), tools)
    except UnresolvableError as error:
        is_too_new = key == "packages" and error.too_new
        dates = _later_dates(specs, loaded.profile.as_of, tools) if is_too_new else {}
        if not dates:
            raise
        notes += _set_dates(editor, dates, "the date of the first release that matches the requirement")
        trial = original.edited(editor.text)
        update = update_lock(trial.project(), tools)
    if key == "packages":
        _require_locked(specs, update.environment)
    return trial, replace(update, notes=notes)


def _remove(original: Trial, names: Sequence[str], key: str | None, tools: Tools) -> tuple[Trial, LockUpdate]:
    project = original.project()
    editor = ProfileEditor(original.text, project.loaded.profile)
    keys = [key] if key else ["packages", "extensions", "conda", "apt"]
    for name in names:
        dropped = [editor.drop(list_key, name) for list_key in keys]
        if key and not any(dropped):
            raise InputError(f"{project.loaded.path} does not list {name} under `{key}`", "Check the name.")
        if not any(dropped):
            raise _not_listed(name, project)
        if not key:
            editor.drop_key("package_dates", name)
    trial = original.edited(editor.text)
    update = update_lock(trial.project(), tools)
    locked = {package.name for package in update.environment.lock.packages}
    inherited = set(map(requirement_name, update.environment.profile.packages))
    notes = [f"{project.loaded.path} no longer lists {', '.join(names)}."]
    for name in [] if key else sorted(locked & {entry_name("packages", name) for name in names}):
        required_by = "a requirements file or an extended profile" if name in inherited else "another package"
        notes.append(f"{name} stays in the lock, because {required_by} requires it.")
    return trial, replace(update, notes=notes)


def _upgrade(original: Trial, names: Sequence[str], tools: Tools) -> tuple[Trial, LockUpdate]:
    project = original.project()
    before = _lock_for_upgrade(project, names, tools)
    editor = ProfileEditor(original.text, project.loaded.profile)
    # The profile records the date, so that a later lock, or one for another platform, keeps the release.
    dates = dict.fromkeys(names, datetime.date.today()) if project.loaded.profile.as_of else {}
    notes = _set_dates(editor, dates, "upgraded past as_of")
    trial = original.edited(editor.text)
    update = update_lock(trial.project(), tools, LockPolicy(upgraded=frozenset(names)))
    reasons = _not_upgraded(names, before, update)
    if not update.changes:
        return original, replace(before, notes=reasons)
    return trial, replace(update, notes=notes + reasons)


def _lock_for_upgrade(project: Project, names: Sequence[str], tools: Tools) -> LockUpdate:
    """Lock the profile, and check that these packages are in the lock and may be upgraded."""
    update = update_lock(project, tools)
    locked = [package.name for package in update.environment.lock.packages]
    for name in names:
        if name == update.environment.plan.framework.name:
            fix = f"Choose a version with `envbuild suggest`, and run `envbuild add {name}==VERSION`."
            raise InputError(f"{name} is the framework, and the CUDA and Python versions depend on it", fix)
        if name not in locked:
            fix = f"{did_you_mean(name, locked)}To add a package, use `envbuild add`."
            raise InputError(f"{update.environment.lock_path} has no package named {name}", fix)
    return update


def _not_upgraded(names: Sequence[str], before: LockUpdate, after: LockUpdate) -> list[str]:
    """Return a note with the reason for each package that kept its version."""
    profile = before.environment.profile
    specs = reversed([*profile.overrides, *profile.packages, *profile.constraints])
    bounds = {requirement_name(spec): spec for spec in specs if Requirement(spec).specifier}
    upgraded = {change.name for change in after.changes}
    return [
        f"{name} was not upgraded: the profile says {bounds[name]}. Change that with `envbuild add`."
        if name in bounds
        else f"{name} was not upgraded: no newer release works with this Python and the other packages."
        for name in names
        if name not in upgraded
    ]


def _add_package(editor: ProfileEditor, spec: str) -> None:
    requirement = Requirement(spec)
    editor.drop("exclude", spec)
    key = "extensions" if editor.lists("extensions", spec) else "packages"
    if requirement.specifier or requirement.url:
        # The new version replaces any earlier bound on the same package.
        editor.drop("constraints", spec)
        if editor.lists("overrides", spec):
            editor.require("overrides", spec, "")
    elif not requirement.marker and (entries := editor.requirements(key, spec)):
        # The new requirement has no version, so keep the version constraints that the profile already has.
        for entry in entries:
            if not (requirement.extras <= entry.extras and editor.lists(key, spec)):
                entry.extras |= requirement.extras
                editor.require(key, str(entry), "")
        return
    editor.require(key, spec, "")


def _require_locked(specs: Sequence[str], environment: Environment) -> None:
    """Check that an inherited `exclude` or `overrides` has not overruled the new requirements."""
    excluded = set(map(requirement_name, environment.profile.exclude))
    for spec in (spec for spec in specs if applies(Requirement(spec), environment.lock.plan)):
        name = requirement_name(spec)
        version = environment.lock.versions.get(name)
        if name in excluded or (version and not Requirement(spec).specifier.contains(version, True)):
            key = "exclude" if name in excluded else "overrides"
            raise InputError(f"an inherited `{key}` overrules {spec}", "Edit the extended profile.")


def _later_dates(specs: Sequence[str], as_of: datetime.date | None, tools: Tools) -> dict[str, datetime.date]:
    """Return the date of the first matching release, for each requirement that has none up to `as_of`."""
    index = Index(tools.settings)
    later_dates = {}
    for requirement in map(Requirement, specs):
        name = requirement_name(requirement.name)
        releases = [] if requirement.url else index.releases(name)
        matching = (release for release in releases if release.version in requirement.specifier)
        dates = [release.day for release in matching if release.day]
        if dates and as_of and min(dates) > as_of:
            later_dates[name] = min(dates)
    return later_dates


def _set_dates(editor: ProfileEditor, dates: dict[str, datetime.date], why: str) -> list[str]:
    for name, date in dates.items():
        editor.drop_key("package_dates", name)
        editor.put(f"package_dates.{name}", str(date), why)
    return [f"The profile now has `package_dates: {{{name}: {date}}}`." for name, date in dates.items()]


def _not_listed(name: str, project: Project) -> InputError:
    lock = project.own_lock
    canonical = entry_name("packages", name)
    problem = f"{project.loaded.path} does not list {name}"
    if lock and canonical == lock.plan.framework.name:
        return InputError(f"{name} is the framework, and cannot be removed", "Edit `framework` to change it.")
    listed = list(map(requirement_name, project.loaded.profile.packages))
    if canonical in listed:
        origin = "It comes from a requirements file, or from a profile that this one extends"
    elif lock and canonical in (package.name for package in lock.packages):
        origin = "Another package requires it"
    else:
        return InputError(problem, f"{did_you_mean(canonical, listed)}Check the name against the profile.")
    return InputError(problem, f"{origin}. To leave it out anyway, add `exclude: [{canonical}]`.")
