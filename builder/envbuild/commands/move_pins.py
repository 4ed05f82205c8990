"""Finds the pins, bounds and dates of a profile that stand in the way of another framework release or Python."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild.adopt import bounds
from envbuild.adopt.notes import Notes
from envbuild.adopt.packages import companion_dates
from envbuild.catalog import distributions
from envbuild.core import ranges
from envbuild.core.remedies import Constrain, EditableProfile, Remedy, SetKey
from envbuild.core.versions import minor
from envbuild.lock.uv import UnresolvableError
from envbuild.plan.conflicts import Conflict, conflict
from envbuild.plan.request import names_framework
from envbuild.plan.stack import Stack
from envbuild.profile.schema import Profile
from envbuild.repair.loop import Change
from envbuild.repair.releases import Releases
from envbuild.usercode.lines import Line, Place, is_one_of

# These only limit versions, so an entry that is in the way is removed and not rewritten.
_LIMITING_KEYS = ("constraints", "overrides")
_KEYS = (*_LIMITING_KEYS, "packages", "extensions")


@dataclass(frozen=True, kw_only=True)
class Loosen(Remedy):
    """Replaces a package's entry under `key` with `value`, or removes the entry if it is only a limit."""

    key: str
    action = "loosen"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        if self.key in _LIMITING_KEYS:
            profile.drop(self.key, self.value)
        else:
            profile.require(self.key, self.value, why)

    @property
    def profile_line(self) -> str:
        return (
            f"{self.key}: without {self.value}"
            if self.key in _LIMITING_KEYS
            else f"{self.key}: [{self.value}]"
        )

    def as_json(self) -> dict[str, object]:
        return super().as_json() | {"key": self.key}


def of_the_framework(profile: Profile, is_moved: bool) -> Iterator[Change]:
    """Free the entries that repeat the framework's old release or build, such as jaxlib==0.1.69+cuda110."""
    for key in _KEYS:
        for line in _versioned(profile, key):
            if names_framework(line.text, profile) and (is_moved or "+" in line.text):
                pin = "" if is_moved or not line.pin else f"=={line.pin}"
                yield _loosening(key, line, Conflict("`framework` decides its release and build", pin))


def known_obstacles(profile: Profile, old: Stack, new: Stack) -> Iterator[Change]:
    """Loosen the entries that the catalog knows not to suit the new stack."""
    tied = distributions.repositories().frameworks[new.framework].tied if new.version != old.version else ()
    for key in _KEYS:
        lines = [
            line
            for line in _versioned(profile, key)
            if line.applies(minor(new.python), new.platform) and not names_framework(line.text, profile)
        ]
        blocked = bounds.blocked_pins(bounds.stated_versions(lines), new)
        for line in lines:
            record = distributions.named(line.name)
            # For NumPy and the like, the catalog knows which releases suit, so they move only if they must.
            is_tied = is_one_of(line.name, tied) and not (record.first_wheels or record.upheavals)
            if is_one_of(line.name, tied) and (freer := _up_to_first_upheaval(line, new)):
                yield _loosening(key, line, Conflict(f"it was chosen for {old.release}", freer))
            elif line.name in blocked:
                yield _loosening(key, line, blocked[line.name])
            elif is_tied and ranges.highest(line.requirement.specifier):
                yield _loosening(key, line, Conflict(f"it was chosen for {old.release}"))


def _up_to_first_upheaval(line: Line, new: Stack) -> str:
    """Return a range for a pin as old as NumPy 1.19, which a framework may accept but is not tested with."""
    versions = line.requirement.specifier
    ceiling = ranges.highest(versions)
    for row in distributions.named(line.name).upheavals[:1]:
        earlier = SpecifierSet(f"<{row.release}")
        if (
            ranges.lowest(versions)
            and ceiling
            and ceiling in earlier
            and not conflict(line.name, earlier, new)
        ):
            return str(earlier)
    return ""


def dates_and_bounds(
    profile: Profile,
    new: Stack,
    written: datetime.date | None,
    limits: list[bounds.Limit],
    locked: dict[str, str],
) -> Iterator[Change]:
    """Date the framework's companions by its new release, and hold back what would break code of the old date."""
    lines = [line for line in _lines(profile, "packages") if not names_framework(line.text, profile)]
    if written and profile.as_of:
        limits = limits + bounds.of_age(lines, new, written, profile.as_of)
    neighbours = distributions.repositories().frameworks[new.framework]
    as_of = profile.as_of or datetime.date.today()
    outdated = [name for name in profile.package_dates if is_one_of(name, neighbours.tied)]
    for name, date in (dict.fromkeys(outdated, as_of) | companion_dates(new, lines, as_of)).items():
        why = f"its releases of this date suit {new.release}"
        yield Change((SetKey(str(date), key=f"package_dates.{name}"),), why)
    versions = bounds.stated_versions(lines)
    for line in _versioned(profile, "constraints"):
        versions[line.name] = versions.get(line.name, SpecifierSet()) & line.requirement.specifier
    versions |= bounds.stated_versions(_versioned(profile, "overrides"))
    limited = [_line(f"{name}{specifier}") for name, specifier in versions.items()]
    for entry in bounds.constraints(limited, new, bounds.agreeing_with(locked, limits), Notes()):
        yield Change((Constrain(str(entry.value)),), entry.why)


def without_wheels(releases: Releases) -> Iterator[Change]:
    """Move each pin that has wheels only for other Pythons to the nearest release with a wheel for this one."""
    for line in _versioned(releases.profile, "packages"):
        is_built = distributions.named(line.name).built_against_torch
        pinned = releases.taken(line.name, line.pin) if line.pin and not is_built else None
        if pinned and pinned.wheels and not names_framework(line.text, releases.profile):
            changes = releases.with_a_wheel(line.name, pinned)
            yield from [change for change in changes if isinstance(change.remedies[0], Constrain)][:1]


def blamed(error: UnresolvableError, profile: Profile) -> Iterator[Change]:
    """Yield ways to loosen the packages of a conflict. The last that the resolver names is the likeliest."""
    reason = Conflict("it conflicts with the new stack")
    for name in reversed(error.packages):
        for key in _KEYS:
            lines = (line for line in _versioned(profile, key) if not names_framework(line.text, profile))
            yield from (_loosening(key, line, reason) for line in lines if line.name == name)


def _loosening(key: str, line: Line, reason: Conflict) -> Change:
    requirement = line.requirement
    requirement.specifier = SpecifierSet(reason.instead)
    value = line.text if key in _LIMITING_KEYS else str(requirement)
    return Change((Loosen(value, key=key),), f"was {line.text}: {reason.why}")


def _versioned(profile: Profile, key: str) -> list[Line]:
    return [line for line in _lines(profile, key) if line.requirement.specifier]


def _lines(profile: Profile, key: str) -> list[Line]:
    texts = [entry.package for entry in profile.extensions] if key == "extensions" else getattr(profile, key)
    return [_line(text) for text in texts if text]


def _line(text: str) -> Line:
    """Return a requirement in the form that `init`'s rules take. Their notes, which cite a place, are not shown."""
    return Line(str(Requirement(text)), Place(Path(), 0))
