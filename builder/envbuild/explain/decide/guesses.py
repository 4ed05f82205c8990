"""Guesses version bounds when the log does not show the library, or no table shows the change. These are warnings."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis
from envbuild.apis import Span
from envbuild.catalog import distributions
from envbuild.core.versions import v
from envbuild.explain.decide.bounds import MissingApi, diagnose_missing_api
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation

# A name that has changed in more libraries than this is too common to tell anything.
MOST_LIBRARIES = 3


def guess_from_name(pattern: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Search every library's table for the name. Prefer libraries in the traceback, and then those that removed it."""
    involved = {apis.libraries().get(package) for package in hit.packages}
    candidates = list(_missing_apis(pattern, hit))
    shown = [missing for missing in candidates if missing.distribution in involved]
    if len(shown or candidates) > MOST_LIBRARIES:
        return None
    missing_apis = sorted(shown or candidates, key=lambda missing: not missing.spans[-1].until)
    diagnoses = [
        diagnosis for missing in missing_apis if (diagnosis := diagnose_missing_api(missing, situation))
    ]
    if not diagnoses:
        return None
    messages = " ".join(diagnosis.message for diagnosis in diagnoses)
    return replace(
        diagnoses[0],
        level="possible",
        message=f"The log does not show which library this name belongs to. {messages}",
        lead="If it is that library, use",
        remedies=tuple(diagnosis.remedies[0] for diagnosis in diagnoses),
    )


def with_breaking_releases(generic: Diagnosis, distribution: str, situation: Situation) -> Diagnosis:
    """Suggest a downgrade to before each release that broke many APIs, since most changes happen in those."""
    installed = situation.version_of(distribution)
    releases = [row.release for row in distributions.named(distribution).upheavals]
    passed = [release for release in releases if not installed or v(release) <= installed]
    if not passed:
        return generic
    lead = f"{distribution} {passed[-1]} had many breaking changes, so try"
    remedies = tuple(situation.bound(f"{distribution}<{release}") for release in reversed(passed))
    if apis.has_table(distribution):
        # The table shows no such change, so the guess is too weak to be applied as a remedy.
        return replace(generic, fix=f"{lead} {remedies[0].in_words}. {generic.fix}")
    return replace(generic, remedies=remedies, lead=lead)


def _missing_apis(pattern: str, hit: Hit) -> Iterator[MissingApi]:
    """Yield the shortest matching name of each library. It is a removed name, unless more of them were added."""
    for library in dict.fromkeys(apis.libraries().values()):
        rows = apis.matching(library, pattern)
        changed = [key for key, spans in rows.items() if Span(None, None) not in spans]
        removed = [key for key in changed if rows[key][-1].until]
        added = [key for key in changed if not rows[key][-1].until]
        if changed:
            key = min(added if len(added) > len(removed) else removed, key=len)
            name = re.sub(r"\(\w+$", r"\g<0>=)", key).replace("#", ".").lstrip(".")
            yield MissingApi(name, library, rows[key], hit)
