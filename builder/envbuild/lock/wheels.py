"""Locks a profile's Python packages for its plan."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from packaging.utils import canonicalize_name

from envbuild.core.versions import minor
from envbuild.index.client import Index
from envbuild.lock.built.description import Description
from envbuild.lock.built.extensions import build_tools, prebuilt_or_extension
from envbuild.lock.built.sources import Source, Sources
from envbuild.lock.context import LockContext
from envbuild.lock.layers import layer_of
from envbuild.lock.model import Extension, Lock, Wheel
from envbuild.lock.own_index import reach
from envbuild.lock.package_dates import solve_with_package_dates
from envbuild.lock.pinned_solve import solve_with_pins
from envbuild.lock.project_pins import ProjectPins
from envbuild.lock.requirements import from_conda, problem_for, profile_packages
from envbuild.lock.solver import Solver
from envbuild.lock.uv import Place, Resolved, locked_wheel
from envbuild.lock.wheel_gaps import next_with_wheel, raise_pins_without_wheels
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.package_needs import builds_for_other_cuda, library_wheels
from envbuild.profile.values import requirement_name


class Sandbox(Protocol):
    def describe(self, lock: Lock, source: Source, tools: list[Wheel] | None) -> Description:
        """Run a setup script with the lock's packages and `tools`. If `tools` is None, use its declared tools."""


