"""Resolves imports to the repository's files, and finds the folders that must be on Python's path."""

import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.usercode.code import Import, Module

# Standard modules of other Python versions than the one that envbuild runs on.
_STANDARD_ELSEWHERE = {
    *("distutils", "imp", "cgi", "imghdr", "pipes", "lib2to3", "audioop", "tomllib", "asyncore", "parser"),
    *("cPickle", "cStringIO", "StringIO", "Queue", "urllib2", "__builtin__", "__main__"),
}


def is_standard(top: str) -> bool:
    return top in sys.stdlib_module_names or top in _STANDARD_ELSEWHERE


def ends_with(path: Path, parts: tuple[str, ...]) -> bool:
    return path.parts[-len(parts) :] == parts


class Catalogue:
    """The repository's modules, indexed by name."""

    def __init__(self, modules: dict[Path, Module]) -> None:
        self.modules = modules
        # The canonical names of the distributions that the repository asks for.
        self.declared: set[str] = set()
        self.by_folder: dict[Path, list[Path]] = {}
        for path in modules:
            self.by_folder.setdefault(path.parent, []).append(path)
        self.folders = list(dict.fromkeys(folder for path in modules for folder in path.parents))
        # The folders that hold a module or a subfolder of each name.
        self.holders: dict[str, list[Path]] = {}
        for path in (*self.folders, *modules):
            self.holders.setdefault(path.name.removesuffix(".py"), []).append(path.parent)

    def is_package(self, folder: Path) -> bool:
        return folder / "__init__.py" in self.modules

    @cached_property
    def imported_tops(self) -> set[str]:
        return {imported.top for module in self.modules.values() for imported in module.imports}

    @cached_property
    def imported_names(self) -> set[str]:
        """Return every part of every imported name."""
        imports = (imported for module in self.modules.values() for imported in module.imports)
        return {part for imported in imports for part in imported.name.split(".")}

    def files_under(self, root: Path, parts: list[str]) -> list[Path]:
        stems = (root.joinpath(*parts[:count]) for count in range(1, len(parts) + 1))
        files = (file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py")))
        return [file for file in files if file in self.modules]


@dataclass
class SearchPath:
    catalogue: Catalogue
    # The folders that Python searches without help: the script's, /src, and those that the code adds.
    folders: list[Path]
    # The folders that PYTHONPATH must add.
    added: list[Path] = field(default_factory=list)

    def follow_path_changes(self, module: Path) -> None:
        """Add the folders that a module puts on sys.path."""
        for text in self.catalogue.modules[module].path_strings:
            parts = tuple(part for part in text.split("/") if part not in ("", ".", ".."))
            named = [folder for folder in self.catalogue.folders if parts and ends_with(folder, parts)]
            if named and named[0] not in self.folders:
                self.folders.append(named[0])

    def files_of(self, imported: Import, importer: Path) -> list[Path]:
        """Return the repository's files that an import runs. Extend `added` if Python would not find them."""
        name = imported.name.lstrip(".")
        parts = name.removesuffix("*").rstrip(".").split(".")
        if level := len(imported.name) - len(name):
            base = importer.parents[min(level, len(importer.parents)) - 1]
            package = [base / "__init__.py"] if self.catalogue.is_package(base) else []
            return package + (self.catalogue.files_under(base, parts) if parts[0] else [])
        if parts[0] not in self.catalogue.holders:
            return []
        for root in (*self.folders, *self.added):
            if files := self._files_under(root, parts, importer):
                return files
        if is_standard(parts[0]):
            return []
        # The author may have installed the module's folder, or put it on PYTHONPATH.
        for folder in sorted(self.catalogue.holders[parts[0]], key=lambda path: path not in importer.parents):
            files = self._files_under(folder, parts, importer)
            if files and self._is_intended(folder, parts[0], files, importer):
                self.added.append(folder)
                return files
        return []

    def _files_under(self, root: Path, parts: list[str], importer: Path) -> list[Path]:
        files = self.catalogue.files_under(root, parts)
        # A file named wandb.py that imports wandb does not mean itself.
        return [] if files == [importer] and importer.stem == parts[0] else files

    def _is_intended(self, folder: Path, top: str, files: list[Path], importer: Path) -> bool:
        """Return whether the code means this module rather than an installed one of the same name."""
        catalogue = self.catalogue
        is_inner = catalogue.is_package(folder) or not catalogue.imported_tops.isdisjoint(folder.parts[:1])
        is_package = len(files) > 1 or catalogue.is_package(folder / top)
        if distributions.providers(top) or canonicalize_name(top) in catalogue.declared:
            return is_package and not is_inner
        return is_package or not is_inner or folder == importer.parent
