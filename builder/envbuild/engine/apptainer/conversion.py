"""Converts an archive from `docker save` into a .sif, for machines that build with Docker."""

import subprocess
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.engine.programs import apptainer_program


def program() -> str:
    if path := apptainer_program():
        return path
    raise OutsideError(
        "making a .sif needs apptainer, which is not on PATH",
        "Install it. Or run `envbuild export archive`, copy the archive to a machine that has Apptainer, "
        "and run `apptainer build X.sif docker-archive:X.tar` there.",
    )


def make_sif(archive: Path, sif: Path) -> None:
    # The archive is given without its folder, since a colon in the path would be read as the start of a tag.
    command = [program(), "build", "--disable-cache", str(sif.absolute()), f"docker-archive:{archive.name}"]
    result = subprocess.run(command, cwd=archive.parent, stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode:
        raise OutsideError(
            "Apptainer could not convert the image to a .sif:",
            "Check the free space in APPTAINER_TMPDIR, where it unpacks the image.",
            tool_output="\n".join(result.stderr.decode(errors="replace").splitlines()[-10:]),
        )
