"""A plain Debian base, made without a registry."""

import subprocess
import tempfile
from pathlib import Path

from envbuild.engine.client import Engine
from rig.system import RigError, install, program

PLAIN_BASE = "envbuild-rig/debian:bookworm"
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def make_plain_base() -> str:
    # Like Ubuntu's image it has no Python, no curl and no certificates.
    trimmed = [f"--dpkgopt=path-exclude=/usr/share/{folder}/*" for folder in ("doc", "man", "locale")]
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "base.tar")
        if not Path("/usr/share/keyrings/debian-archive-keyring.gpg").exists():
            install("debian-archive-keyring")
        command = [
            program("mmdebstrap", "mmdebstrap"),
            "--quiet",
            "--variant=minbase",
            *trimmed,
            "bookworm",
            str(archive),
        ]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RigError(f"mmdebstrap failed:\n{done.stderr}")
        name, _, tag = PLAIN_BASE.partition(":")
        path = f"ENV PATH={SYSTEM_PATH}"
        Engine().api.import_image_from_file(str(archive), repository=name, tag=tag, changes=[path])
    return PLAIN_BASE
