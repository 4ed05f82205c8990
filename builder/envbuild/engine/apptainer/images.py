"""Stores images in three forms: permanent .sif files, this process's temporary folders, and cached base images."""

import json
import os
import platform as machine
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.core.errors import InputError, OutsideError
from envbuild.core.platforms import DEFAULT_PLATFORM, Platform, platform_of
from envbuild.core.progress import Progress
from envbuild.engine.apptainer.client import Client, Execution, last_lines
from envbuild.engine.apptainer.packer import Packer
from envbuild.engine.apptainer.scratch import remove_tree, require_room
from envbuild.engine.protocols import MISSING_IMAGE_FIX, Attachment, Image, NoSuchImageError
from envbuild.machine.files import staged
from envbuild.machine.settings import Settings
from envbuild.render.recipe import tag_for

# A .sif has no id and no list of variables, so labels hold them.
_ID_LABEL = "envbuild.id"
_ENV_LABEL = "envbuild.env"
_ADDED_BY_APPTAINER = re.compile(
    r"(APPTAINER|SINGULARITY)_.*|HOME|PWD|OLDPWD|PS1|PROMPT_COMMAND|TERM|SHLVL|_"
)
_LOOPBACK = re.compile(r"(localhost|127(\.\d+){3})(:\d+)?/")
# A partial .sif that has not changed for this long is no longer being written.
_ABANDONED_AFTER_S = 3600
# The minimum size of a .sif, as a fraction of the unpacked image's size.
_PACKED_SHARE = 0.3


@dataclass(frozen=True)
class Unpacked:
    tree: Path
    image: Image


class ApptainerImages:
    keeps_files = True

    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self.packer = Packer(client)
        self._unpacked: dict[str, Unpacked] = {}
        # The tags in `_unpacked` that have no .sif yet.
        self._unsaved: set[str] = set()

    def find(self, reference: str) -> Image | None:
        if unpacked := self._unpacked.get(reference) or self._base(reference):
            return unpacked.image
        file = self.file_of(reference)
        return self._of_file(reference, file) if file and file.is_file() else None

    def ensure(self, reference: str, platform: Platform, progress: Progress) -> Image:
        if image := self.find(reference):
            return image
        if reference.endswith(".sif"):
            raise InputError(f"the image file {reference} does not exist", "Check the path.")
        pulled = self._pull(reference, platform, progress)
        folder = self._base_folder(reference)
        (pulled.tree.parent / "labels.json").write_text(json.dumps(_labels(pulled.image)))
        with staged(folder, shared=True) as scratch:
            pulled.tree.parent.rename(scratch)
        return pulled.image

    def keep(self, tag: str, progress: Progress) -> Path | None:
        file = self.file_of(tag)
        if file and tag in self._unsaved:
            unpacked = self._unpacked[tag]
            self.require_room(unpacked.image.size / 1e9)
            progress.step(f"Packing {file}")
            self.packer.pack(unpacked.tree, _labels(unpacked.image), file)
            self._unsaved.remove(tag)
        return file if file and file.is_file() else None

    def pull_as(self, remote: str, tag: str, platform: Platform, progress: Progress) -> None:
        self.hold(tag, self._pull(remote, platform, progress))
        self.keep(tag, progress)

    def pull(self, reference: str, platform: Platform | None, progress: Progress) -> None:
        if self.file_of(reference):
            raise InputError(
                f"{reference} does not exist, and is in no registry", "Check the name, or build it."
            )
        platform = platform or platform_of(machine.machine()) or DEFAULT_PLATFORM
        self.pull_as(reference, self.local_name(reference), platform, progress)

    def local_name(self, reference: str) -> str:
        """Return an envbuild-style tag for a registry image, because only such tags map to a .sif file."""
        name = reference.partition("@")[0].rpartition("/")[2]
        return reference if self.file_of(reference) else tag_for(name, reference)

    def published_digest(self, remote: str) -> str | None:
        return None

    def push_as(self, tag: str, remote: str, progress: Progress) -> str:
        raise _cannot_push()

    def attach(self, pinned: str, attachment: Attachment) -> None:
        raise _cannot_push()

    def save(self, reference: str, platform: Platform, progress: Progress) -> Iterator[bytes]:
        image = self.ensure(reference, platform, progress)
        with self._client.scratch.folder_for("saving") as folder:
            file = self.keep(reference, progress)
            if file is None:
                progress.step(f"Packing {reference}")
                self.packer.pack(self.tree_of(reference), _labels(image), file := folder / "image.sif")
            with file.open("rb") as packed:
                yield from iter(lambda: packed.read(2**20), b"")

    def file_of(self, reference: str) -> Path | None:
        if reference.endswith(".sif"):
            return Path(reference).absolute()
        return self._settings.image_file(reference)

    def tree_of(self, reference: str) -> Path:
        """Return the image as a folder, which must not be changed."""
        if unpacked := self._unpacked.get(reference) or self._base(reference):
            return unpacked.tree
        file = self.file_of(reference)
        image = self.find(reference)
        if file is None or image is None:
            raise OutsideError(f"the image {reference} was deleted while in use", "Run the command again.")
        if reference not in self._unpacked:
            self._unpacked[reference] = Unpacked(self._unpack(file), image)
        return self._unpacked[reference].tree

    def runnable(self, reference: str) -> Path:
        file = self.file_of(reference)
        if file and reference not in self._unpacked and self.packer.mounts_images:
            return file
        return self.tree_of(reference)

    def hold(self, tag: str, unpacked: Unpacked) -> None:
        """Register a newly unpacked image.

        It stays in this process's scratch folder until `keep` saves it as a .sif.
        """
        self._unpacked[tag] = unpacked
        self._unsaved.add(tag)

    def drop_unpacked(self) -> None:
        while self._unpacked:
            remove_tree(self._unpacked.popitem()[1].tree.parent)
        self._unsaved.clear()

    def require_room(self, unpacked_gb: float) -> None:
        folder = self._settings.image_folder
        for partial in folder.glob(".*.sif.*.tmp"):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_S:
                partial.unlink(missing_ok=True)
        fix = "Use --image-dir to name a larger folder that compute nodes can read, or run `envbuild prune`."
        require_room(folder, unpacked_gb * _PACKED_SHARE, "the .sif", fix)

    def describe(self, tree: Path, labels: dict[str, str]) -> Image:
        sizes = {
            os.path.relpath(entry, tree): os.lstat(entry).st_size
            for folder, _, names in os.walk(tree)
            for entry in (f"{folder}/{name}" for name in names)
        }
        # Leave Apptainer's own files out of the image id, because they vary with its version and contain the date.
        files = {name: size for name, size in sizes.items() if not name.startswith(".singularity.d/")}
        env = self._variables_of(tree)
        return Image(digest([files, env, labels]), sum(sizes.values()), _architecture(), labels, env, None)

    def _variables_of(self, image: Path) -> dict[str, str]:
        printed = self._client.execute(Execution(image, "exec env -0")).stdout
        pairs = (assignment.partition("=") for assignment in printed.split("\0") if assignment)
        return {name: value for name, _, value in pairs if not _ADDED_BY_APPTAINER.fullmatch(name)}

    def _of_file(self, reference: str, file: Path) -> Image:
        result = self._client.call("inspect", "--json", "--labels", file)
        if result.status:
            fix = "Delete the file, and build the image again."
            raise OutsideError(f"cannot read the image {file}:", fix, tool_output=last_lines(result))
        labels = json.loads(result.stdout)["data"]["attributes"].get("labels") or {}
        size = file.stat().st_size
        if _ID_LABEL in labels:
            return _image(labels, size)
        # envbuild did not create this .sif, so it has no id label.
        identity = digest([str(file), file.stat().st_mtime_ns])
        runnable = file if self.packer.mounts_images else self._unpack(file)
        image = Image(identity, size, _architecture(), labels, self._variables_of(runnable), None)
        if runnable != file:
            self._unpacked[reference] = Unpacked(runnable, image)
        return image

    def _unpack(self, file: Path) -> Path:
        tree = self._client.scratch.new_folder("image") / "tree"
        self.packer.unpack(file, tree)
        return tree

    def _base_folder(self, reference: str) -> Path:
        return self._client.scratch.kept / "bases" / digest(reference)

    def _base(self, reference: str) -> Unpacked | None:
        folder = self._base_folder(reference)
        if not folder.is_dir():
            return None
        return Unpacked(folder / "tree", _image(json.loads((folder / "labels.json").read_bytes()), 0))

    def _pull(self, reference: str, platform: Platform, progress: Progress) -> Unpacked:
        if platform.machine != machine.machine():
            raise InputError(
                f"Apptainer builds and runs only for this machine's processor, and the image is for {platform}",
                f"Run the command on an {platform.processor} node, with srun or sbatch.",
            )
        progress.step(f"Pulling {reference}")
        tree = self._client.scratch.new_folder("image") / "tree"
        # Docker, too, speaks plain HTTP to a registry on this machine.
        flags = ["--fix-perms", "--sandbox", *(["--no-https"] if _LOOPBACK.match(reference) else [])]
        result = self._client.call("build", *flags, tree, f"docker://{reference}", on_stderr=progress.output)
        if result.status:
            raise pull_failure(self._client.path.name, reference, result.stderr.strip().rpartition("\n")[2])
        stored = json.loads((tree / ".singularity.d/labels.json").read_bytes())
        labels = {name: text for name, text in stored.items() if not name.startswith("org.label-schema.")}
        return Unpacked(tree, self.describe(tree, labels))


