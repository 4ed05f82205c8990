"""What the code that trains uses: its entry script, and all that this reaches."""

import re
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from envbuild.usercode.code import Import, Need
from envbuild.usercode.lines import Place
from envbuild.usercode.search_path import Catalogue, SearchPath, is_standard

_NOT_FOR_TRAINING = re.compile(r"(?i)(?<![a-z])(tests?|docs?|third.?party|vendor|setup|conftest)(?![a-z])")


def is_aside(path: Path) -> bool:
    return bool(_NOT_FOR_TRAINING.search(str(path)))


@dataclass(frozen=True)
class Use:
    """An import in a file that is reached."""

    imported: Import
    place: Place
    need: Need
    is_local: bool

    @property
    def is_third_party(self) -> bool:
        return bool(self.imported.top) and not self.is_local and not is_standard(self.imported.top)


class Usage:
    def __init__(self, catalogue: Catalogue, entry: Path | None) -> None:
        """With no entry script, all files but tests and the like count as reached."""
        self.catalogue, self.entry = catalogue, entry
        self.search_path = SearchPath(catalogue, [entry.parent, Path()] if entry else [Path()])
        self.files: dict[Path, Need] = {}
        self._uses: dict[Path, list[Use]] = {}
        self.reach(
            [entry] if entry else [path for path in catalogue.modules if not is_aside(path)], Need.CERTAIN
        )

    def reach(self, starts: Iterable[Path], need: Need) -> None:
        pending = deque((path, need) for path in starts)
        while pending:
            path, need = pending.popleft()
            if path in self.files and self.files[path] >= need:
                continue
            self.files[path], self._uses[path] = need, []
            module = self.catalogue.modules[path]
            self.search_path.extend_as(path)
            for each in module.imports:
                is_for_script = each.line in module.script_imports
                if is_for_script and self.entry not in (path, None):
                    continue
                files, inner = (
                    self.search_path.files_of(each, path),
                    need if is_for_script else min(need, each.need),
                )
                self._uses[path].append(Use(each, Place(path, each.line), inner, bool(files)))
                for file in files:
                    # What it adds to sys.path already counts for the next import here.
                    self.search_path.extend_as(file)
                    pending.append((file, inner))
            if module.imports_siblings:
                pending += ((file, need) for file in self.catalogue.by_folder[path.parent])

    @property
    def uses(self) -> list[Use]:
        return [use for uses in self._uses.values() for use in uses]

    @property
    def third_party(self) -> list[Use]:
        """The surest first."""
        return sorted((use for use in self.uses if use.is_third_party), key=lambda use: -use.need)

    def importers(self) -> Counter[str]:
        """How many of the files import each package."""
        return Counter(top for top, _ in {(use.imported.top, use.place.file) for use in self.third_party})

    @cached_property
    def removed(self) -> dict[str, Place]:
        """Return each removed API that the code does not put back, with the place of its first use."""
        modules = {path: self.catalogue.modules[path] for path in self.files}
        loaded = [module for path, module in modules.items() if self.files[path] == Need.CERTAIN]
        restored = {name for module in loaded for name in module.restored}
        found: dict[str, Place] = {}
        for path, module in modules.items():
            for name, line in module.removed.items():
                if name not in restored | module.restored:
                    found.setdefault(name, Place(path, line))
        return found
