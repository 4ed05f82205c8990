"""Moves an existing profile to another GPU or driver, and changes as little of it as that machine needs."""

import contextlib
import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.specifiers import SpecifierSet

from envbuild import catalog
from envbuild.adopt import bounds
from envbuild.adopt.dates import Dated, profile_date
from envbuild.adopt.options import InitOptions
from envbuild.adopt.release import IntendedRelease
from envbuild.adopt.stack import FittedStack, fit_stack
from envbuild.commands import move_pins
from envbuild.core.errors import EnvbuildError, InputError
from envbuild.core.findings import Finding
from envbuild.core.remedies import EditableProfile, Remedy, SetKey, in_yaml
from envbuild.core.versions import minor, starts_with
from envbuild.engine.tools import Tools
from envbuild.environment.locking import update_lock
from envbuild.environment.trial import Trial
from envbuild.host import Host
from envbuild.index.client import Index
from envbuild.lock import git
from envbuild.lock.own_index import reach
from envbuild.lock.uv import UnresolvableError
from envbuild.plan import advice
from envbuild.plan.choose import choose
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import Request, request_for
from envbuild.plan.stack import Stack
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.project_lock.of_profile import read_for
from envbuild.profile.schema import Profile
from envbuild.profile.yaml_text import YamlText
from envbuild.repair.loop import Change
from envbuild.repair.releases import Releases
from envbuild.usercode.code import read_modules
from envbuild.usercode.lines import Hint
from envbuild.usercode.search_path import Catalogue
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import Usage

# Each of these costs one run of the resolver.
_MOST_CONFLICTS = 15


@dataclass(frozen=True, kw_only=True)
class _SetGpus(SetKey):
    """Sets a key to a list of GPUs. `value` holds the same names as text."""

    names: tuple[str, ...]

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        profile.put(self.key, list(self.names), why)

    @property
    def profile_line(self) -> str:
        return f"target: {{gpu: {in_yaml(list(self.names))}}}"


@dataclass
class _Move:
    """A trial, with the changes that have been made to it so far."""

    trial: Trial
    changes: list[Change] = field(default_factory=list)
    profile: Profile = field(init=False)

    def __post_init__(self) -> None:
        self.profile = self.trial.project().loaded.profile

    def make(self, change: Change) -> bool:
        """Apply a change, and return whether it altered the profile."""
        editor = ProfileEditor(self.trial.text, self.profile)
        for remedy in change.remedies:
            remedy.apply(editor, change.why)
        trial = self.trial.edited(editor.text)
        profile = trial.project().loaded.profile
        if profile == self.profile:
            return False
        self.trial = trial
        self.profile = profile
        self.changes.append(change)
        return True

    def set(self, key: str, value: object, why: str) -> None:
        self.make(Change((SetKey(str(value), key=key),), why))


def moved_to(trial: Trial, host: Host, tools: Tools) -> tuple[Trial, list[Change]]:
    """Return the trial with a profile that suits the host, and the changes that led there.

    A GPU or driver that the host leaves out stays as the profile has it. The trial holds the new lock, unless
    locking failed for a reason that no pin explains; that is left to the repair loop.
    """
    old = trial.project().main_plan.stack()
    move = _Move(trial)
    _set_target(move, host)
    if not old.is_known:
        # The catalog cannot tell what a release that is newer than itself needs.
        return move.trial, move.changes
    limits = bounds.of_removed_apis(_usage(move.profile, tools))
    fitted = _fit(old, move.profile, limits, tools)
    new = fitted.stack
    _set_framework(move, old, fitted)
    _set_cuda(move, old, new)
    if new.version == old.version and minor(new.python) == minor(old.python):
        return move.trial, move.changes
    written = move.profile.as_of
    if written:
        _set_date(move, written, new, tools)
    for change in move_pins.known_obstacles(move.profile, old, new):
        move.make(change)
    locked = _project_versions(trial, old)
    for change in move_pins.dates_and_bounds(move.profile, new, written, limits, locked):
        move.make(change)
    releases = Releases(Index(tools.settings), move.profile, move.trial.project().main_plan)
    for change in move_pins.without_wheels(releases) if minor(new.python) != minor(old.python) else ():
        move.make(change)
    move = _locked(move, tools) or move
    return move.trial, move.changes


