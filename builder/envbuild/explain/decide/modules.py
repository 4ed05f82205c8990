"""Diagnoses a missing module, which may be a distribution's, the repository's own, or one that a build needs."""

import re
import sys
from dataclasses import replace
from pathlib import PurePosixPath

from envbuild import apis
from envbuild.catalog import distributions
from envbuild.core.remedies import AddPackage, MoveSource, SetKey
from envbuild.explain.decide.compiled import as_extension
from envbuild.explain.decide.installers import package_being_built
from envbuild.explain.decide.patches import SOURCE_FOLDER
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import own_folder, owner
from envbuild.explain.signature import Level
from envbuild.explain.situation import Situation

# Strangers have published packages of these names, but research code never means those.
_USUAL_FOLDERS = re.compile(
    r"common|core|data|dataset|engine|loss(es)?|ops|src|train(er)?"
    r"|(config|helper|layer|lib|metric|model|module|net|network|option|script|task|test|tool|util)s?"
)
_IN_A_BUILD = re.compile(r"pip-build-env|get_requires_for_build|egg_info|build backend|setuptools/build_meta")


def missing_module(name: str, hit: Hit, situation: Situation) -> Diagnosis:
    top = name.partition(".")[0]
    level: Level = "notice" if hit.is_warning else "likely"
    if _IN_A_BUILD.search(hit.before) and top in ("torch", "numpy", "Cython", "packaging", "psutil"):
        return _diagnose_build_import(top, hit)
    if top in sys.stdlib_module_names and own_folder(top, situation) is None:
        message = (
            f"This Python lacks the standard module {name}. It is too old, or was built without a library."
        )
        return Diagnosis("package-missing", level, message, "envbuild's images have a complete Python.", hit)
    if local := _diagnose_self_import(top, hit, situation) or _diagnose_local_module(top, hit, situation):
        return local
    distribution = apis.libraries().get(name, "")
    if until := next((span.until for span in apis.spans_of(distribution, name)[-1:]), None):
        message = f"{name} is not installed. It is part of {distribution}, which removed it in {until}."
        remedy = AddPackage(f"{distribution}<{until}")
        return Diagnosis("dependency-drift", level, message, "", hit, (remedy,), package=distribution)
    message = f"The module {name} is not installed."
    provider = distributions.needed_for(name) or (None if "." in name else owner(name, situation))
    if provider and not (record := distributions.named(provider)).needs_checkout:
        requirement = distributions.requirement_for(provider)
        install = as_extension(provider) if record.built_against_torch else AddPackage(requirement)
        return Diagnosis("package-missing", level, message, "", hit, (install,), "Add it:", package=provider)
    namesake = distributions.likely_provider(top)
    if url := distributions.named(namesake).git:
        fix = f'Its wheel has no code. Add `{{git: "{url}"}}` to `source`, or clone it and run `pip install -e .`.'
        return Diagnosis("package-missing", level, message, fix, hit)
    fix = "If it is part of a repository, add that to `source` or to PYTHONPATH, or run `pip install -e .` in it."
    fix += " A submodule needs `git submodule update --init --recursive`."
    if "." not in name and not situation.online.is_allowed:
        fix = f"`envbuild explain --online` checks whether `pip install {namesake}` would provide it. {fix}"
    return Diagnosis("package-missing", level, message, fix, hit)


def is_usual_folder(module: str) -> bool:
    return bool(_USUAL_FOLDERS.fullmatch(module))


def _diagnose_self_import(module: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a repository that imports itself as a package, by the name of its folder."""
    facts = situation.facts
    if module.lower() != (facts.repository or "").lower().replace("-", "_") or module in facts.own_modules:
        return None
    imported = re.findall(rf"\b{module}(?:\.| import \(?)(\w+)", hit.code)
    # A repository may also be named after a library that it uses.
    if distributions.providers(module) and not any(facts.own_modules.get(name) == "." for name in imported):
        return None
    message = (
        f"The repository imports itself as the package {module}, so it must be in a folder of that name."
    )
    fix = "Without a profile, put the folder above the repository on PYTHONPATH."
    return Diagnosis("package-missing", "root", message, fix, hit, (MoveSource(module),))


def _diagnose_local_module(module: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a missing module that belongs to the repository, judging by its files, the traceback or the name."""
    folder = own_folder(module, situation)
    root = str(PurePosixPath(SOURCE_FOLDER, folder)) if folder is not None else None
    if root is None and not distributions.providers(module):
        paths = (frame.path for frame in hit.frames if not frame.package)
        root = next((path.rpartition(f"/{module}/")[0] for path in paths if f"/{module}/" in path), None)
    # A pickle names the modules of the code that wrote it.
    is_pickled = hit.has_in_context(["unpickler.load", "find_class"]) and not distributions.providers(module)
    if root is None and not (is_usual_folder(module) or is_pickled):
        return None
    message = f"{module} is {'' if root else 'most likely '}the repository's own module, and is not on Python's path."
    fix = "Running from the repository's root with PYTHONPATH=. puts it there, as does `pip install -e .`."
    # The variable replaces the image's own value, so it must keep /src.
    path = f"/src:{root}" if root and root.startswith(SOURCE_FOLDER) else root
    remedies = (SetKey(path, key="env.PYTHONPATH"),) if path else ()
    if is_pickled:
        fix += f" The checkpoint names {module}, so that must be importable under the same name as when it was saved."
    # Python's path is part of an image. Anywhere else it depends on how the user starts the script.
    if situation.locked or situation.facts.own_modules or (root or "").startswith("/src"):
        return Diagnosis("package-missing", "likely", message, fix, hit, remedies)
    return Diagnosis("not-environment", "own-code", message, fix, hit, remedies)


def _diagnose_build_import(module: str, hit: Hit) -> Diagnosis:
    package = package_being_built(hit)
    message = (
        f"{package or 'A package'} imports {module} while it is built, but its build environment lacks it."
    )
    command = "pip install --no-build-isolation"
    if package is None:
        fix = f"Install {module} first, then use `{command}`. In a profile, list it under `extensions`."
        return Diagnosis("build-failed", "root", message, fix, hit)
    remedy = as_extension(package)
    if remedy.place == "package":
        remedy = replace(remedy, shell=f"{command} {package}")
    lead = f"Build it once {module} is installed:"
    return Diagnosis("build-failed", "root", message, "", hit, (remedy,), lead, package=package)
