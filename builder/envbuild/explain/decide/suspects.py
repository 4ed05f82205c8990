"""Names the library to suspect for an exception that no table can date. These diagnoses are only warnings."""

import re

from envbuild import apis
from envbuild.catalog import distributions
from envbuild.explain.decide.bounds import USE_KERAS_2
from envbuild.explain.decide.guesses import with_breaking_releases
from envbuild.explain.decide.names import ALIASES
from envbuild.explain.decide.origins import library_with_message
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.situation import Situation
from envbuild.plan.frameworks import FRAMEWORKS

_PROGRAMMING_ERRORS = re.compile(
    r"(?:Type|Attribute|Value|Key|Index|Name|NotImplemented|Assertion|UnboundLocal|Runtime)Error"
)
# The classes with which libraries refuse a call or a configuration.
_USAGE_ERRORS = re.compile(
    r"MisconfigurationException|DGLError|Config\w+(?:Error|Exception)|InstantiationException|Pydantic\w+Error"
    r"|pydantic\S+ValidationError|flax\.errors\."
)
_WRONG_COUNT = re.compile(r"(?:too many|not enough) values to unpack|cannot unpack non-iterable")
_UNPACKED_CALL = re.compile(r"[^=]*,[^=]*= ?(\w+)\.[\w.]+\(")
# transformers keeps the code that it downloads with a model in this folder.
_DOWNLOADED_CODE = "/transformers_modules/"
# These change often too, but nearly all the errors that they raise are about the data that they were given.
_CHECK_THEIR_INPUT = (
    "keras",
    "matplotlib",
    "numpy",
    "pandas",
    "pillow",
    "scikit-learn",
    "scipy",
    "torchvision",
)


def is_suspect(package: str) -> bool:
    """Tell whether an error that a package raises is as likely to be about its release as about its input."""
    return distributions.named(package).fast_moving and package not in _CHECK_THEIR_INPUT


def failure_in_downloaded_model(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose an error in a model's downloaded code, which stays the same while transformers changes."""
    if not (is_in_downloaded_model(exception) and _PROGRAMMING_ERRORS.search(exception.text)):
        return None
    message = (
        "The error is in code that was downloaded with the model. "
        "Such code often works only with the transformers release that it was written for."
    )
    fix = "Install the release that `transformers_version` names in the model's config.json."
    return Diagnosis("dependency-drift", "possible", message, fix, exception, package="transformers")


def is_in_downloaded_model(hit: Hit) -> bool:
    frames = (frame for frame in reversed(hit.frames) if frame.package not in FRAMEWORKS)
    return any(_DOWNLOADED_CODE in frame.path for frame in list(frames)[:1])


def changed_return_value(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a line that unpacks the wrong number of results from a library's function."""
    call = _UNPACKED_CALL.match(exception.code) if _WRONG_COUNT.search(exception.rest) else None
    module = ALIASES.get(call[1], call[1]).partition(".")[0] if call else ""
    if module not in apis.libraries() and not distributions.providers(module):
        return None
    package = installed_owner(module, situation) or module
    message = f"A function of {package} returned a different number of values than the code expects."
    fix = f"Unpack the values that this release returns. {USE_INIT}"
    diagnosis = Diagnosis("dependency-drift", "possible", message, fix, exception, package=package)
    return with_breaking_releases(diagnosis, package, situation)


def failure_inside_library(exception: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a crash inside a library, or any programming error from a library whose interface changes often.

    A stable library's own `raise` is left out, because that usually reports bad input.
    """
    if not (_PROGRAMMING_ERRORS.search(exception.text) or _USAGE_ERRORS.search(exception.text)):
        return None
    if module := exception.raising_package or exception.package_of_class:
        package = installed_owner(module, situation)
    else:
        source = library_with_message(exception)
        package = source.distribution if source else None
    if package is None or package in FRAMEWORKS:
        return None
    is_crash = bool(exception.code) and not exception.code.startswith(("raise", "assert"))
    # Keras 3 refuses much that Keras 2 took. Only the last few releases of Keras 2 have the folder src too.
    is_keras_3 = any(frame.installed_path.startswith("keras/src/") for frame in exception.frames[-1:])
    if not (is_crash or is_keras_3 or is_suspect(package)):
        return None
    message = (
        f"The error was raised inside {package}. If the code ran for its authors, they most likely had another "
        f"release of it. If the code or the data is new, check what is passed to {package}."
    )
    fix = f"{USE_KERAS_2} {USE_INIT}" if is_keras_3 else USE_INIT
    diagnosis = Diagnosis("dependency-drift", "possible", message, fix, exception, package=package)
    return with_breaking_releases(diagnosis, package, situation)
