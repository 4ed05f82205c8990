"""Writes a CycloneDX bill of materials, from the lock and from the packages that the image reports."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote, urlencode

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from pydantic import BaseModel

from envbuild import __version__
from envbuild.core.versions import v
from envbuild.export.text import json_text
from envbuild.lock.completeness import roots
from envbuild.lock.model import Checkout, CondaPackage, Lock, Wheel
from envbuild.plan.markers import applies
from envbuild.profile.schema import Profile
from envbuild.source.licence import spdx_expression
from envbuild.source.repository import public_url

MEDIA_TYPE = "application/vnd.cyclonedx+json"


class Installed(BaseModel):
    """A package as `probe/inventory.py` reports it."""

    name: str
    version: str
    # Debian's architecture, or conda's build string.
    build: str = ""
    # Debian's source package, or conda's subdirectory.
    source: str = ""
    # The conda environment that it is in.
    prefix: str = ""
    licences: list[str]
    requires: list[str]


class Inventory(BaseModel):
    system: str
    release: str
    debian: list[Installed]
    conda: list[Installed]
    python: list[Installed]


@dataclass(frozen=True)
class Code:
    """The facts about an image's main source, each empty if unknown."""

    url: str = ""
    revision: str = ""
    licence: str = ""


@dataclass(frozen=True)
class _Component:
    # The package URL, which also identifies the component in the document.
    purl: str
    name: str
    version: str
    hashes: list[str] = field(default_factory=list)
    licences: list[str] = field(default_factory=list)
    repository: str | None = None
    # The purls of its dependencies, or None if they are unknown.
    requires: list[str] | None = None

    def as_json(self) -> dict[str, Any]:
        fields = {"bom-ref": self.purl, "name": self.name, "version": self.version, "purl": self.purl}
        hashes = [{"alg": "SHA-256", "content": sha256} for sha256 in self.hashes]
        return {"type": "library", **fields, "hashes": hashes, **_origin(self.licences, self.repository)}


def sbom(image: str, profile: Profile, lock: Lock, inventory: Inventory | None, code: Code) -> str:
    """Return the document. Without an inventory it has the lock's packages, but no licences or dependencies."""
    if inventory:
        packages = [*_debian(inventory), *_conda(inventory, lock), *_python(inventory, profile, lock)]
    else:
        environments = [environment for name, environment in lock.conda.items() if name != "toolchain"]
        packages = [
            _locked_conda(package) for environment in environments for package in environment.packages
        ]
        packages += map(_locked_wheel, lock.packages)
    packages += [_locked_conda(lock.micromamba), *map(_checkout, lock.source)]
    libraries = {package.purl: package for package in packages}
    bases = filter(None, [lock.plan.base_image, lock.plan.toolkit_image])
    others = [{"type": "container", "name": base} for base in bases]
    if inventory:
        others.append({"type": "operating-system", "name": inventory.system, "version": inventory.release})
    subject = {"type": "container", "bom-ref": "image", "name": image}
    subject |= {"version": code.revision} if code.revision else {}
    graph = {"image": list(libraries)} | {purl: package.requires for purl, package in libraries.items()}
    return json_text(
        {
            "bomFormat": "CycloneDX",
            "specVersion": "1.6",
            "version": 1,
            "metadata": {
                "tools": {
                    "components": [{"type": "application", "name": "envbuild", "version": __version__}]
                },
                "component": subject | _origin([code.licence] if code.licence else [], code.url),
            },
            "components": [*others, *(package.as_json() for package in libraries.values())],
            "dependencies": [
                {"ref": purl, "dependsOn": sorted(set(requires) - {purl})}
                for purl, requires in graph.items()
                if requires is not None
            ],
            # No package manager knows of the libraries inside wheels, or of files that `setup` downloads.
            "compositions": [{"aggregate": "incomplete"}],
        }
    )


def _origin(licences: list[str], repository: str | None) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    # CycloneDX takes either one SPDX expression or a list of names.
    if expression := len(licences) == 1 and spdx_expression(licences[0]):
        fields["licenses"] = [{"expression": expression}]
    elif licences:
        fields["licenses"] = [{"license": {"name": name}} for name in licences]
    if repository:
        fields["externalReferences"] = [{"type": "vcs", "url": repository}]
    return fields


def _purl(kind: str, name: str, version: str, **qualifiers: str | None) -> str:
    query = urlencode(sorted((key, text) for key, text in qualifiers.items() if text), quote_via=quote)
    return f"pkg:{kind}/{quote(name)}@{quote(version, safe='')}".removesuffix("@") + (query and f"?{query}")


