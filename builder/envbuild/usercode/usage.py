"""Follows imports from the entry script, to find the files and packages that the training uses."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from pathlib import Path

from envbuild.usercode.code import Import, Need
from envbuild.usercode.lines import Place
from envbuild.usercode.search_path import Catalogue, SearchPath, is_standard

_NOT_FOR_TRAINING = re.compile(r"(?i)(?<![a-z])(tests?|docs?|third.?party|vendor|setup|conftest)(?![a-z])")


def is_aside(path: Path) -> bool:
    """Return whether a file belongs to the tests, the docs, the packaging or vendored code."""
    return bool(_NOT_FOR_TRAINING.search(str(path)))


@dataclass(frozen=True)
class Use:
    """An import in a file that the entry script reaches."""

    imported: Import
    place: Place
    need: Need
    is_local: bool

    @property
    def is_third_party(self) -> bool:
        return bool(self.imported.top) and not self.is_local and not is_standard(self.imported.top)


class Usage:
    def __init__(self, catalogue: Catalogue, entry: Path | None) -> None:
        """Start from the entry script or, if there is none, from every file but tests and the like."""
        self.catalogue = catalogue
        self.entry = entry
        self.search_path = SearchPath(catalogue, [entry.parent, Path()] if entry else [Path()])
        self.files: dict[Path, Need] = {}
        self._uses: dict[Path, list[Use]] = {}
        self.reach([entry] if entry else filterfalse(is_aside, catalogue.modules), Need.CERTAIN)

    def reach(self, starts: Iterable[Path], need: Need) -> None:
        pending = deque((path, need) for path in starts)
        while pending:
            path, need = pending.popleft()
            if path in self.files and self.files[path] >= need:
                continue
            self.files[path] = need
            self._uses[path] = []
            module = self.catalogue.modules[path]
            self.search_path.follow_path_changes(path)
            for imported in module.imports:
                is_for_script = imported.line in module.script_imports
                if is_for_script and self.entry not in (path, None):
                    continue
                files = self.search_path.files_of(imported, path)
                import_need = need if is_for_script else min(need, imported.need)
                self._uses[path].append(Use(imported, Place(path, imported.line), import_need, bool(files)))
                for file in files:
                    # The folders that this file adds to sys.path already count for the next import.
                    self.search_path.follow_path_changes(file)
                    pending.append((file, import_need))
            if module.imports_siblings:
                siblings = self.catalogue.by_folder[path.parent]
                pending += ((file, need) for file in siblings if file.suffix == ".py")

    @property
    def uses(self) -> list[Use]:
        return [use for uses in self._uses.values() for use in uses]

    @property
    def third_party(self) -> list[Use]:
        """Return the imports of other packages, most certain first."""
        return sorted((use for use in self.uses if use.is_third_party), key=lambda use: -use.need)

    @property
    def third_party_modules(self) -> set[str]:
        return {use.imported.top for use in self.third_party}

    @cached_property
    def removed(self) -> dict[str, Place]:
        """Return each removed API that the code does not put back, with the place of its first use."""
        modules = {path: self.catalogue.modules[path] for path in self.files}
        loaded = [module for path, module in modules.items() if self.files[path] == Need.CERTAIN]
        restored = {name for module in loaded for name in module.restored}
        places: dict[str, Place] = {}
        for path, module in modules.items():
            for name, line in module.removed.items():
                if name not in restored | module.restored:
                    places.setdefault(name, Place(path, line))
        return places
