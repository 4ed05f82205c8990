"""Finds the entries of the cache that running containers have mounted, whatever started them."""

import contextlib
import getpass
import shutil
import subprocess
from pathlib import Path


def cache_name(entry: Path) -> str:
    """Return the last two parts of a cache entry's path, which identify it wherever its disk is mounted."""
    return f"/{entry.parent.name}/{entry.name}"


def mounted_here(entries: list[Path]) -> set[Path]:
    tables = set()
    for table in Path("/proc").glob("[0-9]*/mountinfo"):
        with contextlib.suppress(OSError):
            tables.add(table.read_text("utf-8", "replace"))
    mounts = "".join(tables)
    return {entry for entry in entries if cache_name(entry) in mounts}


def may_have_slurm_jobs() -> bool:
    """Check whether the user has a pending or running job on any node. If squeue cannot tell, assume so."""
    if shutil.which("squeue") is None:
        return False
    command = ["squeue", "--noheader", "--format=%i", f"--user={getpass.getuser()}"]
    try:
        return bool(subprocess.run(command, capture_output=True, timeout=20, check=True).stdout.strip())
    except (OSError, subprocess.SubprocessError):
        return True
