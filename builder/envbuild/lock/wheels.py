"""Resolves a profile's Python packages for its plan, and sorts them into layers."""

import datetime
import re
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild import network
from envbuild.errors import InputError
from envbuild.lock import git
from envbuild.lock.model import Checkout, Layer, Wheel
from envbuild.lock.problem import Place, Problem
from envbuild.lock.uv import GitDependencyError, Resolver
from envbuild.plan.companions import companion_bounds
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.frameworks.base import OwnIndex
from envbuild.plan.model import Plan
from envbuild.plan.recipe import cuda_wheels, undated_cuda_wheels
from envbuild.plan.request import exact_pin, names_framework, request_for
from envbuild.profile.load import conda_name
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.settings import Settings

# nvidia-ml-py is a small monitor, which many loggers bring.
_CUDA = re.compile(r"nvidia-(?!ml-py)|cuda-toolkit")
_COMPANIONS_FOLLOW_IN = datetime.timedelta(days=60)


def _checkouts_in(wheels: list[Wheel]) -> dict[tuple[str, str | None], Checkout]:
    return {(wheel.git.url, wheel.git.rev): wheel.git for wheel in wheels if wheel.git}


class WheelLocker:
    def __init__(self, profile: Profile, plan: Plan, settings: Settings, resolver: Resolver) -> None:
        self._profile, self._plan, self._settings, self._resolver = profile, plan, settings, resolver
        self._stack = plan.stack()
        self._framework = FRAMEWORKS[plan.framework.name]
        self._from_conda = {canonicalize_name(conda_name(spec)) for spec in profile.conda}
        self._own_index = self._framework.own_index(self._stack)
        if self._own_index and self._own_index.package in self._from_conda:
            self._own_index = None
        self._own = self._framework.requirements(self._stack)
        # As the lock names them, which is without this machine's mirrors.
        self._places: dict[str, Place] = {
            canonicalize_name(name): Place(index.url or index.find_links or "", is_flat=index.url is None)
            for index in profile.indexes
            for name in index.packages
        }
        self._checkouts: dict[str, Checkout] = {}
        overridden = set(map(requirement_name, profile.overrides))
        self._bounds = [bound for bound in plan.bounds if requirement_name(bound) not in overridden]
        self._companions = [
            each for each in companion_bounds(plan) if requirement_name(each) not in overridden
        ]

    def lock(self, previous: list[Wheel]) -> list[Wheel]:
        with tempfile.TemporaryDirectory(prefix="envbuild-") as scratch:
            folder = Path(scratch).resolve()
            problem = self._problem(previous, folder)
            resolved = self._solve_with_git(problem, previous, folder)
            if self._own_index and not problem.stand_in:
                # What depends on the framework's build must come from the same index.
                strays = [name for name in self._own_index.companions if name in resolved]
                if strays:
                    self._take_from_own_index(problem, self._own_index, strays)
                    resolved = self._solve(problem, folder)
            versions = {
                name: package["version"] for name, package in resolved.items() if "version" in package
            }
            shared = {wheel.name: wheel.version for wheel in previous if wheel.layer != "packages"}
            # The same versions of the framework need the same, and a second solve takes as long as the first.
            if shared and shared.items() <= versions.items():
                needed = set(shared)
            else:
                needed = set(
                    self._solve(replace(problem, requirements=self._own, preferred=versions), folder)
                )
        return [
            self._wheel(package, problem, self._layer(name, needed)) for name, package in resolved.items()
        ]

    def _solve_with_git(
        self, problem: Problem, previous: list[Wheel], folder: Path
    ) -> dict[str, dict[str, Any]]:
        """A package may itself depend on a git URL. The container has no git, so each is fetched here."""
        fetched = set()
        while True:
            try:
                return self._solve(problem, folder)
            except GitDependencyError as wanted:
                name = canonicalize_name(wanted.name)
                if name in fetched:
                    raise
                fetched.add(name)
                # The profile's own word on that package wins.
                own = (text for text in self._profile.packages if requirement_name(text) == name)
                text = next(own, f"{name} @ {wanted.url.replace('git+git://', 'git+https://')}")
                problem.overrides.append(self._local(text, _checkouts_in(previous), folder))

    def _solve(self, problem: Problem, folder: Path) -> dict[str, dict[str, Any]]:
        mirrored = {
            name: replace(at, url=self._settings.mirrored(at.url)) for name, at in self._places.items()
        }
        arguments = replace(problem, places=mirrored).write(folder)
        try:
            return {package["name"]: package for package in self._resolver.compile(arguments, folder)}
        except InputError as error:
            if ours := [bound for bound in self._bounds if bound in error.said]:
                error.fix += f" The plan adds {', '.join(ours)}; `envbuild show` says why."
            if held := [each for each in self._companions if f" {requirement_name(each)}" in error.said]:
                error.fix += (
                    f" Only {', '.join(held)} goes with {self._stack.framework} {self._stack.version}."
                )
            raise

    def _problem(self, previous: list[Wheel], folder: Path) -> Problem:
        profile, host = self._profile, request_for(self._profile).host
        earlier = _checkouts_in(previous)
        # An excluded one is dropped here already, so that its repository is not fetched.
        excluded = set(map(canonicalize_name, profile.exclude))
        packages = [
            text
            for text in profile.packages
            if not names_framework(text, profile) and requirement_name(text) not in excluded
        ]
        requirements = [*self._own, *cuda_wheels(self._stack, host), *self._places]
        requirements += [
            *self._framework.undeclared,
            *(self._local(text, earlier, folder) for text in packages),
        ]
        stated = [*requirements, *profile.constraints, *profile.overrides]
        problem = Problem(
            python=self._plan.python,
            platform=self._plan.platform,
            glibc=self._plan.glibc,
            as_of=profile.as_of,
            requirements=requirements,
            constraints=[*self._bounds, *self._companions, *profile.constraints],
            overrides=[self._local(text, earlier, folder) for text in profile.overrides],
            excluded=[*profile.exclude, *sorted(self._from_conda)],
            undated={requirement_name(text) for text in stated if exact_pin(Requirement(text).specifier)},
            dates={canonicalize_name(name): day for name, day in profile.package_dates.items()},
            preferred={wheel.name: wheel.version for wheel in previous if wheel.version},
        )
        # Other indexes seldom give upload times.
        problem.undated |= {*self._places, *undated_cuda_wheels(self._stack)}
        # A pinned framework may be younger than `as_of`, and the companions made for it are then so too.
        released = self._stack.binary.date + _COMPANIONS_FOLLOW_IN
        if profile.as_of and profile.as_of < released:
            problem.dates = dict.fromkeys(map(requirement_name, self._companions), released) | problem.dates
        if index := self._own_index:
            page = index.url if index.is_flat else f"{index.url}/{index.package}/"
            if index.package in self._places:
                self._own_index = None
            elif network.is_reachable(self._settings.mirrored(page), self._settings):
                named = {requirement_name(text) for text in packages}
                self._take_from_own_index(
                    problem, index, [index.package, *named.intersection(index.companions)]
                )
            else:
                problem.stand_in = index
        return problem

    def _take_from_own_index(self, problem: Problem, index: OwnIndex, names: list[str]) -> None:
        self._places |= dict.fromkeys(map(canonicalize_name, names), Place(index.url, index.is_flat))
        problem.requirements += names
        problem.undated.update(names)

    def _local(self, text: str, earlier: dict[tuple[str, str | None], Checkout], folder: Path) -> str:
        """A git requirement becomes a folder, so that neither uv nor the image needs git or credentials."""
        requirement = Requirement(text)
        if not (requirement.url or "").startswith("git+"):
            return text
        parts = urlsplit((requirement.url or "").removeprefix("git+"))
        path, _, rev = parts.path.partition("@")
        url = f"{parts.scheme}://{parts.netloc}{path}"
        checkout = earlier.get((url, rev or None)) or git.pin(
            url, rev or None, self._profile.as_of, self._settings
        )
        subdirectory = parse_qs(parts.fragment).get("subdirectory", [None])[0]
        checkout = Checkout(url=url, rev=checkout.rev, commit=checkout.commit, subdirectory=subdirectory)
        name = canonicalize_name(requirement.name)
        self._checkouts[name] = checkout
        tree = git.working_tree(checkout, self._settings)
        shutil.copytree(
            tree, folder / "git" / name, symlinks=True, dirs_exist_ok=True, ignore=lambda *_: [".git"]
        )
        requirement.url = f"file://${{PROJECT_ROOT}}/git/{name}/{quote(subdirectory or '')}"
        return str(requirement)

    def _layer(self, name: str, needed: set[str]) -> Layer:
        if _CUDA.match(name):
            return "cuda"
        if name in map(requirement_name, self._own):
            return "framework"
        return "dependencies" if name in needed else "packages"

    def _wheel(self, package: dict[str, Any], problem: Problem, layer: Layer) -> Wheel:
        name, version = package["name"], package.get("version")
        if name in self._checkouts:
            return Wheel(name=name, version=version, layer=layer, git=self._checkouts[name])
        if vcs := package.get("vcs"):
            checkout = Checkout(url=vcs["url"], commit=vcs["commit-id"], subdirectory=vcs.get("subdirectory"))
            return Wheel(name=name, version=version, layer=layer, git=checkout)
        index = problem.stand_in
        if index and name in (index.package, *index.companions):
            version = "+".join([package["version"].partition("+")[0], *index.version.split("+")[1:]])
            url = index.file_url.format(name=name, version=quote(version))
            return Wheel(name=name, version=version, layer=layer, url=url, no_hash=True)
        files = package.get("wheels") or [package.get("archive") or package["sdist"]]
        place = self._places.get(name)
        return Wheel(
            name=name,
            version=version,
            layer=layer,
            index=place.url if place and not place.is_flat else None,
            find_links=place.url if place and place.is_flat else None,
            url=package.get("archive", {}).get("url"),
            sdist=not files[0].get("url", "").endswith(".whl"),
            sha256=sorted(
                {
                    file.get("hashes", {}).get("sha256") or network.download(file["url"], self._settings)
                    for file in files
                }
            ),
        )
