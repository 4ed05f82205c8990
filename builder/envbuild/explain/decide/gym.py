"""Diagnoses a mix of the old and the new Gym interface. Gym 0.26 changed seed(), reset() and step()."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild.core.versions import v
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

_NEW_INTERFACE = v("0.26")
_OBSERVATION = re.compile(r"(?i)\breset\(|(?<![a-z])(?:obs|observations?|states?|ob|o|s)(?![a-z]|_dict)")


def old_interface(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose code for the old interface. Gymnasium never had that, so no bound helps there."""
    hit = hits[0]
    diagnosis = from_signature(signature, hits, situation)
    has_only_gymnasium = "gymnasium" in situation.locked and "gym" not in situation.locked
    if "gymnasium" in hit.packages or has_only_gymnasium:
        yield replace(
            diagnosis, remedies=(), fix=diagnosis.fix.replace("Or port", "Port"), package="gymnasium"
        )
    else:
        yield replace(diagnosis, package="gym")


def new_interface(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose an environment that returns too few values. If Gym itself unpacks them, Gym is too new for it."""
    hit = hits[0]
    diagnosis = from_signature(signature, hits, situation)
    installed = situation.version_of("gym")
    if hit.raising_package not in ("gym", "gymnasium") and not (installed and installed >= _NEW_INTERFACE):
        yield diagnosis
        return
    remedies = () if hit.raising_package == "gymnasium" else (situation.bound("gym<0.26"),)
    message = "The environment is for Gym before 0.26, and Gym's own wrappers expect the later interface."
    fix = (
        f"{'Or port' if remedies else 'Port'} the environment: return (obs, reward, terminated, truncated, info) "
        "from step, and let reset take `seed` and `options` and return (obs, info)."
    )
    yield replace(diagnosis, message=message, fix=fix, remedies=remedies)


def pair_from_reset(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose code that uses reset()'s (obs, info) tuple as the observation, which fails later in many ways."""
    installed = situation.version_of("gym")
    if installed and installed < _NEW_INTERFACE:
        return
    has_gym = not {"gym", "gymnasium"}.isdisjoint(situation.locked)
    for hit in hits:
        is_shown = has_gym or hit.has_in_context(["env.reset", "gym"])
        if is_shown and _OBSERVATION.search(
            " ".join(frame.code for frame in hit.frames) or hit.before[-300:]
        ):
            yield from old_interface(signature, [hit], situation)
            return
