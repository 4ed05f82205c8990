"""Reads what a venv or a conda environment holds, from its files. Nothing in it is run."""

import json
import re
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.utils import canonicalize_name

from envbuild.core.errors import InputError
from envbuild.machine.files import read_text

_SITE_PACKAGES = ("lib/python3*/site-packages", "lib64/python3*/site-packages", "Lib/site-packages")
_RECORD_NAME = re.compile(r"site-packages/([^/-]+)-[^/]+\.(?:dist|egg)-info")


@dataclass(frozen=True)
class Installed:
    name: str
    version: str
    requires: list[str]
    is_from_conda: bool
    has_commands: bool
    modules: list[str]
    # Where it came from, if not from an index: a `git+` or web URL, or else a path on this machine.
    url: str | None = None
    path: Path | None = None
    # The folder that an editable install puts on Python's path.
    import_root: Path | None = None


@dataclass(frozen=True)
class CondaInstalled:
    name: str
    version: str
    is_from_conda_forge: bool
    is_python_package: bool
    depends: list[str]
    # The Python distributions among its files.
    distributions: frozenset[str]


@dataclass(frozen=True)
class Environment:
    prefix: Path
    python: str
    packages: dict[str, Installed]
    conda: dict[str, CondaInstalled] = field(default_factory=dict)
    # What torch was compiled for.
    torch_cuda: str | None = None
    sees_system_packages: bool = False


def read_environment(prefix: Path) -> Environment:
    folders = list(dict.fromkeys(at.resolve() for pattern in _SITE_PACKAGES for at in prefix.glob(pattern)))
    conda = {each.name: each for each in map(_conda_package, sorted(prefix.glob("conda-meta/*.json")))}
    config = read_text(prefix / "pyvenv.cfg") if (prefix / "pyvenv.cfg").is_file() else ""
    stated = re.search(r"(?m)^version(?:_info)? *= *(\d+\.\d+(?:\.\d+)?)", config)
    python = conda["python"].version if "python" in conda else stated and stated[1]
    if not folders or not python:
        raise InputError(
            f"{prefix} is neither a venv nor a conda environment with Python",
            "Name its folder: .venv, $VIRTUAL_ENV or $CONDA_PREFIX. `conda env list` shows them.",
        )
    of_conda = {name for each in conda.values() for name in each.distributions}
    found = [_installed(each, of_conda) for each in metadata.distributions(path=list(map(str, folders)))]
    # `setup.py develop` leaves its record in the project, and only a link here.
    for link in (link for folder in folders for link in sorted(folder.glob("*.egg-link"))):
        root, *project = read_text(link).split("\n")
        place = Path(root, *project[:1]).resolve()
        found += [_installed(each, set(), place, Path(root)) for each in metadata.distributions(path=[root])]
    versions = (at for folder in folders for at in folder.glob("torch/version.py"))
    cuda = re.search(r"(?m)^cuda\b.*= *['\"](\d+\.\d+)", "".join(map(read_text, versions)))
    return Environment(
        prefix=prefix,
        python=python,
        packages={each.name: each for each in sorted(filter(None, found), key=lambda each: each.name)},
        conda=conda,
        torch_cuda=cuda[1] if cuda else None,
        sees_system_packages=bool(re.search(r"(?mi)^include-system-site-packages *= *true", config)),
    )


def _installed(
    found: metadata.Distribution, of_conda: set[str], path: Path | None = None, root: Path | None = None
) -> Installed | None:
    """None for what an interrupted install has left."""
    if not (found.metadata.get_all("Name") and found.metadata.get_all("Version")):
        return None
    name = canonicalize_name(found.metadata["Name"])
    # Some of conda's builds name no installer; pip and uv always name themselves.
    installer = (found.read_text("INSTALLER") or "").strip()
    is_from_conda = installer == "conda" if installer else name in of_conda
    # conda's records name the folders of the machine that built the package.
    origin = (
        {}
        if is_from_conda
        else _json(found.read_text("direct_url.json") or "{}", f"{name}'s direct_url.json")
    )
    url: str | None = origin.get("url")
    if url and "vcs_info" in origin:
        url = f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
    elif url and url.startswith("file:"):
        url, path = None, Path(url2pathname(urlsplit(origin["url"]).path), origin.get("subdirectory", ""))
        root = _import_root(found, path)
    if url and "subdirectory" in origin:
        url += f"#subdirectory={origin['subdirectory']}"
    return Installed(
        name=name,
        version=found.version,
        requires=found.requires or [],
        is_from_conda=is_from_conda,
        has_commands=any(each.group == "console_scripts" for each in found.entry_points),
        modules=(found.read_text("top_level.txt") or name.replace("-", "_")).split(),
        url=url,
        path=path,
        import_root=root,
    )


def _import_root(found: metadata.Distribution, project: Path) -> Path:
    path_files = (Path(str(each.locate())) for each in found.files or () if each.suffix == ".pth")
    listed = (Path(line) for file in path_files if file.is_file() for line in read_text(file).splitlines())
    usual = project / "src" if (project / "src").is_dir() else project
    return next((each for each in listed if each.is_relative_to(project)), usual)


def _conda_package(file: Path) -> CondaInstalled:
    # These list every file of the package, and can be far larger than anything that a person types.
    record = _json(file.read_text("utf-8", "replace"), str(file))
    name, version, _ = [*file.stem.rsplit("-", 2), "", ""][:3]
    return CondaInstalled(
        name=name,
        version=version,
        is_from_conda_forge="conda-forge" in f"{record.get('channel')} {record.get('url')}",
        is_python_package=any("site-packages/" in each for each in record.get("files", [])),
        depends=[each.split()[0] for each in record.get("depends", [])],
        distributions=frozenset(
            map(canonicalize_name, _RECORD_NAME.findall("\n".join(record.get("files", []))))
        ),
    )


def _json(text: str, place: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise InputError(f"{place} is damaged", "Install that package again.") from error
