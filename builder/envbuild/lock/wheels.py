"""Resolves a profile's Python packages for its plan, and sorts them into layers and extensions."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.core.errors import EnvbuildError
from envbuild.core.progress import Progress
from envbuild.core.versions import v
from envbuild.lock.built.description import Description
from envbuild.lock.built.extensions import ExtensionLocker
from envbuild.lock.built.prebuilt import find_prebuilt, is_usable
from envbuild.lock.built.sources import Source, Sources
from envbuild.lock.later_days import solve_with_later_days
from envbuild.lock.model import Extension, Layer, Lock, Wheel
from envbuild.lock.own_index import reach
from envbuild.lock.problem import Problem
from envbuild.lock.requirements import from_conda, own_packages, problem_for
from envbuild.lock.uv import NoMetadataError, Place, Resolved, UnresolvableError, locked_wheel, resolve
from envbuild.lock.wholeness import applies
from envbuild.machine.settings import Settings
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.package_needs import builds_for_other_cuda, library_wheels
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name

# nvidia-ml-py is a small monitor, which many loggers bring.
_CUDA = re.compile(r"nvidia-(?!ml-py)|cuda-toolkit")
# A resolver that backtracks can ask for one old sdist after another.
_MOST_SDISTS = 60


class Sandbox(Protocol):
    def describe(self, lock: Lock, source: Source, tools: list[Wheel] | None) -> Description:
        """Runs a setup script among the lock's packages and these tools; with None, among those that it declares."""


@dataclass(frozen=True)
class LockedPackages:
    wheels: list[Wheel]
    extensions: list[Extension]


def lock_packages(
    profile: Profile,
    draft: Lock,
    previous: Lock | None,
    sandbox: Sandbox,
    settings: Settings,
    progress: Progress,
) -> LockedPackages:
    with tempfile.TemporaryDirectory(prefix="envbuild-") as scratch:
        return _Locker(profile, draft, previous, sandbox, settings, progress, Path(scratch).resolve()).lock()


@contextmanager
def _about(name: str) -> Iterator[None]:
    """Adds to a failure the package whose source was being read."""
    try:
        yield
    except EnvbuildError as error:
        error.packages = (canonicalize_name(name), *error.packages)
        raise


def _has_machine_code(package: Resolved) -> bool:
    return any(not each.get("url", "").endswith("-any.whl") for each in package.get("wheels", []))


