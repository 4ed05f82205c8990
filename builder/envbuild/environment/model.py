"""The `Environment`, which holds everything that determines one image."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.core.findings import Finding
from envbuild.host import Host
from envbuild.lock.flaws import flaws_of, move_findings, slow_compiles
from envbuild.lock.model import Lock
from envbuild.plan.model import Plan
from envbuild.profile.load import LoadedProfile
from envbuild.profile.schema import Profile
from envbuild.render.own_files import OwnFiles, own_files
from envbuild.render.recipe import image_tag, recipe_for
from envbuild.render.steps import Recipe


@dataclass(frozen=True)
class Environment:
    # The profile as it is written in its files.
    loaded: LoadedProfile
    # The same profile, with flags such as --cpu applied.
    profile: Profile
    target: Host
    lock: Lock
    lock_path: Path

    @property
    def name(self) -> str:
        return self.loaded.name

    @property
    def reference(self) -> str:
        """Return the name or path that selects this profile on the command line."""
        return self.loaded.reference

    @property
    def plan(self) -> Plan:
        return self.lock.plan

    @property
    def project_key(self) -> str:
        """Return a digest of the project's location, because two projects may have the same name."""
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

    def lock_findings(self) -> list[Finding]:
        return [*flaws_of(self.lock, self.profile), *slow_compiles(self.lock), *move_findings(self.lock)]


def in_registry(tag: str, repository: str) -> str:
    """Return the full reference under which a local image is pushed to a registry's repository."""
    return f"{repository}:{tag.removeprefix('envbuild/').replace(':', '-')}"
