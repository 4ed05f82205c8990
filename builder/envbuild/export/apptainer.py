"""For Apptainer: a definition file, or a .sif made from an image's archive."""

import subprocess
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.engine.programs import apptainer_program
from envbuild.export.job import Job
from envbuild.source.own_outputs import EXPORT_MARK


def definition(job: Job) -> str:
    return f"{EXPORT_MARK}\nBootstrap: docker\nFrom: {job.image}\n\n%test\n    envbuild-smoke --device cpu\n"


def program() -> str:
    found = apptainer_program()
    if found is None:
        raise OutsideError(
            "making a .sif needs apptainer, which is not on PATH",
            "Install it, or `envbuild export archive` and there run `apptainer build X.sif docker-archive:X.tar`.",
        )
    return found


def make_sif(archive: Path, sif: Path) -> None:
    # By its bare name, since a colon in the path would be read as the start of a tag.
    command = [program(), "build", "--disable-cache", str(sif.absolute()), f"docker-archive:{archive.name}"]
    done = subprocess.run(
        command,
        cwd=archive.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        said = "\n".join(done.stderr.splitlines()[-10:])
        raise OutsideError(
            f"apptainer failed:\n{said}", "It unpacks the image in APPTAINER_TMPDIR, which needs room."
        )
