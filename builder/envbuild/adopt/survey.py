"""Reads a repository: all that can be known of it before a stack is chosen."""

from dataclasses import dataclass
from pathlib import Path

from envbuild.adopt import entry as entries
from envbuild.adopt import packages
from envbuild.adopt.command import Command, command_for
from envbuild.adopt.dependency_files import Dependencies, read_dependencies
from envbuild.adopt.extensions import Extensions, find_extensions, first_use_compilation
from envbuild.adopt.imports import Supplied, supply_imports
from envbuild.adopt.invocations import read_invocations
from envbuild.adopt.layout import Origin, folder_under_src
from envbuild.adopt.options import InitOptions
from envbuild.adopt.pages import Pages, read_pages
from envbuild.adopt.training import Training, find_training
from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.usercode.code import Need, read_modules
from envbuild.usercode.lines import Line
from envbuild.usercode.search_path import Catalogue
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import Usage


@dataclass(frozen=True)
class Survey:
    # The repository's folder under /src. The paths in `usage` start with it, and the others do not.
    into: Path
    entry: Path | None
    other_entries: list[Path]
    training: Training
    # None if no script seems to train.
    command: Command | None
    pages: Pages
    dependencies: Dependencies
    usage: Usage
    supplied: Supplied
    extensions: Extensions
    # Why the image needs compilers, if it does.
    compiles_at_first_use: str | None


def survey(tree: Tree, origin: Origin, options: InitOptions) -> Survey:
    platform = options.image_platform
    modules = read_modules(tree)
    into = folder_under_src(tree, origin, modules)
    catalogue = Catalogue({into / path: module for path, module in modules.items()})
    invocations = read_invocations(tree, catalogue, into)
    candidates = [at.relative_to(into) for at in entries.entry_candidates(tree, catalogue, invocations, into)]
    entry = tree.relative(options.entry, "--entry") if options.entry else next(iter(candidates), None)
    if entry and entry not in modules:
        raise InputError(
            f"--entry: {entry} is not a Python script in the repository's code",
            "Name the .py file that starts the training.",
        )
    pages = read_pages(tree, entry, platform)
    dependencies = read_dependencies(tree, options.file, entry, platform)
    catalogue.declared = {line.name for line in dependencies.declared.packages + pages.installed.packages}
    usage = Usage(catalogue, into / entry if entry else None)
    usage.reach(list(entries.configured_modules(tree, usage)), Need.POSSIBLE)
    training = find_training(usage, dependencies, pages, options)
    extensions = find_extensions(tree, usage, dependencies, pages, into)
    preparing = [Usage(catalogue, path) for path in entries.preparation_scripts(catalogue, pages)]
    supplied = supply_imports(dependencies, pages, usage, preparing, training.framework, extensions.modules)
    compiles = _why_compilers(tree, usage, into, dependencies, supplied)
    packages.pin_as_locked(dependencies.declared, dependencies.locked)
    others = [path for path in candidates if path != entry]
    command = None
    if entry and str(entry).isprintable() and (options.entry or entries.may_train(usage)):
        installed = {line.name for line in dependencies.declared.packages}
        command = command_for(usage, invocations, {into / path for path in tree.files}, installed)
    return Survey(
        into, entry, others, training, command, pages, dependencies, usage, supplied, extensions, compiles
    )


def _why_compilers(
    tree: Tree, usage: Usage, into: Path, dependencies: Dependencies, supplied: Supplied
) -> str | None:
    """Also adds the packages that such a compilation needs."""
    if place := first_use_compilation(tree, usage, into):
        why, lines = f"{place} compiles at first use", dependencies.declared.packages
        missing = set(distributions.repositories().first_use_build_tools) - {line.name for line in lines}
        lines += [Line(name, place, why=why) for name in sorted(missing)]
        return why
    compiling = sorted(name for name in supplied.essential if distributions.named(name).compiles_at_first_use)
    return f"{compiling[0]} compiles at first use" if compiling else None
