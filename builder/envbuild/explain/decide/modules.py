"""A module that is not there at all: a distribution's, the repository's own, or one that a build needs."""

import re
import sys
from dataclasses import replace
from pathlib import PurePosixPath

from envbuild import apis as history
from envbuild.catalog import distributions
from envbuild.core.remedies import AddPackage, Remedy, SetKey
from envbuild.explain.decide.compiled import as_extension
from envbuild.explain.decide.installing import package_being_built
from envbuild.explain.decide.patches import SOURCE_FOLDER
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import own_folder, owner
from envbuild.explain.signature import Level
from envbuild.explain.situation import Situation

# Strangers have published packages of these names, and a paper never means those.
_USUAL_FOLDERS = re.compile(
    r"common|core|data|dataset|engine|loss(es)?|ops|src|train(er)?"
    r"|(config|helper|layer|lib|metric|model|module|net|network|option|script|task|test|tool|util)s?"
)
_IN_A_BUILD = re.compile(r"pip-build-env|get_requires_for_build|egg_info|build backend|setuptools/build_meta")


def missing_module(name: str, hit: Hit, situation: Situation) -> Diagnosis:
    top = name.partition(".")[0]
    level: Level = "notice" if hit.is_warning else "likely"
    if _IN_A_BUILD.search(hit.before) and top in ("torch", "numpy", "Cython", "packaging", "psutil"):
        return _lacking_in_build(top, hit)
    if top in sys.stdlib_module_names and own_folder(top, situation) is None:
        says = f"This Python lacks its module {name}. It is too old, or was built without a library."
        return Diagnosis("package-missing", level, says, "envbuild's images have a complete Python.", hit)
    if own := _own(top, hit, situation):
        return own
    distribution = history.libraries().get(name, "")
    if until := next((span.until for span in history.spans_of(distribution, name)[-1:]), None):
        says = f"{name} is not installed. It is part of {distribution}, which dropped it in {until}."
        return Diagnosis("dependency-drift", level, says, "", hit, (AddPackage(f"{distribution}<{until}"),))
    says = f"The module {name} is not installed."
    if remedies := _installs(name, situation):
        return Diagnosis("package-missing", level, says, "", hit, remedies, "Add it:")
    namesake = distributions.likely_provider(top)
    if url := distributions.named(namesake).git:
        fix = f'Its wheel lacks its code. Add `{{git: "{url}"}}` to `source`, or clone it and run `pip install -e .`.'
        return Diagnosis("package-missing", level, says, fix, hit)
    fix = "If it is part of a repository, add that to `source` or to PYTHONPATH, or run `pip install -e .` in it."
    fix += " A submodule needs `git submodule update --init --recursive`."
    if "." not in name and not situation.online.is_allowed:
        fix = f"`envbuild explain --online` checks whether `pip install {namesake}` would bring it. {fix}"
    return Diagnosis("package-missing", level, says, fix, hit)


def is_usual_folder(module: str) -> bool:
    return bool(_USUAL_FOLDERS.fullmatch(module))


def _installs(module: str, situation: Situation) -> tuple[Remedy, ...]:
    distribution = distributions.needed_for(module) or (None if "." in module else owner(module, situation))
    if distribution is None or distributions.named(distribution).needs_checkout:
        return ()
    if distributions.named(distribution).built_against_torch:
        return (as_extension(distribution),)
    return (AddPackage(distributions.requirement_for(distribution)),)


def _own(module: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Where the caller, the traceback or the name shows the module to be the repository's."""
    folder = own_folder(module, situation)
    root = str(PurePosixPath(SOURCE_FOLDER, folder)) if folder is not None else None
    if root is None and not distributions.providers(module):
        paths = (frame.path for frame in hit.frames if not frame.package)
        root = next((path.rpartition(f"/{module}/")[0] for path in paths if f"/{module}/" in path), None)
    if root is None and not is_usual_folder(module):
        return None
    says = f"{module} is {'' if root else 'most likely '}the repository's own, and is not on Python's path."
    fix = "Running from the repository's root with PYTHONPATH=. puts it there, as does `pip install -e .`."
    # The variable takes the place of the image's own value.
    path = f"/src:{root}" if root and root.startswith(SOURCE_FOLDER) else root
    remedies = (SetKey(path, key="env.PYTHONPATH"),) if path else ()
    return Diagnosis("package-missing", "likely", says, fix, hit, remedies)


def _lacking_in_build(module: str, hit: Hit) -> Diagnosis:
    package = package_being_built(hit)
    says = f"{package or 'A package'} imports {module} while it is built, and its build environment has none."
    command = "pip install --no-build-isolation"
    if package is None:
        fix = f"Install {module} first, then use `{command}`. In a profile, list it under `extensions`."
        return Diagnosis("build-failed", "root", says, fix, hit)
    remedy = as_extension(package)
    if remedy.place == "package":
        remedy = replace(remedy, shell=f"{command} {package}")
    return Diagnosis(
        "build-failed", "root", says, "", hit, (remedy,), f"Build it once {module} is installed:"
    )
