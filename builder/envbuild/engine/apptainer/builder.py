"""Runs a recipe's steps in a writable copy of the base, as the user."""

import hashlib
import secrets
import shutil
from dataclasses import replace
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.core.errors import OutsideError
from envbuild.core.progress import Progress
from envbuild.engine.apptainer import node
from envbuild.engine.apptainer.client import SCRIPT_FOLDER, Client, Execution, make_mount_point
from envbuild.engine.apptainer.images import ApptainerImages, Unpacked
from envbuild.engine.apptainer.scratch import remove_tree, require_room
from envbuild.engine.credentials import SECRETS_FOLDER
from envbuild.engine.failures import StepOutput, step_failure
from envbuild.engine.protocols import BuildRequest
from envbuild.engine.run_command import Mount
from envbuild.engine.stages import Stages
from envbuild.machine.files import staged
from envbuild.machine.settings import Settings
from envbuild.render.mirrors import mirror_variables
from envbuild.render.shell_steps import (
    CONTEXT,
    Compilation,
    ShellStep,
    shell_files,
    shell_recipe,
    toolkit_step,
)
from envbuild.render.steps import Recipe
from envbuild.source.entries import File, Link, entries_under

_DOWNLOADS, _SECRETS, _REMARKS = "/var/cache/envbuild", f"/{SECRETS_FOLDER}", "/.envbuild/remarks"
# The smallest images that there are, with CUDA and without. A lock does not tell its packages' sizes.
_LEAST_GB = {True: 3.5, False: 0.7}
# Apptainer's status when it could not start the container.
_NOT_STARTED = 255


class ApptainerBuilder:
    def __init__(self, client: Client, images: ApptainerImages, settings: Settings) -> None:
        self._client, self._images, self._settings = client, images, settings
        self._has_offered_a_job = False

    def build(self, request: BuildRequest, progress: Progress) -> None:
        if request.recipe.command:
            # Each round of a repair would otherwise leave gigabytes in scratch.
            self._images.drop_unpacked()
        self._require_room(request.recipe)
        if node.is_login_node() and not self._has_offered_a_job:
            self._has_offered_a_job = True
            progress.result(
                f"On a login node, this keeps to {len(self._client.processors)} processors. "
                f"If compute nodes can download, submit it instead: {node.as_a_job()}"
            )
        tree = self._client.scratch.new_folder("image") / "tree"
        try:
            with self._client.scratch.folder_for("build") as folder:
                _Build(self._client, self._images, self._settings, request, folder, progress).run(tree)
        except BaseException:
            remove_tree(tree.parent)
            raise
        image = self._images.described(tree, request.recipe.labels | request.labels)
        self._images.hold(request.tag, Unpacked(tree, replace(image, id=secrets.token_hex(8))))

    def _require_room(self, recipe: Recipe) -> None:
        size = _LEAST_GB[bool(recipe.lock.plan.cuda and recipe.lock.wheels)]
        scratch = self._client.scratch
        # The image and its packed copy, the copy that compiles, and the downloads.
        copies = 1.6 + bool(recipe.compiling) + (not (scratch.kept / "downloads").exists())
        fix = "Name a roomier folder on this node's own disk with --scratch-dir, or run `envbuild prune`."
        require_room(scratch.root, size * copies, "the build", fix)
        if recipe.command:
            self._images.require_room(size)


