"""A library that asks the code for a name which came after the code was written.

The message is the one that a too old library gives, and the remedy is the opposite.
"""

import re
from dataclasses import replace

from envbuild import apis as history
from envbuild.explain.decide.bounds import Lack, bounded
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.frames import Frame
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation

_PASSES_ON = re.compile(r"\*(?:args|input)|^raise AttributeError|__getattribute__|^return getattr\(")


def _real_caller(hit: Hit) -> Frame | None:
    """The innermost frame that does more than pass a call or a look-up on."""
    return next((frame for frame in reversed(hit.frames) if not _passes_on(frame)), None)


def _passes_on(frame: Frame) -> bool:
    is_wrapper = frame.installed_path.startswith("torch/nn/") and "**" in frame.code
    return is_wrapper or bool(_PASSES_ON.search(frame.code))


def calling_library(hit: Hit) -> str | None:
    caller = _real_caller(hit)
    return history.libraries().get(caller.package) if caller else None


def either_way(lack: Lack, situation: Situation, may_be_subclass: bool) -> Diagnosis | None:
    """As `bounded`, unless it is the library that asks. Without a traceback, both readings are given."""
    found = bounded(lack, situation)
    since, installed = lack.spans[-1].since if lack.spans else None, situation.version_of(lack.distribution)
    if since is None or lack.spans[-1].until or (installed and installed not in lack.spans[-1]):
        return found
    holding = situation.bound(f"{lack.distribution}<{since}")
    if calling_library(lack.hit) == lack.distribution and may_be_subclass:
        says = (
            f"{lack.distribution} asks for {lack.name} from {since} on. "
            "The class that it asks, or the file that the object was saved in, is older."
        )
        return Diagnosis("dependency-drift", "root", says, "", lack.hit, (holding,), "Hold it back:")
    if found and may_be_subclass and not lack.hit.frames:
        fix = f"The second is for a subclass, or a saved object, that is older than {lack.distribution} {since}."
        return replace(found, remedies=(*found.remedies, holding), fix=fix)
    return found
