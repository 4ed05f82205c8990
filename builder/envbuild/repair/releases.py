"""Changes that are worked out from the index's list of a package's releases."""

import contextlib
import datetime
from dataclasses import dataclass, replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.core.errors import OutsideError
from envbuild.core.remedies import AddPackage, Constrain, Override, Remedy, SetKey
from envbuild.core.versions import minor, v
from envbuild.index.client import Index, Release
from envbuild.plan.model import Plan
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.repair.loop import Change


@dataclass(frozen=True)
class Releases:
    index: Index
    profile: Profile
    plan: Plan

    def taken(self, name: str, locked: str | None) -> Release | None:
        """The locked release, or else the one that a resolver would try first."""
        stated = self._stated(name)
        wanted = SpecifierSet(f"=={locked}") if locked else stated.specifier if stated else SpecifierSet()
        limit = self.profile.package_dates.get(name, self.profile.as_of) or datetime.date.max
        return next(
            (
                each
                for each in reversed(self._listed(name))
                if each.version in wanted and (each.day or limit) <= limit
            ),
            None,
        )

    def with_a_wheel(self, name: str, failed: Release) -> list[Change]:
        """Ways around a release that cannot be built: a neighbour that has a wheel, or a Python for which it has."""
        releases, python, version = self._listed(name), minor(self.plan.python), failed.version
        if self._has_wheel(failed, python):
            return []
        usable = [each for each in releases if self._has_wheel(each, python)]
        later = [each for each in usable if v(each.version) > v(version)][:1]
        earlier = [each for each in usable if v(each.version) < v(version)][-1:]
        lack = f"{name} {version} has no wheel for Python {python}"
        near: list[Change] = []
        far: list[Change] = []
        for each in later + earlier:
            change = Change((self._pin(name, each.version),), f"{lack}, and this release has")
            (near if minor(each.version) == minor(version) else far).append(self.in_reach(change)[0])
        lowest, highest = map(v, self.plan.stack().binary.python)
        pythons = [
            each
            for each in catalog.cuda().pythons
            if max(lowest, v("3.7")) <= v(each) <= highest and self._has_wheel(failed, each)
        ]
        nearest = sorted(pythons, key=lambda each: abs(v(each).minor - v(python).minor))[:1]
        return [*near, *(Change((SetKey(each, key="python"),), lack) for each in nearest), *far]

    def in_place_of_checkout(self, name: str) -> list[Change]:
        """The wheel nearest to the date. Only the catalog can say that the index has the same project by this name."""
        stated = self._stated(name)
        if not (stated and stated.url) or name not in distributions.known() or distributions.named(name).git:
            return []
        usable = [each for each in self._listed(name) if self._has_wheel(each, minor(self.plan.python))]
        limit = self.profile.as_of or datetime.date.max
        nearest = [each for each in usable if (each.day or limit) <= limit][-1:] or usable[:1]
        why = f"{name} cannot be installed from its repository, and this release has a wheel"
        return [self.in_reach(Change((AddPackage(f"{name}=={each.version}"),), why))[0] for each in nearest]

    def past_the_pin_of(self, module: str) -> list[Change]:
        """For an old pin that fails to import among newer packages: its series' last release, then the date's."""
        listed = map(requirement_name, self.profile.packages)
        name = next((each for each in listed if module in distributions.modules_of(each)), None)
        pinned = self.taken(name, None) if name else None
        if not (name and pinned):
            return []
        limit = self.profile.package_dates.get(name, self.profile.as_of) or datetime.date.max
        released = [each.version for each in self._listed(name) if (each.day or limit) <= limit]
        later = [each for each in released if v(each) > v(pinned.version)]
        same_series = [each for each in later if minor(each) == minor(pinned.version)]
        why = f"{name} {pinned.version} fails to import with the packages around it"
        return [
            Change((Constrain(f"{name}=={each}"),), why)
            for each in dict.fromkeys(same_series[-1:] + later[-1:])
        ]

    def in_reach(self, change: Change) -> list[Change]:
        """A change that asks for a release from after `as_of` becomes two: for that package alone, and for all."""
        for remedy in change.remedies:
            if isinstance(remedy, AddPackage | Constrain | Override) and (day := self._day(remedy.value)):
                keys = (f"package_dates.{requirement_name(remedy.value)}", "as_of")
                return [replace(change, remedies=(*change.remedies, SetKey(day, key=key))) for key in keys]
        return [change]

    def admitting(self, name: str) -> list[Change]:
        """For a listed requirement that only a release from after `as_of` meets."""
        stated = self._stated(name)
        day = stated and self._day(str(stated))
        return (
            [Change((SetKey(day, key=f"package_dates.{name}"),), f"{stated} came out after `as_of`")]
            if day
            else []
        )

    def _stated(self, name: str) -> Requirement | None:
        return next(
            (Requirement(each) for each in self.profile.packages if requirement_name(each) == name), None
        )

    def _day(self, requirement: str) -> str | None:
        """When the first release that meets it was out, if the profile's date is before that."""
        wanted = Requirement(requirement)
        name = canonicalize_name(wanted.name)
        limit = self.profile.package_dates.get(name, self.profile.as_of)
        if limit is None or wanted.url:
            return None
        days = (each.day for each in self._listed(name) if each.day and each.version in wanted.specifier)
        first = min(days, default=limit)
        # The wheels of one release are often uploaded over some days.
        return str(first + datetime.timedelta(days=3)) if first > limit else None

    def _pin(self, name: str, version: str) -> Remedy:
        """An override, since the package that brings it along may have pinned it."""
        return (Constrain if self._stated(name) else Override)(f"{name}=={version}")

    def _listed(self, name: str) -> list[Release]:
        with contextlib.suppress(OutsideError):
            return self.index.releases(name)
        return []

    def _has_wheel(self, release: Release, python: str) -> bool:
        version = v(python).release[:2]
        abi = "cp37m" if version == (3, 7) else f"cp{version[0]}{version[1]}"
        tags = [*cpython_tags(version, [abi], ["any"]), *compatible_tags(version, platforms=["any"])]
        accepted = {(tag.interpreter, tag.abi) for tag in tags}
        for wheel in release.wheels:
            with contextlib.suppress(InvalidWheelFilename):
                for tag in parse_wheel_filename(wheel)[3]:
                    is_native = (
                        tag.platform.startswith("manylinux") and self.plan.platform.machine in tag.platform
                    )
                    if (tag.interpreter, tag.abi) in accepted and (is_native or tag.platform == "any"):
                        return True
        return False
