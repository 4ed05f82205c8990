"""Decides which framework trains, and so gets the GPU. Any other is installed in its CPU build."""

from dataclasses import dataclass, field, replace

from packaging.specifiers import SpecifierSet

from envbuild.adopt.dependency_files import Dependencies
from envbuild.adopt.guides import Guides
from envbuild.adopt.options import InitOptions
from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.plan.request import framework_of
from envbuild.profile.values import FRAMEWORKS, framework_name
from envbuild.usercode.code import Need
from envbuild.usercode.lines import Place
from envbuild.usercode.roles import KERAS, Role
from envbuild.usercode.usage import Usage

# A framework that often only loads data must be in this many times more files to count as the one that trains.
_AUXILIARY_HANDICAP = 2.5
_FOR_DATA_AND_LOGS = ("torch.utils.data", "torch.utils.tensorboard", "tensorflow.data", "tensorflow.io")


@dataclass(frozen=True)
class Sign:
    """A line of code that uses a framework in a way that suggests training."""

    framework: str
    role: Role
    # The likelihood that the file with this evidence is loaded.
    need: Need
    place: Place

    def __str__(self) -> str:
        does = "computes gradients" if self.role is Role.GRADIENTS else "asks for the GPU"
        return f"{self.framework} {does} at {self.place}"


@dataclass(frozen=True)
class Training:
    framework: str
    # The value for KERAS_BACKEND, where Keras would otherwise use TensorFlow.
    keras_backend: str | None = None
    # An error here means that no profile may be written.
    findings: list[Finding] = field(default_factory=list)


def find_training(usage: Usage, dependencies: Dependencies, guides: Guides, options: InitOptions) -> Training:
    asked = framework_name(options.framework) if options.framework else None
    shown = [
        Sign(framework, role, need, Place(path, line))
        for path, need in usage.files.items()
        for (framework, role), line in usage.catalogue.modules[path].roles.items()
    ]
    shown.sort(key=_strength, reverse=True)
    backend = _keras_backend(usage, guides, shown, dependencies, asked)
    signs = [replace(sign, framework=backend) if sign.framework == KERAS else sign for sign in shown]
    leaders = {sign.framework for sign in signs if _strength(sign) == _strength(signs[0])}
    if asked or len(leaders) == 1:
        framework = asked or signs[0].framework
    else:
        framework = _most_imported(usage, leaders) or _declared_framework(usage, dependencies)
    uses_keras = any(sign.framework == KERAS for sign in shown)
    findings = [] if options.cpu else _second_framework_findings(framework, signs, was_chosen=bool(asked))
    return Training(framework, backend if uses_keras and backend != "tensorflow" else None, findings)


def _strength(sign: Sign) -> tuple[bool, Role, Need]:
    return sign.need > Need.OPTIONAL, sign.role, sign.need


def _package_names(usage: Usage, dependencies: Dependencies) -> set[str]:
    modules = usage.third_party_modules
    declared = {framework_of(line.requirement) for line in dependencies.declared.packages}
    return declared.union(modules, *map(distributions.providers, modules))


def _keras_backend(
    usage: Usage, guides: Guides, signs: list[Sign], dependencies: Dependencies, asked: str | None
) -> str:
    """Return the backend that the code sets, or else the user's, the README's or the only one that is declared."""
    in_code = (usage.catalogue.modules[path].keras_backend for path in usage.files)
    keras_trains = any(sign.framework == KERAS and sign.role is Role.GRADIENTS for sign in signs)
    if backend := next(filter(None, in_code), None) or (keras_trains and asked) or guides.keras_backend:
        return backend
    lines = dependencies.declared.packages
    declared = {framework_of(line.requirement): line.requirement.specifier for line in lines}
    has_one_backend = declared.get(KERAS, SpecifierSet()).is_disjoint(SpecifierSet(">=3"))
    has_tensorflow = _package_names(usage, dependencies) & {"tensorflow", "tensorflow-cpu", "tf-nightly"}
    if has_one_backend or has_tensorflow or not keras_trains:
        return "tensorflow"
    return next((name for name in FRAMEWORKS if name in declared), "tensorflow")


def _second_framework_findings(framework: str, signs: list[Sign], was_chosen: bool) -> list[Finding]:
    needing = [sign for sign in signs if sign.role >= Role.GPU and sign.need > Need.OPTIONAL]
    chosen = next((sign for sign in needing if sign.framework == framework), None)
    rivals = sorted((sign for sign in needing if sign.framework != framework), key=lambda sign: -sign.need)
    if not rivals:
        return []
    rival = rivals[0]
    if chosen and not was_chosen and rival.need >= chosen.need:
        message = f"Two frameworks need the GPU, but a profile supports only one: {chosen}, and {rival}."
        fix = (
            f"Choose with `--framework {framework}` or `--framework {rival.framework}`; the other then runs on "
            "the CPU. Or name a script that uses only one with --entry."
        )
        return [Finding("wrong-device", "error", message, fix)]
    message = f"{rival}, but only {framework} gets the GPU."
    fix = f"If that code must run on the GPU, run `envbuild init` with `--framework {rival.framework}`."
    return [Finding("wrong-device", "warning", message, fix)]


def _most_imported(usage: Usage, among: set[str]) -> str | None:
    """Return the framework that most files import for more than data and logs. An empty `among` means any."""
    uses = [use for use in usage.third_party if not use.imported.name.startswith(_FOR_DATA_AND_LOGS)]
    weights = {
        name: len({use.place.file for use in uses if use.imported.top in (name, *table.also_imported_as)})
        / (_AUXILIARY_HANDICAP if table.often_auxiliary else 1)
        for name, table in distributions.repositories().frameworks.items()
        if name in among or not among
    }
    return max(weights, key=lambda name: weights[name]) if among or any(weights.values()) else None


def _declared_framework(usage: Usage, dependencies: Dependencies) -> str:
    names = _package_names(usage, dependencies)
    penalties = {
        name: (table.often_auxiliary, name not in names, name == "torch")
        for name, table in distributions.repositories().frameworks.items()
        if names.intersection([name, table.cpu_package, *table.implied_by])
    }
    if penalties:
        return min(penalties, key=lambda name: penalties[name])
    for error in dependencies.unreadable[:1]:
        raise InputError(f"no framework was found. Skipped {error.message}.", error.fix)
    raise InputError(
        "no framework was found: neither the dependency files nor the code name JAX, TensorFlow or PyTorch",
        "Check the folder, name the dependency file with --file, or the framework with --framework.",
    )
