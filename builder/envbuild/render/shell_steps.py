"""Writes a recipe's steps as shell scripts, for Apptainer, which has no layers and often no root."""

import re
import shlex
from dataclasses import dataclass, field, replace

from envbuild.render import steps
from envbuild.render.context import Context
from envbuild.render.dockerfile import template
from envbuild.render.extension_files import FOLDER, context_folder
from envbuild.render.steps import Recipe, Step, Toolkit

# The scripts find the build's files here, with the results of other stages in `toolkit`, `devel` and `compiled`.
CONTEXT = "/.envbuild/context"
HOME = "/home/envbuild"
# Apptainer reads this whenever it starts the image.
VARIABLES_FILE = "/.singularity.d/env/91-environment.sh"

_BOOTSTRAP = "/opt/envbuild/bootstrap"
_ONLINE = f"{_BOOTSTRAP}/online"
_RECORD_SOURCE = f"/opt/python/bin/python -I -S {_BOOTSTRAP}/record_source.py"
_WITHOUT_ROOT = f"{CONTEXT}/without-root"
_COPY_FUNCTION = 'copy() { mkdir -p "$(dirname "$2")"; cp -RPT --preserve=mode,links "$1" "$2"; }'
_USES_APT = re.compile(r"\b(apt|apt-get|dpkg)\s")


@dataclass(frozen=True)
class ShellStep:
    title: str
    commands: list[str] = field(default_factory=list)
    # Files and folders of the context, and where each goes before the commands run.
    copies: dict[str, str] = field(default_factory=dict)
    # Whether the step gets the credentials and the download cache.
    downloads: bool = False
    stage: str | None = None

    @property
    def script(self) -> str:
        lines = ["set -e", "umask 022", "cd /", "export HOME=/root"]
        if self.copies:
            lines.append(_COPY_FUNCTION)
        lines += [shlex.join(["copy", f"{CONTEXT}/{name}", target]) for name, target in self.copies.items()]
        return "\n".join([*lines, *self.commands, ""])


@dataclass(frozen=True)
class Compilation:
    """The steps for extensions that use the same compilers. Each extension leaves its wheel in /wheels."""

    compilers: list[ShellStep]
    extensions: dict[str, list[ShellStep]]
    toolkit: Toolkit | None


@dataclass(frozen=True)
class ShellRecipe:
    # Each compilation runs in a copy of the file system that the steps in `first` produce.
    first: list[ShellStep]
    compilations: list[Compilation]
    rest: list[ShellStep]


def shell_recipe(recipe: Recipe) -> ShellRecipe:
    cut = recipe.steps.index(recipe.compiling) if recipe.compiling else len(recipe.steps)
    first = [ShellStep("Copying the build's helpers", copies={"bootstrap": _BOOTSTRAP})]
    first += _with_stages(recipe.steps[:cut], recipe)
    rest = _with_stages(recipe.steps[cut + 1 :], recipe)
    rest.append(ShellStep("Setting the image's command", copies={"runscript": "/.singularity.d/runscript"}))
    return ShellRecipe(first, _compilations(recipe), rest)


def shell_files(recipe: Recipe) -> Context:
    """Return the files that the scripts need in addition to the Dockerfile's context."""
    default = shlex.join(recipe.command or ["/bin/sh"])
    start = " ".join(["exec", *recipe.entrypoint, '"$@"'])
    files = Context()
    files.add_scripts(".", "without-root")
    files.add_text("runscript", f'#!/bin/sh\n[ "$#" -gt 0 ] || set -- {default}\n{start}\n')
    return files


def toolkit_step(recipe: Recipe) -> ShellStep:
    """Return the step that runs in the `devel` image and fills /toolkit."""
    return ShellStep("Taking XLA's tools from the devel image", [_shared_command("toolkit", recipe)])


def _with_stages(part: list[Step], recipe: Recipe) -> list[ShellStep]:
    return [replace(script, stage=step.stage) for step in part for script in _as_shell(step, recipe)]


