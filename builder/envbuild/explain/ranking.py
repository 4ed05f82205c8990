"""Ranks diagnoses: root causes above their consequences, and the error that ended the run above warnings."""

import re
from dataclasses import replace
from typing import get_args

from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Level

# Nothing else can work with one of these, so they come first wherever they are in the log.
_BLOCKING_CAUSES = (
    "driver-mismatch",
    "driver-not-loaded",
    "driver-too-old",
    "no-container-runtime",
    "login-needed",
)
VAGUE_GPU_CAUSES = ("cudnn-mismatch", "cuda-mismatch", "gpu-not-visible", "out-of-memory", "cpu-only-build")
_GPU_CAUSES = (
    *_BLOCKING_CAUSES,
    *VAGUE_GPU_CAUSES,
    *("gpu-too-old", "gpu-too-new", "no-kernel-image", "compiler-too-new", "compiler-missing"),
    *("library-missing", "gpu-lost", "gpu-busy", "wrong-device", "shared-memory"),
)
# IndexError is here because `gpus[0]` raises it when no GPU was found.
_MENTIONS_THE_GPU = re.compile(r"(?i)cuda|gpu|device|cudnn|cublas|nccl|xla|IndexError|Graph execution|JIT")
_FAILURES: tuple[Level, ...] = ("root", "own-code", "likely", "symptom")


def ordered(diagnoses: list[Diagnosis], last_exception: Hit | None) -> list[Diagnosis]:
    """Sort the diagnoses. A warning becomes a notice if the run went on and failed for another reason."""
    weighed = [
        replace(diagnosis, level="notice")
        if _is_unrelated_warning(diagnosis, diagnoses, last_exception)
        else diagnosis
        for diagnosis in diagnoses
    ]
    return sorted(weighed, key=_importance)


def _is_unrelated_warning(warning: Diagnosis, diagnoses: list[Diagnosis], last_exception: Hit | None) -> bool:
    """Tell whether the program continued after a warning, and then failed for an unrelated reason."""
    if warning.level not in _FAILURES or not (warning.hit and warning.hit.is_warning):
        return False
    failures = ((other, other.hit) for other in diagnoses if other.hit and other.level in _FAILURES)
    later = [other for other, hit in failures if hit.place > warning.hit.place and not hit.is_warning]
    if later:
        return not any(_may_be_consequence(failure, warning) for failure in later)
    if last_exception is None or last_exception.place < warning.hit.place or warning.cause not in _GPU_CAUSES:
        return False
    return not _MENTIONS_THE_GPU.search(f"{last_exception.code} {last_exception.line}")


def _may_be_consequence(failure: Diagnosis, warning: Diagnosis) -> bool:
    if failure.level == "symptom" or failure.cause == warning.cause:
        return True
    return failure.cause in _GPU_CAUSES and warning.cause in _GPU_CAUSES


def _importance(diagnosis: Diagnosis) -> tuple[object, ...]:
    place = diagnosis.hit.place if diagnosis.hit else (float("inf"), 0)
    return get_args(Level).index(diagnosis.level), diagnosis.cause not in _BLOCKING_CAUSES, place