class _Locker:
    def __init__(
        self,
        profile: Profile,
        draft: Lock,
        previous: Lock | None,
        sandbox: Sandbox,
        settings: Settings,
        progress: Progress,
        folder: Path,
    ) -> None:
        self._profile, self._draft, self._previous, self._sandbox = profile, draft, previous, sandbox
        self._settings, self._progress, self._folder = settings, progress, folder
        self._earlier = previous.packages if previous else []
        self._problem = problem_for(profile, draft.plan, self._earlier)
        self._sources = Sources(profile, draft, self._earlier, self._describe, settings, progress)
        self._extensions = ExtensionLocker(profile, draft, settings, progress)
        framework, stack = FRAMEWORKS[draft.plan.framework.name], draft.plan.stack()
        self._own = framework.requirements(stack)
        index = framework.own_index(stack)
        is_supplied = index and index.package in {*from_conda(profile), *self._problem.places}
        self._own_index = None if is_supplied else index
        # Pages on this machine that uv reads in place of a package's index.
        self._local_pages: dict[str, Place] = {}

    def lock(self) -> LockedPackages:
        problem = self._problem
        self._reach_own_index()
        # Reading these may add overrides, for the URLs that they depend on in turn.
        stated, problem.overrides = problem.overrides, []
        problem.overrides[:0] = [self._readable(text) for text in stated]
        problem.requirements = [self._readable(text) for text in problem.requirements]
        for entry in self._profile.extensions:
            if not entry.package:
                problem.requirements.append(" @ ".join(self._stand_in(self._sources.of_extension(entry))))
        dated = {str(canonicalize_name(name)) for name in self._profile.package_dates}
        resolved = solve_with_later_days(problem, dated, self._solve)
        if self._own_index and not problem.stand_in:
            # What depends on the framework's build must come from the same index.
            strays = [name for name in self._companions() if name in resolved.keys() - problem.places.keys()]
            if strays:
                self._take_from_own_index(strays)
                resolved = self._solve(problem)
        return self._sorted_out(self._in_layers(self._with_undeclared_cuda(resolved)))

    def _with_undeclared_cuda(self, resolved: dict[str, Resolved]) -> dict[str, Resolved]:
        """Solve again if a package needs CUDA libraries that nothing brings, or brings a build for another CUDA."""
        problem, plan = self._problem, self._draft.plan
        versions = {name: package["version"] for name, package in resolved.items() if "version" in package}
        listed = set(map(requirement_name, self._profile.packages))
        replaced = builds_for_other_cuda(plan, versions.keys() - listed)
        added = [f"{variant}=={versions[name]}" for name, variant in replaced.items()]
        added += library_wheels(
            plan, versions | {variant: versions[name] for name, variant in replaced.items()}
        )
        if not added:
            return resolved
        problem.requirements += added
        problem.excluded += replaced
        problem.undated.update(replaced.values())
        problem.preferred = versions
        return self._solve(problem)

    def _companions(self) -> list[str]:
        """Return the packages that must come from the framework's own index, which has no sources to compile."""
        names = self._own_index.companions if self._own_index else ()
        return [name for name in names if not self._sources.has_build_variables(name)]

    def _reach_own_index(self) -> None:
        index = self._own_index
        if index is None:
            return
        wheels = reach(index, self._settings)
        if wheels is None:
            self._problem.stand_in = index
            return
        named = set(map(requirement_name, own_packages(self._profile, self._draft.plan)))
        self._take_from_own_index([index.package, *named.intersection(self._companions())])
        # The same version has another file for another Python or processor.
        is_same_plan = self._previous and self._previous.plan_inputs == self._draft.plan_inputs
        earlier = self._earlier if is_same_plan else []
        if page := wheels.page_with_hashes(earlier, self._folder, self._settings, self._progress):
            self._local_pages[index.package] = page

    def _take_from_own_index(self, names: list[str]) -> None:
        assert self._own_index is not None
        self._problem.places |= dict.fromkeys(names, Place(self._own_index.url, self._own_index.is_flat))
        self._problem.requirements += names
        self._problem.undated.update(names)

    def _solve(self, problem: Problem) -> dict[str, Resolved]:
        """Tells uv the requirements of each source that it cannot read, until it has an answer."""
        asked: list[tuple[str, str | None, str | None]] = []
        while True:
            places = {
                name: replace(at, url=self._settings.mirrored(at.url)) for name, at in problem.places.items()
            }
            arguments = replace(problem, places=places | self._local_pages).write(self._folder)
            try:
                return {
                    each["name"]: each
                    for each in resolve(arguments, self._folder, self._settings, self._progress)
                }
            except NoMetadataError as wanted:
                if (wanted.name, wanted.version, wanted.url) in asked or len(asked) > _MOST_SDISTS:
                    raise
                asked.append((wanted.name, wanted.version, wanted.url))
                with _about(wanted.name):
                    self._learn(canonicalize_name(wanted.name), wanted.version, wanted.url)
            except UnresolvableError as error:
                if ours := [each for each in problem.bounds if requirement_name(each) in error.packages]:
                    error.fix += f" The plan adds {', '.join(ours)}; `envbuild show` says why."
                raise

    def _learn(self, name: str, version: str | None, url: str | None) -> None:
        if url:
            self._take_from_url(Requirement(f"{name} @ {url}"))
            return
        place = self._problem.places.get(name)
        at = {"find_links" if place.is_flat else "index": place.url} if place else {}
        source = self._sources.of_index(Wheel(name=name, version=version).model_copy(update=at))
        described = self._with_readable_requirements(self._sources.description(source))
        self._problem.described.append(replace(described, name=name, version=version or "0"))

    def _readable(self, text: str) -> str:
        """A URL of a source becomes that of a stand-in, so that neither uv nor the image needs git or a login."""
        requirement = Requirement(text)
        if not requirement.url or requirement.url.partition("#")[0].endswith(".whl"):
            return text
        if not applies(requirement, self._draft.plan):
            requirement.url = None
        else:
            with _about(requirement.name):
                requirement.name, requirement.url = self._stand_in(self._sources.of_url(requirement))
        return str(requirement)

    def _stand_in(self, source: Source) -> tuple[str, str]:
        description = self._sources.description(source)
        # First without its requirements, which may lead back to it.
        self._sources.stand_in(source, description, self._folder)
        return self._sources.stand_in(source, self._with_readable_requirements(description), self._folder)

    def _with_readable_requirements(self, description: Description) -> Description:
        requires = []
        for each in map(Requirement, description.requires):
            if each.url and applies(each, self._draft.plan):
                each.name, each.url = self._take_from_url(each), None
            requires.append(str(each))
        return replace(description, requires=requires)

    def _take_from_url(self, requirement: Requirement) -> str:
        """For a package's own dependency on a URL, where the profile's word on that package wins. Returns its name."""
        name = canonicalize_name(requirement.name)
        if name in self._sources.direct or name in map(canonicalize_name, self._problem.excluded):
            return name
        stated = (*self._profile.overrides, *self._profile.packages)
        own = next((text for text in stated if requirement_name(text) == name), None)
        override = self._readable(own or f"{name} @ {requirement.url}")
        self._problem.overrides.append(override)
        return requirement_name(override)

    def _describe(self, source: Source) -> Description:
        if not source.is_extension:
            return self._sandbox.describe(self._draft, source, None)
        framework = self._draft.plan.framework.name
        needs_framework = framework in {*source.files.imports, *(each.name for each in source.files.tools)}
        alone = replace(self._problem, requirements=self._own, overrides=[])
        wheels = self._in_layers(self._solve(alone), is_framework_alone=True) if needs_framework else []
        tools = self._extensions.tools(source, wheels, [])
        return self._sandbox.describe(self._draft.model_copy(update={"wheels": wheels}), source, tools)

    def _in_layers(self, resolved: dict[str, Resolved], is_framework_alone: bool = False) -> list[Wheel]:
        versions = {name: each["version"] for name, each in resolved.items() if "version" in each}
        shared = {wheel.name: wheel.version for wheel in self._earlier if wheel.layer != "packages"}
        if is_framework_alone:
            needed = set(resolved)
        elif shared and shared.items() <= versions.items():
            # The same versions of the framework need the same, and a second solve takes as long as the first.
            needed = set(shared)
        else:
            needed = set(self._solve(replace(self._problem, requirements=self._own, preferred=versions)))
        return [
            self._wheel(each).model_copy(update={"layer": self._layer(name, needed)})
            for name, each in resolved.items()
        ]

    def _layer(self, name: str, needed: set[str]) -> Layer:
        if _CUDA.match(name):
            return "cuda"
        if name in map(requirement_name, self._own):
            return "framework"
        # link-cuda patches old releases of Triton, and runs before the profile's packages are installed.
        return "dependencies" if name in needed or name == "triton" else "packages"

    def _wheel(self, package: Resolved) -> Wheel:
        name, index = package["name"], self._problem.stand_in
        if name in self._sources.direct:
            return self._sources.direct[name].package
        if index and name in (index.package, *self._companions()):
            version = index.version_of(name, package["version"])
            return Wheel(name=name, version=version, url=index.url_of(name, version), no_hash=True)
        if self._sources.is_compiled_by_choice(name) and "sdist" in package and _has_machine_code(package):
            package = {key: value for key, value in package.items() if key != "wheels"}
        return locked_wheel(package, self._problem.places.get(name), self._settings)

    def _sorted_out(self, wheels: list[Wheel]) -> LockedPackages:
        """What must be compiled leaves the list of wheels, unless its makers have compiled it."""
        found = LockedPackages([], [])
        for wheel in wheels:
            source = self._sources.direct.get(wheel.name)
            if source is None and wheel.sdist and wheel.layer == "packages":
                source = self._sources.of_index(wheel)
            if source and source.is_extension and wheel.layer == "packages":
                made = self._compiled(source, wheels)
                if isinstance(made, Wheel):
                    found.wheels.append(made)
                else:
                    found.extensions.append(made)
            else:
                found.wheels.append(wheel)
        return found

    def _compiled(self, source: Source, wheels: list[Wheel]) -> Wheel | Extension:
        package, previous = source.package, self._previous
        same_plan = previous if previous and previous.plan_inputs == self._draft.plan_inputs else None
        compiled = (each for each in same_plan.extensions) if same_plan else ()
        earlier = next((each for each in compiled if each.package.name == package.name), None)
        # The makers' wheel is of the release as they publish it, with no variables or changes of the user's.
        if package.git or package.url or source.path or source.env:
            return self._extensions.extension(source, wheels, earlier, "not-offered")
        for wheel in same_plan.wheels if same_plan else ():
            is_same_release = (wheel.name, v(wheel.version or "0").public) == (package.name, package.version)
            if (
                wheel.prebuilt
                and is_same_release
                and is_usable(wheel.name, wheel.version or "0", self._draft.plan)
            ):
                return wheel.model_copy(update={"addition": 0})
        if earlier and earlier.package == package:
            return self._extensions.extension(source, wheels, earlier, earlier.prebuilt)
        found = find_prebuilt(
            package.name, package.version or "0", self._draft.plan, self._settings, self._progress
        )
        return (
            found if isinstance(found, Wheel) else self._extensions.extension(source, wheels, earlier, found)
        )
