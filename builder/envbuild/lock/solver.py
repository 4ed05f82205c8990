"""Runs uv's resolver. When uv would have to build a package to learn its requirements, supplies them and retries."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from envbuild.core.errors import EnvbuildError
from envbuild.lock.built.description import Description
from envbuild.lock.built.sources import Source, Sources
from envbuild.lock.context import LockContext
from envbuild.lock.model import Wheel
from envbuild.lock.problem import Problem, write_stand_in
from envbuild.lock.uv import NoMetadataError, Place, Resolved, UnresolvableError, locked_wheel, resolve
from envbuild.plan.markers import applies
from envbuild.profile.values import requirement_name

# A resolver that backtracks can ask for one old sdist after another.
_MAX_SDISTS = 60


@dataclass(frozen=True)
class Solver:
    context: LockContext
    # Requirements read from sources are added to this problem. Its copies share its lists, and so see them too.
    problem: Problem
    sources: Sources
    folder: Path
    # Pages on this machine that uv reads in place of a package's index.
    local_pages: dict[str, Place] = field(default_factory=dict)
    # The sources that come from git, a URL or a folder, by their real names.
    direct: dict[str, Source] = field(default_factory=dict)

    # uv's results for overridden packages that have their own index, keyed by the text of the override.
    _placed: dict[str, Resolved] = field(default_factory=dict)

    def add_stand_ins(self) -> None:
        """Replace each git, URL or folder source with an empty wheel, so that uv needs no git or credentials for it."""
        problem = self.problem
        # Reading a source can append overrides, for the URL dependencies that the source itself has.
        overrides = problem.overrides
        problem.overrides = []
        problem.overrides[:0] = [self._with_stand_in(text) for text in overrides]
        problem.requirements = [self._with_stand_in(text) for text in problem.requirements]
        for entry in self.context.profile.extensions:
            if not entry.package:
                problem.requirements.append(" @ ".join(self._stand_in(self.sources.of_extension(entry))))

    def solve(self, problem: Problem) -> dict[str, Resolved]:
        settings = self.context.settings
        asked: list[tuple[str, str | None, str | None]] = []
        while True:
            places = {name: place.mirrored(settings) for name, place in problem.places.items()}
            local = replace(problem, places=places | self.local_pages)
            try:
                local.overrides = [self._tied_to_place(text, local) for text in problem.overrides]
                arguments = local.write(self.folder)
                resolved = resolve(arguments, self.folder, settings, self.context.progress)
                placed = {
                    entry["name"]: entry for text, entry in self._placed.items() if text in problem.overrides
                }
                return {package["name"]: placed.get(package["name"], package) for package in resolved}
            except NoMetadataError as missing:
                if (missing.name, missing.version, missing.url) in asked or len(asked) > _MAX_SDISTS:
                    raise
                asked.append((missing.name, missing.version, missing.url))
                with _attribute_errors_to(missing.name):
                    self._add_metadata(canonicalize_name(missing.name), missing.version, missing.url)
            except UnresolvableError as error:
                if bounds := [bound for bound in problem.bounds if requirement_name(bound) in error.packages]:
                    error.fix += f" The plan adds {', '.join(bounds)}; `envbuild show` says why."
                raise

    def _tied_to_place(self, override: str, problem: Problem) -> str:
        """Return the override with a direct file URL. Otherwise uv would ignore the package's index and use PyPI."""
        requirement = Requirement(override)
        name = canonicalize_name(requirement.name)
        if requirement.url or name not in problem.places or not applies(requirement, self.context.draft.plan):
            return override
        if override not in self._placed:
            alone = replace(
                problem, requirements=[override], constraints=[], bounds=[], overrides=[], excluded=[]
            )
            self._placed[override] = alone.solve(self.context.settings, self.context.progress, "--no-deps")[0]
        entry = self._placed[override]
        requirement.specifier = SpecifierSet()
        if wheels := entry.get("wheels"):
            sha256 = wheels[0].get("hashes", {}).get("sha256")
            requirement.url = wheels[0]["url"] + (f"#sha256={sha256}" if sha256 else "")
        else:
            package = locked_wheel(entry, self.problem.places[name], self.context.settings)
            requirement.url = self._stand_in(self.sources.of_index(package))[1]
        return str(requirement)

    def _add_metadata(self, name: str, version: str | None, url: str | None) -> None:
        if url:
            self._override_url(Requirement(f"{name} @ {url}"))
            return
        place = self.problem.places.get(name)
        origin = place.lock_fields if place else {}
        source = self.sources.of_index(Wheel(name=name, version=version).model_copy(update=origin))
        description = self._without_urls(self.sources.description(source))
        self.problem.described.append(replace(description, name=name, version=version or "0"))

    def _with_stand_in(self, text: str) -> str:
        requirement = Requirement(text)
        if not requirement.url or requirement.url.partition("#")[0].endswith(".whl"):
            return text
        if not applies(requirement, self.context.draft.plan):
            requirement.url = None
        else:
            with _attribute_errors_to(requirement.name):
                requirement.name, requirement.url = self._stand_in(self.sources.of_url(requirement))
        return str(requirement)

    def _stand_in(self, source: Source) -> tuple[str, str]:
        """Return the source's real name, and the URL of an empty wheel that has its requirements."""
        description = self.sources.description(source)
        package = source.package.model_copy(update={"name": description.name, "version": description.version})
        # The source is recorded first, since its requirements may lead back to it.
        self.direct[description.name] = replace(source, package=package)
        wheel = write_stand_in(self._without_urls(description), self.folder / "direct")
        return description.name, wheel.as_uri()

    def _without_urls(self, description: Description) -> Description:
        requirements = list(map(Requirement, description.requires))
        for requirement in requirements:
            if requirement.url and applies(requirement, self.context.draft.plan):
                requirement.name = self._override_url(requirement)
                requirement.url = None
        return replace(description, requires=list(map(str, requirements)))

    def _override_url(self, requirement: Requirement) -> str:
        """Turn a URL dependency into an override, and return the package's name. A profile entry takes precedence."""
        name = canonicalize_name(requirement.name)
        if name in self.direct or name in map(canonicalize_name, self.problem.excluded):
            return name
        entries = (*self.context.profile.overrides, *self.context.profile.packages)
        entry = next((text for text in entries if requirement_name(text) == name), None)
        override = self._with_stand_in(entry or f"{name} @ {requirement.url}")
        self.problem.overrides.append(override)
        return requirement_name(override)


@contextmanager
def _attribute_errors_to(name: str) -> Iterator[None]:
    """Add the package's name to the `packages` of any EnvbuildError that the block raises."""
    try:
        yield
    except EnvbuildError as error:
        error.packages = (canonicalize_name(name), *error.packages)
        raise
