"""What a build's patches and setup commands do to a local source, worked out for its files as they are now."""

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

    def __init__(self, why: str, said: str = "") -> None:
        super().__init__(why, "`envbuild build` builds the image anew.", tool_output=said)


@dataclass
class Changes:
    """By path under /src."""

    # Files of the source whose place another takes, with that file on this machine.
    replaced: dict[PurePosixPath, Path] = field(default_factory=dict)
    # What the image alone has, and what it lacks.
    added: set[PurePosixPath] = field(default_factory=set)
    removed: set[PurePosixPath] = field(default_factory=set)
    # The files from which the build made something.
    inputs: set[PurePosixPath] = field(default_factory=set)


class SourceChanges:
    def __init__(self, environment: Environment, last_build: LastBuild, folder: Path, tools: Tools) -> None:
        """Answers are kept in `folder`, each under a name made from all that it depends on."""
        self._environment, self._last_build, self._folder, self._tools = (
            environment,
            last_build,
            folder,
            tools,
        )
        self._local = LocalFolders.of(environment.profile)

    def find(self, image_id: str) -> Changes:
        changes = Changes(self._patched())
        if not self._last_build.copied:
            return changes
        found = self._compared(image_id)
        changes.inputs = self._require_same_inputs(found["reads"])
        changes.added.update(map(PurePosixPath, found["added"]))
        changes.removed.update(map(PurePosixPath, found["removed"]))
        rewritten = []
        for name, built in found["changed"].items():
            path, patched = self._local.file(PurePosixPath(name)), changes.replaced.get(PurePosixPath(name))
            is_edited = path is None or sha256_of(path) != self._last_build.copied[name]
            # Where the patches alone explain the image's file, no setup command has replaced it.
            if not is_edited and not (patched and sha256_of(patched) == built):
                rewritten.append(name)
            elif is_edited and self._environment.profile.setup and not patched:
                raise NeedsBuildError(f"{name} was edited, and a setup command may write to it")
        # Such as a library that was once compiled on this machine.
        rewritten += [name for name in found["added"] if self._local.file(PurePosixPath(name))]
        if rewritten:
            copies = self._kept(
                [image_id, rewritten], lambda at: _write(self._ask("read", names=rewritten), at)
            )
            changes.replaced |= {
                PurePosixPath(name): copies / name for name in rewritten if (copies / name).exists()
            }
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
        for name in map(PurePosixPath, copied):
            target = self._last_build.links.get(str(name))
            if target and now.get(name) != Link(target):
                raise NeedsBuildError(f"the link {name} has changed, and the build may follow it")
            if (
                not self._local.behind(name)
                and inputs.would_notice(name, name.parent)
                and not self._leads_to_a_source(name)
            ):
                raise NeedsBuildError(f"{name} has gone, and the build looks at it")
        for name in (name for name, entry in now.items() if str(name) not in copied and entry != Folder()):
            known = next((folder for folder in name.parents if str(folder) in copied), PurePosixPath())
            # The listing also has secrets and exports, which no build is given.
            if (
                inputs.would_notice(name, known)
                and f"src/{name}" in self._environment.own_files.files.entries
            ):
                raise NeedsBuildError(f"{name} is new, and the build may read it")
        return read

    def _leads_to_a_source(self, folder: PurePosixPath) -> bool:
        return any(into.is_relative_to(folder) for into, _ in self._local.places)

    @property
    def _records(self) -> list[str]:
        """Return the names under which the image has recorded what its steps read."""
        setup = [f"setup-{number}" for number in range(1, len(self._environment.profile.setup) + 1)]
        extensions = self._environment.lock.extensions
        return setup + [f"extension-{extension.package.name}" for extension in extensions if extension.path]

    def _compared(self, image_id: str) -> dict[str, Any]:
        def compare(at: Path) -> None:
            folders = [str(into) for into, _ in self._local.places]
            answer = self._ask(
                "compare", folders=folders, copied=self._last_build.copied, records=self._records
            )
            (at / "answer.json").write_text(json.dumps(answer))

        found: dict[str, Any] = json.loads((self._kept(image_id, compare) / "answer.json").read_bytes())
        return found

    def _patched(self) -> dict[PurePosixPath, Path]:
        patches, names = self._local_patches()
        originals = {name: path for name in names if (path := self._local.file(PurePosixPath(name)))}
        if not originals:
            return {}

        def patch(at: Path) -> None:
            if any("diff" in each for each in patches):
                files = Context({f"src/{name}": path.read_bytes() for name, path in originals.items()})
                files.add_text("patches/patches.json", json.dumps(patches))
                _write(self._ask("patch", files, names=list(originals)), at)
            else:
                _replace_text(patches, originals, at)
            for name in filter(lambda name: (at / name).exists(), originals):
                shutil.copymode(originals[name], at / name)

        states = [(name, sha256_of(path), path.stat().st_mode) for name, path in originals.items()]
        try:
            folder = self._kept(states, patch)
        except NeedsBuildError:
            # A diff that also changes a checkout applies only in a build, whose results do for unedited files.
            if any(self._last_build.copied.get(name) != sha256 for name, sha256, _ in states):
                raise
            return {}
        return {
            real: folder / name
            for name in originals
            if (folder / name).exists() and (real := self._local.real_name(PurePosixPath(name)))
        }

    def _local_patches(self) -> tuple[list[dict[str, Any]], list[str]]:
        """The patches of local files, and all the files that they name."""
        files, patches, names = patch_files(self._environment.profile).entries, [], set()
        listed = files.get("patches/patches.json")
        for patch in json.loads(listed) if isinstance(listed, bytes) else ():
            diff = files.get(f"patches/{patch.get('diff')}")
            paths = map(PurePosixPath, touched_by(diff) if isinstance(diff, bytes) else [patch["file"]])
            local = {str(path) for path in paths if ".." not in path.parts and self._local.real_name(path)}
            if local and "package" not in patch:
                patches.append(patch)
                names |= local
        return patches, sorted(names)

    def _kept(self, inputs: object, fill: Callable[[Path], None]) -> Path:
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
        ended = self._tools.engine.runner.run(
            Job(self._last_build.tag, self._environment.lock.platform, command, files=placed)
        )
        if ended.status:
            why = "a patch no longer applies" if question == "patch" else "the image's /src cannot be read"
            raise NeedsBuildError(why, ended.stderr)
        return json.loads(ended.stdout)


def _replace_text(patches: list[dict[str, Any]], originals: dict[str, Path], folder: Path) -> None:
    """With the build's own script, and without the wait for a container."""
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