class PackageLocker:
    def __init__(self, context: LockContext, project: ProjectPins, sandbox: Sandbox, folder: Path) -> None:
        self._context = context
        self._project = project
        self._sandbox = sandbox
        self._plan = plan = context.draft.plan
        self._previous = context.previous.packages if context.previous else []
        self._problem = problem_for(context.profile, plan, self._previous)
        self._problem.excluded += [package.name for package in context.draft.editables]
        self._sources = Sources(context, self._describe)
        self._solver = Solver(context, self._problem, self._sources, folder)
        framework = FRAMEWORKS[plan.framework.name]
        self._framework_pins = framework.requirements(plan.stack())
        index = framework.own_index(plan.stack())
        is_supplied = index and index.package in {*from_conda(context.profile), *self._problem.places}
        self._own_index = None if is_supplied else index
        # Companions such as torchvision come from the framework's index too. Those that are compiled from source do
        # not, because that index has no sdists.
        companions = self._own_index.companions if self._own_index else ()
        self._companions = [name for name in companions if not self._sources.has_build_variables(name)]

    def lock(self) -> tuple[list[Wheel], list[Extension]]:
        problem = self._problem
        self._reach_own_index()
        own_index = self._own_index.url if self._own_index and not problem.stand_in else None
        self._project.apply_to(problem, own_index)
        index = Index(self._context.settings)
        raise_pins_without_wheels(self._project, problem, index)
        self._solver.add_stand_ins()
        dated = {str(canonicalize_name(name)) for name in self._context.profile.package_dates}
        solve = partial(solve_with_package_dates, names=dated, solve=self._solver.solve)
        resolved = solve_with_pins(problem, self._project, solve)
        # A companion that is only an indirect dependency was resolved from the default index, so resolve it again.
        misplaced = [name for name in self._companions if name in resolved.keys() - problem.places.keys()]
        if misplaced and not problem.stand_in:
            self._take_from_own_index(misplaced)
            resolved = self._solver.solve(problem)
        resolved = self._with_undeclared_cuda(resolved)
        wheels = self._in_layers(resolved, self._framework_dependencies(_versions(resolved)))
        self._report_wheel_gaps(wheels, index)
        packages = [self._wheel_or_extension(wheel, wheels) for wheel in wheels]
        extensions = [package for package in packages if isinstance(package, Extension)]
        return [package for package in packages if isinstance(package, Wheel)], extensions

    def _report_wheel_gaps(self, wheels: list[Wheel], index: Index) -> None:
        for wheel in wheels:
            is_from_pypi = wheel.sdist and not (wheel.index or wheel.find_links or wheel.url or wheel.git)
            if is_from_pypi and (
                later := next_with_wheel(wheel.name, wheel.version or "0", self._plan, index)
            ):
                self._context.progress.result(
                    f"{wheel.name} {wheel.version} has no wheel for Python {minor(self._plan.python)}, so the build "
                    f"will compile it. To avoid that, run `envbuild add {wheel.name}=={later}`."
                )

    def _reach_own_index(self) -> None:
        context = self._context
        index = self._own_index
        files = reach(index, context.settings) if index else None
        if index is None or files is None:
            self._problem.stand_in = index
            return
        listed = set(map(requirement_name, profile_packages(context.profile, self._plan)))
        self._take_from_own_index([index.package, *listed.intersection(self._companions)])
        if page := files.page_with_hashes(context, self._solver.folder):
            self._solver.local_pages[index.package] = page

    def _take_from_own_index(self, names: list[str]) -> None:
        assert self._own_index is not None
        self._problem.places |= dict.fromkeys(names, Place(self._own_index.url, self._own_index.is_flat))
        self._problem.requirements += names
        self._problem.undated.update(names)

    def _with_undeclared_cuda(self, resolved: dict[str, Resolved]) -> dict[str, Resolved]:
        """Resolve again if a package needs undeclared CUDA libraries, or depends on a build for another CUDA."""
        versions = _versions(resolved)
        listed = set(map(requirement_name, self._context.profile.packages))
        replaced = builds_for_other_cuda(self._plan, versions.keys() - listed)
        variants = {variant: versions[name] for name, variant in replaced.items()}
        added = [f"{variant}=={version}" for variant, version in variants.items()]
        added += library_wheels(self._plan, versions | variants)
        if not added:
            return resolved
        self._problem.requirements += added
        self._problem.excluded += replaced
        self._problem.undated.update(variants)
        self._problem.preferred = versions
        return self._solver.solve(self._problem)

    def _describe(self, source: Source) -> Description:
        draft = self._context.draft
        if not source.is_extension:
            return self._sandbox.describe(draft, source, None)
        wheels = []
        if self._plan.framework.name in {*source.files.imports, *(tool.name for tool in source.files.tools)}:
            problem = replace(self._problem, requirements=self._framework_pins, overrides=[])
            framework = self._solver.solve(problem)
            wheels = self._in_layers(framework, set(framework))
        tools = build_tools(self._context, source, wheels, [])
        return self._sandbox.describe(draft.model_copy(update={"wheels": wheels}), source, tools)

    def _framework_dependencies(self, versions: dict[str, str]) -> set[str]:
        shared = {wheel.name: wheel.version for wheel in self._previous if wheel.layer != "packages"}
        if shared and shared.items() <= versions.items():
            # Reuse the previous lock's answer if those versions are unchanged, since resolving again is slow.
            return set(shared)
        problem = replace(self._problem, requirements=self._framework_pins, preferred=versions)
        return set(self._solver.solve(problem))

    def _in_layers(self, resolved: dict[str, Resolved], dependencies: set[str]) -> list[Wheel]:
        framework = set(map(requirement_name, self._framework_pins))
        return [
            self._wheel(name, package).model_copy(update={"layer": layer_of(name, framework, dependencies)})
            for name, package in resolved.items()
        ]

    def _wheel(self, name: str, package: Resolved) -> Wheel:
        if name in self._solver.direct:
            return self._solver.direct[name].package
        if (index := self._problem.stand_in) and name in (index.package, *self._companions):
            version = index.version_of(name, package["version"])
            return Wheel(name=name, version=version, url=index.url_of(name, version), no_hash=True)
        is_native = any(not file.get("url", "").endswith("-any.whl") for file in package.get("wheels", []))
        if is_native and "sdist" in package and self._sources.is_compiled_by_choice(name):
            package = package | {"wheels": []}
        return locked_wheel(package, self._problem.places.get(name), self._context.settings)

    def _wheel_or_extension(self, wheel: Wheel, wheels: list[Wheel]) -> Wheel | Extension:
        source = self._solver.direct.get(wheel.name)
        if wheel.layer != "packages" or not (source or wheel.sdist):
            return wheel
        source = source or self._sources.of_index(wheel)
        return prebuilt_or_extension(self._context, source, wheels) if source.is_extension else wheel


def _versions(resolved: dict[str, Resolved]) -> dict[str, str]:
    return {name: package["version"] for name, package in resolved.items() if "version" in package}