def pull_failure(program: str, reference: str, last_line: str) -> OutsideError:
    """Return the error for the last line that apptainer or singularity printed about a failed pull."""
    problem = f"cannot pull {reference}: {last_line.removeprefix('FATAL:').strip()}"
    # The first two cases come first because their messages may also contain "denied" or "not found".
    if re.search("(?i)no space left|disk quota exceeded|read-only file system|permission denied", last_line):
        fix = "The scratch folder is full, over its quota or not writable. Choose another folder with --scratch-dir."
    elif re.search("(?i)too ?many ?requests|rate limit", last_line):
        fix = f"You hit the registry's rate limit. Run `{program} registry login`, or use --base-mirror."
    elif re.search("(?i)manifest.unknown|name.unknown|not found", last_line):
        return NoSuchImageError(problem, MISSING_IMAGE_FIX)
    elif re.search("(?i)unauthorized|authentication required|denied", last_line):
        fix = f"Log in with `{program} registry login`."
    else:
        fix = "Compute nodes are often offline. Build on a login node, or name a mirror with --base-mirror."
    return OutsideError(problem, fix)


def _cannot_push() -> InputError:
    return InputError(
        "Apptainer cannot push an image that Docker can pull",
        "Share the .sif itself (`envbuild export apptainer`), or push from a machine that has Docker.",
    )


def _architecture() -> str:
    known = platform_of(machine.machine())
    return known.architecture if known else machine.machine()


def _labels(image: Image) -> dict[str, str]:
    return image.labels | {_ID_LABEL: image.id, _ENV_LABEL: json.dumps(image.env)}


def _image(labels: dict[str, str], size: int) -> Image:
    others = {name: text for name, text in labels.items() if name not in (_ID_LABEL, _ENV_LABEL)}
    return Image(labels[_ID_LABEL], size, _architecture(), others, json.loads(labels[_ENV_LABEL]), None)
