"""Weighs a log's diagnoses: root causes above their consequences, and what ended the run above a warning."""

import re
from dataclasses import replace
from typing import get_args

from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Level

# With one of these, what else has failed could not have worked, wherever in the log it stands.
_DEEPEST = ("driver-mismatch", "driver-not-loaded", "driver-too-old", "no-container-runtime", "login-needed")
VAGUE_ABOUT_THE_GPU = (
    "cudnn-mismatch",
    "cuda-mismatch",
    "gpu-not-visible",
    "out-of-memory",
    "cpu-only-build",
)
_ABOUT_THE_GPU = (
    *_DEEPEST,
    *VAGUE_ABOUT_THE_GPU,
    *("gpu-too-old", "gpu-too-new", "no-kernel-image", "compiler-too-new", "compiler-missing"),
    *("library-missing", "gpu-lost", "gpu-busy", "wrong-device", "shared-memory"),
)
# Taking the first of no GPUs is an IndexError.
_MENTIONS_THE_GPU = re.compile(r"(?i)cuda|gpu|device|cudnn|cublas|nccl|xla|IndexError|Graph execution|JIT")
_FAILURES: tuple[Level, ...] = ("root", "own-code", "likely", "symptom")


def ordered(diagnoses: list[Diagnosis], ending: Hit | None) -> list[Diagnosis]:
    """A warning that the run survived, only to die of something else, becomes a notice."""
    weighed = [
        replace(each, level="notice") if _was_survived(each, diagnoses, ending) else each
        for each in diagnoses
    ]
    return sorted(weighed, key=_importance)


def _was_survived(warning: Diagnosis, diagnoses: list[Diagnosis], ending: Hit | None) -> bool:
    if warning.level not in _FAILURES or not (warning.hit and warning.hit.is_warning):
        return False
    later = [
        each
        for each in diagnoses
        if each.hit and each.hit.place > warning.hit.place and not each.hit.is_warning
        if each.level in _FAILURES
    ]
    if later:
        return not any(_may_follow(each, warning) for each in later)
    if ending is None or ending.place < warning.hit.place or warning.cause not in _ABOUT_THE_GPU:
        return False
    code = ending.frames[-1].code if ending.frames else ""
    return not _MENTIONS_THE_GPU.search(f"{code} {ending.line}")


def _may_follow(failure: Diagnosis, warning: Diagnosis) -> bool:
    if failure.level == "symptom" or failure.cause == warning.cause:
        return True
    return failure.cause in _ABOUT_THE_GPU and warning.cause in _ABOUT_THE_GPU


def _importance(diagnosis: Diagnosis) -> tuple[object, ...]:
    place = diagnosis.hit.place if diagnosis.hit else (float("inf"), 0)
    return get_args(Level).index(diagnosis.level), diagnosis.cause not in _DEEPEST, place
