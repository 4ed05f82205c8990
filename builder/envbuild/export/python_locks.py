"""Writes a lock's Python packages for uv and pip, as a pylock.toml (PEP 751) or as a requirements file."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urldefrag

import tomli_w

from envbuild.core.errors import InputError
from envbuild.core.versions import minor
from envbuild.export.package_files import locked_files
from envbuild.lock.links import Link
from envbuild.lock.model import Checkout, Lock, Wheel
from envbuild.machine.settings import Settings
from envbuild.machine.urls import without_secrets
from envbuild.profile.schema import Profile
from envbuild.source.own_outputs import EXPORT_MARK


def pylock(lock: Lock, settings: Settings) -> str:
    if unhashed := [wheel.name for wheel in lock.wheels if wheel.no_hash]:
        raise InputError(
            f"a pylock.toml needs a hash for every file, and the lock has none for {', '.join(unhashed)}",
            "Run `envbuild lock` on a machine that reaches the framework's index, or export `requirements`.",
        )
    files = locked_files(
        [wheel for wheel in lock.wheels if not (wheel.git or wheel.url)], lock.plan, settings
    )
    document = {
        "lock-version": "1.0",
        "environments": [f"sys_platform == 'linux' and platform_machine == '{lock.platform.machine}'"],
        "requires-python": f"=={minor(lock.plan.python)}.*",
        "created-by": "envbuild",
        "packages": [_pylock_entry(wheel, files.get(wheel.name, [])) for wheel in _by_name(lock)],
    }
    return _header(lock, "pylock.toml") + tomli_w.dumps(document)


def requirements(lock: Lock, settings: Settings) -> str:
    # A requirements file cannot tie a package to an index, so packages from other indexes are named by URL.
    elsewhere = [wheel for wheel in lock.wheels if (wheel.index or wheel.find_links) and not wheel.url]
    files = locked_files(elsewhere, lock.plan, settings)
    lines = [_requirement(wheel, files.get(wheel.name, [])) for wheel in _by_name(lock)]
    return _header(lock, "requirements.txt") + "".join(f"{line}\n" for line in lines)


def caveats(profile: Profile, lock: Lock, target: str, settings: Settings) -> list[str]:
    """Return notes on how the exported file differs from the image, and on where it cannot be installed."""
    notes = [f"The file does not include {part}." for part in _omissions(profile, lock)]
    unhashed = [wheel.name for wheel in lock.wheels if not wheel.sha256]
    if target == "requirements" and unhashed:
        notes.append(
            f"There is no hash for {', '.join(unhashed)}. uv still checks the other packages' hashes, "
            "but pip and `--require-hashes` refuse the file."
        )
    if target == "pylock" and settings.index_url:
        notes.append(f"The file's URLs are those that {without_secrets(settings.index_url)} lists.")
    return notes


def _omissions(profile: Profile, lock: Lock) -> list[str]:
    """Return the parts of the image that a list of Python packages cannot hold."""
    plan = lock.plan
    parts = []
    if plan.cuda_from in ("image", "conda"):
        parts.append(f"CUDA {plan.cuda} (`--cuda-from pip` exports it as wheels, where they exist)")
    if names := [extension.package.name for extension in lock.extensions]:
        parts.append(f"the extensions that are compiled against {plan.framework.name}: {', '.join(names)}")
    if names := [project.name for project in lock.editables]:
        parts.append(
            f"your own {', '.join(names)} (install with `uv pip install --no-deps --editable FOLDER`)"
        )
    entry = profile.project_lock
    if entry and Path(entry.path or entry.in_checkout or "").name == "pixi.lock":
        parts.append("the packages that pixi.lock takes from conda-forge")
    keys = [key for key in ("conda", "apt", "source", "patches", "setup", "env") if getattr(profile, key)]
    if keys:
        parts.append(f"the profile's {', '.join(f'`{key}`' for key in keys)}")
    return parts


def _header(lock: Lock, file_name: str) -> str:
    python = minor(lock.plan.python)
    return (
        f"{EXPORT_MARK}\n# These packages are for Python {python} on {lock.platform}. Install them with:\n"
        f"#   uv venv --python {python} && uv pip sync {file_name}\n"
    )


def _by_name(lock: Lock) -> list[Wheel]:
    return sorted(lock.wheels, key=lambda wheel: wheel.name)


def _pylock_entry(wheel: Wheel, files: list[Link]) -> dict[str, Any]:
    if checkout := wheel.git:
        vcs = {"type": "git", "url": checkout.url, "commit-id": checkout.commit}
        return {"name": wheel.name, "vcs": vcs | _subdirectory(checkout.subdirectory)}
    entry: dict[str, Any] = {"name": wheel.name} | ({"version": wheel.version} if wheel.version else {})
    if wheel.url:
        url, fragment = urldefrag(wheel.url)
        subdirectory = _subdirectory(parse_qs(fragment).get("subdirectory", [None])[0])
        return entry | {"archive": {"url": url, **subdirectory, "hashes": {"sha256": wheel.sha256[0]}}}
    if wheel.index:
        entry["index"] = wheel.index
    tables = [{"url": file.url, "hashes": {"sha256": file.sha256}} for file in files]
    return entry | ({"sdist": tables[0]} if wheel.sdist else {"wheels": tables})


def _subdirectory(path: str | None) -> dict[str, str]:
    return {"subdirectory": path} if path else {}


def _requirement(wheel: Wheel, files: list[Link]) -> str:
    if wheel.git:
        return f"{wheel.name} @ {_git_url(wheel.git)}"
    url = files[0].url if files else wheel.url
    hashes = [files[0].sha256] if files else wheel.sha256
    pin = f"{wheel.name} @ {url}" if url else f"{wheel.name}=={wheel.version}"
    return " \\\n    ".join([pin, *(f"--hash=sha256:{sha256}" for sha256 in hashes)])


def _git_url(checkout: Checkout) -> str:
    fragment = f"#subdirectory={quote(checkout.subdirectory)}" if checkout.subdirectory else ""
    return f"git+{quote(checkout.url, safe=':/@%+')}@{checkout.commit}{fragment}"
