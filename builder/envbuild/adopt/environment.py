"""Reads the packages of a venv or a conda environment from its files, without running anything in it."""

import json
import re
from dataclasses import dataclass
from importlib import metadata
from operator import attrgetter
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
    # The origin of a package that is not from an index: a `git+` or web URL, or else a path on this machine.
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
    conda: dict[str, CondaInstalled]
    # The CUDA version that torch was compiled for.
    torch_cuda: str | None
    sees_system_packages: bool


def read_environment(prefix: Path) -> Environment:
    folders = dict.fromkeys(path.resolve() for pattern in _SITE_PACKAGES for path in prefix.glob(pattern))
    conda = {record.name: record for record in map(_conda_package, sorted(prefix.glob("conda-meta/*.json")))}
    config = read_text(prefix / "pyvenv.cfg") if (prefix / "pyvenv.cfg").is_file() else ""
    venv_version = re.search(r"(?m)^version(?:_info)? *= *(\d+\.\d+(?:\.\d+)?)", config)
    python = conda["python"].version if "python" in conda else venv_version and venv_version[1]
    if not folders or not python:
        raise InputError(
            f"{prefix} is neither a venv nor a conda environment with Python",
            "Name its folder: .venv, $VIRTUAL_ENV or $CONDA_PREFIX. `conda env list` shows them.",
        )
    conda_names = {name for record in conda.values() for name in record.distributions}
    packages = [
        _installed(dist, conda_names) for dist in metadata.distributions(path=list(map(str, folders)))
    ]
    # `setup.py develop` leaves its metadata in the project, and only a link here.
    for link in (link for folder in folders for link in sorted(folder.glob("*.egg-link"))):
        root, *project = read_text(link).split("\n")
        path = Path(root, *project[:1]).resolve()
        packages += [
            _installed(dist, set(), path, Path(root)) for dist in metadata.distributions(path=[root])
        ]
    version_files = (path for folder in folders for path in folder.glob("torch/version.py"))
    cuda = re.search(r"(?m)^cuda\b.*= *['\"](\d+\.\d+)", "".join(map(read_text, version_files)))
    return Environment(
        prefix=prefix,
        python=python,
        packages={
            package.name: package for package in sorted(filter(None, packages), key=attrgetter("name"))
        },
        conda=conda,
        torch_cuda=cuda[1] if cuda else None,
        sees_system_packages=bool(re.search(r"(?mi)^include-system-site-packages *= *true", config)),
    )


def _installed(
    dist: metadata.Distribution, conda_names: set[str], path: Path | None = None, root: Path | None = None
) -> Installed | None:
    """Describe an installed package, or return None for the remains of an interrupted install."""
    if not (dist.metadata.get_all("Name") and dist.metadata.get_all("Version")):
        return None
    name = canonicalize_name(dist.metadata["Name"])
    # Some of conda's builds name no installer; pip and uv always name themselves.
    installer = (dist.read_text("INSTALLER") or "").strip()
    is_from_conda = installer == "conda" if installer else name in conda_names
    # In conda's packages, this file names a folder on the machine that built them.
    direct_url = None if is_from_conda else dist.read_text("direct_url.json")
    origin = _json(direct_url or "{}", f"{name}'s direct_url.json")
    url: str | None = origin.get("url")
    if url and "vcs_info" in origin:
        url = f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
    elif url and url.startswith("file:"):
        path = Path(url2pathname(urlsplit(url).path), origin.get("subdirectory", ""))
        root = _import_root(dist, path)
        url = None
    if url and "subdirectory" in origin:
        url += f"#subdirectory={origin['subdirectory']}"
    return Installed(
        name=name,
        version=dist.version,
        requires=dist.requires or [],
        is_from_conda=is_from_conda,
        has_commands="console_scripts" in dist.entry_points.groups,
        modules=(dist.read_text("top_level.txt") or name.replace("-", "_")).split(),
        url=url,
        path=path,
        import_root=root,
    )


def _import_root(dist: metadata.Distribution, project: Path) -> Path:
    path_files = (Path(str(file.locate())) for file in dist.files or () if file.suffix == ".pth")
    listed = (Path(line) for file in path_files if file.is_file() for line in read_text(file).splitlines())
    usual = project / "src" if (project / "src").is_dir() else project
    return next((folder for folder in listed if folder.is_relative_to(project)), usual)


def _conda_package(file: Path) -> CondaInstalled:
    # A record lists every file of its package, so it can exceed the size limit of `read_text`.
    record = _json(file.read_text("utf-8", "replace"), str(file))
    name, version, _ = [*file.stem.rsplit("-", 2), "", ""][:3]
    files = "\n".join(record.get("files", []))
    return CondaInstalled(
        name=name,
        version=version,
        is_from_conda_forge="conda-forge" in f"{record.get('channel')} {record.get('url')}",
        is_python_package="site-packages/" in files,
        depends=[spec.split()[0] for spec in record.get("depends", [])],
        distributions=frozenset(map(canonicalize_name, _RECORD_NAME.findall(files))),
    )


def _json(text: str, place: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise InputError(f"{place} is not valid JSON metadata", "Reinstall that package.") from error