class _Build:
    def __init__(
        self,
        client: Client,
        images: ApptainerImages,
        settings: Settings,
        request: BuildRequest,
        folder: Path,
        progress: Progress,
    ) -> None:
        self._client, self._images, self._settings = client, images, settings
        self._request, self._recipe, self._folder, self._progress = request, request.recipe, folder, progress
        self._context, self._written = folder / "context", shell_recipe(request.recipe)
        self._stages = Stages(request.recipe, progress)

    def run(self, tree: Path) -> None:
        (self._request.files | shell_files(self._recipe)).write_folder(self._context)
        for name in ("secrets", "remarks", "context/toolkit", "context/devel", "context/compiled"):
            (self._folder / name).mkdir()
        for name, text in self._request.secrets.items():
            (self._folder / "secrets" / name).write_text(text, "utf-8")
        if toolkit := self._recipe.toolkit:
            step, mounts = toolkit_step(self._recipe), [Mount(self._context / "toolkit", "/toolkit")]
            self._execute(step, Execution(self._tree_of(toolkit.image), step.script, mounts))
        self._client.copy_tree(self._tree_of(self._recipe.base_image), tree)
        for target in (CONTEXT, SCRIPT_FOLDER, _REMARKS, _DOWNLOADS, _SECRETS):
            make_mount_point(tree, target)
        self._apply(self._written.first, tree)
        if self._recipe.compiling:
            self._stages.enter(self._recipe.compiling.stage, "Step: Looking for compiled extensions")
        for compilation in self._written.compilations:
            self._compile(compilation, tree)
        self._apply(self._written.rest, tree)
        remove_tree(tree / ".envbuild")

    def _compile(self, compilation: Compilation, framework: Path) -> None:
        kept = {
            name: self._client.scratch.kept / "compiled" / self._identity(compilation, steps)
            for name, steps in compilation.extensions.items()
        }
        missing = [name for name, wheels in kept.items() if not wheels.is_dir()]
        if missing:
            devel = compilation.toolkit
            nvcc = (
                [Mount(f"{self._tree_of(devel.image)}{devel.folder}", f"{CONTEXT}/devel", True)]
                if devel
                else []
            )
            with self._client.scratch.folder_for("compiling") as folder:
                self._client.copy_tree(framework, folder / "compilers")
                self._apply(compilation.compilers, folder / "compilers", nvcc)
                for name in missing:
                    if name == missing[-1]:
                        (folder / "compilers").rename(folder / "tree")
                    else:
                        self._client.copy_tree(folder / "compilers", folder / "tree")
                    self._apply(compilation.extensions[name], folder / "tree")
                    with staged(kept[name], shared=True) as scratch:
                        (folder / "tree/wheels").rename(scratch)
                    remove_tree(folder / "tree")
        for name, wheels in kept.items():
            shutil.copytree(wheels, self._context / "compiled" / name, symlinks=True)

    def _identity(self, compilation: Compilation, own: list[ShellStep]) -> str:
        """Of all that an extension's wheel is made from."""
        steps = [*self._written.first, *compilation.compilers, *own]
        bases = [self._images.find(self._settings.image(each)) for each in self._recipe.images]
        contents = [_contents(self._context / name) for step in steps for name in step.copies]
        return digest([[base and base.id for base in bases], [step.script for step in steps], contents])

    def _apply(self, steps: list[ShellStep], tree: Path, more: list[Mount] | None = None) -> None:
        downloads = self._client.scratch.kept / "downloads"
        downloads.mkdir(exist_ok=True)
        remarks = self._folder / "remarks/text"
        env = self._settings.proxy_variables() | mirror_variables(self._settings)
        env["ENVBUILD_REMARKS"] = f"{_REMARKS}/{remarks.name}"
        for step in steps:
            mounts = [Mount(self._context, CONTEXT, True), Mount(remarks.parent, _REMARKS), *(more or ())]
            if step.downloads:
                mounts += [Mount(downloads, _DOWNLOADS), Mount(self._folder / "secrets", _SECRETS, True)]
            self._execute(step, Execution(tree, step.script, mounts, env, ["--writable"]))
            if remarks.is_file() and not remarks.is_symlink():
                self._progress.result(remarks.read_text("utf-8", "replace").strip())
                remarks.unlink()

    def _execute(self, step: ShellStep, execution: Execution) -> None:
        self._stages.enter(step.stage, f"Step: {step.title}")
        recent = StepOutput()

        def heard(line: str) -> None:
            recent.add(line)
            self._progress.output(line)

        ended = self._client.execute(replace(execution, script=f"exec >&2\n{execution.script}"), heard)
        if ended.status == _NOT_STARTED and any(
            line.startswith(("FATAL", "ERROR  :")) for line in recent.lines
        ):
            fix = (
                "Ask the site whether users may run a sandbox with --writable, in a user namespace or setuid. "
                "From Ubuntu 24.04 on, AppArmor forbids that to an Apptainer without a profile: an administrator "
                "can install Apptainer's own package, or set kernel.apparmor_restrict_unprivileged_userns to 0."
            )
            raise OutsideError(
                f"{self._client.name} could not start a container:", fix, tool_output="\n".join(recent.lines)
            )
        if ended.status:
            raise step_failure(f"the step '{step.title}'", recent.lines, "", str(ended.status))

    def _tree_of(self, image: str) -> Path:
        return self._images.tree_of(self._settings.image(image))


def _contents(path: Path) -> list[tuple[str, str]]:
    entries = entries_under(path) if path.is_dir() else [("", File(path, 0, False))]
    return [
        (
            name,
            hashlib.sha256(entry.path.read_bytes()).hexdigest() if isinstance(entry, File) else entry.target,
        )
        for name, entry in entries
        if isinstance(entry, File | Link)
    ]
