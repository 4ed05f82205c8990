"""The repository's other packages, made to suit the chosen stack."""

import datetime
from dataclasses import dataclass, field

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild.adopt.declared import Declared, Line, is_one_of
from envbuild.adopt.fitting import Fitted
from envbuild.catalog import distributions
from envbuild.catalog.schema import Release
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.request import exact_pin, framework_of
from envbuild.profile.write import Commented, Entry
from envbuild.settings import JAX_INDEX, TORCH_INDEX
from envbuild.versions import v


@dataclass
class Packages:
    requirements: list[Requirement] = field(default_factory=list)
    exclude: list[Commented] = field(default_factory=list)
    indexes: list[Commented] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    pinned: set[str] = field(default_factory=set)


def suited(declared: Declared, fitted: Fitted) -> Packages:
    """Each change is noted in `declared`."""
    stack, found = fitted.stack, Packages()
    framework, tied = (
        FRAMEWORKS[stack.framework],
        distributions.repositories().frameworks[stack.framework].tied,
    )
    for line in filter(lambda line: line.applies(stack.python), declared.packages):
        requirement, name = line.requirement, framework_of(line.requirement)
        requirement.marker = None
        if name in (framework.name, *framework.cpu_twins):
            if "+cpu" in line.text or name in framework.cpu_twins:
                declared.changed(line.place, line.text, "the build with CUDA is taken")
            continue
        if name == framework.binary_package:
            requirement = Requirement(f"{name}=={stack.binary.version}")
            if stack.binary == _usual_binary(fitted):
                continue
        elif fitted.has_moved and requirement.specifier and is_one_of(name, tied):
            requirement.specifier = SpecifierSet()
            declared.changed(line.place, line.text, f"its version went with the old {framework.name}")
        elif (pin := exact_pin(requirement.specifier)) and v(pin).local and is_one_of(name, tied):
            requirement.specifier = SpecifierSet(f"=={v(pin).public}")
            declared.changed(line.place, line.text, "the plan chooses the build")
        elif name in (*FRAMEWORKS, "jaxlib"):
            requirement = _for_the_cpu(line, declared)
        found.requirements.append(requirement)
    for requirement in found.requirements:
        name = Line(str(requirement), "").name
        found.names.add(name)
        found.pinned.update([name] if exact_pin(requirement.specifier) or requirement.url else [])
    _supply_second_framework(found, stack.framework)
    return found


def _usual_binary(fitted: Fitted) -> Release:
    """The compiled part that the plan would take unasked."""
    framework = FRAMEWORKS[fitted.stack.framework]
    return next(
        framework.binary_of(row) for row in framework.releases() if row.version == fitted.stack.version
    )


def _for_the_cpu(line: Line, declared: Declared) -> Requirement:
    name = framework_of(line.requirement)
    versions = ",".join(
        f"{each.operator}{each.version.partition('+')[0]}" for each in line.requirement.specifier
    )
    plain = Requirement(("tensorflow-cpu" if name == "tensorflow" else name) + versions)
    if str(plain) != line.text.partition(";")[0].strip() or name == "torch":
        declared.changed(
            line.place, line.text.partition(";")[0], "it does not train, so its CPU build is taken"
        )
    return plain


def _supply_second_framework(found: Packages, training: str) -> None:
    if "tensorflow-cpu" in found.names:
        found.exclude.append(Commented("tensorflow", "tensorflow-cpu stands in for it"))
    if training != "torch" and "torch" in found.names:
        names = [name for name in ("torch", "torchvision", "torchaudio") if name in found.names]
        found.indexes.append(
            Commented({"url": f"{TORCH_INDEX}/cpu", "packages": names}, "the builds without CUDA")
        )
    pins = [exact_pin(each.specifier) for each in found.requirements if each.name == "jaxlib"]
    release = FRAMEWORKS["jax"].binaries.get(next(filter(None, pins), ""))
    if training != "jax" and release and release.own_index:
        place = {"find_links": f"{JAX_INDEX}/jax_releases.html", "packages": ["jaxlib"]}
        found.indexes.append(Commented(place, "PyPI no longer has this release"))


def companion_dates(fitted: Fitted, found: Packages, day: datetime.date) -> dict[str, datetime.date]:
    """Nothing, unless a later release of the framework was out on the day."""
    framework, table = (
        FRAMEWORKS[fitted.stack.framework],
        distributions.repositories().frameworks[fitted.stack.framework],
    )
    released = {row.version: row.date for row in framework.releases()}
    limit = released[fitted.stack.version] + datetime.timedelta(days=table.companions_follow_in_days)
    is_outdated = any(
        v(version) > v(fitted.stack.version) and date <= day for version, date in released.items()
    )
    if limit >= day or not is_outdated or not found.names.intersection(table.companions):
        return {}
    # Those that come with Flax are dated too.
    wanted = found.names | ({"optax", "chex", "orbax-checkpoint"} if "flax" in found.names else set())
    return {name: limit for name in table.companions if name in wanted and name not in found.pinned}


def system_packages(found: Packages, declared: Declared) -> Entry:
    names = found.names | {line.name for line in declared.programs}
    rows = {name: needs for name in sorted(names) if (needs := distributions.named(name).apt)}
    return (
        "apt",
        list(dict.fromkeys(name for needs in rows.values() for name in needs)),
        f"for {' and '.join(rows)}",
    )
