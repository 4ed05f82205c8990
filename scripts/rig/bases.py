"""Debian systems made without a registry: a plain base image, and one that holds today's Docker."""

from pathlib import Path

from envbuild.engine.docker.client import Client
from rig.kept import kept
from rig.system import install, program, run_or_fail

PLAIN_BASE = "envbuild-rig/debian:bookworm"
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def plain_base_archive() -> Path:
    """Return a tar of a minimal Debian. Like Ubuntu's image, it has no Python, curl or certificates."""
    return kept("bookworm.tar", lambda path: bootstrap("bookworm", path, "--format=tar"))


def make_plain_base() -> str:
    name, _, tag = PLAIN_BASE.partition(":")
    changes = [f"ENV PATH={SYSTEM_PATH}"]
    Client().api.import_image_from_file(str(plain_base_archive()), repository=name, tag=tag, changes=changes)
    return PLAIN_BASE


def system_with_new_docker() -> Path:
    """Return a folder with Debian's testing release, which has Engine 28 and buildx."""
    flags = [
        "--format=directory",
        "--include=docker.io,docker-buildx,ca-certificates",
        # A mirror's copy of this release's index may be some days behind.
        '--aptopt=Acquire::Check-Valid-Until "false"',
        f"--keyring={_KEYRING}",
    ]
    return kept("forky", lambda path: bootstrap("forky", path, *flags))


def bootstrap(release: str, target: Path, *flags: str) -> None:
    install("debian-archive-keyring", _KEYRING.exists)
    trimmed = [f"--dpkgopt=path-exclude=/usr/share/{folder}/*" for folder in ("doc", "man", "locale")]
    command = [program("mmdebstrap", "mmdebstrap"), "--quiet", "--variant=minbase", *trimmed, *flags]
    run_or_fail([*command, release, str(target)], "mmdebstrap")
