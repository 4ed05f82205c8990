"""Reads everything that can be known about a repository before a stack is chosen."""

from envbuild.adopt.command import Command, command_for
from envbuild.adopt.dependency_files import read_dependencies
from envbuild.adopt.entry import configured_modules, entry_candidates, may_train
from envbuild.adopt.extensions import find_extensions, first_use_compilation
from envbuild.adopt.gpu_framework import find_training
from envbuild.adopt.guides import read_guides
from envbuild.adopt.imports import add_imported_packages
from envbuild.adopt.invocations import read_invocations
from envbuild.adopt.layout import Origin, folder_under_src
from envbuild.adopt.options import InitOptions
from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.usercode.code import Need, read_modules
from envbuild.usercode.lines import Line
from envbuild.usercode.search_path import Catalogue
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import Usage


class Survey:
    def __init__(self, tree: Tree, origin: Origin, options: InitOptions) -> None:
        modules = read_modules(tree)
        # The repository's folder under /src. The paths in `usage` start with it, and the others do not.
        self.into = into = folder_under_src(tree, origin, modules)
        catalogue = Catalogue({into / path: module for path, module in modules.items()})
        invocations = read_invocations(tree, catalogue, into)
        scripts = [path.relative_to(into) for path in entry_candidates(tree, catalogue, invocations, into)]
        self.entry = tree.relative(options.entry, "--entry") if options.entry else next(iter(scripts), None)
        if self.entry and self.entry not in modules:
            problem = f"--entry: {self.entry} is not a Python script in the repository's code"
            raise InputError(problem, "Name the .py file that starts the training.")
        self.other_entries = [path for path in scripts if path != self.entry]

        self.guides = guides = read_guides(tree, self.entry, options.image_platform)
        self.dependencies = read_dependencies(tree, self.entry, options)
        declared = self.dependencies.declared
        catalogue.declared = {line.name for line in declared.packages + guides.installed.packages}
        script = into / self.entry if self.entry else None
        self.usage = usage = Usage(catalogue, script)
        usage.reach(list(configured_modules(tree, usage)), Need.POSSIBLE)

        self.training = find_training(usage, self.dependencies, guides, options)
        self.extensions = find_extensions(tree, usage, self.dependencies, guides, into)
        provided = {self.training.framework, *self.extensions.modules}
        self.imports = add_imported_packages(self.dependencies, guides, usage, provided)
        # Empty if the image needs no compilers.
        self.compilers_reason = self._add_build_tools(tree)

        # None if no script seems to train.
        self.command: Command | None = None
        if script and str(script).isprintable() and (options.entry or may_train(script, catalogue)):
            files = {into / path for path in tree.files}
            installed = {line.name for line in declared.packages}
            self.command = command_for(script, usage, invocations, files, installed)

    def _add_build_tools(self, tree: Tree) -> str:
        """Add the packages for code that is compiled at run time, and return the reason for keeping compilers."""
        if place := first_use_compilation(tree, self.usage, self.into):
            why = f"{place} compiles code at run time"
            lines = self.dependencies.declared.packages
            missing = set(distributions.repositories().first_use_build_tools) - {line.name for line in lines}
            lines += [Line(name, place, why=why) for name in sorted(missing)]
            return why
        names = [name for name in self.imports.essential if distributions.named(name).compiles_at_first_use]
        return f"{min(names)} compiles code at run time" if names else ""
