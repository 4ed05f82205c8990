"""Python's ordinary errors, which are the user's only if the user's code raised them."""

import re
from collections.abc import Iterator

from envbuild.explain.diagnosis import Diagnosis, plain
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

_OF_THE_ENVIRONMENT = re.compile(r"-packages/|\.so\b|/bin/|/usr/|/tmp/|^'?[\w+-]+'")


def ordinary_error(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    if own := [hit for hit in hits if hit.frames]:
        yield from plain(signature, own, situation)


def missing_data(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """A missing program, library or file of a package is the environment's."""
    if own := [hit for hit in hits if not _OF_THE_ENVIRONMENT.search(hit.rest)]:
        yield from plain(signature, own, situation)
