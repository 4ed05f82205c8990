"""Messages whose cause depends on what they name, or on the machine."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.catalog.gpu_names import as_capability
from envbuild.catalog.package_schema import RemovedApi
from envbuild.catalog.system import system
from envbuild.causes import Cause
from envbuild.explain.scan import Hit
from envbuild.explain.signature import Level
from envbuild.explain.situation import Situation
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.rules import coverage
from envbuild.probe.survey import NVIDIA_LIBRARY
from envbuild.versions import v

_KERNEL_CAUSES = ("gpu-too-old", "gpu-too-new", "compiler-too-new")
_OWN_SLIPS = ("Did you mean", "is not a package", "circular import")
_ALIASES = {"np": "numpy", "tf": "tensorflow", "jnp": "jax.numpy"}

_MILD: dict[str, Level] = {"unused": "harmless", "probed": "notice"}
# For each kind of library: the cause, what to say, and the fix.
_MISSING: dict[str, tuple[Cause, str, str]] = {
    "unused": ("harmless", "The lack of {names} is harmless. Training on an NVIDIA GPU does without.", ""),
    "driver": (
        "no-container-runtime",
        "The driver's {names} is not there. The container has no GPUs, or the machine no driver.",
        "Start it with `envbuild run`, `docker run --gpus all` or `apptainer exec --nv`.",
    ),
    "framework": (
        "dependency-drift",
        "An extension needs {names}, of another release of the framework than the one installed.",
        "Lock them together, with `as_of` at the framework's day.",
    ),
    "cuda": (
        "library-missing",
        "{names} cannot be loaded.{release}",
        "`{init}` writes a profile that has it. `envbuild audit --path ENVIRONMENT` finds stray copies.",
    ),
    "probed": (
        "library-missing",
        "TensorFlow did not find {names}.{release} That matters only if TensorFlow is to use the GPU.",
        "If it is, `{init}` writes a profile that has it.",
    ),
    "system": (
        "system-library-missing",
        "The system library {names} is missing.",
        "Add the package that has it to `apt` in the profile.",
    ),
}


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    level: Level
    says: str
    fix: str
    hit: Hit | None = None


def plain(hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    signature, says = hits[0].signature, hits[0].signature.says
    for name in hits[0].values:
        values = dict.fromkeys(hit.values[name] for hit in hits if name in hit.values)
        says = says.replace(f"{{{name}}}", ", ".join(list(values)[:5]))
    yield Diagnosis(signature.cause, signature.level, says, signature.fix, hits[0])


def kernels(hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    (vague,) = plain(hits, situation)
    facts, host = situation.clues.facts, situation.host
    named = [as_capability(hit.values.get("capability") or f"sm_{hit.values.get('sm')}") for hit in hits]
    sms = [int(each.replace(".", "")) for each in named if each] or [card.sm for card in host.cards]
    built = {
        kind: [int(sm) for sm in re.findall(rf"{kind}_(\d+)", facts.get("targets", ""))]
        for kind in ("sm", "compute")
    }
    built["sm"] = built["sm"] or [
        int(re.sub(r"\D", "", facts[end])) for end in ("lowest", "highest") if end in facts
    ]
    listed = [sm for sm in sms if built["sm"] and coverage(sm, built["sm"], ()) == "none"]
    beyond = [sm for sm in listed if not min(built["sm"]) < sm < max(built["sm"])]
    obstacle = next((each for each in situation.obstacles if each.cause in _KERNEL_CAUSES), None)
    if beyond:
        span = f"sm_{min(built['sm'])} to sm_{max(built['sm'])}"
        cause: Cause = "gpu-too-old" if beyond[0] < min(built["sm"]) else "gpu-too-new"
        yield replace(
            vague, cause=cause, says=f"This build has code for {span}, and the GPU is sm_{beyond[0]}."
        )
    elif obstacle and not any(named):
        yield replace(vague, cause=obstacle.cause, says=f"{vague.says} {obstacle.message}")
    elif any("no longer supports" in hit.line for hit in hits):
        yield replace(
            vague, cause="gpu-too-old", says="The GPU is older than this build of PyTorch supports."
        )
    elif not sms and any("PTX" in hit.line for hit in hits):
        says = "The driver failed to compile the program's PTX, which it tries only on a GPU newer than the build."
        yield replace(vague, cause="gpu-too-new", says=says)
    elif sms and (max(sms) < 75 or min(sms) > 75):
        # Today's builds start at sm_75, and every build since 2018 has it.
        cause, age = ("gpu-too-old", "older") if max(sms) < 75 else ("gpu-too-new", "newer")
        yield replace(
            vague,
            cause=cause,
            says=f"{vague.says} Most likely sm_{sms[0]} is {age} than what it was built for.",
        )
    else:
        says = (
            f"{vague.says} Either the GPU is too old for the build (gpu-too-old), or too new (gpu-too-new), "
            "or the build's compiler is newer than the driver (compiler-too-new)."
        )
        yield replace(
            vague, says=says, fix="To tell which, pass --gpu, --driver, --framework NAME==VERSION and --cuda."
        )


def libraries(hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    groups: dict[str, dict[str, Hit]] = {}
    for hit in hits:
        groups.setdefault(_kind_of(hit), {}).setdefault(hit.values["library"], hit)
    for kind, by_name in groups.items():
        cause, says, fix = _MISSING[kind]
        known = system().libraries
        packages = dict.fromkeys(
            known[stem] for name in by_name if (stem := name.partition(".so")[0]) in known
        )
        fix = f"Add `apt: [{', '.join(packages)}]` to the profile." if packages else fix
        first, hit = next(iter(by_name.items()))
        says = says.format(names=", ".join(by_name), release=_release_of(first))
        yield Diagnosis(cause, _MILD.get(kind, "root"), says, fix, hit)


def _kind_of(hit: Hit) -> str:
    library = hit.values["library"]
    # Only a framework's own probe for these is harmless. An import that needs one has failed.
    if (
        library.startswith(("libnvinfer", "libcupti", "libtpu", "libamdhip", "libnccl-"))
        and "ImportError" not in hit.line
    ):
        return "unused"
    if library.startswith("libcudart") and hit.is_near("Ignore above cudart dlerror"):
        return "probed"
    if library.startswith(("libcuda.so", "libnvidia-")):
        return "driver"
    if library.startswith(("libtorch", "libc10", "libtensorflow")):
        return "framework"
    return "cuda" if NVIDIA_LIBRARY.match(library) else "system"


def _release_of(library: str) -> str:
    name, _, version = library.removeprefix("lib").partition(".so.")
    if name.startswith("cudnn") and version:
        return f" It is part of cuDNN {version}."
    fitting = [
        row.version for row in catalog.cuda().toolkits if catalog.sonames(row.version).get(name) == version
    ]
    span = " to ".join(dict.fromkeys(fitting[:1] + fitting[-1:]))
    return f" It is part of CUDA {span}." if span else ""


def api(hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits:
        root, dot, rest = hit.values["module"].strip(".").partition(".")
        module = _ALIASES.get(root, root) + dot + rest
        # TensorFlow's modules know themselves by private names.
        module = re.sub(r"^(tensorflow|keras)(?:_core|\.python)?(?:\._?api)?(?:\._?v[12])?", r"\1", module)
        name = ".".join(filter(None, [module, hit.values.get("name", "").strip(".")]))
        package = distributions.likely_provider(name.partition(".")[0])
        if row := distributions.removed_api(name):
            fix = f"Use `{_line_that_keeps(row)}`" + (f", or replace it with {row.use}." if row.use else ".")
            yield Diagnosis(
                "api-removed", "root", f"{row.name} was removed in {row.package} {row.removed}.", fix, hit
            )
        elif module == "object" or any(map(hit.is_near, _OWN_SLIPS)):
            continue
        elif "." not in name and "No module" in hit.line:
            fix = "Add the package that has it to `packages`, or its folder to `source`. Its name on PyPI may differ."
            yield Diagnosis("package-missing", "likely", f"The module {name} is not installed.", fix, hit)
        elif hit.is_in_package:
            says = f"An installed package uses {name}, which this release of {package} does not have."
            yield Diagnosis("dependency-drift", "likely", says, "Set `as_of` to the code's day.", hit)
        elif distributions.named(package).fast_moving:
            says = f"This release of {package} has no {name}. The code is for an older or a newer one."
            yield Diagnosis(
                "api-removed",
                "likely",
                says,
                "`envbuild init REPOSITORY` takes the versions of its day.",
                hit,
            )


def _line_that_keeps(api: RemovedApi) -> str:
    if api.package == "python":
        return f'python: "3.{v(api.removed).minor - 1}"'
    bound = f"{api.package}<{api.removed}"
    return f"framework: {bound}" if api.package in FRAMEWORKS else f"constraints: [{bound}]"


DECIDERS: dict[str | None, Callable[[list[Hit], Situation], Iterator[Diagnosis]]] = {
    None: plain,
    "kernels": kernels,
    "libraries": libraries,
    "api": api,
}
