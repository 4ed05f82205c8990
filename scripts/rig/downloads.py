"""Downloads real wheels, and programs from conda-forge."""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

import rattler

from envbuild.core.digests import digest
from rig.kept import FOLDER, kept


def download_wheel(requirement: str, python: str, folder: Path, machine: str = "x86_64") -> Path:
    """Download the Linux wheel into an empty folder."""
    flags = [f"--platform=manylinux{tag}_{machine}" for tag in ("1", "2010", "2014", "_2_27", "_2_28")]
    flags += [f"--python-version={python}", f"--dest={folder}", "--no-deps", "--no-cache-dir"]
    pip = [sys.executable, "-m", "pip", "download", "--isolated", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, *flags, requirement], check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


def conda_programs(specs: list[str]) -> Path:
    """Install conda packages, and return the folder that holds their programs."""
    # A conda environment cannot be moved, so it is made in place and a marker says that it is complete.
    folder = FOLDER / f"conda-{digest(specs)}"

    def install(marker: Path) -> None:
        install_from_conda(specs, folder)
        marker.touch()

    kept(f"{folder.name}.whole", install)
    return folder / "bin"


def install_from_conda(specs: list[str], folder: Path) -> None:
    async def install(cache: Path) -> None:
        system = rattler.VirtualPackage.detect()
        gateway = rattler.Gateway(cache)
        records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=system)
        await rattler.install(records, folder, cache_dir=cache, show_progress=False)

    with tempfile.TemporaryDirectory(dir=folder.parent) as cache:
        asyncio.run(install(Path(cache)))
