"""Writes an image as an archive, as a .sif, or as a folder from which Apptainer builds it."""

import gzip
import os
import shutil
import tempfile
from pathlib import Path

from envbuild.commands.render import context_files
from envbuild.core.errors import InputError, OutsideError
from envbuild.core.platforms import Platform
from envbuild.engine.apptainer import conversion
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.images.obtain import built_image, ensure_image
from envbuild.machine.files import staged
from envbuild.render.definition import Base, definition_folder
from envbuild.render.mirrors import mirror_variables


def write_archive(environment: Environment, name: str | None, path: Path, tools: Tools) -> str:
    """Write the image called `name`, or else the profile's image, and return its name."""
    if tools.engine.images.keeps_files:
        fix = "Run `envbuild export apptainer` to write the image as a .sif."
        raise InputError("the engine is Apptainer, which cannot write Docker's archives", fix)
    image = name or built_image(environment, tools)
    _save(image, environment.lock.platform, path, tools)
    return image


def write_sif(environment: Environment, name: str | None, path: Path, tools: Tools) -> str:
    """Write the image called `name`, or else the profile's image, and return its name."""
    if not tools.engine.images.keeps_files:
        image = name or built_image(environment, tools)
        _convert(image, environment.lock.platform, path, tools)
        return image
    if name:
        _save(name, environment.lock.platform, path, tools)
    elif kept := tools.engine.images.keep(environment.tag, tools.progress):
        _link_or_copy(kept, path)
    else:
        # Create the .sif in the destination folder, so that no second copy counts against the home folder's quota.
        settings = tools.settings.model_copy(update={"image_dir": path.absolute().parent})
        destination_tools = Tools(settings, tools.progress)
        environment, _ = ensure_image(environment, destination_tools)
        packed = destination_tools.engine.images.keep(environment.tag, tools.progress)
        assert packed is not None
        packed.replace(path)
    return name or environment.tag


def write_definition_folder(environment: Environment, folder: Path, tools: Tools) -> None:
    recipe = environment.recipe
    files = context_files(environment, tools)
    bases = _bases(environment, tools)
    with staged(folder.resolve()) as scratch:
        definition_folder(recipe, files, bases, mirror_variables(tools.settings)).write_folder(scratch)
        for image, base in bases.items():
            if base.agent != "docker":
                _save(tools.settings.image(image), recipe.platform, scratch / base.source, tools)


def _bases(environment: Environment, tools: Tools) -> dict[str, Base]:
    """Return where the definition gets each base image: a saved file, or the registry if there is no engine."""
    images = environment.recipe.images
    try:
        is_apptainer = tools.engine.images.keeps_files
    except OutsideError as error:
        tools.progress.result(f"The definition will pull its base image, because {error.problem}")
        return {image: Base("docker", tools.settings.image(image)) for image in images}
    agent, suffix = ("localimage", "sif") if is_apptainer else ("docker-archive", "tar")
    return {image: Base(agent, f"base-{number}.{suffix}") for number, image in enumerate(images, 1)}


def _save(image: str, platform: Platform, path: Path, tools: Tools) -> None:
    with (
        staged(path) as scratch,
        gzip.open(scratch, "wb", 1) if path.suffix in (".gz", ".tgz") else scratch.open("wb") as file,
    ):
        file.writelines(tools.engine.images.save(image, platform, tools.progress))


def _convert(image: str, platform: Platform, path: Path, tools: Tools) -> None:
    conversion.program()
    # The archive goes beside the result, because /tmp is often too small.
    with staged(path) as scratch, tempfile.TemporaryDirectory(dir=path.parent, prefix=".envbuild-") as folder:
        _save(image, platform, Path(folder, "image.tar"), tools)
        tools.progress.step(f"Converting the image to {path}")
        conversion.make_sif(Path(folder, "image.tar"), scratch)


def _link_or_copy(kept: Path, path: Path) -> None:
    with staged(path) as scratch:
        try:
            os.link(kept, scratch)
        except OSError:
            shutil.copy(kept, scratch)
