"""`add`, `remove` and `lock --upgrade-package`: edits a profile's packages, and locks it again."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from packaging.requirements import Requirement

from envbuild.core.errors import InputError, did_you_mean
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, LockUpdate, update_lock
from envbuild.environment.model import Environment
from envbuild.environment.project import Project
from envbuild.environment.trial import EditedMeanwhileError, Trial
from envbuild.index.client import Index
from envbuild.lock.uv import UnresolvableError
from envbuild.lock.wholeness import applies
from envbuild.plan.request import names_framework
from envbuild.profile.edit import ProfileEditor, entry_name
from envbuild.profile.values import requirement_name

Kind = Literal["packages", "apt", "conda"]

_MOST_ATTEMPTS = 5


@dataclass(frozen=True)
class Edited:
    update: LockUpdate
    # What the user should know besides what moved.
    notes: list[str]


def add(project: Project, specs: Sequence[str], kind: Kind, tools: Tools) -> Edited:
    return _saved(project, lambda trial: _added(trial, specs, kind, tools))


def remove(project: Project, names: Sequence[str], tools: Tools) -> Edited:
    return _saved(project, lambda trial: _removed(trial, names, tools))


def upgrade(project: Project, names: Sequence[str], tools: Tools) -> Edited:
    """`names` are canonical."""
    if project.loaded.is_shipped and not project.loaded.profile.as_of:
        # There is no date to write, and a shipped profile's new lock goes to the cache.
        first = _locked_with(project, names, tools)
        update = update_lock(replace(project), tools, LockPolicy(upgraded=frozenset(names)))
        return Edited(update, _why_they_stay(names, first, update))
    return _saved(project, lambda trial: _upgraded(trial, names, tools))


def _saved(project: Project, change: Callable[[Trial], tuple[Trial, Edited]]) -> Edited:
    """Make a change and save it. If the profile is edited meanwhile, make the change again on the new text."""
    attempts_left = _MOST_ATTEMPTS
    while True:
        trial, edited = change(Trial.of(project))
        try:
            trial.save()
        except EditedMeanwhileError:
            attempts_left -= 1
            if not attempts_left:
                raise
        else:
            return edited


def _added(original: Trial, specs: Sequence[str], kind: Kind, tools: Tools) -> tuple[Trial, Edited]:
    project = original.project()
    editor = ProfileEditor(original.text, project.loaded.profile)
    for spec in specs:
        if kind != "packages":
            editor.require(kind, spec, "")
        elif names_framework(spec, project.loaded.profile):
            editor.put("framework", spec, "")
        else:
            _add_package(editor, spec)
    trial, notes = original.edited(editor.text), []
    try:
        update = update_lock(trial.project(), tools)
    except UnresolvableError as error:
        dates = _release_days(specs, project, tools) if kind == "packages" and error.too_new else {}
        if not dates:
            raise
        notes = _date(editor, dates, "the first release that was asked for")
        trial = original.edited(editor.text)
        update = update_lock(trial.project(), tools)
    if kind == "packages":
        _require_locked(specs, update.environment)
    return trial, Edited(update, notes)


def _removed(original: Trial, names: Sequence[str], tools: Tools) -> tuple[Trial, Edited]:
    project = original.project()
    editor = ProfileEditor(original.text, project.loaded.profile)
    for name in names:
        dropped = [editor.drop(key, name) for key in ("packages", "extensions", "conda", "apt")]
        if not any(dropped):
            raise _not_listed(name, project)
        editor.drop_key("package_dates", name)
    trial = original.edited(editor.text)
    update = update_lock(trial.project(), tools)
    kept = {entry_name("packages", name) for name in names} & {
        package.name for package in update.environment.lock.packages
    }
    inherited = set(map(requirement_name, update.environment.profile.packages))
    notes = [
        f"{name} stays, since a requirements file or an extended profile lists it."
        if name in inherited
        else f"{name} stays, since something else needs it."
        for name in sorted(kept)
    ]
    return trial, Edited(update, notes)


def _upgraded(original: Trial, names: Sequence[str], tools: Tools) -> tuple[Trial, Edited]:
    project = original.project()
    first = _locked_with(project, names, tools)
    editor, notes = ProfileEditor(original.text, project.loaded.profile), []
    # The profile holds the day, so that a later relock, or a lock for another platform, keeps the release.
    if project.loaded.profile.as_of:
        notes = _date(editor, dict.fromkeys(names, datetime.date.today()), "upgraded past as_of")
    trial = original.edited(editor.text)
    update = update_lock(trial.project(), tools, LockPolicy(upgraded=frozenset(names)))
    stayed = _why_they_stay(names, first, update)
    return (trial, Edited(update, notes + stayed)) if update.changes else (original, Edited(first, stayed))


def _locked_with(project: Project, names: Sequence[str], tools: Tools) -> LockUpdate:
    """Lock the profile, and require that these packages are in the lock and free to move."""
    update = update_lock(project, tools)
    known = [package.name for package in update.environment.lock.packages]
    for name in names:
        if name == update.environment.plan.framework.name:
            fix = (
                f"Name a release: `envbuild add {name}==VERSION`. `envbuild suggest {name}` shows the newest."
            )
            raise InputError(f"{name} is the framework, on which CUDA and Python depend", fix)
        if name not in known:
            raise InputError(
                f"{update.environment.lock_path} has no {name}",
                f"{did_you_mean(name, known)}`envbuild add` adds one.",
            )
    return update


def _why_they_stay(names: Sequence[str], before: LockUpdate, after: LockUpdate) -> list[str]:
    moved = {change.name for change in after.changes}
    return [_why_it_stays(name, before.environment) for name in names if name not in moved]


def _add_package(editor: ProfileEditor, spec: str) -> None:
    requirement = Requirement(spec)
    editor.drop("exclude", spec)
    key = "extensions" if editor.lists("extensions", spec) else "packages"
    if requirement.specifier or requirement.url:
        # The user's word outranks an earlier bound on the same package.
        editor.drop("constraints", spec)
        if editor.lists("overrides", spec):
            editor.require("overrides", spec, "")
    elif not requirement.marker and (entries := editor.stated(key, spec)):
        # The user named no version, so the versions that the profile names stay.
        for entry in entries:
            if not (requirement.extras <= entry.extras and editor.lists(key, spec)):
                entry.extras |= requirement.extras
                editor.require(key, str(entry), "")
        return
    editor.require(key, spec, "")


def _require_locked(specs: Sequence[str], environment: Environment) -> None:
    """What a profile inherits can overrule its own list."""
    versions = environment.lock.versions
    for spec in (spec for spec in specs if applies(Requirement(spec), environment.lock.plan)):
        name, profile = requirement_name(spec), environment.profile
        version = versions.get(name)
        is_excluded = name in map(requirement_name, profile.exclude)
        if is_excluded or (version and not Requirement(spec).specifier.contains(version, True)):
            key = "exclude" if is_excluded else "overrides"
            raise InputError(
                f"an inherited `{key}` overrules {spec}", "Change the profile that this one extends."
            )


def _release_days(specs: Sequence[str], project: Project, tools: Tools) -> dict[str, datetime.date]:
    """For each requirement that only a later release meets, the day of the first such release."""
    index, profile, found = Index(tools.settings), project.loaded.profile, {}
    for requirement in (each for each in map(Requirement, specs) if not each.url):
        name = requirement_name(requirement.name)
        days = [
            each.day for each in index.releases(name) if each.day and each.version in requirement.specifier
        ]
        if days and profile.as_of and min(days) > profile.as_of:
            found[name] = min(days)
    return found


def _date(editor: ProfileEditor, dates: dict[str, datetime.date], why: str) -> list[str]:
    for name, day in dates.items():
        editor.drop_key("package_dates", name)
        editor.put(f"package_dates.{name}", str(day), why)
    return [f"The profile now has `package_dates: {{{name}: {day}}}`." for name, day in dates.items()]


def _why_it_stays(name: str, environment: Environment) -> str:
    profile = environment.profile
    stated = (*profile.overrides, *profile.packages, *profile.constraints)
    bound = next(
        (each for each in stated if requirement_name(each) == name and Requirement(each).specifier), None
    )
    if bound:
        return f"{name} stays: the profile says {bound}. `envbuild add` with another version changes that."
    return f"{name} stays: no newer release suits this Python, the framework and the other packages."


def _not_listed(name: str, project: Project) -> InputError:
    profile, lock, wanted = project.loaded.profile, project.own_lock, entry_name("packages", name)
    problem = f"{project.loaded.path} does not list {name}"
    if lock and wanted == lock.plan.framework.name:
        return InputError(f"{name} is the framework", "Every profile has one. Edit `framework` to change it.")
    listed = [requirement_name(each) for each in profile.packages]
    if wanted in listed:
        origin = "It comes from a requirements file, or from a profile that this one extends"
    elif lock and wanted in (each.name for each in lock.packages):
        origin = "Another package needs it"
    else:
        return InputError(problem, f"{did_you_mean(wanted, listed)}`envbuild show` prints the profile.")
    return InputError(problem, f"{origin}. To leave it out all the same, add `exclude: [{wanted}]`.")
