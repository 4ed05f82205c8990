"""From an image's folder to a .sif and back."""

import json
import platform as machine
import shutil
from functools import cached_property
from pathlib import Path

from envbuild.core.errors import OutsideError
from envbuild.core.platforms import Platform
from envbuild.engine.apptainer.client import Client
from envbuild.machine.files import staged

ZSTD = ("-comp", "zstd", "-Xcompression-level", "1")
# Every kernel and squashfuse reads this. Apptainer's own level, 9, takes several times as long.
GZIP = ("-comp", "gzip", "-Xcompression-level", "1")

# As `apptainer sif add` numbers them.
_JSON, _PARTITION = "--datatype=6", ("--datatype=4", "--parttype=2", "--partfs=1")
_NO_PROGRAM = "/no-such-program"
_ARCHITECTURES = {Platform.AMD64.machine: 2, Platform.ARM64.machine: 4}


class Packer:
    """Calls mksquashfs itself, since `apptainer build` first copies the folder and only lately takes a level."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def pack(self, tree: Path, labels: dict[str, str], path: Path) -> None:
        self._pack(tree, labels, path, ZSTD if self.mounts_zstd else GZIP)

    def unpack(self, sif: Path, tree: Path) -> None:
        self._client.require(
            f"unpacking {sif}", self._client.path, "build", "--fix-perms", "--sandbox", tree, sif
        )

    @cached_property
    def mounts_zstd(self) -> bool:
        return self._mounts(ZSTD)

    @cached_property
    def mounts_images(self) -> bool:
        """Not where Apptainer is not setuid and the user has no FUSE."""
        return self.mounts_zstd or self._mounts(GZIP)

    def _mounts(self, compression: tuple[str, ...]) -> bool:
        """Tries an empty image. Apptainer misses the program only once it has mounted that."""
        with self._client.scratch.folder_for("trial") as folder:
            for name in ("dev", "etc", "proc", "sys", "tmp", "var/tmp", ".singularity.d"):
                (folder / "tree" / name).mkdir(parents=True)
            try:
                self._pack(folder / "tree", {}, folder / "trial.sif", compression)
            except OutsideError:
                return False
            flags = ["--containall", "--no-home", *self._client.user_flags]
            said = self._client.call("exec", *flags, folder / "trial.sif", _NO_PROGRAM).stderr
        # Some releases unpack what they cannot mount into "a temporary sandbox", and go on.
        return _NO_PROGRAM in said and "temporary sandbox" not in said

    def _pack(self, tree: Path, labels: dict[str, str], path: Path, compression: tuple[str, ...]) -> None:
        client, doing = self._client, f"packing {path.name}"
        with client.scratch.folder_for("packing") as folder, staged(path) as sif:
            # By default it would take every processor, and a quarter of the memory.
            limits = ["-processors", str(len(client.processors)), "-mem", "512M"]
            squash: list[str | Path] = [
                tree,
                folder / "files",
                "-all-root",
                "-no-xattrs",
                "-no-progress",
                *limits,
                *compression,
            ]
            client.require(doing, client.tool("mksquashfs"), *squash)
            # `inspect` reads this where it is there, and need not mount the image.
            stated = folder / "inspect-metadata.json"
            stated.write_text(
                json.dumps({"type": "container", "data": {"attributes": _attributes(tree, labels)}})
            )
            architecture = f"--partarch={_ARCHITECTURES[machine.machine()]}"
            whole = folder / "image.sif"
            client.require(doing, client.path, "sif", "new", whole)
            client.require(
                doing, client.path, "sif", "add", _JSON, f"--filename={stated.name}", whole, stated
            )
            client.require(
                doing, client.path, "sif", "add", *_PARTITION, architecture, whole, folder / "files"
            )
            shutil.move(whole, sif)


def _attributes(tree: Path, labels: dict[str, str]) -> dict[str, object]:
    scripts = [path for path in tree.glob(".singularity.d/env/[19][01]-*.sh") if not path.is_symlink()]
    return {
        "labels": labels,
        "environment": {f"/{path.relative_to(tree)}": path.read_text("utf-8", "replace") for path in scripts},
    }
