"""Diagnoses Python's ordinary errors, which are the user's fault only if the user's code raised them."""

import re
from collections.abc import Iterator

from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

_OF_THE_ENVIRONMENT = re.compile(r"-packages/|\.so\b|/bin/|/usr/|/tmp/|^'?[\w+-]+'")


def ordinary_error(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    if relevant := [hit for hit in hits if hit.frames]:
        yield from_signature(signature, relevant, situation)


def missing_data(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose a missing data file. A missing program, library or package file is the environment's fault."""
    if relevant := [hit for hit in hits if not _OF_THE_ENVIRONMENT.search(hit.rest)]:
        yield from_signature(signature, relevant, situation)
