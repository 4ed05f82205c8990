"""The day of the code, and the day on which the profile resolves."""

import datetime
from dataclasses import dataclass

from envbuild.adopt.dependency_files import Dependencies
from envbuild.core import ranges
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import framework_of
from envbuild.plan.stack import Stack
from envbuild.usercode.lines import Line
from envbuild.usercode.tree import Tree

# How long after a framework's release the packages around it have caught up.
_SETTLES_IN = datetime.timedelta(days=30)
_MOST_LINES_DATED = 20


@dataclass(frozen=True)
class Day:
    date: datetime.date
    why: str


def day_of_code(tree: Tree, dependencies: Dependencies, pins: list[Line]) -> Day:
    if dated := tree.date(dependencies.lock or dependencies.path):
        return max([Day(*dated), *_days_of_other_pins(tree, dependencies)], key=lambda day: day.date)
    today, advice = datetime.date.today(), "there is no git history, so set this to the code's day"
    for line in (*dependencies.declared.packages, *dependencies.locked, *pins):
        framework = FRAMEWORKS.get(framework_of(line.requirement))
        for row in framework.releases() if framework else ():
            if row.version == line.pin:
                # This is late enough for the other pins, which may be newer than the framework.
                later = row.date + datetime.timedelta(days=365)
                return Day(min(later, today), f"a year after {line.text}; {advice}")
    return Day(today, advice)


def _days_of_other_pins(tree: Tree, dependencies: Dependencies) -> list[Day]:
    """A version from another file may be newer than the dependency file."""
    lines = [
        line
        for line in dependencies.declared.packages
        if line.place.file != dependencies.path and ranges.lowest(line.requirement.specifier)
    ]
    places = list(dict.fromkeys(line.place for line in lines))[:_MOST_LINES_DATED]
    return [
        Day(date, f"the last change to {place}")
        for place in places
        if (date := tree.line_date(place.file, place.number))
    ]


def day_of_profile(written: Day, stack: Stack) -> Day:
    """The code's day, unless the stack is newer."""
    released = next(
        row.date for row in FRAMEWORKS[stack.framework].releases() if row.version == stack.version
    )
    if released <= written.date:
        return written
    why = f"a month after {stack.framework} {stack.version}; the code is of {written.date}"
    return Day(min(released + _SETTLES_IN, datetime.date.today()), why)
