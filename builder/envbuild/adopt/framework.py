"""Which framework trains, and which of its releases the repository means."""

import datetime
from dataclasses import dataclass, replace

from packaging.specifiers import SpecifierSet

from envbuild.adopt.declared import Declared, Line
from envbuild.adopt.usage import Usage
from envbuild.catalog import distributions
from envbuild.errors import InputError
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import Request, exact_pin, framework_of, request_for
from envbuild.profile.schema import Profile
from envbuild.versions import v


@dataclass(frozen=True)
class Meant:
    """What the repository asks for, and the release that is taken for that."""

    request: Request
    version: str
    why: str
    # False when what it asks for is not in the catalog, and `version` is the nearest that is.
    is_as_asked: bool = True


def training_framework(declared: Declared, usage: Usage) -> str:
    names = [framework_of(line.requirement) for line in declared.packages]
    importers = {name: usage.importers[name] for name in FRAMEWORKS}
    importers["tensorflow"] += usage.importers["keras"]
    # TensorFlow beside another framework is for data and logs, unless it is all over the code.
    weights = {
        name: count / (2.5 if name == "tensorflow" else 1) for name, count in importers.items() if count
    }
    if weights:
        return max(weights, key=lambda name: weights[name])
    stated = sorted((name for name in names if name in FRAMEWORKS), key=lambda name: name == "tensorflow")
    tables = distributions.repositories().frameworks
    implied = [name for name, table in tables.items() if set(names) & set(table.implied_by)]
    # A file that lists Flax and TensorFlow is for JAX.
    candidates = (
        [name for name in stated if name != "tensorflow"]
        + [name for name in implied if name == "jax"]
        + stated
        + implied
    )
    if "tensorflow-cpu" in names:
        candidates.append("tensorflow")
    unreadable = next((note for note in declared.notes if note.cause == "file-unreadable"), None)
    if unreadable and not candidates:
        raise InputError(f"no framework was found. {unreadable.message}", unreadable.fix)
    if not candidates:
        raise InputError(
            "neither the dependency files nor the code name JAX, TensorFlow or PyTorch",
            "Check the folder, name the dependency file with --file, or the framework with --framework.",
        )
    return candidates[0]


def implied_pins(declared: Declared) -> list[Line]:
    """The torch that a pinned torchvision goes with."""
    for line in declared.packages:
        if line.name == "torchvision" and (pin := exact_pin(line.requirement.specifier)):
            at = v(pin)
            usual = f"1.{at.minor - 1}.{at.micro}" if at.minor < 15 else f"2.{at.minor - 15}.{at.micro}"
            torch = distributions.repositories().torchvision.get(at.public, usual)
            return [Line(f"torch=={torch}", f"{line.place}, whose torchvision needs it")] * (at.minor > 0)
    return []


def meant_release(spec: str, declared: Declared, pins: list[Line], usage: Usage, day: datetime.date) -> Meant:
    """`spec` is the framework's name, with a version if the user gave one."""
    own = request_for(Profile(framework=spec))
    framework = FRAMEWORKS[own.framework]
    lines = [
        line
        for line in declared.packages
        if framework_of(line.requirement) in (framework.name, framework.binary_package)
    ]
    named = [
        line
        for line in lines
        if framework_of(line.requirement) == framework.name and not line.requirement.url
    ]
    stated = named[0].text.partition(";")[0] if named and not own.versions else spec
    request = request_for(
        Profile(framework=stated, packages=[] if own.versions else [line.text for line in lines])
    )
    why = "as asked" if own.versions else f"from {named[0].place}" if named else ""
    releases = [row for row in framework.releases() if not row.withdrawn or row.version == request.pin]
    admitted = [row for row in releases if request.versions.contains(row.version)]
    if not admitted:
        return _beyond_catalog(request, [row.version for row in releases], why)
    if request.pin:
        return Meant(request, admitted[0].version, why)
    # A README or a companion that names one version, where the file names none, knows better than the date.
    told = {
        pin: line
        for line in reversed(pins)
        if line.name == framework.name and (pin := exact_pin(line.requirement.specifier))
    }
    if len(told) == 1 and any(row.version in told for row in admitted):
        ((version, line),) = told.items()
        return Meant(request, version, f"from {line.place}")
    reasons = [f"of those that {named[0].place} admits"] if request.versions and named else []
    if request.binary:
        admitted = [row for row in admitted if framework.binary_of(row).version == request.binary] or admitted
    newest = [row for row in admitted if row.date <= day][-1:] or admitted[:1]
    for name, place in usage.removed.items():
        api = distributions.removed_apis()[name]
        older = [row for row in admitted if v(row.version) < v(api.removed)]
        if api.package == framework.name and older and v(newest[0].version) >= v(api.removed):
            newest, reasons = older[-1:], [f"that has {name} ({place})"]
            request = replace(request, versions=request.versions & SpecifierSet(f"<{api.removed}"))
    if newest[0].date > day:
        return Meant(
            request,
            newest[0].version,
            f"the oldest in the catalog that fits; the code is of {day}",
            is_as_asked=bool(request.versions) and newest[0] is not releases[0],
        )
    return Meant(request, newest[0].version, " ".join([f"the newest on {day}", *reasons]))


def _beyond_catalog(request: Request, versions: list[str], why: str) -> Meant:
    wanted = v(next(iter(request.versions)).version.removesuffix(".*"))
    nearest = next((version for version in versions if v(version) >= wanted), versions[-1])
    why = f"{request} ({why}) is not in the catalog, which has {versions[0]} to {versions[-1]}; this is the nearest"
    return Meant(
        replace(request, versions=SpecifierSet(), binary=None, build=None), nearest, why, is_as_asked=False
    )
