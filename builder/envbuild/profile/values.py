"""The types of a profile's values, and their validators, which raise BadValueError."""

import datetime
import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import SplitResult, urlsplit

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from pydantic import AfterValidator, BeforeValidator, WithJsonSchema

from envbuild.core.errors import BadValueError, did_you_mean
from envbuild.core.platforms import Platform, read_platform
from envbuild.core.versions import v
from envbuild.profile.secrets import credentials_error, secret_in_url

if TYPE_CHECKING:
    from rattler import MatchSpec

FRAMEWORKS = ("jax", "tensorflow", "torch")
FRAMEWORK_ALIASES = {"pytorch": "torch", "tf": "tensorflow", "tensorflow-gpu": "tensorflow"}


def matching(pattern: str, what: str, example: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise BadValueError(f"{text!r} is not {what}", f"Write it like {example}.")
        return text

    return check


def one_line(text: str) -> str:
    # The two joiners are part of emoji, and of Persian and Indic text.
    if any(not character.isprintable() and character not in "\t\xa0\u200c\u200d" for character in text):
        raise BadValueError(f"{text!r} holds a line break or a control character", "Write it on one line.")
    return text


def python_version(text: str) -> str:
    matching(r"\d\.\d{1,2}(\.\d{1,2})?", "a Python version", "3.10 or 3.8.10")(text)
    if v(text) < v("3.7"):
        raise BadValueError(f"Python {text} is too old", "Use 3.7 or later.")
    return text


def requirement(text: str) -> str:
    """Return a PEP 508 requirement, from one or from pip's `git+URL#egg=name` form."""
    text = one_line(without_token(text)).replace("\xa0", " ").strip()
    if text.startswith(("git+", "http://", "https://")):
        egg = re.search(r"[#&]egg=([\w.\[\],-]+)", text)
        name = egg[1] if egg else _name_in_url(text)
        text = f"{name} @ {text.replace(egg[0], egg[0][0]).replace('#&', '#').rstrip('#&') if egg else text}"
    try:
        parsed = Requirement(text)
    except InvalidRequirement as error:
        hint = "Use == for a pin." if re.search(r"[\w ]=\s*\d", text) else "Write it like scipy<1.13."
        raise BadValueError(f"{text!r} is not a requirement", hint) from error
    if parsed.url:
        if not parsed.url.startswith(("git+", "http://", "https://")):
            raise BadValueError(f"{parsed.url} is not a git+ or https URL", "Put local code under `source`.")
        without_password(parsed.url)
    return text


def _name_in_url(url: str) -> str:
    last = split_url(url).path.partition("@")[0].rstrip("/").rpartition("/")[2]
    return last.removesuffix(".git") if url.startswith("git+") else re.split(r"-\d", last)[0]


def requirement_name(text: str) -> str:
    return canonicalize_name(Requirement(text).name)


def framework(text: str) -> str:
    """Return a framework's requirement. 'jax 0.4.6' and 'torch=2.1' are accepted too."""
    text = re.sub(r"^([\w-]+)(?: +|=)(?=\d)", r"\1==", text.strip())
    name = requirement_name(requirement(text))
    if FRAMEWORK_ALIASES.get(name, name) not in FRAMEWORKS or Requirement(text).url:
        fix = f"{did_you_mean(name, FRAMEWORKS)}Use jax, tensorflow or torch, with or without a version."
        raise BadValueError(f"{text!r} is not a framework", fix)
    return text


def framework_name(text: str) -> str:
    name = requirement_name(framework(text))
    return FRAMEWORK_ALIASES.get(name, name)


def split_url(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError as error:
        raise BadValueError("the URL's host name is not valid", "Check its square brackets.") from error


def without_password(url: str) -> str:
    parts = split_url(url)
    # A slash in a password ends the host early, and leaves what looks like a port that is not a number.
    is_cut_login = "@" in parts.path and re.search(r":\d*[^\d:\]][^:\]]*$", parts.netloc)
    if parts.password or is_cut_login or (parts.username and parts.scheme.endswith(("http", "https"))):
        raise credentials_error()
    return url


def without_token(text: str) -> str:
    if error := secret_in_url(text):
        raise error
    return text


def git_url(text: str) -> str:
    without_token(text)
    return without_password(matching(r"[\w/.~][ -~]*", "a git URL", "https://example.org/paper.git")(text))


def inner_path(text: str) -> str:
    path = PurePosixPath(one_line(text))
    if path.is_absolute() or ".." in path.parts:
        raise BadValueError(f"{text!r} points outside its folder", "Use a relative path without '..'.")
    return str(path)


def date(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return datetime.datetime.strptime(value.replace("/", "-"), "%Y-%m-%d").date()
    except ValueError as error:
        raise BadValueError(f"{value!r} is not a date", "Write it like 2024-02-07.") from error


def match_spec(text: str) -> "MatchSpec":
    # The import is slow, and most profiles have no conda packages.
    from rattler import MatchSpec, exceptions

    try:
        return MatchSpec(text, strict=False)
    except exceptions.InvalidMatchSpecError as error:
        raise BadValueError(f"{text!r} is not a conda-forge package", "Write it like ffmpeg=6.") from error


def conda_spec(text: str) -> str:
    # MatchSpec would also accept another channel or a URL, which a lock cannot record.
    match_spec(matching(r"[a-z0-9_][\w.*=<>!,|+ -]*", "a conda-forge package", "ffmpeg=6")(text))
    return text


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


driver_version = matching(r"\d{3}(\.\d+){0,2}", "a driver version", "470 or 470.82.01")
cuda_version = matching(r"\d{1,2}(\.\d+){0,2}", "a CUDA version", "11.4")
image_reference = matching(r"[a-zA-Z0-9][\w./:@-]*", "an image name", "registry.example.org/lab/cuda:11.4")
package_name = matching(r"[A-Za-z0-9][\w.-]*", "a package name", "ott-jax")
apt_package = matching(r"[a-z0-9][a-z0-9+.-]+(=[\w.+:~*-]+)?", "an apt package", "libgl1")
plain_name = matching(
    r"[A-Za-z0-9][\w.-]{0,62}",
    "a name of up to 63 letters, digits, dots, hyphens and underscores",
    "nerf-lab",
)

# Editors parse YAML with types, so a bare 3.10 reaches a JSON Schema as a number.
Number = WithJsonSchema({"type": ["string", "number"]})
Line = Annotated[str, AfterValidator(one_line)]
Scalar = Annotated[Line, WithJsonSchema({"type": ["string", "number", "boolean"]})]
Date = Annotated[datetime.date, BeforeValidator(date)]
Name = Annotated[str, AfterValidator(plain_name), Number]
PlatformName = Annotated[Platform, BeforeValidator(lambda value: read_platform(str(value)))]
Driver = Annotated[str, AfterValidator(driver_version), Number]
CudaVersion = Annotated[str, AfterValidator(cuda_version), Number]
CudnnVersion = Annotated[str, AfterValidator(matching(r"\d{1,2}(\.\d+){0,3}", "a version", "8.6")), Number]
Python = Annotated[str, AfterValidator(python_version), Number]
Framework = Annotated[str, AfterValidator(framework)]
PipRequirement = Annotated[str, AfterValidator(requirement)]
PackageName = Annotated[str, AfterValidator(package_name)]
AptPackage = Annotated[str, AfterValidator(apt_package)]
CondaSpec = Annotated[str, AfterValidator(conda_spec)]
Module = Annotated[str, AfterValidator(matching(r"\w+(\.\w+)*", "a module name", "internal.models"))]
Variable = Annotated[str, AfterValidator(matching(r"[A-Za-z_]\w*", "a variable name", "DATA_DIR"))]
Image = Annotated[str, AfterValidator(image_reference)]
InnerPath = Annotated[str, AfterValidator(inner_path)]
MountPoint = Annotated[str, AfterValidator(matching(r"/[^\s,:\"]+", "a path in the container", "/data"))]
WebUrl = Annotated[
    str,
    AfterValidator(matching(r"https?://[!-~]+", "a URL", "https://wheels.example.org/simple")),
    AfterValidator(without_password),
]
GitUrl = Annotated[str, AfterValidator(git_url)]
Revision = Annotated[
    str, AfterValidator(matching(r"\w[\w./+-]*", "a commit, tag or branch", "16206bd8")), Number
]
