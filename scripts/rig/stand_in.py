"""Stand-ins for nvidia/cuda images, for tests that cannot reach Docker Hub.

The images have NVIDIA's real libraries (from its wheels) in NVIDIA's layout, on the plain Debian base.
They are named under a mirror, and never `nvidia/cuda`, which would shadow the real image.
"""

import io
import os
import subprocess
import sys
import tarfile
import threading
from collections.abc import Iterator
from pathlib import Path

from uv import find_uv_bin

from envbuild import catalog
from envbuild.core.digests import digest
from envbuild.core.versions import minor, v
from envbuild.engine.docker.client import Client
from rig.bases import SYSTEM_PATH, plain_base_archive
from rig.kept import kept

MIRROR = "stand-in.localhost"

_ENTRYPOINT = '#!/bin/sh\nprintf "==========\\n== CUDA ==\\n==========\\n"\nexec "$@"\n'
# Nothing listens there, so `apt-get update` complains unless the source is turned off.
_APT_SOURCE = "deb http://127.0.0.1:9/compute/cuda/repos /\n"
_LIBRARIES = ("cuda-runtime", "cuda-nvrtc", "cublas", "cufft", "curand", "cusolver", "cusparse")


def make_stand_in(reference: str) -> str:
    """Make the stand-in for a tag of nvidia/cuda. A `devel` one has only the files that envbuild copies."""
    tag = catalog.image_tag(reference)
    assert tag is not None
    cuda = tag["cuda"]
    flavour = tag["flavour"]
    # CUDA 13's wheels are named otherwise, and for `base` any real runtime library serves.
    suffix = f"cu{min(v(cuda).major, 12)}"
    parts = {"base": _LIBRARIES[:1], "runtime": _LIBRARIES, "devel": ("cuda-nvcc", "cuda-cupti")}[flavour]
    wheels = [f"nvidia-{part}-{suffix}" for part in parts]
    # This is the oldest wheel, which still has Kepler code.
    wheels += ["nvidia-cudnn-cu11==8.5.0.96"] if tag["cudnn"] else []
    changes = [
        f"ENV PATH=/usr/local/nvidia/bin:/usr/local/cuda/bin:{SYSTEM_PATH}",
        "ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib:/usr/local/nvidia/lib64",
        f"ENV CUDA_VERSION={cuda} NVIDIA_REQUIRE_CUDA=cuda>={minor(cuda)} NVIDIA_VISIBLE_DEVICES=all",
        *(['ENTRYPOINT ["/opt/nvidia/nvidia_entrypoint.sh"]'] if flavour != "base" else []),
    ]
    folder = kept(f"cuda-{digest(wheels)}", lambda path: _unpack(wheels, path))
    name, _, version = f"{MIRROR}/{reference}".partition(":")
    stream = _root_filesystem(folder / "nvidia", f"usr/local/cuda-{minor(cuda)}")
    Client().api.import_image_from_data(stream, repository=name, tag=version, changes=changes)
    return f"{MIRROR}/{reference}"


def _unpack(wheels: list[str], folder: Path) -> None:
    install = [find_uv_bin(), "pip", "install", "--quiet", "--no-cache", "--no-deps", "--target", str(folder)]
    platform = ["--python", sys.executable, "--python-platform", "x86_64-manylinux_2_31"]
    subprocess.run([*install, *platform, *wheels], check=True)


def _root_filesystem(wheels: Path, cuda: str) -> Iterator[bytes]:
    """Yield the image's tar as a stream, since it takes gigabytes."""
    base = plain_base_archive()
    reading, writing = os.pipe()

    def write() -> None:
        with os.fdopen(writing, "wb") as pipe, tarfile.open(None, "w|", pipe, bufsize=2**16) as archive:
            with tarfile.open(base) as plain:
                for member in plain:
                    archive.addfile(member, plain.extractfile(member) if member.isreg() else None)
            _add_cuda(archive, wheels, cuda)

    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    with os.fdopen(reading, "rb") as pipe:
        while chunk := pipe.read(2**20):
            yield chunk
    writer.join()


def _add_cuda(archive: tarfile.TarFile, wheels: Path, cuda: str) -> None:
    for library in wheels.glob("*/lib/*.so*"):
        folder = "usr/lib/x86_64-linux-gnu" if "cudnn" in library.name else f"{cuda}/targets/x86_64-linux/lib"
        archive.add(library, f"{folder}/{library.name}")
    for tool in ("bin/ptxas", "nvvm/libdevice/libdevice.10.bc"):
        if (wheels / "cuda_nvcc" / tool).exists():
            archive.add(wheels / "cuda_nvcc" / tool, f"{cuda}/{tool}")
    links = {
        f"{cuda}/lib64": "targets/x86_64-linux/lib",
        "etc/alternatives/cuda": f"/{cuda}",
        "usr/local/cuda": "/etc/alternatives/cuda",
    }
    for name, target in links.items():
        entry = tarfile.TarInfo(name)
        entry.type = tarfile.SYMTYPE
        entry.linkname = target
        archive.addfile(entry)
    texts = {
        "etc/ld.so.conf.d/000_cuda.conf": "/usr/local/cuda/targets/x86_64-linux/lib\n",
        "etc/apt/sources.list.d/cuda.list": _APT_SOURCE,
        "opt/nvidia/nvidia_entrypoint.sh": _ENTRYPOINT,
    }
    for name, text in texts.items():
        entry = tarfile.TarInfo(name)
        entry.size = len(text)
        entry.mode = 0o755 if text.startswith("#!") else 0o644
        archive.addfile(entry, io.BytesIO(text.encode()))