def _as_shell(step: Step, recipe: Recipe) -> list[ShellStep]:
    match step:
        case steps.InstallSystemPackages():
            command = shlex.join([_WITHOUT_ROOT, "install", *step.packages])
            return [ShellStep(f"Installing {', '.join(step.packages)} with apt", [command], downloads=True)]
        case steps.InstallPython():
            # Apptainer passes the host's variables on, unless the image sets them.
            isolated = _exports({"PYTHONNOUSERSITE": "1", "PYTHONHOME": "", "PYTHONPATH": ""})
            path = f'export PATH="{":".join(step.path)}:$PATH"'
            commands = [f"{_shared_command('python', recipe, step)} || exit", _persist([path, *isolated])]
            return [ShellStep(f"Installing Python {step.version}", commands, downloads=True)]
        case steps.InstallCondaCuda():
            return [_from_conda("CUDA", "cuda")]
        case steps.InstallWheels():
            return [_wheels(step)]
        case steps.BuildPackages():
            folder = f"built/{step.layer.name}"
            command = f"{_ONLINE} build-packages /opt/envbuild/{folder}"
            title = f"{step.layer.title}: {len(step.layer.wheels)} without a wheel"
            return [ShellStep(title, [command], {folder: f"/opt/envbuild/{folder}"})]
        case steps.LinkCuda():
            compat = "keep-compat" if step.keeps_compat else "drop-compat"
            command = shlex.join([f"{_BOOTSTRAP}/link-cuda", step.origin, step.version, compat])
            copies = {f"toolkit{step.toolkit.folder}": step.toolkit.folder} if step.toolkit else {}
            graphics = f"{_BOOTSTRAP}/link-graphics {step.graphics_folder}"
            return [ShellStep("Linking CUDA", [command, graphics], copies)]
        case steps.InstallExtensions():
            commands = [shlex.join([_ONLINE, "wheels", f"{CONTEXT}/compiled/{name}"]) for name in step.names]
            return [ShellStep("Installing the extensions", commands)]
        case steps.InstallEditables():
            return [
                ShellStep("Installing the source's own packages", [f"{_ONLINE} wheels {CONTEXT}/editables"])
            ]
        case steps.LinkInPlace():
            script = ["python", f"{_BOOTSTRAP}/link_in_place.py"]
            commands = [shlex.join([*script, name, f"/src/{path}"]) for name, path in step.folders.items()]
            return [ShellStep("Linking the extensions into the source", commands)]
        case steps.SetVariables():
            return [ShellStep("Setting variables", [_persist(_variables(step))])]
        case steps.AddSource():
            return [ShellStep("Copying the source", [f"{_RECORD_SOURCE} copied"], {"src": "/src"})]
        case steps.FillWorkspace():
            return [ShellStep("Copying the source into the working folder", [f"{_RECORD_SOURCE} built"])]
        case steps.ApplyPatches():
            folder = "/opt/envbuild/patches"
            command = f"python {folder}/apply_patches.py {folder}/patches.json /src"
            return [ShellStep("Applying the patches", [command], {"patches": folder})]
        case steps.RunSetup():
            moving = ShellStep("Linking the home folder", [f"{_BOOTSTRAP}/move-home {step.home_folder}"])
            return [*(_setup(number, command) for number, command in enumerate(step.commands, 1)), moving]
        case steps.AddProbe():
            return [ShellStep("Copying the smoke test", copies={"smoke": "/opt/envbuild/smoke"})]
    raise NotImplementedError(f"{type(step).__name__} has no shell script")


def _compilations(recipe: Recipe) -> list[Compilation]:
    compilations = []
    for group in recipe.compiling.groups if recipe.compiling else ():
        compilers = _as_shell(group.apt, recipe) if group.apt else []
        toolkit = recipe.compiling.toolkit if recipe.compiling and group.cuda else None
        if toolkit:
            compilers.append(ShellStep("Copying nvcc", copies={"devel": "/opt/devel-cuda"}))
        if group.cuda:
            compilers.append(_from_conda("the compilers", "toolchain"))
        build = f"{_ONLINE} python {FOLDER}/build_source.py {'compile-cuda' if group.cuda else 'compile'}"
        extensions = {}
        for extension in group.extensions:
            name = extension.package.name
            copies = {context_folder(extension): FOLDER}
            tools = ShellStep(f"Installing tools for {name}", [f"{_ONLINE} tools"], copies, downloads=True)
            extensions[name] = [tools, ShellStep(f"Compiling {name}", [build])]
        compilations.append(Compilation(compilers, extensions, toolkit))
    return compilations


def _from_conda(what: str, name: str) -> ShellStep:
    copies = {f"{name}.txt": f"/opt/envbuild/{name}.txt"}
    command = f"{_ONLINE} conda-{name}"
    return ShellStep(f"Installing {what} from conda-forge", [command], copies, downloads=True)


def _wheels(step: steps.InstallWheels) -> ShellStep:
    layer = step.layer
    folder = f"/opt/envbuild/wheels/{step.layer.name}"
    arguments = [_ONLINE, "wheels", folder]
    if layer.installs_side_by_side:
        arguments.append("--side-by-side")
    if layer.unused_headers:
        arguments += ["--headers", layer.unused_headers]
    title = f"{layer.title}: {len(layer.wheels)} from the lock"
    return ShellStep(title, [shlex.join(arguments)], {f"wheels/{layer.name}": folder}, downloads=True)


def _setup(number: int, command: str) -> ShellStep:
    arguments = [_ONLINE, "setup", str(number), command]
    if _USES_APT.search(command):
        arguments.insert(0, _WITHOUT_ROOT)
    commands = ["mkdir -p /src", "cd /src", shlex.join(arguments)]
    return ShellStep(f"Running {' '.join(command.split())[:200]}", commands)


def _variables(step: steps.SetVariables) -> list[str]:
    # HOME is not set, because the image's home folder is read-only in a .sif file.
    lines = _exports({name: text for name, text in step.variables.items() if (name, text) != ("HOME", HOME)})
    if step.library_path:
        added = ":".join(step.library_path)
        lines.append(f'export LD_LIBRARY_PATH="${{LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}}{added}"')
    return lines


def _exports(variables: dict[str, str]) -> list[str]:
    return [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]


def _persist(lines: list[str]) -> str:
    """Return a command that puts these lines in effect for later steps, and in the image."""
    return f"printf '%s\\n' {shlex.join(lines)} >> {VARIABLES_FILE}"


def _shared_command(name: str, recipe: Recipe, step: Step | None = None) -> str:
    """Render a command from a template that the Dockerfile also uses."""
    return template(f"commands/{name}").render(recipe=recipe, step=step).rstrip()
