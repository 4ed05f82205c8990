"""Diagnoses an assignment to an attribute that a base class has since made a read-only property."""

import re
from collections import defaultdict
from collections.abc import Iterator

from envbuild.apis import Span, joined
from envbuild.apis.parameters import histories
from envbuild.explain.decide.bounds import bound_for, is_plausible, libraries_in
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

_OFTEN_EXTENDED = re.compile(
    r"(?:Module|Mixin|^Trainer|Model|^Layer|Dataset|Data|^Metric|Config|^Env|^Wrapper)$"
)
_INSTEAD = {"hparams": "call `self.save_hyperparameters(hparams)`"}


def read_only(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    hit = hits[0]
    named = re.match(r" ?'(\w+)'", hit.rest) or re.search(r"\.(\w+) ?[-+]?=(?!=)", hit.calling_code)
    name = hit.values.get("name") or (named[1] if named else "")
    releases = _read_only_since(name, hit, situation) if name else {}
    if not releases:
        if not hit.calling_package:
            yield from_signature(signature, hits, situation)
        return
    library, since = next(iter(releases.items()))
    is_shown = library in libraries_in(hit) or library in situation.locked
    yield Diagnosis(
        "api-removed",
        "likely" if is_shown and len(releases) == 1 else "possible",
        f"From {library} {since} on, {name} is a read-only property, and the code assigns to it.",
        f"Or {_INSTEAD.get(name, 'store the value under another name')}.",
        hit,
        tuple(bound_for(other, Span(None, until), hit, situation) for other, until in releases.items()),
        f"Downgrade {library}:",
        name=name,
        package=library,
    )


def _read_only_since(name: str, hit: Hit, situation: Situation) -> dict[str, str]:
    """Map each library to the release that made the attribute read-only, those in the traceback first."""
    spans: dict[str, list[Span]] = defaultdict(list)
    for history in histories(name):
        is_base = history.owner == hit.values.get("module") or _OFTEN_EXTENDED.search(history.owner)
        if is_base and is_plausible(history.distribution, situation):
            spans[history.distribution] += [span for span, taken in history.stages if taken.is_read_only]
    releases = {}
    for library in sorted(spans, key=lambda library: library not in libraries_in(hit)):
        installed = situation.version_of(library)
        for span in joined(spans[library]):
            if span.since and (installed in span if installed else not span.until):
                releases[library] = span.since
    return releases
