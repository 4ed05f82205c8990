"""Diagnoses Python's ordinary errors, which are the user's fault only if the user's code raised them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild.explain.decide.suspects import is_in_downloaded_model, is_suspect
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

_FRAMEWORKS = ("torch", "jax", "jaxlib", "tensorflow", "keras")
_IF_IT_RAN = (
    "If the code ran for its authors, use the versions they had: `envbuild init REPOSITORY` finds them."
)
_ENVIRONMENT_PATH = re.compile(r"-packages/|\.so\b|/bin/|/usr/|/tmp/|^'?[\w+-]+'")


def ordinary_error(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    if relevant := [hit for hit in hits if hit.frames]:
        yield from_signature(signature, relevant, situation)


def misuse(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose an invalid use of the framework. If an installed package made the call, suspect the versions."""
    diagnosis = from_signature(signature, hits, situation)
    caller = next((frame for frame in reversed(hits[0].frames) if frame.package not in _FRAMEWORKS), None)
    if caller is None or not caller.package:
        yield replace(diagnosis, fix=f"{diagnosis.fix} {_IF_IT_RAN}")
        return
    message = f"{diagnosis.message} The call came from {caller.package}, which may not suit this release."
    fix = f"{_IF_IT_RAN} If the code is new, check the model and the data that it passes to {caller.package}."
    yield replace(diagnosis, cause="dependency-drift", level="possible", message=message, fix=fix)


def shape_mismatch(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose shapes that do not match. Inside a library whose models change often, its release is suspect."""
    diagnosis = from_signature(signature, hits, situation)
    caller = next(
        (frame.package for frame in reversed(hits[0].frames) if frame.package not in _FRAMEWORKS), ""
    )
    module = "transformers" if is_in_downloaded_model(hits[0]) else caller
    package = installed_owner(module, situation) if module else None
    if package is None or not is_suspect(package):
        yield replace(diagnosis, fix=f"{diagnosis.fix} {_IF_IT_RAN}")
        return
    message = (
        f"{diagnosis.message} This happened inside {package}, which may expect other shapes in this release."
    )
    fix = f"{_IF_IT_RAN} If the code or the data is new, print the shapes that it passes to {package}."
    yield replace(
        diagnosis, cause="dependency-drift", level="possible", message=message, fix=fix, package=package
    )


def missing_data(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose a missing data file. A missing program, library or package file is the environment's fault."""
    if relevant := [hit for hit in hits if not _ENVIRONMENT_PATH.search(hit.rest)]:
        yield from_signature(signature, relevant, situation)
