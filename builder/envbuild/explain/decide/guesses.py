"""Guesses bounds for a name whose library the log does not show. Names are not unique, so these are warnings."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis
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
    """Guess from the matching rows of all tables. Libraries in the traceback come first, and then removals."""
    involved = {apis.libraries().get(package) for package in hit.packages}
    candidates = list(_lacks(pattern, hit))
    shown = [lack for lack in candidates if lack.distribution in involved]
    if len(shown or candidates) > MOST_LIBRARIES:
        return None
    lacks = sorted(shown or candidates, key=lambda lack: not lack.spans[-1].until)
    readings = [reading for lack in lacks if (reading := bounded(lack, situation))]
    if not readings:
        return None
    messages = " ".join(reading.message for reading in readings)
    return replace(
        readings[0],
        level="possible",
        message=f"The log does not show which library this name belongs to. {messages}",
        lead="If it is that library, use",
        remedies=tuple(reading.remedies[0] for reading in readings),
    )


def with_upheavals(undated: Diagnosis, distribution: str, situation: Situation) -> Diagnosis:
    """Suggest going back before the library's breaking releases, in which most undated changes happen."""
    installed = situation.version_of(distribution)
    releases = [row.release for row in distributions.named(distribution).upheavals]
    passed = [release for release in releases if not installed or v(release) <= installed]
    if not passed:
        return undated
    lead = f"{distribution} {passed[-1]} had many breaking changes, so try"
    remedies = tuple(situation.bound(f"{distribution}<{release}") for release in reversed(passed))
    if apis.has_table(distribution):
        # The table shows no such change, so the guess is too weak to be applied as a remedy.
        return replace(undated, fix=f"{lead} {remedies[0].in_words}. {undated.fix}")
    return replace(undated, remedies=remedies, lead=lead)


def _lacks(pattern: str, hit: Hit) -> Iterator[Lack]:
    """Yield each library's shortest matching name, among its removals or, if they are more, its additions."""
    for library in dict.fromkeys(apis.libraries().values()):
        rows = apis.matching(library, pattern)
        changed = [key for key, spans in rows.items() if Span(None, None) not in spans]
        removed = [key for key in changed if rows[key][-1].until]
        added = [key for key in changed if not rows[key][-1].until]
        if changed:
            key = min(added if len(added) > len(removed) else removed, key=len)
            name = re.sub(r"\(\w+$", r"\g<0>=)", key).replace("#", ".").lstrip(".")
            yield Lack(name, library, rows[key], hit)
