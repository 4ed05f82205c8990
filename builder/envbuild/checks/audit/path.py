"""Audits a virtualenv, a conda environment or a wheel. Nothing in it is executed."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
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
    with _unpacked(path) as folder:
        return _audit("wheel", folder, host, framework)


def read_wheel(path: Path) -> Survey:
    with _unpacked(path) as folder:
        return Survey.model_validate(survey([folder], []))


@contextmanager
def _unpacked(wheel: Path) -> Iterator[Path]:
    """Yield a temporary folder with the wheel's libraries and metadata."""
    with tempfile.TemporaryDirectory(prefix="envbuild-") as scratch:
        try:
            with zipfile.ZipFile(wheel) as archive:
                names = [name for name in archive.namelist() if LIBRARY.match(name) or ".dist-info/" in name]
                if sum(archive.getinfo(name).file_size for name in names) > shutil.disk_usage(scratch).free:
                    problem = f"not enough disk space in {Path(scratch).parent} to unpack {wheel}"
                    raise OutsideError(problem, "Set TMPDIR to a folder on a larger disk.")
                archive.extractall(scratch, names)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
            fix = "Name a wheel or an environment's folder, or download the wheel again."
            raise InputError(f"{wheel} is not a valid wheel: {error}", fix) from error
        yield Path(scratch).resolve()


def _audit(kind: Literal["folder", "wheel"], root: Path, host: Host, framework: str | None) -> Audit:
    sites = dict.fromkeys(site.resolve() for site in sorted(root.glob("lib*/python*/*-packages")))
    contents = Survey.model_validate(survey(list(sites) or [root], [root / "lib"]))
    frameworks = frameworks_in(contents, framework)
    trials = _predicted_trials(frameworks[0], root, host) if frameworks else Trials()
    platforms = {_platform_of(Path(library.path)) for library in contents.libraries if not library.damage}
    platform = platforms.pop() if len(platforms) == 1 else None
    return judge(Evidence(kind, contents, frameworks, trials, platform=platform), host)


def _platform_of(library: Path) -> Platform | None:
    with library.open("rb") as file:
        header = file.read(_MACHINE_FIELD.stop)
    return _MACHINES.get(int.from_bytes(header[_MACHINE_FIELD], "little"))


def _predicted_trials(framework: Installed, root: Path, host: Host) -> Trials:
    """Predict the results of loading the libraries and running ptxas, using only the files under `root`."""
    env = {"PATH": f"{root}/bin", "XLA_FLAGS": f"--xla_gpu_cuda_data_dir={root}"}
    questions = framework.questions(env, [])
    before, after = framework.search_path()
    folders = [*before, *after, f"{root}/lib"]
    known = {library.path for library in framework.survey.libraries}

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


def _ptxas(path: str, contents: Survey, root: Path, host: Host) -> Ptxas:
    packages = contents.packages.items()
    wheels = [package.version for name, package in packages if name.startswith("nvidia-cuda-nvcc")]
    conda = [record.name.split("-")[3] for record in root.glob("conda-meta/cuda-nvcc-tools-*.json")]
    version = next(map(minor, conda if path == f"{root}/bin/ptxas" else wheels), None)
    toolkit = catalog.toolkit(version) if version else None
    refusals = {
        card.sm: f"it supports sm_{toolkit.sm[0]} to sm_{toolkit.sm[1]}"
        for card in host.cards
        if toolkit and not toolkit.sm[0] <= card.sm <= toolkit.sm[1]
    }
    return Ptxas(path=path, version=version, refusals=refusals)
