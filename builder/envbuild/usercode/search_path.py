"""Which of the repository's files an import runs, and which folders must be on Python's path for that."""

import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from packaging.utils import canonicalize_name

from envbuild.catalog import distributions
from envbuild.usercode.code import Import, Module

# The image's Python may have these where the one that envbuild runs on does not.
_STANDARD_ELSEWHERE = {
    *("distutils", "imp", "cgi", "imghdr", "pipes", "lib2to3", "audioop", "tomllib", "asyncore", "parser"),
    *("cPickle", "cStringIO", "StringIO", "Queue", "urllib2", "__builtin__", "__main__"),
}


def is_standard(top: str) -> bool:
    return top in sys.stdlib_module_names or top in _STANDARD_ELSEWHERE


class Catalogue:
    """The repository's modules, indexed by name."""

    def __init__(self, modules: dict[Path, Module]) -> None:
        self.modules = modules
        # The canonical names of the distributions that the repository asks for.
        self.declared: set[str] = set()
        self.by_folder: dict[Path, list[Path]] = {}
        for path in modules:
            self.by_folder.setdefault(path.parent, []).append(path)
        self.folders = list(
            dict.fromkeys(folder for path in self.by_folder for folder in (path, *path.parents))
        )
        # The folders that hold a module or a subfolder of each name.
        self.holders: dict[str, list[Path]] = {}
        for path in (*self.folders, *modules):
            self.holders.setdefault(path.name.removesuffix(".py"), []).append(path.parent)

    def is_package(self, folder: Path) -> bool:
        return folder / "__init__.py" in self.modules

    @cached_property
    def imported_tops(self) -> set[str]:
        return {each.top for module in self.modules.values() for each in module.imports}

    @cached_property
    def imported_names(self) -> set[str]:
        """Return every part of every imported name."""
        imports = (imported for module in self.modules.values() for imported in module.imports)
        return {part for imported in imports for part in imported.name.split(".")}

    def files_under(self, root: Path, parts: list[str]) -> list[Path]:
        stems = (root.joinpath(*parts[:count]) for count in range(1, len(parts) + 1))
        files = (at for stem in stems for at in (stem / "__init__.py", Path(f"{stem}.py")))
        return [at for at in files if at in self.modules]


@dataclass
class SearchPath:
    catalogue: Catalogue
    # What Python searches without help: the script's folder, /src, and what the code adds.
    folders: list[Path]
    # What PYTHONPATH must add.
    added: list[Path] = field(default_factory=list)

    def extend_as(self, path: Path) -> None:
        """Follows a file's own changes to sys.path."""
        for word in self.catalogue.modules[path].path_words:
            parts = tuple(part for part in word.split("/") if part not in ("", ".", ".."))
            named = [at for at in self.catalogue.folders if parts and at.parts[-len(parts) :] == parts]
            if named and named[0] not in self.folders:
                self.folders.append(named[0])

    def files_of(self, imported: Import, importer: Path) -> list[Path]:
        name = imported.name.lstrip(".")
        level, parts = len(imported.name) - len(name), name.removesuffix("*").rstrip(".").split(".")
        if level:
            base = importer.parents[min(level, len(importer.parents)) - 1]
            package = [base / "__init__.py"] if self.catalogue.is_package(base) else []
            return package + (self.catalogue.files_under(base, parts) if parts[0] else [])
        if parts[0] not in self.catalogue.holders:
            return []
        for root in (*self.folders, *self.added):
            if found := self._others_under(root, parts, importer):
                return found
        return [] if is_standard(parts[0]) else self._from_elsewhere(parts, importer)

    def _others_under(self, root: Path, parts: list[str], importer: Path) -> list[Path]:
        found = self.catalogue.files_under(root, parts)
        # A file named wandb.py that imports wandb does not mean itself.
        return [] if found == [importer] and importer.stem == parts[0] else found

    def _from_elsewhere(self, parts: list[str], importer: Path) -> list[Path]:
        """Looks in folders that an installation or a PYTHONPATH would have made searchable."""
        catalogue, top = self.catalogue, parts[0]
        holders = sorted(catalogue.holders[top], key=lambda folder: folder not in importer.parents)
        for folder in holders:
            found = self._others_under(folder, parts, importer)
            if found and self._is_meant(folder, top, found, importer):
                self.added.append(folder)
                return found
        return []

    def _is_meant(self, folder: Path, top: str, found: list[Path], importer: Path) -> bool:
        """Whether the code means this module, and not an installed one of the same name."""
        catalogue = self.catalogue
        is_inner = catalogue.is_package(folder) or not catalogue.imported_tops.isdisjoint(folder.parts[:1])
        is_package = len(found) > 1 or catalogue.is_package(folder / top)
        if distributions.providers(top) or canonicalize_name(top) in catalogue.declared:
            return is_package and not is_inner
        return is_package or not is_inner or folder == importer.parent
