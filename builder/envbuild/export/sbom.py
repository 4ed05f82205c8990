"""A CycloneDX bill of materials, from the lock."""

from typing import Any
from urllib.parse import quote, urlencode

from envbuild import __version__
from envbuild.export.job import Job
from envbuild.export.text import json_text
from envbuild.lock.model import Checkout, CondaPackage, Wheel


def sbom(job: Job) -> str:
    lock = job.lock
    images = filter(None, [lock.plan.base_image, lock.plan.toolkit_image])
    installed = [environment for name, environment in lock.conda.items() if name != "toolchain"]
    conda = {package.file: package for environment in installed for package in environment.packages}
    tool = {"type": "application", "name": "envbuild", "version": __version__}
    document = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {"tools": {"components": [tool]}, "component": {"type": "container", "name": job.image}},
        "components": [
            *({"type": "container", "name": image} for image in images),
            *map(_conda, [lock.micromamba, *conda.values()]),
            *map(_wheel, lock.packages),
            *map(_source, lock.source),
        ],
        # The lock does not list the base's own packages, or what apt and `setup` add.
        "compositions": [{"aggregate": "incomplete"}],
    }
    return json_text(document)


def _conda(package: CondaPackage) -> dict[str, Any]:
    subdir, _, file = package.file.partition("/")
    build = file.removesuffix(".conda").removesuffix(".tar.bz2").rpartition("-")[2]
    qualifiers = urlencode({"build": build, "channel": "conda-forge", "subdir": subdir})
    purl = f"pkg:conda/{package.name}@{quote(package.version)}?{qualifiers}"
    return _library(package.name, package.version, [package.sha256], purl)


def _wheel(wheel: Wheel) -> dict[str, Any]:
    if wheel.git:
        return _source(wheel.git) | {"name": wheel.name}
    place = wheel.index or wheel.find_links
    qualifiers = {"download_url": wheel.url} if wheel.url else {"repository_url": place} if place else {}
    purl = f"pkg:pypi/{wheel.name}@{quote(wheel.version or '')}?{urlencode(qualifiers)}".rstrip("?@")
    return _library(wheel.name, wheel.version or "", wheel.sha256, purl)


def _library(name: str, version: str, hashes: list[str], purl: str) -> dict[str, Any]:
    digests = [{"alg": "SHA-256", "content": digest} for digest in hashes]
    return {"type": "library", "name": name, "version": version, "purl": purl, "hashes": digests}


def _source(checkout: Checkout) -> dict[str, Any]:
    name = checkout.url.rstrip("/").rpartition("/")[2].removesuffix(".git")
    reference = {"type": "vcs", "url": quote(checkout.url, safe=":/@")}
    return {"type": "library", "name": name, "version": checkout.commit, "externalReferences": [reference]}
