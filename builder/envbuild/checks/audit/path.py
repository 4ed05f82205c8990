"""Audits a virtualenv, a conda environment or a wheel. Nothing in it is executed."""

import shutil
import tempfile
import zipfile
import zlib
from glob import glob
from pathlib import Path
from typing import Literal

from envbuild import catalog
from envbuild.checks.audit.evidence import Load, Ptxas, Survey, Trials
from envbuild.checks.audit.installed import Installed, frameworks_in
from envbuild.checks.audit.judge import Audit, Evidence, judge
from envbuild.core.errors import InputError, OutsideError
from envbuild.core.platforms import Platform
from envbuild.core.versions import minor
from envbuild.host import Host
from envbuild.probe.survey import LIBRARY, survey

# e_machine in an ELF header, and its values.
_MACHINE_FIELD = slice(18, 20)
_MACHINES = {62: Platform.AMD64, 183: Platform.ARM64}


def audit_path(path: Path, host: Host, framework: str | None) -> Audit:
    if path.is_dir():
        return _audit("folder", path.resolve(), host, framework)
    if not path.is_file():
        raise InputError(f"--path: there is no folder or wheel {path}", "Check the path.")
    with tempfile.TemporaryDirectory(prefix="envbuild-") as scratch:
        _unpack(path, Path(scratch))
        return _audit("wheel", Path(scratch).resolve(), host, framework)


def read_wheel(path: Path) -> Survey:
    with tempfile.TemporaryDirectory(prefix="envbuild-") as scratch:
        _unpack(path, Path(scratch))
        return Survey.model_validate(survey([Path(scratch)], []))


def _unpack(wheel: Path, into: Path) -> None:
    """Only the libraries, and the metadata."""
    try:
        with zipfile.ZipFile(wheel) as archive:
            wanted = [
                each
                for each in archive.infolist()
                if LIBRARY.match(each.filename) or ".dist-info/" in each.filename
            ]
            if sum(each.file_size for each in wanted) > shutil.disk_usage(into).free:
                raise OutsideError(
                    f"{into.parent} has no room to unpack {wheel}", "Set TMPDIR to a larger disk."
                )
            archive.extractall(into, wanted)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise InputError(
            f"{wheel} is not a whole wheel: {error}",
            "Name a wheel or an environment's folder, or download it again.",
        ) from error


def _audit(kind: Literal["folder", "wheel"], root: Path, host: Host, framework: str | None) -> Audit:
    sites = list(dict.fromkeys(site.resolve() for site in sorted(root.glob("lib*/python*/*-packages")))) or [
        root
    ]
    seen = Survey.model_validate(survey(sites, [root / "lib"]))
    frameworks = frameworks_in(seen, framework)
    trials = _foreseen(frameworks[0], root, host) if frameworks else Trials()
    return judge(Evidence(kind, seen, frameworks, trials, platform=_platform(seen)), host)


def _platform(seen: Survey) -> Platform | None:
    """What all the libraries are compiled for."""
    platforms = {_platform_of_library(Path(each.path)) for each in seen.libraries if not each.damage}
    return platforms.pop() if len(platforms) == 1 else None


def _platform_of_library(path: Path) -> Platform | None:
    with path.open("rb") as library:
        header = library.read(_MACHINE_FIELD.stop)
    return _MACHINES.get(int.from_bytes(header[_MACHINE_FIELD], "little"))


def _foreseen(framework: Installed, root: Path, host: Host) -> Trials:
    """What the loader and ptxas would do with these files alone."""
    questions = framework.questions(
        {"PATH": f"{root}/bin", "XLA_FLAGS": f"--xla_gpu_cuda_data_dir={root}"}, []
    )
    before, after = framework.search_path()
    folders = [*before, *after, f"{root}/lib"]
    known = {each.path for each in framework.survey.libraries}

    def load(name: str) -> Load:
        paths = (str(Path(folder, name).resolve()) for folder in folders if Path(folder, name).exists())
        return Load(name=name, path=next((path for path in paths if path in known), None))

    def inside(patterns: list[str]) -> str | None:
        paths = (path for pattern in patterns for path in sorted(glob(pattern)))  # noqa: PTH207
        return next((path for path in paths if root in Path(path).parents), None)

    loads = []
    for wanted in questions["libraries"]:
        loads.append(load(wanted["name"]))
        if loads[-1].path and wanted["parts"]:
            folders.append(str(Path(loads[-1].path).parent))
            loads += map(load, wanted["parts"])
    ptxas = inside(questions["ptxas"])
    return Trials(
        loads=tuple(loads),
        ptxas=_ptxas(ptxas, framework.survey, root, host) if ptxas else None,
        libdevice=inside(questions["libdevice"]),
    )


def _ptxas(path: str, seen: Survey, root: Path, host: Host) -> Ptxas:
    wheels = [each.version for name, each in seen.packages.items() if name.startswith("nvidia-cuda-nvcc")]
    conda = [each.name.split("-")[3] for each in root.glob("conda-meta/cuda-nvcc-tools-*.json")]
    version = next(map(minor, conda if path == f"{root}/bin/ptxas" else wheels), None)
    toolkit = catalog.toolkit(version) if version else None
    refusals = {
        card.sm: f"it knows sm_{toolkit.sm[0]} to sm_{toolkit.sm[1]}"
        for card in host.cards
        if toolkit and not toolkit.sm[0] <= card.sm <= toolkit.sm[1]
    }
    return Ptxas(path=path, version=version, refusals=refusals)
