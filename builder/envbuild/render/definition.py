"""Writes a recipe as a folder that `apptainer build` turns into the image."""

import shlex
from dataclasses import dataclass

from envbuild.render.context import Context
from envbuild.render.dockerfile import templates
from envbuild.render.shell_steps import CONTEXT, VARIABLES_FILE, ShellStep, shell_files, shell_recipe
from envbuild.render.steps import Recipe, Toolkit

DEFINITION = "Apptainer.def"


@dataclass(frozen=True)
class Base:
    """A definition's `Bootstrap` and `From`."""

    agent: str
    source: str


@dataclass(frozen=True)
class _Stage:
    name: str
    # The names of its scripts.
    steps: list[str]
    toolkit: Toolkit | None = None


def definition_folder(recipe: Recipe, files: Context, bases: dict[str, Base], env: dict[str, str]) -> Context:
    """Users' text goes into scripts, since a line of a definition that starts with % would begin a section.

    `env` is set for the steps, and not in the image.
    """
    written, context = shell_recipe(recipe), files | shell_files(recipe)
    scripts: dict[str, str] = {}

    def named(steps: list[ShellStep]) -> list[str]:
        # Within one %post, Apptainer does not read the variables that earlier steps have set.
        start = f"if [ -f {VARIABLES_FILE} ]; then . {VARIABLES_FILE}; fi\n"
        start += "".join(f"export {name}={shlex.quote(value)}\n" for name, value in env.items())
        texts = [f"# {step.title}\n{start}{step.script}" for step in steps]
        return [scripts.setdefault(text, f"{len(scripts) + 1:02}.sh") for text in texts]

    # A stage cannot start from another, so each extension's installs the framework for itself.
    stages = [
        _Stage(f"extension-{name}", named([*written.first, *each.compilers, *steps]), each.toolkit)
        for each in written.compilations
        for name, steps in each.extensions.items()
    ]
    stages.append(_Stage("image", named([*written.first, *written.rest])))
    for text, name in scripts.items():
        context.add_text(f"steps/{name}", text)
    folder = Context({f"context/{name}": entry for name, entry in context.entries.items()})
    template = templates().get_template(f"{DEFINITION}.j2")
    folder.add_text(DEFINITION, template.render(recipe=recipe, stages=stages, bases=bases, context=CONTEXT))
    return folder
