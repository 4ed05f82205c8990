"""Writes a recipe as a folder that `apptainer build` turns into the image."""

import shlex
from dataclasses import dataclass

from envbuild.render.context import Context
from envbuild.render.dockerfile import template
from envbuild.render.shell_steps import CONTEXT, VARIABLES_FILE, ShellStep, shell_files, shell_recipe
from envbuild.render.steps import Recipe, Toolkit

DEFINITION = "Apptainer.def"


@dataclass(frozen=True)
class Base:
    """The `Bootstrap` and `From` lines of a definition file."""

    agent: str
    source: str


@dataclass(frozen=True)
class _Stage:
    name: str
    # The names of its scripts.
    steps: list[str]
    toolkit: Toolkit | None = None


def definition_folder(recipe: Recipe, files: Context, bases: dict[str, Base], env: dict[str, str]) -> Context:
    """Return the folder's files. `env` is set while the steps run, and is not stored in the image.

    User-supplied text goes into separate scripts, because a line that starts with % would begin a new section of the
    definition file.
    """
    shell = shell_recipe(recipe)
    context = files | shell_files(recipe)
    scripts: dict[str, str] = {}

    def script_names(steps: list[ShellStep]) -> list[str]:
        # Within one %post, Apptainer does not read the variables that earlier steps have set.
        start = f"if [ -f {VARIABLES_FILE} ]; then . {VARIABLES_FILE}; fi\n"
        start += "".join(f"export {name}={shlex.quote(value)}\n" for name, value in env.items())
        texts = [f"# {step.title}\n{start}{step.script}" for step in steps]
        return [scripts.setdefault(text, f"{len(scripts) + 1:02}.sh") for text in texts]

    # A stage cannot start from another, so each extension's stage installs the framework again.
    stages = [
        _Stage(f"extension-{name}", script_names([*shell.first, *group.compilers, *steps]), group.toolkit)
        for group in shell.compilations
        for name, steps in group.extensions.items()
    ]
    stages.append(_Stage("image", script_names([*shell.first, *shell.rest])))
    for text, name in scripts.items():
        context.add_text(f"steps/{name}", text)
    folder = Context({f"context/{name}": entry for name, entry in context.entries.items()})
    definition = template(DEFINITION).render(recipe=recipe, stages=stages, bases=bases, context=CONTEXT)
    folder.add_text(DEFINITION, definition)
    return folder