def _project_versions(trial: Trial, old: Stack) -> dict[str, str]:
    """Return the versions in the project's own lock. For one in a git source, envbuild's lock has them."""
    project = trial.project()
    entry = project.profile.project_lock
    if entry and entry.path:
        return read_for(project.profile, entry.path).versions_for(old.python)
    return project.own_lock.versions if entry and project.own_lock else {}


def _set_target(move: _Move, host: Host) -> None:
    _refuse_any(advice.of_host(host))
    origin = host.origin or "the command line"
    # A card that the catalog lacks is written as the compute capability that nvidia-smi reported.
    names = [gpu.name if cards[0].kind else cards[0].capability for gpu, cards in host.candidates.items()]
    if names:
        remedy: Remedy = SetKey(names[0], key="target.gpu")
        if len(names) > 1:
            remedy = _SetGpus(", ".join(names), key="target.gpu", names=tuple(names))
        move.make(Change((remedy,), f"the GPU is from {origin}"))
    if host.driver:
        move.set("target.driver", host.driver, f"the driver is from {origin}")
    if host.platform and host.platform is not request_for(move.profile).platform:
        move.set("platform", host.platform.value, "the new machine's")
    _refuse_any(advice.of_host(request_for(move.profile).host))


def _refuse_any(findings: list[Finding]) -> None:
    for finding in findings:
        if finding.blocks or finding.inconclusive:
            raise InputError(finding.message.rstrip("."), finding.fix)


def _usage(profile: Profile, tools: Tools) -> Usage:
    modules = {}
    for source in profile.source:
        folder = source.path or git.working_tree(
            git.pin(source.git or "", source.rev, profile.as_of, tools.settings), tools.settings
        )
        tree = Tree(folder.resolve())
        for path, module in read_modules(tree, (path for path in tree.files if path.suffix == ".py")).items():
            modules[source.into / path] = module
    entry = Path(profile.smoke.entry or "")
    return Usage(Catalogue(modules), entry if entry in modules else None)


def _fit(old: Stack, profile: Profile, limits: list[bounds.Limit], tools: Tools) -> FittedStack:
    """Choose the stack as `init` does, and from PyPI if it needs a new build from an index that is unreachable."""
    usable = SpecifierSet(",".join(str(limit.versions) for limit in limits if limit.name == old.framework))
    intended = IntendedRelease(
        Request(old.framework, binary=request_for(profile).binary),
        old.version,
        "the profile's",
        usable=usable,
    )
    pythons = [Hint(minor(old.python), "the profile")]
    cudas = [Hint(old.cuda, "the profile")] if old.cuda else []

    def fit(pypi_only: bool) -> FittedStack:
        options = InitOptions(
            request_for(profile).host, pypi_only=pypi_only, platform=profile.platform, will_port=True
        )
        fitted = fit_stack(intended, options, pythons, cudas, profile.compilers)
        if not isinstance(fitted, FittedStack):
            raise InputError(fitted[0].message.rstrip("."), fitted[0].fix)
        return fitted

    fitted = fit(pypi_only=False)
    is_new = (fitted.stack.version, fitted.stack.build) != (old.version, old.build)
    index = FRAMEWORKS[old.framework].own_index(fitted.stack)
    return fit(pypi_only=True) if is_new and index and not reach(index, tools.settings) else fitted


