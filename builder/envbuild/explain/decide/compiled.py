"""Compiled extensions that were built for another framework, without CUDA, or not at all."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from envbuild.catalog import distributions
from envbuild.catalog.schema import Row
from envbuild.core.remedies import AddExtension, AddPackage, Constrain, Remedy
from envbuild.explain.diagnosis import Diagnosis, plain
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner, own_folder
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation
from envbuild.plan.companions import compiled_for

_COMPILED_NAME = re.compile(
    r"(?:^|\.)(?:_C|_ext|_?ext_\w+|cython_\w+|_backend)$|(?:_|\B)(?:cuda|CUDA|Cuda)(?:_\w+)?$|_(?:C|cpp|ext|cython|gpu|kernels?)$"
)
_SHARED_OBJECT = re.compile(r"(?:-packages/(?:[^/\s]+\.egg/)?(\w+)\S*?|(\w+)(?:\.[\w-]+)?)\.(?:so|pyd)\b")
# Their frames stand between an extension and the message.
_FRAMEWORK_MODULES = ("torch", "jax", "jaxlib", "tensorflow")
_OWN_FOLDER = re.compile(r"/src/((?:[\w.-]+/)*?(?:ops|csrc|extensions?/[\w-]+|submodules/[\w-]+))/")
# The first NumPy with each version of its C API, and with each size of an array's or a ufunc's structure.
_NUMPY_SINCE = {"0xd": "1.16", "0xe": "1.20", "0xf": "1.22", "0x10": "1.23", "0x11": "1.25", "0x12": "2.0"}
_NUMPY_SINCE |= {"88": "1.20", "96": "1.22", "216": "1.16", "232": "1.22"}
# Without this, many set-up scripts leave their CUDA code out where they see no GPU.
_FORCE_CUDA = ("FORCE_CUDA", "1")
_BUILD_YOUR_OWN = (
    "Rebuild it in the folder with its setup.py: `extensions: [{path: FOLDER}]`, or `pip install "
    "--no-build-isolation .` (`python setup.py build_ext --inplace`) after deleting any `build` folder. "
    "If it came as a wheel, reinstall the one for this torch and CUDA."
)


class Extension(Row):
    """compiled.yaml describes the fields."""

    modules: tuple[str, ...]
    follows_torch: bool = False
    has_sdist: bool = False
    in_repository: bool = False
    note: str = ""


@cache
def extensions() -> dict[str, Extension]:
    rows = yaml.load(Path(__file__).with_name("compiled.yaml").read_bytes(), yaml.SafeLoader)
    return {name: Extension.model_validate(row) for name, row in rows.items()}


def _record(module: str) -> tuple[str, Extension] | None:
    top = module.partition(".")[0]
    return next(((name, row) for name, row in extensions().items() if top in row.modules), None)


def is_compiled(module: str) -> bool:
    """Whether a missing module is the compiled half of something, and not a package to install."""
    found = _record(module)
    is_half = found is not None and (
        found[1].in_repository or module in (*found[1].modules[1:], f"{found[1].modules[0]}.ops")
    )
    return is_half or bool(_COMPILED_NAME.search(module))


def extension_in(hit: Hit) -> str:
    """The module whose compiled code failed, by the file that the message names or by the traceback."""
    files = (installed or bare for installed, bare in _SHARED_OBJECT.findall(hit.lead))
    named = [each for each in files if not each.startswith("lib")]
    imported = re.findall(r"^(?:import|from) (\w+)", hit.frames[-1].code if hit.frames else "")
    mentioned = [word for word in re.findall(r"\w+", hit.text + hit.rest) if _record(word)]
    inner = [frame.package for frame in hit.frames if frame.package not in _FRAMEWORK_MODULES][-1:]
    modules = [*named, *filter(_record, imported), *mentioned, *inner]
    return next((each for each in modules if each and each not in _FRAMEWORK_MODULES), "")


def rebuilds(module: str, situation: Situation, compiled_only: bool = False) -> tuple[Remedy, ...]:
    """With `compiled_only`, nothing for a package that is not known to have code compiled against torch."""
    if found := _record(module):
        name, row = found
        if row.follows_torch:
            return (_matching_torch(name, situation), *([_from_source(name)] if row.has_sdist else []))
        installed = next((each for each in distributions.variants(name) if each in situation.locked), name)
        return () if row.in_repository else (_from_source(installed),)
    distribution = installed_owner(module, situation) if module else None
    if distribution is None or (compiled_only and not distributions.named(distribution).built_against_torch):
        return ()
    return (_from_source(distribution),)


def as_extension(distribution: str) -> AddExtension:
    record = distributions.named(distribution)
    variables = (_FORCE_CUDA, *record.compiling.env.items())
    if record.git is None:
        return AddExtension(distribution, variables=variables)
    return AddExtension(
        record.git,
        place="git",
        subdirectory=record.subdirectory,
        distribution=distribution,
        variables=variables,
    )


def _from_source(distribution: str) -> AddExtension:
    """Return a remedy that compiles the package. Merely listed under `extensions`, some are taken as wheels."""
    record, remedy = distributions.named(distribution), as_extension(distribution)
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
    found = _record(module)
    is_own = own_folder(module, situation) is not None or (found and found[1].in_repository)
    remedies = () if is_own else rebuilds(module, situation)
    folders = _OWN_FOLDER.findall(" ".join(frame.path for frame in diagnosis.hit.frames if not frame.package))
    if folders and not remedies:
        remedies = (AddExtension(folders[-1], place="path"),)
    words = ["" if remedies else _BUILD_YOUR_OWN, found[1].note if found else "", diagnosis.fix]
    follows = found and found[1].follows_torch
    lead = "Reinstall it, to match torch:" if follows else "Rebuild it against the installed framework:"
    fix = " ".join(filter(None, words))
    return replace(diagnosis, lead=lead, remedies=(*remedies, *diagnosis.remedies), fix=fix)


def for_another_framework(hit: Hit, situation: Situation, detail: str) -> Diagnosis:
    module = extension_in(hit)
    framework = "tensorflow" if re.search("tensorflow|3tsl", hit.text) else "torch"
    installed = situation.version_of(framework) or "one"
    says = f"{module or 'An extension'} was built for another {framework} than the installed {installed}. {detail}"
    return _with_rebuild(Diagnosis("abi-mismatch", "root", says.strip(), hit=hit), module, situation)


def undefined_symbol(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    if re.search(r"/torch/(?:lib/|_C\.)\S*$", hits[0].lead.strip()):
        says = "torch's own library has met a part of another torch."
        fix = "Take any other libtorch off LD_LIBRARY_PATH, or `pip uninstall torch` twice and reinstall it."
        yield Diagnosis("abi-mismatch", "root", says, fix, hits[0])
        return
    detail = "The two may differ in their C++ ABI." if "cxx11" in hits[0].rest else ""
    if "THP" in hits[0].text:
        detail = "If it is imported before torch, `import torch` first."
    yield for_another_framework(hits[0], situation, detail)


def needs_rebuild(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    (stated,) = plain(signature, hits, situation)
    yield _with_rebuild(stated, signature.module or extension_in(hits[0]), situation)


def not_built(module: str, hit: Hit, situation: Situation) -> Diagnosis:
    says = f"{module} is compiled code, which was not built, or was built for another Python."
    top = module.partition(".")[0]
    # A bare name such as foo_cuda belongs to the package that imports it.
    belongs_to = top if "." in module or _record(top) else extension_in(hit)
    return _with_rebuild(Diagnosis("build-failed", "likely", says, hit=hit), belongs_to, situation)


def for_a_newer_numpy(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    (stated,) = plain(signature, hits, situation)
    built_for = re.search(r"0x[0-9a-f]+|(?<=Expected )\d+", hits[0].rest)
    since = _NUMPY_SINCE.get(built_for[0]) if built_for else None
    if since is None:
        yield replace(stated, fix=f"Run `pip install --upgrade numpy`. {stated.fix}")
        return
    # Whatever was built for NumPy 1 does not load with NumPy 2 either.
    remedy = Constrain(f"numpy>={since}" + (",<2" if since.startswith("1.") else ""))
    yield replace(stated, says=f"{stated.says} It needs {since}.", remedies=(remedy,), lead="Upgrade numpy:")
