"""Diagnoses unknown kinds of model, which transformers and timm look up by name."""

import re
from dataclasses import replace

from envbuild import apis
from envbuild.core.remedies import Constrain
from envbuild.explain.decide.bounds import MissingApi, diagnose_missing_api
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation


def in_transformers_since(model: str) -> str | None:
    """Return the release that added a model type, which is a module, or a tokenizer, which is exported."""
    name = model.replace("-", "_")
    keys = (f"transformers.{name}", f"transformers.models.{name}")
    spans = [span for key in keys for span in apis.spans_of("transformers", key) if span.since]
    return spans[-1].since if spans else None


def unknown_model(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    since = in_transformers_since(hit.values["name"])
    remedies = (Constrain(f"transformers>={since}"),) if since else ()
    return replace(diagnosis, remedies=remedies, package="transformers")


def registered_twice(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    since = in_transformers_since(hit.values["name"])
    remedies = (Constrain(f"transformers<{since}"),) if since else ()
    return replace(diagnosis, remedies=remedies, package="transformers")


def unknown_to_timm(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    """Find the releases of timm that have a model. Each model is created by a function of the same name."""
    name = hit.values["name"].partition(".")[0]
    rows = apis.matching("timm", rf"timm\.models\.(?:\w+\.)?{re.escape(name)}")
    versioned = (
        diagnose_missing_api(MissingApi(name, "timm", rows[min(rows, key=len)], hit), situation)
        if rows
        else None
    )
    return versioned or replace(diagnosis, package="timm")
