"""Brings a profile's lock up to date, and does nothing when it already is."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from envbuild.digests import digest
from envbuild.errors import InputError
from envbuild.findings import Finding
from envbuild.lock import model
from envbuild.lock.changes import Change, changes_between, versions_in
from envbuild.lock.flaws import flaws_of, slow_compiles
from envbuild.lock.model import Lock
from envbuild.lock.resolve import resolve
from envbuild.lock.store import write_lock
from envbuild.plan.model import Plan
from envbuild.profile.load import LoadedProfile
from envbuild.profile.schema import Profile
from envbuild.render.own_files import OwnFiles, own_files
from envbuild.render.recipe import image_tag, recipe_for
from envbuild.render.steps import Recipe
from envbuild.workflow.project import Project
from envbuild.workflow.sandbox import Sandbox
from envbuild.workflow.tools import Tools


@dataclass(frozen=True)
class LockPolicy:
    # Refuse a lock that is missing or stale.
    frozen: bool = False
    # Start afresh.
    upgrade: bool = False
    # Resolve again a lock that lacks hashes or has other flaws.
    complete: bool = False
    # Packages that may leave their locked versions.
    upgraded: frozenset[str] = frozenset()
    # Whether what moved is shown as progress. A command whose result it is prints it itself.
    announces: bool = True
    # False leaves the profile's own lock as it is on disk.
    writes: bool = True


@dataclass(frozen=True)
class Locked:
    # As its files state it. `profile` also holds the variant's flags.
    loaded: LoadedProfile
    profile: Profile
    lock: Lock
    path: Path
    changed: bool
    # Against the lock that this one replaced.
    changes: list[Change] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.loaded.name

    @property
    def reference(self) -> str:
        return self.loaded.reference

    @property
    def project_key(self) -> str:
        """Return a digest of where the project is, since two projects may well have one name."""
        path = self.loaded.path.absolute()
        folder = Path.cwd() if self.loaded.is_shipped else path.parent
        return digest([str(folder.resolve()), path.name])

    @cached_property
    def own_files(self) -> OwnFiles:
        archives = [Path(f"{self.name}{suffix}") for suffix in (".tar", ".tar.gz")]
        profiles = [document.path for document in self.loaded.documents]
        return own_files(self.profile, self.lock, [*profiles, *archives])

    @cached_property
    def recipe(self) -> Recipe:
        return recipe_for(self.name, self.profile, self.lock)

    @cached_property
    def tag(self) -> str:
        return image_tag(self.name, self.profile, self.own_files.files)

    def in_registry(self, repository: str) -> str:
        return in_registry(self.tag, repository)

    def findings(self) -> list[Finding]:
        return [*flaws_of(self.lock, self.profile), *slow_compiles(self.lock)]


def in_registry(tag: str, repository: str) -> str:
    return f"{repository}:{tag.removeprefix('envbuild/').replace(':', '-')}"


def locked(project: Project, tools: Tools, policy: LockPolicy | None = None) -> Locked:
    locker = _Locker(project, tools, policy or LockPolicy())
    main = locker.main()
    for change in main.changes if locker.policy.announces else ():
        tools.progress.result(str(change))
    return replace(locker.variant(main), changes=main.changes) if project.variant else main


@dataclass(frozen=True)
class _Locker:
    project: Project
    tools: Tools
    policy: LockPolicy

    def main(self) -> Locked:
        project, profile, own = self.project, self.project.profile, self.project.own_lock
        if own and self._holds(own, profile):
            return self._locked(profile, own, project.own_lock_path, changed=False)
        if self.policy.frozen:
            raise InputError(
                f"{project.lock_path} {'is stale: the profile has changed' if own else 'does not exist'}",
                f"Run `{project.lock_command}`, or leave out --locked.",
            )
        previous = None if self.policy.upgrade else project.nearest_lock
        previous = previous and previous.without_versions_of(self.policy.upgraded)
        plan = project.plan_of(profile, None) if self.policy.upgrade else project.main_plan
        # A variant is often asked for because the profile's own base cannot be had.
        used = project.plan_of(project.variant.of(profile, plan), None) if project.variant else plan
        project.require_published(used)
        lock = self._resolve(profile, plan, previous, used.base_image)
        # A lock keeps its format for as long as its content stays.
        if own and not self.policy.upgrade and lock.model_copy(update={"format": own.format}) == own:
            lock = own
        if lock != own and self.policy.writes:
            project.store_lock(lock)
        changes = changes_between(versions_in(own), versions_in(lock)) if own else []
        return replace(
            self._locked(profile, lock, project.own_lock_path, changed=lock != own), changes=changes
        )

    def variant(self, main: Locked) -> Locked:
        profile = self.project.variant.of(main.profile, main.lock.plan)
        path, cached = self.project.variant_lock(profile, main.lock)
        if cached and self._holds(cached, profile):
            return self._locked(profile, cached, path, main.changed)
        plan = self.project.variant_plan(profile, main.lock.plan, None)
        lock = self._resolve(profile, plan, main.lock, plan.base_image)
        if lock != cached:
            write_lock(path, lock)
        return self._locked(profile, lock, path, changed=lock != cached)

    def _holds(self, lock: Lock, profile: Profile) -> bool:
        if self.policy.upgrade or self.policy.upgraded or lock.inputs != model.inputs(profile):
            return False
        return not (self.policy.complete and flaws_of(lock, profile))

    def _resolve(self, profile: Profile, plan: Plan, previous: Lock | None, base_image: str) -> Lock:
        self.project.require_published(plan)
        tools = self.tools
        sandbox = Sandbox(profile, base_image, tools)
        return resolve(profile, plan, previous, tools.settings, tools.progress, sandbox)

    def _locked(self, profile: Profile, lock: Lock, path: Path, changed: bool) -> Locked:
        return Locked(self.project.loaded, profile, lock, path, changed)
