"""Changes that are worked out from the index's list of a package's releases."""

import contextlib
import datetime
from dataclasses import dataclass, replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.core.errors import OutsideError
from envbuild.core.remedies import AddPackage, Constrain, Override, SetKey
from envbuild.core.versions import minor, v
from envbuild.index.client import Index, Release
from envbuild.lock.wheel_gaps import has_wheel
from envbuild.plan.model import Plan
from envbuild.plan.request import names_framework
from envbuild.profile.schema import Profile
from envbuild.profile.values import requirement_name
from envbuild.repair.loop import Change


@dataclass(frozen=True)
class Releases:
    index: Index
    profile: Profile
    plan: Plan

    def taken(self, name: str, locked: str | None) -> Release | None:
        """Return the locked release, or else the one that a resolver would try first."""
        listed = self._requirement(name)
        wanted = SpecifierSet(f"=={locked}") if locked else listed.specifier if listed else SpecifierSet()
        releases = _published_by(self._date_limit(name), self._releases(name))
        return next((release for release in reversed(releases) if release.version in wanted), None)

    def installable(self, name: str) -> list[Release]:
        """Return the releases that have a wheel for this Python, and a pure package's releases without wheels."""
        python = minor(self.plan.python)
        releases = self._releases(name)
        # The sources of a compiled package's early releases take minutes to fail on a later Python.
        is_pure = all(wheel.endswith("-any.whl") for release in releases for wheel in release.wheels)
        return [
            release
            for release in releases
            if self._has_wheel(release, python) or (is_pure and not release.wheels)
        ]

    def with_a_wheel(self, name: str, failed: Release) -> list[Change]:
        """Return ways to avoid building a release: a nearby release with a wheel, or a Python that has one."""
        python = minor(self.plan.python)
        if self._has_wheel(failed, python):
            return []
        usable = [release.version for release in self._releases(name) if self._has_wheel(release, python)]
        later = [version for version in usable if v(version) > v(failed.version)]
        earlier = [version for version in usable if v(version) < v(failed.version)]
        why = f"{name} {failed.version} has no wheel for Python {python}"
        # A transitive dependency needs an override, because the package that requires it may have pinned it.
        pin = Constrain if self._requirement(name) else Override
        near: list[Change] = []
        far: list[Change] = []
        for version in later[:1] + earlier[-1:]:
            change = Change((pin(f"{name}=={version}"),), f"{why}, and this release has one")
            (near if minor(version) == minor(failed.version) else far).append(self.in_reach(change)[0])
        oldest, newest = map(v, self.plan.stack().binary.python)
        supported = (other for other in catalog.cuda().pythons if max(oldest, v("3.7")) <= v(other) <= newest)
        pythons = [other for other in supported if self._has_wheel(failed, other)]
        nearest = sorted(pythons, key=lambda other: abs(v(other).minor - v(python).minor))[:1]
        return [*near, *(Change((SetKey(other, key="python"),), why) for other in nearest), *far]

    def in_place_of_checkout(self, name: str) -> list[Change]:
        """Replace a URL with the wheel nearest to `as_of`, if the catalog knows it to be the same project."""
        listed = self._requirement(name)
        if not (listed and listed.url) or name not in distributions.known() or distributions.named(name).git:
            return []
        python = minor(self.plan.python)
        usable = [release for release in self._releases(name) if self._has_wheel(release, python)]
        nearest = _published_by(self.profile.as_of, usable)[-1:] or usable[:1]
        why = f"{name} cannot be installed from its repository, and this release has a wheel"
        pins = (AddPackage(f"{name}=={release.version}") for release in nearest)
        return [self.in_reach(Change((pin,), why))[0] for pin in pins]

    def past_the_pin_of(self, module: str) -> list[Change]:
        """Move an old pin that fails to import: to the last release of its series, then to the last by the date."""
        listed = map(requirement_name, self.profile.packages)
        name = next((package for package in listed if module in distributions.modules_of(package)), None)
        pinned = self.taken(name, None) if name else None
        if not (name and pinned):
            return []
        releases = _published_by(self._date_limit(name), self._releases(name))
        later = [release.version for release in releases if v(release.version) > v(pinned.version)]
        same_series = [version for version in later if minor(version) == minor(pinned.version)]
        why = f"{name} {pinned.version} fails to import with the other packages' versions"
        versions = dict.fromkeys(same_series[-1:] + later[-1:])
        return [Change((Constrain(f"{name}=={version}"),), why) for version in versions]

    def outdated_pins(self) -> dict[str, str]:
        """Return the version of each package that the profile pins exactly, if a later one exists by its date."""
        pins = {}
        for name in map(requirement_name, self.profile.packages):
            listed = self._requirement(name)
            versions = (
                [clause.version for clause in listed.specifier if clause.operator == "=="] if listed else []
            )
            if versions and "*" not in versions[0] and not names_framework(name, self.profile):
                releases = _published_by(self._date_limit(name), self.installable(name))
                if releases and v(releases[-1].version) > v(versions[0]):
                    pins[name] = versions[0]
        return pins

    def in_reach(self, change: Change) -> list[Change]:
        """Move the date if a change needs a release from after it: first for that package, then for all."""
        for remedy in change.remedies:
            date = isinstance(remedy, AddPackage | Constrain | Override) and self._date_for(remedy.value)
            if date:
                keys = (f"package_dates.{requirement_name(remedy.value)}", "as_of")
                return [replace(change, remedies=(*change.remedies, SetKey(date, key=key))) for key in keys]
        return [change]

    def admitting(self, name: str) -> list[Change]:
        """Move a package's date if only a release from after `as_of` meets its listed requirement."""
        listed = self._requirement(name)
        date = listed and self._date_for(str(listed))
        why = f"{listed} was released after `as_of`"
        return [Change((SetKey(date, key=f"package_dates.{name}"),), why)] if date else []

    def _requirement(self, name: str) -> Requirement | None:
        texts = (text for text in self.profile.packages if requirement_name(text) == name)
        return next(map(Requirement, texts), None)

    def _date_limit(self, name: str) -> datetime.date | None:
        return self.profile.package_dates.get(name, self.profile.as_of)

    def _date_for(self, requirement: str) -> str | None:
        """Return the date from which a requirement can be met, if the profile's date is earlier."""
        wanted = Requirement(requirement)
        name = canonicalize_name(wanted.name)
        limit = self._date_limit(name)
        if limit is None or wanted.url:
            return None
        dates = (release.day for release in self._releases(name) if release.version in wanted.specifier)
        first = min(filter(None, dates), default=limit)
        # The wheels of one release are often uploaded over several days.
        return str(first + datetime.timedelta(days=3)) if first > limit else None

    def _releases(self, name: str) -> list[Release]:
        with contextlib.suppress(OutsideError):
            return self.index.releases(name)
        return []

    def _has_wheel(self, release: Release, python: str) -> bool:
        return has_wheel(release, python, self.plan.platform)


def _published_by(limit: datetime.date | None, releases: list[Release]) -> list[Release]:
    return [release for release in releases if not (limit and release.day) or release.day <= limit]
