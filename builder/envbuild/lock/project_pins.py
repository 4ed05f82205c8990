"""Decides which pins of a project's own lock (such as uv.lock) to keep, and records why others are dropped."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

import rattler
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.core.versions import minor, v
from envbuild.lock.problem import Problem
from envbuild.lock.public_indexes import is_pypi
from envbuild.lock.requirements import from_conda, is_cuda_package
from envbuild.lock.uv import Place
from envbuild.machine.settings import JAX_INDEX, TORCH_INDEX
from envbuild.plan.candidates import cudnn_ceiling
from envbuild.plan.companions import companion_bounds
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.model import Plan
from envbuild.plan.request import framework_of, names_framework, request_for
from envbuild.profile.load import conda_name
from envbuild.profile.project_lock import pixi
from envbuild.profile.project_lock.model import LockedPackage, ProjectLock
from envbuild.profile.project_lock.of_profile import locked_release, read_for, selection_of
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.source.folders import LocalFolders
from envbuild.usercode.lines import is_one_of


@dataclass
class ProjectPins:
    profile: Profile
    plan: Plan
    lock: ProjectLock
    path: Path
    # By package name: the pinned requirements that are kept, and the reason for each pin that is dropped.
    pins: dict[str, str] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, profile: Profile, plan: Plan, folders: LocalFolders) -> "ProjectPins":
        entry = profile.project_lock
        if entry is None:
            return cls(profile, plan, ProjectLock([]), Path())
        path = entry.path or folders.file(PurePosixPath(entry.in_checkout or ""))
        if path is None:
            problem = f"project_lock: the source has no file /src/{entry.in_checkout}"
            raise InputError(problem, "Correct `in_checkout`, which is relative to /src.")
        lock = read_for(profile, path, plan.platform)
        if not profile.python and minor(plan.python) not in lock.pythons:
            problem = f"{path} does not cover Python {minor(plan.python)}, which was chosen for the framework"
            raise InputError(problem, f"Set `python` in the profile, for example to {lock.pythons[0]}.")
        return cls(profile, plan, lock, path)

    @cached_property
    def packages(self) -> dict[str, LockedPackage]:
        return self.lock.for_python(self.plan.python)

    @cached_property
    def keeps_framework(self) -> bool:
        framework = self.plan.framework
        release = locked_release(self.packages, framework.name)
        return release is None or v(release) == v(framework.version)

    @property
    def keeps_stack(self) -> bool:
        return self.keeps_framework and minor(self.plan.python) in self.lock.pythons

    @cached_property
    def from_conda(self) -> dict[str, str]:
        """Return the specs of the Python packages to install from conda. Empty if Python or the framework differs."""
        packages = self.packages.values() if self.keeps_stack else ()
        return {
            package.name: package.conda
            for package in packages
            if package.conda and not self._is_framework(package.name) and not self._overruling_entry(package)
        }

    @property
    def conda_specs(self) -> list[str]:
        specs = [*self.lock.conda, *self.lock.conda_python, *self.from_conda.values()]
        if not self.keeps_stack:
            # Exact builds of libraries would rule out another Python, so only programs are kept.
            names = set(map(conda_name, self.lock.conda))
            specs = sorted(names.intersection(distributions.repositories().conda_programs))
        listed = set(map(conda_name, self.profile.conda))
        if self.profile.python and self.profile.python != minor(self.profile.python):
            listed |= {"python", "cpython", "python-gil"}
        return [spec for spec in specs if conda_name(spec) not in listed]

    @property
    def conda_records(self) -> list[rattler.RepoDataRecord]:
        specs = self.conda_specs
        return (
            pixi.records_of(self.path, selection_of(self.profile, self.plan.platform), specs) if specs else []
        )

    def apply_to(self, problem: Problem, own_index: str | None) -> None:
        """Work out the pins, and prepare the resolver's input for them.

        `own_index` is the framework's package index, if it is reachable.
        """
        problem.excluded += self.from_conda
        # If the profile adds a package from an unselected group or extra, prefer the project's locked version.
        unselected = self.lock.versions.keys() - self.packages.keys() - problem.dates.keys()
        problem.preferred |= {name: self.lock.versions[name] for name in unselected}
        required = set(map(requirement_name, [*problem.requirements, *problem.overrides]))
        left_out = [name for name in self.lock.overridden if name not in {*self.packages, *required}]
        problem.excluded += [name for name in left_out if not self._comes_with_framework(name)]
        for name, package in self.packages.items():
            if package.folder or name in self.from_conda:
                continue
            package = self._with_place(package, problem, own_index)
            if reason := self._reason_to_move(package, problem):
                self.reasons[name] = reason
                problem.requirements += [name] if self._stays_required(package) else []
            elif package.url:
                # As an override, the commit also wins over a branch that another package names.
                problem.requirements.append(name)
                problem.overrides.append(package.requirement)
            else:
                self._pin(package, problem)
        if self.keeps_framework:
            # The project is known to work with its pins, so they override the catalog's bounds, except on companions.
            companions = companion_bounds(self.plan)
            kept = [
                bound
                for bound in problem.bounds
                if bound in companions or requirement_name(bound) not in self.pins
            ]
            problem.bounds = kept

    def _comes_with_framework(self, name: str) -> bool:
        """Return whether the project leaves a package out only because its base image supplies the framework."""
        framework = self.plan.framework.name
        tied = distributions.repositories().frameworks[framework].tied
        is_supplied = locked_release(self.packages, framework) is None
        return is_supplied and (is_cuda_package(name) or is_one_of(name, tied))

    def _pin(self, package: LockedPackage, problem: Problem) -> None:
        name = package.name
        self.pins[name] = package.requirement
        problem.preferred |= {name: package.version} if package.version else {}
        # NVIDIA's wheels become overrides, since cuda-toolkit may pin other patch releases than the project does.
        is_forced = name in self.lock.overridden and self.keeps_framework
        if is_forced or (is_cuda_package(name) and name.startswith("nvidia-")):
            problem.overrides.append(package.requirement)

    def _with_place(self, package: LockedPackage, problem: Problem, own_index: str | None) -> LockedPackage:
        """Assign the package to its index. If that index has another build of the framework, use the planned one."""
        index = (package.index or "").rstrip("/")
        if not index or is_pypi(index) or package.name in problem.places or self._is_framework(package.name):
            return self._without_build(package) if package.name in problem.places else package
        is_framework_index = index.startswith(
            TORCH_INDEX if self.plan.framework.name == "torch" else JAX_INDEX
        )
        if is_framework_index and index != own_index:
            return self._without_build(package)
        if not index.startswith(("http://", "https://")) or "$" in index:
            if self._overruling_entry(package):
                return package
            raise InputError(
                f"{self.path}: the index of {package.name} is a local folder or holds a variable",
                "In the profile, name its index under `indexes`, or list it under `exclude`.",
            )
        problem.places[package.name] = Place(index, package.is_flat)
        problem.undated.add(package.name)
        return package

    @staticmethod
    def _without_build(package: LockedPackage) -> LockedPackage:
        return replace(package, version=package.version and v(package.version).public)

    def _is_framework(self, name: str) -> bool:
        framework = FRAMEWORKS[self.plan.framework.name]
        names = (framework.name, framework.binary_package, *framework.cpu_twins)
        return framework_of(Requirement(name)) in names

    def _stays_required(self, package: LockedPackage) -> bool:
        """Return whether a package is still required without its pin. The plan supplies the framework and CUDA."""
        return not (self._is_framework(package.name) or is_cuda_package(package.name))

    def _reason_to_move(self, package: LockedPackage, problem: Problem) -> str | None:
        name = package.name
        plan = self.plan
        framework = f"{plan.framework.name} {plan.framework.version}"
        if self._is_framework(name):
            build = f"CUDA {plan.cuda}" if plan.cuda else "the CPU"
            return f"the profile asks for {framework}, built for {build}"
        if choice := self._overruling_entry(package):
            return f"the profile has {choice}"
        if is_cuda_package(name) and not self._suits_cuda(package, problem):
            cuda = f"CUDA {plan.cuda} for the target GPU" if plan.cuda else "no CUDA"
            return f"the image has {framework} with {cuda}"
        if package.url or package.version is None:
            return None
        if _rules_out(companion_bounds(plan, {name: package.version}), package):
            return f"that version is not built for {framework}"
        if self.keeps_stack:
            return None
        table = distributions.repositories().frameworks[plan.framework.name]
        if not self.keeps_framework and (name in table.companions or _rules_out(plan.bounds, package)):
            return f"that version was chosen for another release than {framework}"
        first_wheels = distributions.named(name).first_wheels.get(minor(plan.python))
        if first_wheels and v(package.version) < v(first_wheels):
            return f"that version has no wheels for Python {minor(plan.python)}"
        return None

    def _suits_cuda(self, package: LockedPackage, problem: Problem) -> bool:
        plan = self.plan
        locked_cuda = self.lock.cuda_version(plan.python, plan.framework.name)
        if plan.cuda is None or plan.cuda_from != "pip" or locked_cuda != minor(plan.cuda):
            return False
        if not self.keeps_framework or package.version is None or self.lock.cuda:
            return False
        if package.name.startswith("nvidia-cudnn") and plan.cudnn and not self.profile.cuda.cudnn:
            # Several cuDNN versions would work, so keep the project's version if it supports the target GPUs.
            host = request_for(self.profile).host
            newest = catalog.cudnn_range(package.version).sm[1] // 10
            supports_gpus = all(card.sm // 10 <= newest for card in host.cards)
            is_same_major = v(package.version).major == v(plan.cudnn).major
            return supports_gpus and is_same_major and v(package.version) < v(cudnn_ceiling(host) or "99")
        return not _rules_out([*problem.requirements, *problem.bounds], package)

    def _overruling_entry(self, package: LockedPackage) -> str | None:
        """Return the entry of the profile that overrules the project's lock for this package."""
        choices = self._choices.get(package.name, [])
        overruling = (
            description
            for description, requirement in choices
            if requirement is None or requirement.url or _rules_out([str(requirement)], package)
        )
        return next(overruling, None)

    @cached_property
    def _choices(self) -> dict[str, list[tuple[str, Requirement | None]]]:
        """Return the profile's entries by package. Those with no requirement overrule any version."""
        profile = self.profile
        choices: dict[str, list[tuple[str, Requirement | None]]] = {}
        overriding = map(requirement_name, profile.overrides)
        named = {"overrides": overriding, "exclude": profile.exclude, "conda": from_conda(profile)}
        for key, names in (named | {"package_dates": profile.package_dates}).items():
            for name in names:
                choices.setdefault(canonicalize_name(name), []).append((f"it under `{key}`", None))
        extensions = [entry.package for entry in profile.extensions if entry.package]
        for text in (*profile.packages, *profile.constraints, *extensions):
            if not names_framework(text, profile):
                choices.setdefault(requirement_name(text), []).append((text, Requirement(text)))
        return choices


def _rules_out(requirements: list[str], package: LockedPackage) -> bool:
    return package.version is not None and any(
        canonicalize_name(requirement.name) == package.name
        and not requirement.specifier.contains(package.version, prereleases=True)
        for requirement in map(Requirement, requirements)
    )
