"""Defines Diagnosis, the cause and fixes of one error message. The report ranks these and turns them into findings."""

from collections.abc import Callable
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement

from envbuild.core.causes import Cause
from envbuild.core.remedies import AddApt, AddConda, AddPackage, Exclude, Override, Remedy, SetKey
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Level, Signature
from envbuild.explain.situation import Situation

USE_INIT = "Run `envbuild init REPOSITORY` to get the versions from when the code was written."
_ACTIONS: dict[str, Callable[[str], Remedy]] = {
    kind.action: kind for kind in (AddPackage, AddApt, AddConda, Exclude, Override)
}


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    level: Level
    message: str
    # Advice that follows the description of the remedies.
    fix: str = ""
    hit: Hit | None = None
    remedies: tuple[Remedy, ...] = ()
    # The words that introduce the first remedy.
    lead: str = "Use"
    # Possible reasons. They follow the message unless another diagnosis has found the reason.
    detail: str = ""
    # The missing name and the distribution that should have it. Neither includes a version.
    name: str = ""
    package: str = ""


def from_signature(signature: Signature, hits: list[Hit], situation: Situation) -> Diagnosis:
    """Return the signature's own message and remedies, with the captured values filled in."""
    first = hits[0] if hits else None
    values = first.values if first else {}
    listed = {
        name: ", ".join(list(dict.fromkeys(hit.values[name] for hit in hits if name in hit.values))[:5])
        for name in values
    }
    remedies = tuple(filter(None, (_remedy(entry, values, situation) for entry in signature.remedies)))
    message = _filled(signature.says, listed)
    fix = _filled(signature.fix, values)
    return Diagnosis(signature.cause, signature.level, message, fix, first, remedies, detail=signature.detail)


def _filled(text: str, values: dict[str, str]) -> str:
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", value)
    return text


def _remedy(entry: dict[str, str], values: dict[str, str], situation: Situation) -> Remedy | None:
    ((action, template),) = entry.items()
    value = _filled(template, {name: text.replace(",", ".") for name, text in values.items()})
    if action == "constrain":
        return situation.bound(value) if parsed(value) else None
    return _ACTIONS[action](value) if action in _ACTIONS else SetKey(value, key=action)


def parsed(text: str) -> Requirement | None:
    """Parse a requirement from a log, which may hold anything in its place."""
    try:
        return Requirement(text)
    except InvalidRequirement:
        return None
