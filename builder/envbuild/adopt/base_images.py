"""Reads the versions of the framework, CUDA and Python out of a base image's name."""

import re

from envbuild.catalog import ngc

_SERIES = {
    "torch": r"(?:pytorch[\w-]*:|torch-?)v?(\d\.\d{1,2}(?:\.\d+)?)(?!\d)",
    "tensorflow": r"tensorflow/tensorflow:(\d\.\d+(?:\.\d+)?)",
}


def contents_of(reference: str) -> ngc.Container:
    """Return what the name tells. `framework` is empty for an image that has none."""
    if container := ngc.container(reference):
        return container
    cuda = re.search(r"cuda(?:gl)?[:-]?(1\d\.\d)", reference)
    python = re.search(r"(?:python:?|\bpy)(3\.\d+)", reference)
    matches = ((name, re.search(pattern, reference)) for name, pattern in _SERIES.items())
    framework, series = next(((name, match[1]) for name, match in matches if match), ("", None))
    return ngc.Container(framework, series, cuda and cuda[1], python and python[1])
