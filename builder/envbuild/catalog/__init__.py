"""Looks things up in the catalog: the YAML files in data/ about GPUs, CUDA, frameworks and Python packages.

A release is one version of a framework, such as torch 2.7.0.
A build is that release compiled for one CUDA version, such as cu128.
A companion is a package that must match the framework's release, such as torchvision.
"""

import re
from functools import cache
from pathlib import Path
from typing import TypeVar

import yaml

from envbuild.catalog import schema
from envbuild.core.versions import minor, v

T = TypeVar("T", bound=schema.Table)

# The base loaders read 3.10 as a string, not a float. The C loader, if PyYAML has it, is ten times as fast.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# The glibc assumed for an unknown base image. Nearly every image has at least this, and few packages need more.
ASSUMED_GLIBC = "2.28"


def load(name: str, table: type[T]) -> T:
    path = Path(__file__).parent / f"data/{name}.yaml"
    return table.model_validate(yaml.load(path.read_bytes(), _LOADER))


@cache
def gpus() -> schema.Gpus:
    return load("gpus", schema.Gpus)


@cache
def cuda() -> schema.Cuda:
    return load("cuda", schema.Cuda)


@cache
def images() -> schema.Images:
    return load("images", schema.Images)


@cache
def arm() -> schema.Arm:
    return load("arm", schema.Arm)


@cache
def libraries() -> schema.Libraries:
    return load("libraries", schema.Libraries)


def sonames(cuda_version: str) -> dict[str, str]:
    """Return the version in each library's file name, such as {"cufft": "11", …} for CUDA 12."""
    rows = (row for since, row in libraries().sonames.items() if v(since) <= v(cuda_version))
    return {name: version for row in rows for name, version in row.items()}


def ptx_cuda(ptx: str) -> str:
    """Return the first CUDA that supports a PTX version. The answer for a newer PTX is extrapolated."""
    later = (cuda for known, cuda in libraries().ptx.items() if v(known) >= v(ptx))
    return next(later, f"{v(ptx).major + 4}.{v(ptx).minor}")


@cache
def framework(name: str) -> schema.FrameworkTable:
    return load(name, schema.FrameworkTable)


@cache
def toolkit(version: str) -> schema.Toolkit | None:
    return next((row for row in cuda().toolkits if row.version == minor(version)), None)


@cache
def driver_cuda(driver: str) -> str:
    """Return the newest CUDA that a driver fully supports."""
    known = [version for branch, version in cuda().drivers.items() if branch <= v(driver).major]
    return known[-1] if known else "8.0"


@cache
def driver_branch(driver: str) -> int:
    """Return the driver's Linux branch. The Windows and WSL drivers 472 and 581 belong to 470 and 580."""
    return max((branch for branch in cuda().drivers if branch <= v(driver).major), default=v(driver).major)


@cache
def cudnn_range(version: str) -> schema.CudnnRange:
    return next((row for row in reversed(cuda().cudnn) if v(row.since) <= v(version)), cuda().cudnn[0])


@cache
def architecture(capability: str) -> schema.Architecture | None:
    same_major = [row for row in gpus().architectures if v(row.capability).major == v(capability).major]
    return next((row for row in reversed(same_major) if v(row.capability) <= v(capability)), None)


@cache
def image(cuda_version: str) -> schema.Image | None:
    return next((row for row in images().images if minor(row.cuda) == minor(cuda_version)), None)


def image_tag(reference: str) -> re.Match[str] | None:
    """Split an nvidia/cuda tag into its parts, whichever registry holds the image."""
    return re.search(
        r":(?P<cuda>\d+\.\d+\.\d+)-(?P<cudnn>cudnn\d?-)?(?P<flavour>base|runtime|devel)-ubuntu\d+\.\d+",
        reference,
    )


def is_devel_image(reference: str) -> bool:
    tag = image_tag(reference)
    return tag is not None and tag["flavour"] == "devel"


def glibc(reference: str) -> str:
    name = re.sub(r"[:_-]", "", reference.lower())
    return next((version for hint, version in images().glibc.items() if hint in name), ASSUMED_GLIBC)
