"""Works out what a build's patches and setup commands would do to the current files of a local source."""

import base64
import json
import runpy
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from envbuild.core.digests import digest
from envbuild.core.errors import OutsideError
from envbuild.engine.protocols import Job
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.images.last_build import LastBuild
from envbuild.machine.files import shipped, staged
from envbuild.render.context import Context
from envbuild.render.extension_files import touched_by
from envbuild.render.own_files import patch_files
from envbuild.source import in_image
from envbuild.source.build_inputs import BuildInputs, local_entries
from envbuild.source.entries import Folder, Link
from envbuild.source.folders import LocalFolders
from envbuild.source.snapshot import sha256_of

_JOB = "opt/envbuild/job"


class NeedsBuildError(OutsideError):
    """The source has changed in a way that cannot be laid over the image."""

    def __init__(self, why: str, tool_output: str = "") -> None:
        super().__init__(why, "Run `envbuild build` to rebuild the image.", tool_output=tool_output)


@dataclass
class Changes:
    """The differences between the image's source and the local one, by path under /src."""

    # The files that the build replaces, each with the path of its replacement on this machine.
    replaced: dict[PurePosixPath, Path] = field(default_factory=dict)
    # The paths that only the image has, and those that only the local source has.
    added: set[PurePosixPath] = field(default_factory=set)
    removed: set[PurePosixPath] = field(default_factory=set)
    # The files from which the build made something.
    inputs: set[PurePosixPath] = field(default_factory=set)


