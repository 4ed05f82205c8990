"""Kinds of model, which transformers and timm look up by name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis as history
from envbuild.core.remedies import Constrain
from envbuild.explain.decide.bounds import Lack, bounded
from envbuild.explain.diagnosis import Diagnosis, plain
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation


def in_transformers_since(model: str) -> str | None:
    """transformers has a module for each kind of model, and exports each tokenizer."""
    name = model.replace("-", "_")
    keys = (f"transformers.{name}", f"transformers.models.{name}")
    spans = [span for key in keys for span in history.spans_of("transformers", key) if span.since]
    return spans[-1].since if spans else None


def unknown_model(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    (stated,) = plain(signature, hits, situation)
    since = in_transformers_since(hits[0].values["name"])
    yield replace(stated, remedies=(Constrain(f"transformers>={since}"),) if since else ())


def registered_twice(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    (stated,) = plain(signature, hits, situation)
    since = in_transformers_since(hits[0].values["name"])
    yield replace(stated, remedies=(Constrain(f"transformers<{since}"),) if since else ())


def unknown_to_timm(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Each of timm's models is a function of its name."""
    name = hits[0].values["name"].partition(".")[0]
    rows = history.matching("timm", rf"timm\.models\.(?:\w+\.)?{re.escape(name)}")
    found = bounded(Lack(name, "timm", rows[min(rows, key=len)], hits[0]), situation) if rows else None
    yield from [found] if found else plain(signature, hits, situation)
