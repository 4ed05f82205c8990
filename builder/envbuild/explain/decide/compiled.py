"""Diagnoses compiled extensions that were built for another framework, without CUDA, or not at all."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from envbuild.catalog import distributions
from envbuild.catalog.schema import Row
from envbuild.core.remedies import AddExtension, AddPackage, Constrain, Remedy
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner, own_folder
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation
from envbuild.plan.companions import compiled_for

_COMPILED_NAME = re.compile(
    r"(?:^|\.)(?:_C|_ext|_?ext_\w+|cython_\w+|_backend)$|(?:_|\B)(?:cuda|CUDA|Cuda)(?:_\w+)?$|_(?:C|cpp|ext|cython|gpu|kernels?)$"
)
_SHARED_OBJECT = re.compile(r"(?:-packages/(?:[^/\s]+\.egg/)?(\w+)\S*?|(\w+)(?:\.[\w-]+)?)\.(?:so|pyd)\b")
# In a traceback, the frames of these come between an extension and the message.
_FRAMEWORK_MODULES = ("torch", "jax", "jaxlib", "tensorflow")
_OWN_FOLDER = re.compile(r"/src/((?:[\w.-]+/)*?(?:ops|csrc|extensions?/[\w-]+|submodules/[\w-]+))/")
# The first NumPy with each version of its C API, and with each size of an array's or a ufunc's structure.
_NUMPY_SINCE = {"0xd": "1.16", "0xe": "1.20", "0xf": "1.22", "0x10": "1.23", "0x11": "1.25", "0x12": "2.0"}
_NUMPY_SINCE |= {"88": "1.20", "96": "1.22", "216": "1.16", "232": "1.22"}
# Without this, many setup scripts leave their CUDA code out where they see no GPU.
_FORCE_CUDA = ("FORCE_CUDA", "1")
_BUILD_YOUR_OWN = (
    "Rebuild it in the folder with its setup.py: `extensions: [{path: FOLDER}]`, or `pip install "
    "--no-build-isolation .` (`python setup.py build_ext --inplace`) after deleting any `build` folder. "
    "If it came as a wheel, reinstall the one for this torch and CUDA."
)


class Extension(Row):
    """A row of compiled.yaml, which describes the fields."""

    name: str
    modules: tuple[str, ...]
    follows_torch: bool = False
    has_sdist: bool = False
    in_repository: bool = False
    note: str = ""


@cache
def _extensions() -> dict[str, Extension]:
    """Map each top-level module to its extension."""
    rows = yaml.safe_load(Path(__file__).with_name("compiled.yaml").read_bytes())
    return {module: Extension(name=name, **row) for name, row in rows.items() for module in row["modules"]}


def _record(module: str) -> Extension | None:
    return _extensions().get(module.partition(".")[0])


def is_compiled(module: str) -> bool:
    """Return whether a missing module is the compiled part of a package, and not a package to install."""
    record = _record(module)
    if record and (record.in_repository or module in (*record.modules[1:], f"{record.modules[0]}.ops")):
        return True
    return bool(_COMPILED_NAME.search(module))


def extension_in(hit: Hit) -> str:
    """Return the module whose compiled code failed, going by the file in the message or by the traceback."""
    files = (installed or bare for installed, bare in _SHARED_OBJECT.findall(hit.lead))
    named = [file for file in files if not file.startswith("lib")]
    words = re.findall(r"^(?:import|from) (\w+)", hit.code) + re.findall(r"\w+", hit.text + hit.rest)
    inner = [frame.package for frame in hit.frames if frame.package not in _FRAMEWORK_MODULES][-1:]
    modules = [*named, *filter(_record, words), *inner]
    return next((module for module in modules if module and module not in _FRAMEWORK_MODULES), "")


def rebuilds(module: str, situation: Situation, compiled_only: bool = False) -> tuple[Remedy, ...]:
    """Return the remedies that rebuild a module. `compiled_only` skips packages not known to extend torch."""
    if record := _record(module):
        name = record.name
        if record.follows_torch:
            return (_matching_torch(name, situation), *([_from_source(name)] if record.has_sdist else []))
        installed = next((other for other in distributions.variants(name) if other in situation.locked), name)
        return () if record.in_repository else (_from_source(installed),)
    distribution = installed_owner(module, situation) if module else None
    if distribution is None or (compiled_only and not distributions.named(distribution).built_against_torch):
        return ()
    return (_from_source(distribution),)


def as_extension(distribution: str) -> AddExtension:
    record = distributions.named(distribution)
    variables = (_FORCE_CUDA, *record.compiling.env.items())
    if record.git is None:
        return AddExtension(distribution, variables=variables)
    remedy = AddExtension(record.git, place="git", subdirectory=record.subdirectory, variables=variables)
    return replace(remedy, distribution=distribution)


def _from_source(distribution: str) -> AddExtension:
    """Return a remedy that compiles the package. Without `env`, some extensions are installed as wheels."""
    record = distributions.named(distribution)
    remedy = as_extension(distribution)
    has_wheels = record.heavy or record.compiling.wheel_page or record.compiling.wheel_url
    return replace(remedy, env=(_FORCE_CUDA,)) if has_wheels and remedy.place == "package" else remedy


def _matching_torch(name: str, situation: Situation) -> Remedy:
    torch = situation.version_of("torch")
    if requirement := compiled_for(name, "torch", str(torch)) if torch else None:
        return Constrain(requirement)
    # Its releases each require one torch, so without a pin the resolver finds the right one.
    shell = f"pip install --force-reinstall {name} {f'torch=={torch}' if torch else 'torch'}"
    return AddPackage(name, shell=shell)


def _with_rebuild(diagnosis: Diagnosis, module: str, situation: Situation) -> Diagnosis:
    assert diagnosis.hit
    record = _record(module)
    is_own = own_folder(module, situation) is not None or (record and record.in_repository)
    remedies = () if is_own else rebuilds(module, situation)
    folders = _OWN_FOLDER.findall(" ".join(frame.path for frame in diagnosis.hit.frames if not frame.package))
    if folders and not remedies:
        remedies = (AddExtension(folders[-1], place="path"),)
    advice = ["" if remedies else _BUILD_YOUR_OWN, record.note if record else "", diagnosis.fix]
    lead = (
        "Reinstall it to match torch:"
        if record and record.follows_torch
        else "Rebuild it for this framework:"
    )
    fix = " ".join(filter(None, advice))
    package = record.name if record else next(iter(distributions.providers(module)), "")
    return replace(diagnosis, lead=lead, remedies=(*remedies, *diagnosis.remedies), fix=fix, package=package)


def for_another_framework(hit: Hit, situation: Situation, detail: str) -> Diagnosis:
    module = extension_in(hit)
    framework = "tensorflow" if re.search("tensorflow|3tsl", hit.text) else "torch"
    installed = situation.version_of(framework) or "one"
    message = f"{module or 'An extension'} was built for another {framework} than the installed {installed}. {detail}"
    return _with_rebuild(Diagnosis("abi-mismatch", "root", message.strip(), hit=hit), module, situation)


def undefined_symbol(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    if re.search(r"/torch/(?:lib/|_C\.)\S*$", hit.lead.strip()):
        message = "torch loaded a library that belongs to another installation of torch."
        fix = "Remove any other libtorch from LD_LIBRARY_PATH, or run `pip uninstall torch` twice and reinstall it."
        return Diagnosis("abi-mismatch", "root", message, fix, hit)
    detail = "The two may differ in their C++ ABI." if "cxx11" in hit.rest else ""
    if "THP" in hit.text:
        detail = "If it is imported before torch, `import torch` first."
    return for_another_framework(hit, situation, detail)


def needs_rebuild(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    diagnosis = from_signature(signature, hits, situation)
    yield _with_rebuild(diagnosis, signature.module or extension_in(hits[0]), situation)


def not_built(module: str, hit: Hit, situation: Situation) -> Diagnosis:
    message = f"{module} is compiled code, which was not built, or was built for another Python."
    top = module.partition(".")[0]
    # A bare name such as foo_cuda belongs to the package that imports it.
    belongs_to = top if "." in module or _record(top) else extension_in(hit)
    return _with_rebuild(
        Diagnosis("build-failed", "likely", message, hit=hit, name=module), belongs_to, situation
    )


def for_a_newer_numpy(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    built_for = re.search(r"0x[0-9a-f]+|(?<=Expected )\d+", hit.rest)
    since = _NUMPY_SINCE.get(built_for[0]) if built_for else None
    if since is None:
        return replace(diagnosis, fix=f"Run `pip install --upgrade numpy`. {diagnosis.fix}")
    # Whatever was built for NumPy 1 does not load with NumPy 2 either.
    remedy = Constrain(f"numpy>={since}" + (",<2" if since.startswith("1.") else ""))
    message = f"{diagnosis.message} It needs NumPy {since}."
    return replace(diagnosis, message=message, remedies=(remedy,), lead="Upgrade numpy:")
