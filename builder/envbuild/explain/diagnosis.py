"""What one message means, before the messages of a log are weighed against each other."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement

from envbuild.core.causes import Cause
from envbuild.core.remedies import AddApt, AddConda, AddPackage, Exclude, Override, Remedy, SetKey
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Level, Signature, WrittenRemedy
from envbuild.explain.situation import Situation

_ACTIONS: dict[str, Callable[[str], Remedy]] = {
    kind.action: kind for kind in (AddPackage, AddApt, AddConda, Exclude, Override)
}


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    level: Level
    says: str
    # What there is to add, once the remedies have been put into words.
    fix: str = ""
    hit: Hit | None = None
    remedies: tuple[Remedy, ...] = ()
    # The words before the first remedy.
    lead: str = "Use"


def plain(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """The signature's own words and remedies, with what was captured filled in."""
    first = hits[0] if hits else None
    values = first.values if first else {}
    listed = {
        name: ", ".join(list(dict.fromkeys(hit.values[name] for hit in hits if name in hit.values))[:5])
        for name in values
    }
    remedies = (_remedy(written, values, situation) for written in signature.remedies)
    yield Diagnosis(
        signature.cause,
        signature.level,
        _filled(signature.says, listed),
        _filled(signature.fix, values),
        first,
        tuple(filter(None, remedies)),
    )


def _filled(text: str, values: dict[str, str]) -> str:
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", value)
    return text


def _remedy(written: WrittenRemedy, values: dict[str, str], situation: Situation) -> Remedy | None:
    ((action, template),) = written.items()
    value = _filled(template, {name: text.replace(",", ".") for name, text in values.items()})
    if action == "constrain":
        return situation.bound(value) if parsed(value) else None
    return _ACTIONS[action](value) if action in _ACTIONS else SetKey(value, key=action)


def parsed(text: str) -> Requirement | None:
    """A log may hold anything where a requirement should be."""
    try:
        return Requirement(text)
    except InvalidRequirement:
        return None
