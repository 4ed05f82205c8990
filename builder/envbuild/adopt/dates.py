"""Dates the repository's code, and chooses the profile's `as_of`."""

import datetime
from collections.abc import Iterator
from typing import NamedTuple

from envbuild.adopt.dependency_files import Dependencies
from envbuild.core import ranges
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import framework_of
from envbuild.plan.stack import Stack
from envbuild.usercode.lines import Line
from envbuild.usercode.tree import Tree

# The time that other packages take to catch up with a framework's release.
_SETTLES_IN = datetime.timedelta(days=30)
_MAX_LINES_DATED = 20


class Dated(NamedTuple):
    date: datetime.date
    why: str


def code_date(tree: Tree, dependencies: Dependencies, pins: list[Line]) -> Dated:
    if last_date := dependencies.declared.last_date:
        return Dated(last_date, "from uv's `exclude-newer`")
    if estimate := tree.date(dependencies.path):
        return max([Dated(*estimate), *_other_pin_dates(tree, dependencies)], key=lambda dated: dated.date)
    today = datetime.date.today()
    advice = "there is no git history, so set this to a date on which the code worked"
    for line in (*dependencies.declared.packages, *pins):
        framework = FRAMEWORKS.get(framework_of(line.requirement))
        for row in framework.releases() if framework else ():
            if row.version == line.pin:
                # This is late enough for the other pins, which may be newer than the framework.
                later = min(row.date + datetime.timedelta(days=365), today)
                return Dated(later, f"a guess, a year after the release of {line.name} {line.pin}; {advice}")
    return Dated(today, f"today's date; {advice}")


def _other_pin_dates(tree: Tree, dependencies: Dependencies) -> Iterator[Dated]:
    """Yield the dates of versions from other files, which may be newer than the dependency file."""
    places = dict.fromkeys(
        line.place
        for line in dependencies.declared.packages
        if line.place.file != dependencies.path and ranges.lowest(line.requirement.specifier)
    )
    for place in list(places)[:_MAX_LINES_DATED]:
        if date := tree.line_date(place.file, place.number):
            yield Dated(date, f"the date of the last change to {place}")


def profile_date(written: Dated, stack: Stack) -> Dated:
    """Return the code's date, unless the framework was released after it."""
    releases = FRAMEWORKS[stack.framework].releases()
    released = next(row.date for row in releases if row.version == stack.version)
    if released <= written.date:
        return written
    why = (
        f"a month after the release of {stack.framework} {stack.version}; the code dates from {written.date}"
    )
    return Dated(min(released + _SETTLES_IN, datetime.date.today()), why)