@dataclass(frozen=True)
class SourceChanges:
    _environment: Environment
    _local: LocalFolders
    _last_build: LastBuild
    # Results are cached in this folder, each under a hash of its inputs.
    _folder: Path
    _tools: Tools

    def find(self, image_id: str) -> Changes:
        changes = Changes(self._patched())
        if not self._last_build.copied:
            return changes
        comparison = self._compared(image_id)
        changes.inputs = self._require_same_inputs(comparison["reads"])
        changes.added.update(map(PurePosixPath, comparison["added"]))
        changes.removed.update(map(PurePosixPath, comparison["removed"]))
        rewritten = []
        for name, built in comparison["changed"].items():
            path = self._local.file(PurePosixPath(name))
            patched = changes.replaced.get(PurePosixPath(name))
            is_edited = path is None or sha256_of(path) != self._last_build.copied[name]
            # If the image's file equals the patched local file, no setup command has changed it.
            if not is_edited and not (patched and sha256_of(patched) == built):
                rewritten.append(name)
            elif is_edited and self._environment.profile.setup and not patched:
                raise NeedsBuildError(f"{name} was edited, and a setup command may write to it")
        # The image's file also wins over a local one, such as a library once compiled on this machine.
        rewritten += [name for name in comparison["added"] if self._local.file(PurePosixPath(name))]
        if rewritten:
            key = [image_id, rewritten]
            copies = self._cached(key, lambda folder: _write(self._ask("read", names=rewritten), folder))
            for name in rewritten:
                if (copies / name).exists():
                    changes.replaced[PurePosixPath(name)] = copies / name
        changes.added -= changes.replaced.keys()
        return changes

    def _require_same_inputs(self, reads: dict[str, list[str]] | None) -> set[PurePosixPath]:
        """Raise NeedsBuildError if a build would now read something else. Return the local files that it read."""
        if not self._records:
            return set()
        profile = self._environment.profile
        copied = self._last_build.copied
        if reads is None:
            reads = {"files": list(copied), "folders": [".", *copied]}
        inputs = BuildInputs.of(reads["files"], reads["folders"], profile)
        files = (PurePosixPath(name) for name, sha256 in copied.items() if sha256)
        read = set(filter(inputs.depends_on, files))
        for name in sorted(read):
            path = self._local.file(name)
            if path is None or sha256_of(path) != copied[str(name)]:
                raise NeedsBuildError(f"{name} has changed, and the build reads it")
        now = local_entries(profile)
        source_roots = [into for into, _ in self._local.places]
        for name in map(PurePosixPath, copied):
            target = self._last_build.links.get(str(name))
            if target and now.get(name) != Link(target):
                raise NeedsBuildError(f"the link {name} has changed, and the build may follow it")
            exists = self._local.behind(name) or any(into.is_relative_to(name) for into in source_roots)
            if not exists and inputs.would_notice(name, name.parent):
                raise NeedsBuildError(f"{name} was deleted, and the build looks at it")
        for name in (name for name, entry in now.items() if str(name) not in copied and entry != Folder()):
            known = next((folder for folder in name.parents if str(folder) in copied), PurePosixPath())
            is_noticed = inputs.would_notice(name, known)
            # The listing also has secrets and exports, which are never copied into a build.
            if is_noticed and f"src/{name}" in self._environment.own_files.files.entries:
                raise NeedsBuildError(f"{name} is new, and the build may read it")
        return read

    @property
    def _records(self) -> list[str]:
        """Return the names under which the image has recorded what its steps read."""
        setup = [f"setup-{number}" for number in range(1, len(self._environment.profile.setup) + 1)]
        extensions = self._environment.lock.extensions
        return setup + [f"extension-{extension.package.name}" for extension in extensions if extension.path]

    def _compared(self, image_id: str) -> Any:
        def compare(folder: Path) -> None:
            roots = [str(into) for into, _ in self._local.places]
            copied = self._last_build.copied
            answer = self._ask("compare", folders=roots, copied=copied, records=self._records)
            (folder / "answer.json").write_text(json.dumps(answer))

        return json.loads((self._cached(image_id, compare) / "answer.json").read_bytes())

    def _patched(self) -> dict[PurePosixPath, Path]:
        patches, names = self._local_patches()
        originals = {name: path for name in names if (path := self._local.file(PurePosixPath(name)))}
        if not originals:
            return {}

        def apply(into: Path) -> None:
            if any("diff" in patch for patch in patches):
                files = Context({f"src/{name}": path.read_bytes() for name, path in originals.items()})
                files.add_text("patches/patches.json", json.dumps(patches))
                _write(self._ask("patch", files, names=list(originals)), into)
            else:
                _replace_text(patches, originals, into)
            for name in filter(lambda name: (into / name).exists(), originals):
                shutil.copymode(originals[name], into / name)

        states = [(name, sha256_of(path), path.stat().st_mode) for name, path in originals.items()]
        try:
            folder = self._cached(states, apply)
        except NeedsBuildError:
            # A diff that also changes a git source can be applied only in a build. The last build's results remain
            # valid if the local files have not been edited.
            if any(self._last_build.copied.get(name) != sha256 for name, sha256, _ in states):
                raise
            return {}
        return {
            real: folder / name
            for name in originals
            if (folder / name).exists() and (real := self._local.real_name(PurePosixPath(name)))
        }

    def _local_patches(self) -> tuple[list[dict[str, Any]], list[str]]:
        """Return the patches of local files, and all the files that they name."""
        files = patch_files(self._environment.profile).entries
        patches = []
        names = set()
        listed = files.get("patches/patches.json")
        for patch in json.loads(listed) if isinstance(listed, bytes) else ():
            diff = files.get(f"patches/{patch.get('diff')}")
            paths = map(PurePosixPath, touched_by(diff) if isinstance(diff, bytes) else [patch["file"]])
            local = {str(path) for path in paths if ".." not in path.parts and self._local.real_name(path)}
            if local and "package" not in patch:
                patches.append(patch)
                names |= local
        return patches, sorted(names)

    def _cached(self, inputs: object, fill: Callable[[Path], None]) -> Path:
        folder = self._folder / digest(inputs)
        if not folder.exists():
            with staged(folder, shared=True) as scratch:
                scratch.mkdir()
                fill(scratch)
        return folder

    def _ask(self, question: str, files: Context | None = None, **arguments: object) -> Any:
        files = files or Context()
        files.entries["in_image.py"] = Path(in_image.__file__).read_bytes()
        files.add_text("question.json", json.dumps([question, arguments]))
        placed = Context({f"{_JOB}/{name}": entry for name, entry in files.entries.items()})
        command = ["/opt/python/bin/python", "-IS", f"/{_JOB}/in_image.py"]
        job = Job(self._last_build.tag, self._environment.lock.platform, command, files=placed)
        result = self._tools.engine.runner.run(job)
        if result.status:
            why = "a patch no longer applies" if question == "patch" else "the image's /src cannot be read"
            raise NeedsBuildError(why, result.stderr)
        return json.loads(result.stdout)


def _replace_text(patches: list[dict[str, Any]], originals: dict[str, Path], folder: Path) -> None:
    """Apply text patches with the build's own script, on this machine, to avoid starting a container."""
    script = runpy.run_path(str(shipped("dockerfiles") / "scripts/apply_patches.py"))
    for name, path in originals.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
    try:
        for patch in patches:
            script["replace"](patch, folder)
    except script["PatchError"] as error:
        raise NeedsBuildError("a patch no longer applies", str(error)) from error


def _write(files: dict[str, tuple[int, str]], folder: Path) -> None:
    for name, (mode, content) in files.items():
        path = folder / name
        if path.resolve().is_relative_to(folder.resolve()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(base64.b64decode(content))
            path.chmod(0o755 if mode & 0o100 else 0o644)
