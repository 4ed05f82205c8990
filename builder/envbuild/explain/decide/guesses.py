"""Bounds for a name whose library the log does not show. They are warnings, since names are not unique."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis as history
from envbuild.apis import Span
from envbuild.catalog import distributions
from envbuild.core.versions import v
from envbuild.explain.decide.bounds import Lack, bounded
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation

# A name that has changed in more libraries than this is too common to tell anything.
MOST_LIBRARIES = 3


def by_name_alone(pattern: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """From the rows of the table that match. Libraries in the traceback come first, and then removals."""
    involved = {history.libraries().get(package) for package in hit.packages}
    found = list(_lacks(pattern, hit))
    shown = [lack for lack in found if lack.distribution in involved]
    if len(shown or found) > MOST_LIBRARIES:
        return None
    lacks = sorted(shown or found, key=lambda lack: not lack.spans[-1].until)
    readings = [each for lack in lacks if (each := bounded(lack, situation))]
    if not readings:
        return None
    return replace(
        readings[0],
        level="possible",
        says=f"The log does not show whose name this is. {' '.join(each.says for each in readings)}",
        lead="If that is the one, use",
        remedies=tuple(each.remedies[0] for each in readings),
    )


def with_upheavals(undated: Diagnosis, distribution: str, situation: Situation) -> Diagnosis:
    """What cannot be dated most often changed in a release that the records know to have broken much."""
    installed = situation.version_of(distribution)
    releases = [each.release for each in distributions.named(distribution).upheavals]
    passed = [each for each in releases if not installed or v(each) <= installed]
    if not passed:
        return undated
    lead = f"Much changed in {distribution} {passed[-1]}, so try"
    remedies = tuple(situation.bound(f"{distribution}<{each}") for each in reversed(passed))
    if distribution in history.libraries().values():
        # The table shows no such change, so the guess is too weak to be applied as a remedy.
        return replace(undated, fix=f"{lead} {remedies[0].in_words}. {undated.fix}")
    return replace(undated, remedies=remedies, lead=lead)


def _lacks(pattern: str, hit: Hit) -> Iterator[Lack]:
    """One for each library: the shortest name among its removals, or among its arrivals if those are more."""
    for library in dict.fromkeys(history.libraries().values()):
        rows = history.matching(library, pattern)
        changed = [key for key, spans in rows.items() if Span(None, None) not in spans]
        removed = [key for key in changed if rows[key][-1].until]
        arrived = [key for key in changed if not rows[key][-1].until]
        if changed:
            key = min(arrived if len(arrived) > len(removed) else removed, key=len)
            yield Lack(
                re.sub(r"\(\w+$", r"\g<0>=)", key).replace("#", ".").lstrip("."), library, rows[key], hit
            )