def _debian(inventory: Inventory) -> list[_Component]:
    distro = f"{inventory.system}-{inventory.release}"

    def purl(package: Installed) -> str:
        kind = f"deb/{inventory.system}"
        return _purl(
            kind, package.name, package.version, arch=package.build, distro=distro, upstream=package.source
        )

    purls = {package.name: purl(package) for package in inventory.debian}
    return [
        _Component(
            purl(package),
            package.name,
            package.version,
            licences=package.licences,
            requires=[purls[name] for name in package.requires],
        )
        for package in inventory.debian
    ]


def _conda(inventory: Inventory, lock: Lock) -> list[_Component]:
    locked = (
        _locked_conda(package) for environment in lock.conda.values() for package in environment.packages
    )
    hashes = {component.purl: component.hashes for component in locked}
    purls = {
        (package.prefix, package.name): _conda_purl(
            package.name, package.version, package.build, package.source
        )
        for package in inventory.conda
    }
    components = []
    for package in inventory.conda:
        purl = purls[package.prefix, package.name]
        requires = [purls[key] for name in package.requires if (key := (package.prefix, name)) in purls]
        components.append(
            _Component(
                purl, package.name, package.version, hashes.get(purl, []), package.licences, None, requires
            )
        )
    return components


def _python(inventory: Inventory, profile: Profile, lock: Lock) -> list[_Component]:
    # The first on Python's path is the one that is imported.
    installed: dict[str, Installed] = {
        canonicalize_name(package.name): package for package in inventory.python[::-1]
    }
    locked = {wheel.name: wheel for wheel in lock.packages}
    components = {}
    for name, package in sorted(installed.items()):
        wheel = locked.get(name)
        # `setup` may have replaced the locked release.
        if wheel and (wheel.version is None or _is_same_release(wheel.version, package.version)):
            components[name] = _locked_wheel(
                wheel.model_copy(update={"version": wheel.version or package.version})
            )
        else:
            components[name] = _Component(_purl("pypi", name, package.version), name, package.version)
    graph = _python_dependencies(installed, profile, lock)
    return [
        replace(
            component,
            licences=installed[name].licences,
            requires=[components[need].purl for need in graph[name]],
        )
        for name, component in components.items()
    ]


def _is_same_release(locked: str, installed: str) -> bool:
    """Compare without local versions, since a wheel's name may have one that its metadata lacks."""
    with suppress(ValueError):
        return v(locked).public == v(installed).public
    return False


def _python_dependencies(
    installed: dict[str, Installed], profile: Profile, lock: Lock
) -> dict[str, set[str]]:
    """Return each package's installed dependencies, including those of the extras that something asks for."""
    graph: dict[str, set[str]] = {name: set() for name in installed}
    pending = [(name, "") for name in installed]
    pending += [
        (canonicalize_name(root.name), extra) for root in roots(profile, lock.plan) for extra in root.extras
    ]
    for name, extra in pending:
        for text in installed[name].requires if name in installed else ():
            # Old wheels have requirements that the current grammar rejects.
            with suppress(InvalidRequirement):
                requirement = Requirement(text)
                need = canonicalize_name(requirement.name)
                if need in installed and applies(requirement, lock.plan, extra):
                    graph[name].add(need)
                    pending += [(need, more) for more in requirement.extras if (need, more) not in pending]
    return graph


def _conda_purl(name: str, version: str, build: str, subdir: str) -> str:
    return _purl("conda", name, version, build=build, channel="conda-forge", subdir=subdir)


def _locked_conda(package: CondaPackage) -> _Component:
    subdir, _, file = package.file.partition("/")
    build = file.removesuffix(".conda").removesuffix(".tar.bz2").rpartition("-")[2]
    purl = _conda_purl(package.name, package.version, build, subdir)
    return _Component(purl, package.name, package.version, [package.sha256])


def _locked_wheel(wheel: Wheel) -> _Component:
    version = wheel.version or ""
    if wheel.git:
        url = public_url(wheel.git.url)
        purl = _purl("pypi", wheel.name, version, vcs_url=url and f"git+{url}@{wheel.git.commit}")
        return _Component(purl, wheel.name, version or wheel.git.commit, repository=url)
    purl = _purl(
        "pypi", wheel.name, version, download_url=wheel.url, repository_url=wheel.index or wheel.find_links
    )
    return _Component(purl, wheel.name, version, wheel.sha256)


def _checkout(checkout: Checkout) -> _Component:
    name = checkout.url.rstrip("/").rpartition("/")[2].removesuffix(".git")
    purl = _purl("generic", name, checkout.commit)
    return _Component(purl, name, checkout.commit, repository=public_url(checkout.url))
