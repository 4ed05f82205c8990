"""Real wheels, and programs from conda-forge."""

import asyncio
import subprocess
import sys
from pathlib import Path

import rattler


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


def conda_programs(specs: list[str], folder: Path) -> Path:
    """Installs them under `folder`, and returns the folder that holds the programs."""

    async def install() -> None:
        gateway = rattler.Gateway(folder / "cache")
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=system)
        await rattler.install(records, folder / "env", cache_dir=folder / "cache", show_progress=False)

    asyncio.run(install())
    return folder / "env/bin"
