"""Removes contradictory version bounds, such as `gym<0.26` after `gym>=0.26`, from a list of diagnoses."""

from dataclasses import replace

from packaging.requirements import Requirement

from envbuild.apis import Span
from envbuild.core.remedies import Constrain, Remedy, SetKey
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.situation import Situation


def consistent(diagnoses: list[Diagnosis], situation: Situation) -> list[Diagnosis]:
    """Drop each bound that contradicts an earlier one.

    With a lock, one diagnosis keeps its alternatives on both sides of the locked release, as they are tried in turn.
    """
    first_bounds: dict[str, Span] = {}
    result = []
    for diagnosis in diagnoses:
        earlier = dict(first_bounds) if situation.locked else first_bounds
        kept = []
        for remedy in diagnosis.remedies:
            name, span = _bound_in(remedy)
            first = earlier.get(name, span)
            if span.start < first.end and first.start < span.end:
                kept.append(remedy)
                first_bounds.setdefault(name, span)
        has_lost_all = diagnosis.remedies and not kept
        # A guess that is left without a remedy has nothing to add.
        if not (has_lost_all and diagnosis.level == "possible"):
            result.append(replace(diagnosis, remedies=tuple(kept)))
    return result


def _bound_in(remedy: Remedy) -> tuple[str, Span]:
    if not (isinstance(remedy, Constrain) or (isinstance(remedy, SetKey) and remedy.key == "framework")):
        return "", Span(None, None)
    requirement = Requirement(remedy.value)
    limits = {limit.operator: limit.version for limit in requirement.specifier}
    return requirement.name, Span(limits.get(">="), limits.get("<"))
