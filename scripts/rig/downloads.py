"""Real wheels, and programs from conda-forge."""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

import rattler

from envbuild.digests import digest
from rig.kept import FOLDER, kept


def download_wheel(requirement: str, python: str, folder: Path) -> Path:
    """The Linux wheel, into an empty folder."""
    platforms = [f"--platform=manylinux{tag}_x86_64" for tag in ("1", "2010", "2014", "_2_27", "_2_28")]
    pip = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--isolated",
        "--quiet",
        "--disable-pip-version-check",
        "--no-deps",
        "--no-cache-dir",
    ]
    subprocess.run(
        [*pip, "--python-version", python, *platforms, "--dest", str(folder), requirement], check=True
    )
    (wheel,) = folder.glob("*.whl")
    return wheel


def conda_programs(specs: list[str]) -> Path:
    """Installs them, and returns the folder that holds the programs."""
    # A conda environment cannot be moved, so it is made in place and a marker says that it is whole.
    folder = FOLDER / f"conda-{digest(specs)}"

    async def install(marker: Path) -> None:
        with tempfile.TemporaryDirectory(dir=FOLDER) as cache:
            system = rattler.VirtualPackage.detect()
            gateway = rattler.Gateway(Path(cache))
            records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=system)
            await rattler.install(records, folder, cache_dir=Path(cache), show_progress=False)
        marker.touch()

    kept(f"{folder.name}.whole", lambda marker: asyncio.run(install(marker)))
    return folder / "bin"