def _set_framework(move: _Move, old: Stack, fitted: FittedStack) -> None:
    new = fitted.stack
    is_same_build = (new.version, new.build) == (old.version, old.build)
    if not (is_same_build and _planned_version(move.profile) == new.version):
        why = fitted.reasons["framework"] if fitted.has_moved else "the release that the profile had"
        move.set("framework", f"{new.framework}=={new.version}", why)
    # This comes second, since a project's lock adds its jaxlib to the profile until `framework` has moved.
    if not is_same_build:
        for change in move_pins.of_the_framework(move.profile, is_moved=new.version != old.version):
            move.make(change)
    is_same_python = minor(new.python) == minor(old.python)
    # Without `python`, the planner would take the new release's usual one, which is further from the pins.
    if not is_same_python or (fitted.has_moved and not move.profile.python):
        move.set(
            "python", new.python, f"the nearest to {minor(old.python)} that {new.release} has wheels for"
        )


def _planned_version(profile: Profile) -> str | None:
    """Return the release that the planner takes for the profile, if it fits the target."""
    with contextlib.suppress(InputError):
        if (choice := choose(request_for(profile))).fits:
            return choice.stack.version
    return None


def _set_cuda(move: _Move, old: Stack, new: Stack) -> None:
    """Change the keys that hold the profile to its old CUDA. Those that it leaves open stay open."""
    why = f"for {new.release} on {request_for(move.profile).host}"
    is_other_cuda = new.cuda != old.cuda
    for key, value, is_stale in _cuda_keys(move, old, new):
        if (is_other_cuda and is_stale) or _planned_version(move.profile) != new.version:
            move.set(key, value, why)
    _refuse_any(
        [finding for finding in choose(request_for(move.profile)).findings if finding.severity == "error"]
    )


def _cuda_keys(move: _Move, old: Stack, new: Stack) -> Iterator[tuple[str, str | None, bool]]:
    """Yield each key that may be in the way, its new value, and whether another CUDA always outdates it."""
    cuda = move.profile.cuda
    base = move.profile.base_image
    if cuda.origin == "none" or (cuda.version and not starts_with(new.cuda or "", cuda.version)):
        is_plain = cuda.origin in (None, "none") and not cuda.cudnn
        yield "cuda" if is_plain else "cuda.version", new.cuda, True
    if cuda.cudnn:
        yield "cuda.cudnn", new.cudnn, True
    if base and catalog.image_tag(base):
        yield "base_image", new.base_image, True
    elif base and old.origin == "image":
        # The user's own image holds the old CUDA, so the new one must come from elsewhere.
        yield "cuda.from", "conda" if new.origin == "image" else new.origin, True
        return
    if move.profile.cuda.origin:
        yield "cuda.from", new.origin, move.profile.cuda.origin == "none"


def _set_date(move: _Move, written: datetime.date, new: Stack, tools: Tools) -> None:
    date, why = profile_date(Dated(written, ""), new)
    if date == written:
        return
    # A branch is checked out as of `as_of`, and the user's code must not change with it.
    for source in move.profile.source:
        if not source.git:
            continue
        commit = git.pin(source.git, source.rev, written, tools.settings).commit
        if commit == git.pin(source.git, source.rev, date, tools.settings).commit:
            continue
        if not isinstance(YamlText(move.trial.text).data.get("source"), dict):
            problem = (
                f"{new.release} needs a later `as_of`, which would also take later commits of {source.git}"
            )
            raise InputError(problem, f"Set `rev: {commit}` in that `source`, and run the command again.")
        move.set("source.rev", commit, f"the commit of {written}")
    move.set("as_of", date, why)


def _locked(start: _Move, tools: Tools) -> _Move | None:
    """Loosen the pins that the resolver blames, one at a time. Return None if that does not lead to a lock."""
    move = replace(start, changes=list(start.changes))
    for _ in range(_MOST_CONFLICTS):
        try:
            update_lock(move.trial.project(), tools)
        except UnresolvableError as error:
            if not any(map(move.make, move_pins.blamed(error, move.profile))):
                return None
        except EnvbuildError:
            return None
        else:
            return move
    return None
