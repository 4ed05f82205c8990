"""Reads the settings under [tool.uv] that decide versions in a project or a script without a lock."""

import contextlib
import datetime
from collections.abc import Callable
from typing import Any

from envbuild.adopt.declared import Declared
from envbuild.catalog import distributions
from envbuild.plan.request import framework_of
from envbuild.usercode.lines import Line, Place


def read_uv_settings(uv: dict[str, Any], place_of: Callable[[str], Place], declared: Declared) -> None:
    """Add the date, the constraints and the overrides. Call this after the packages have been read."""
    declared.last_date = _last_date(str(uv.get("exclude-newer", "")))
    for key, limits in (
        ("constraint-dependencies", declared.constraints),
        ("override-dependencies", declared.overrides),
    ):
        lines: list[Line] = []
        for text in uv[key] if isinstance(uv.get(key), list) else ():
            if isinstance(text, str):
                declared.add(text, place_of(key), lines)
        for line in lines:
            is_framework = _is_needed_framework(line, declared)
            if is_framework and limits is declared.overrides:
                declared.packages[:] = [other for other in declared.packages if other.name != line.name]
            # The plan chooses the framework's release, and looks for it among the packages.
            (declared.packages if is_framework else limits).append(line)


def _is_needed_framework(line: Line, declared: Declared) -> bool:
    name = framework_of(line.requirement)
    table = distributions.repositories().frameworks.get("jax" if name == "jaxlib" else name)
    listed = {framework_of(other.requirement) for other in declared.packages}
    names = {name, "jax"} if name == "jaxlib" else {name}
    return table is not None and not listed.isdisjoint({*names, *table.implied_by})


def _last_date(text: str) -> datetime.date | None:
    """Return the last date that `exclude-newer` admits. A duration such as "7 days" fixes no date."""
    with contextlib.suppress(ValueError, OverflowError):
        moment = datetime.datetime.fromisoformat(text.replace("Z", "+00:00"))
        if moment.tzinfo:
            moment = moment.astimezone(datetime.timezone.utc) - datetime.timedelta(seconds=1)
        return min(moment.date(), datetime.date.today())
    return None
