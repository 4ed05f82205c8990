"""Reads everything that can be known about a repository before a stack is chosen."""

from dataclasses import replace
from pathlib import Path

from envbuild.adopt.command import Command, command_for
from envbuild.adopt.declared import Declared
from envbuild.adopt.dependency_files import Dependencies, read_dependencies
from envbuild.adopt.dockerfile import Dockerfile, find_dockerfile, is_dockerfile
from envbuild.adopt.entry import configured_modules, entry_candidates, may_train, seems_to_train
from envbuild.adopt.extensions import find_extensions, first_use_compilation
from envbuild.adopt.framework_extra import take_extra_for
from envbuild.adopt.gpu_framework import find_training
from envbuild.adopt.guides import read_guides
from envbuild.adopt.imports import add_imported_packages
from envbuild.adopt.invocations import Invocation, parse_commands, read_invocations
from envbuild.adopt.layout import Origin, folder_under_src
from envbuild.adopt.notebooks import open_notebook, read_notebook
from envbuild.adopt.options import InitOptions
from envbuild.adopt.pixi_files import pixi_tasks
from envbuild.adopt.project_lock import add_beside_lock
from envbuild.adopt.script_metadata import has_script_metadata
from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.probe import notebook
from envbuild.usercode.code import Module, Need, read_modules
from envbuild.usercode.lines import Line, Place
from envbuild.usercode.search_path import Catalogue
from envbuild.usercode.tree import Tree
from envbuild.usercode.usage import Usage, is_aside

_MAX_NOTEBOOKS = 100


class Survey:
    def __init__(self, tree: Tree, origin: Origin, options: InitOptions) -> None:
        self._tree = tree
        self._platform = options.image_platform
        self._file = tree.relative(options.file, "--file") if options.file else None
        self.entry = tree.relative(options.entry, "--entry") if options.entry else None
        # The error of a Dockerfile that was not named, and so does not stop `init`.
        self.dockerfile_error: InputError | None = None
        modules = read_modules(tree, (path for path in tree.files if path.suffix == ".py"))
        # The repository's folder under /src. The paths in `usage` start with it, and the others do not.
        self.into = into = folder_under_src(tree, origin, modules)
        catalogue, invocations = self._choose_entry(modules)
        self.dockerfile = self._read_dockerfile()
        self.guides = guides = read_guides(tree, self.entry, self._platform, self.dockerfile)
        self.dependencies = self._read_dependencies(options)
        declared = self.dependencies.declared
        catalogue.declared = {line.name for line in declared.packages + guides.installed.packages}
        script = into / self.entry if self.entry else None
        self.usage = usage = Usage(catalogue, script)
        usage.reach(list(configured_modules(tree, usage)), Need.POSSIBLE)

        self.training = find_training(usage, self.dependencies, guides, options)
        take_extra_for(self.training.framework, declared, usage.third_party_modules)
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
            invocations = self._dockerfile_invocations(self.dockerfile, catalogue) + invocations
            self.command = command_for(script, usage, invocations, files, installed)

    def _choose_entry(self, modules: dict[Path, Module]) -> tuple[Catalogue, list[Invocation]]:
        """Set `entry` and `other_entries`. Notebooks are read only if one is named, or if no script trains."""
        tree = self._tree
        into = self.into
        named = next((path for path in (self.entry, self._file) if path and self._can_start(path)), None)
        if named and named.suffix == notebook.SUFFIX:
            open_notebook(tree, named)
            modules = modules | read_modules(tree, [named])
        elif self.entry and self.entry not in modules:
            problem = f"--entry: {self.entry} is not a Python script or a notebook in the repository's code"
            raise InputError(problem, "Name the .py or .ipynb file that starts the training.")
        self.entry = self.entry or (named if named in modules else None)
        catalogue = Catalogue({into / path: module for path, module in modules.items()})
        invocations = parse_commands(pixi_tasks(tree), catalogue, into) + read_invocations(
            tree, catalogue, into
        )
        documented = self._dockerfile_invocations(self._read_dockerfile(), catalogue) + invocations
        scripts = entry_candidates(tree, catalogue, documented, into)
        notebooks = [path for path in tree.files if path.suffix == notebook.SUFFIX and not is_aside(path)]
        if notebooks and not self.entry and not any(seems_to_train(script, catalogue) for script in scripts):
            modules = modules | read_modules(tree, notebooks[:_MAX_NOTEBOOKS])
            catalogue = Catalogue({into / path: module for path, module in modules.items()})
            scripts = entry_candidates(tree, catalogue, documented, into)
        candidates = [path.relative_to(into) for path in scripts]
        self.entry = self.entry or next(iter(candidates), None)
        self.other_entries = [path for path in candidates if path != self.entry]
        return catalogue, invocations

    def _can_start(self, path: Path) -> bool:
        return path.suffix == notebook.SUFFIX or has_script_metadata(self._tree, path)

    def _read_dockerfile(self) -> Dockerfile | None:
        is_named = self._file and is_dockerfile(self._file)
        path = self._file if is_named else find_dockerfile(self._tree, self.entry)
        try:
            return Dockerfile(self._tree, path, Declared(self._platform)) if path else None
        except InputError as error:
            self.dockerfile_error = error
            return None

    def _dockerfile_invocations(
        self, dockerfile: Dockerfile | None, catalogue: Catalogue
    ) -> list[Invocation]:
        commands = [dockerfile.command] if dockerfile and dockerfile.command else []
        return parse_commands(commands, catalogue, self.into)

    def _read_dependencies(self, options: InitOptions) -> Dependencies:
        """Read the named file, the script's own metadata, a dependency file or the Dockerfile, in that order."""
        tree = self._tree
        entry = self.entry
        named = self._file or (entry if entry and has_script_metadata(tree, entry) else None)
        dependencies = read_dependencies(tree, entry, replace(options, file=named))
        if dependencies.path is None and self.dockerfile and self.dockerfile.declared.packages:
            dependencies = read_dependencies(tree, entry, replace(options, file=self.dockerfile.path))
        if dependencies.project_lock and not (options.groups or options.extras):
            dependencies = self._as_dockerfile_installs(replace(options, file=named)) or dependencies
        if entry and entry.suffix == notebook.SUFFIX:
            is_separate = entry == named or dependencies.project_lock
            declared = Declared(self._platform) if is_separate else dependencies.declared
            self.guides.apt += read_notebook(tree, entry, declared)
            if dependencies.project_lock:
                add_beside_lock(declared, dependencies.declared, dependencies.project_lock)
            if dependencies.path is None and any(not line.why for line in declared.packages):
                dependencies.path = entry
        return dependencies

    def _as_dockerfile_installs(self, options: InitOptions) -> Dependencies | None:
        """Read the lock with the groups and extras that the Dockerfile selects, if it selects any."""
        dockerfile = self.dockerfile
        if dockerfile is None or not (dockerfile.groups or dockerfile.extras):
            return None
        groups = tuple(dict.fromkeys(dockerfile.groups))
        extras = tuple(dict.fromkeys(dockerfile.extras))
        try:
            return read_dependencies(self._tree, self.entry, replace(options, groups=groups, extras=extras))
        except InputError:
            why = "the project's lock cannot be read with them"
            fix = "Choose the groups and extras with --group and --extra."
            dockerfile.notes.dropped(Place(dockerfile.path, 1), ", ".join(groups + extras), why, fix)
            return None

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
