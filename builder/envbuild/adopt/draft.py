"""Puts the pieces together, as the entries of a profile."""

import contextlib
import datetime
from dataclasses import dataclass, field
from pathlib import Path

from envbuild.adopt import packages, removals
from envbuild.adopt.code import read_modules
from envbuild.adopt.declared import Declared, Line
from envbuild.adopt.dependency_files import read_declared
from envbuild.adopt.fitting import Fitted, fit
from envbuild.adopt.framework import implied_pins, meant_release, training_framework
from envbuild.adopt.hints import read_hints
from envbuild.adopt.imports import Imports
from envbuild.adopt.layout import Origin, laid_out
from envbuild.adopt.tree import Tree
from envbuild.adopt.usage import Usage
from envbuild.errors import InputError
from envbuild.findings import Finding
from envbuild.host import Host
from envbuild.plan.describe import plan_for
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.request import Request, exact_pin, framework_of
from envbuild.profile.requirements_file import read_requirements
from envbuild.profile.write import Commented, Entry
from envbuild.versions import starts_with

# How long after a framework's release the packages around it have caught up.
_SETTLES_IN = datetime.timedelta(days=30)
_LONG_LIST = 20


@dataclass(frozen=True)
class Wishes:
    """From the command line."""

    host: Host
    framework: str | None = None
    python: str | None = None
    cuda: str | None = None
    as_of: datetime.date | None = None
    file: Path | None = None


@dataclass(frozen=True)
class Draft:
    findings: list[Finding]
    # None when nothing runs on the host.
    plan: Plan | None = None
    entries: list[Entry] = field(default_factory=list)


def stack_entries(request: Request, plan: Plan, reasons: dict[str, str]) -> list[Entry]:
    host, why = request.host, plan.reasons | reasons
    # Where nvidia-smi gave the capability of a card that the catalog lacks, the capability is what carries over.
    gpus = [gpu.name if cards[0].kind else cards[0].capability for gpu, cards in host.candidates.items()]
    target = {"gpu": gpus[0] if len(gpus) == 1 else gpus, "driver": host.driver} if host.is_known else None
    no_target = "No GPU is known, so this targets none. Add `target: {gpu: NAME, driver: VERSION}`."
    return [
        ("target", target, f"from {host.origin}" if target else no_target),
        ("framework", f"{plan.framework.name}=={plan.framework.version}", why["framework"]),
        ("python", plan.python, why["python"]),
        ("cuda", plan.cuda or "none", why.get("cuda", "")),
    ]


def draft_for(tree: Tree, origin: Origin, wishes: Wishes) -> Draft:
    path, declared = read_declared(tree, wishes.file)
    hints = read_hints(tree)
    modules, source = laid_out(tree, origin, read_modules(tree))
    usage = Usage(modules, hints.readme)
    spec = wishes.framework or training_framework(declared, usage)
    pins = implied_pins(declared) or hints.pins
    day, why_day = (
        (wishes.as_of, "as asked")
        if wishes.as_of
        else tree.date(path) or _undated([*declared.packages, *pins])
    )
    meant = meant_release(spec, declared, pins, usage, day)
    pythons = _asked(wishes.python, "--python") + declared.python + hints.python
    cudas = _asked(wishes.cuda, "--cuda") + declared.cuda + hints.cuda
    fitted = fit(meant, wishes.host, pythons + removals.python_bounds(usage), cudas)
    if not isinstance(fitted, Fitted):
        return Draft(fitted)
    stack, plan = fitted.stack, plan_for(fitted.request, fitted.stack)
    released = next(
        row.date for row in FRAMEWORKS[stack.framework].releases() if row.version == stack.version
    )
    if released > day:
        why_day = f"a month after {stack.framework} {stack.version}; the code is of {day}"
        day = min(released + _SETTLES_IN, datetime.date.today())
    found = packages.suited(declared, fitted)
    bounds, broken = removals.bounds(usage, stack, found)
    imports = Imports(usage, found.names | {line.text for line in declared.conda}, stack.framework)
    dates, smoke = packages.companion_dates(fitted, found, day), imports.for_smoke()
    listed: Entry = ("packages", list(dict.fromkeys(map(str, found.requirements))), f"from {path}")
    if path and not origin.git and not fitted.has_moved and _is_fit_to_name(tree.root / path, declared):
        listed = ("requirements", [origin.path_to(tree.root / path)], "")
    optional: list[Entry] = [
        ("package_dates", dates, f"these must be of {stack.framework} {stack.version}'s own time"),
        listed,
        ("constraints", [*(Commented(line.text, line.place) for line in declared.constraints), *bounds], ""),
        ("exclude", found.exclude, ""),
        ("indexes", found.indexes, ""),
        ("conda", [line.text for line in declared.conda], ""),
        packages.system_packages(found, declared),
        *source,
        ("smoke", {"imports": smoke} if smoke else {}, f"what {usage.entry} imports"),
    ]
    entries = [*stack_entries(fitted.request, plan, fitted.reasons), ("as_of", day, why_day)]
    findings = [*_remarks(fitted, wishes, path, usage), *broken, *fitted.choice.findings, *imports.findings()]
    return Draft(findings + declared.notes, plan, entries + [each for each in optional if each[1]])


def _is_fit_to_name(file: Path, declared: Declared) -> bool:
    """A long list that needs no change stays in its file."""
    if len(declared.packages) <= _LONG_LIST or any(note.cause == "line-changed" for note in declared.notes):
        return False
    with contextlib.suppress(InputError):
        lines = [Line(text, "") for text in read_requirements(file, "").packages]
        return [line.text for line in lines if line.is_for_linux] == [line.text for line in declared.packages]
    return False


def _asked(value: str | None, flag: str) -> list[Line]:
    return [Line(value, flag)] if value else []


def _undated(lines: list[Line]) -> tuple[datetime.date, str]:
    today, advice = datetime.date.today(), "there is no git history, so set this to the code's day"
    for line in lines:
        framework, pin = FRAMEWORKS.get(framework_of(line.requirement)), exact_pin(line.requirement.specifier)
        dates = (
            [row.date for row in framework.releases() if pin and row.version == pin.partition("+")[0]]
            if framework
            else []
        )
        if dates:
            # Late enough for the dependencies of the other pins, which may be newer than the framework.
            return min(dates[0] + datetime.timedelta(days=365), today), f"a year after {line.text}; {advice}"
    return today, advice


def _remarks(fitted: Fitted, wishes: Wishes, path: Path | None, usage: Usage) -> list[Finding]:
    found = []
    if fitted.has_moved:
        why = fitted.reasons["framework"].rstrip(".")
        message = f"Moved to {fitted.stack.framework} {fitted.stack.version}: {why}."
        found.append(
            Finding("framework-moved", "warning", message, "Check the code's results against the paper's.")
        )
    for name, asked, taken in (
        ("Python", wishes.python, fitted.stack.python),
        ("CUDA", wishes.cuda, fitted.stack.cuda),
    ):
        if asked and taken and not starts_with(taken, asked) and not starts_with(asked, taken):
            found.append(
                Finding(
                    "not-as-asked", "warning", f"{name} {asked} does not suit this stack, which has {taken}."
                )
            )
    if path is None:
        found.append(
            Finding("no-dependency-file", "warning", "No dependency file was found.", "Name one with --file.")
        )
    if unreadable := [str(at) for at, module in usage.modules.items() if not module.is_readable]:
        message = (
            f"Files that this Python cannot parse were not read: {len(unreadable)}, from {unreadable[0]} on."
        )
        found.append(Finding("file-unreadable", "info", message))
    return found
