"""Packs an image's folder into a .sif, and unpacks it again."""

import json
import platform as machine
import shutil
from functools import cached_property, partial
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.engine.apptainer.client import Client
from envbuild.machine.files import staged

ZSTD = ("-comp", "zstd", "-Xcompression-level", "1")
# Every kernel and squashfuse can read gzip. Apptainer's default level, 9, takes several times as long.
GZIP = ("-comp", "gzip", "-Xcompression-level", "1")

# These are the numeric codes that `apptainer sif add` defines.
_JSON = "--datatype=6"
_PARTITION = ("--datatype=4", "--parttype=2", "--partfs=1")
_NO_PROGRAM = "/no-such-program"
_ARCHITECTURES = {Platform.AMD64.machine: 2, Platform.ARM64.machine: 4}


class Packer:
    """Creates .sif files by calling mksquashfs directly.

    `apptainer build` would copy the whole folder first, and its old versions cannot set the compression level.
    """

    def __init__(self, client: Client) -> None:
        self._client = client

    def pack(self, tree: Path, labels: dict[str, str], path: Path) -> None:
        self._pack(tree, labels, path, ZSTD if self.mounts_zstd else GZIP)

    def unpack(self, sif: Path, tree: Path) -> None:
        flags = ["--fix-perms", "--sandbox"]
        self._client.require(f"unpacking {sif}", self._client.path, "build", *flags, tree, sif)

    @cached_property
    def mounts_zstd(self) -> bool:
        return self._mounts(ZSTD)

    @cached_property
    def mounts_images(self) -> bool:
        """Return whether Apptainer can mount a .sif, which requires a setuid installation or FUSE."""
        return self.mounts_zstd or self._mounts(GZIP)

    def _mounts(self, compression: tuple[str, ...]) -> bool:
        """Test mounting by running a missing program in an empty image. The error names it only if the mount worked."""
        with self._client.scratch.folder_for("trial") as folder:
            for name in ("dev", "etc", "proc", "sys", "tmp", "var/tmp", ".singularity.d"):
                (folder / "tree" / name).mkdir(parents=True)
            try:
                self._pack(folder / "tree", {}, folder / "trial.sif", compression)
            except OutsideError:
                return False
            flags = ["--containall", "--no-home", *self._client.user_flags]
            stderr = self._client.call("exec", *flags, folder / "trial.sif", _NO_PROGRAM).stderr
        # Some Apptainer versions fall back to unpacking the image into "a temporary sandbox" if they cannot mount it.
        return _NO_PROGRAM in stderr and "temporary sandbox" not in stderr

    def _pack(self, tree: Path, labels: dict[str, str], path: Path, compression: tuple[str, ...]) -> None:
        run = partial(self._client.require, f"packing {path.name}")
        with self._client.scratch.folder_for("packing") as folder, staged(path) as result:
            # By default mksquashfs takes every processor, and a quarter of the memory.
            limits = ["-processors", str(len(self._client.processors)), "-mem", "512M"]
            flags = ["-all-root", "-no-xattrs", "-no-progress", *limits, *compression]
            run(self._client.tool("mksquashfs"), tree, folder / "files", *flags)
            # With this file in the image, `inspect` does not need to mount it.
            metadata = folder / "inspect-metadata.json"
            metadata.write_text(_metadata(tree, labels))
            architecture = f"--partarch={_ARCHITECTURES[machine.machine()]}"
            sif = folder / "image.sif"
            run(self._client.path, "sif", "new", sif)
            run(self._client.path, "sif", "add", _JSON, f"--filename={metadata.name}", sif, metadata)
            run(self._client.path, "sif", "add", *_PARTITION, architecture, sif, folder / "files")
            shutil.move(sif, result)


def _metadata(tree: Path, labels: dict[str, str]) -> str:
    scripts = [path for path in tree.glob(".singularity.d/env/[19][01]-*.sh") if not path.is_symlink()]
    env = {f"/{path.relative_to(tree)}": path.read_text("utf-8", "replace") for path in scripts}
    return json.dumps({"type": "container", "data": {"attributes": {"labels": labels, "environment": env}}})
