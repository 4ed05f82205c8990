"""What the code that trains uses: its entry point, and all that this reaches."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from envbuild.adopt.code import Import, Module
from envbuild.profile.values import FRAMEWORKS

_ENTRY_NAMES = ("train", "main", "run", "pretrain", "finetune", "inference", "demo")
_MOST_ENTRIES = 10
_ASIDE = re.compile(r"(?i)(?<![a-z])(tests?|docs?|third.?party|vendor|setup|conftest)(?![a-z])")
# Gone from the Python that envbuild may run on, and there in the image's.
_OLD_STANDARD = {"distutils", "imp", "cgi", "imghdr", "pipes", "lib2to3", "audioop", "tomllib"}


@dataclass(frozen=True)
class Usage:
    modules: dict[Path, Module]
    readme: str

    @cached_property
    def entry(self) -> Path | None:
        def demerits(path: Path) -> tuple[object, ...]:
            known = [at for at, name in enumerate(_ENTRY_NAMES) if path.stem.startswith(name)]
            mentions = self.readme.count(path.name) + self.readme.count(
                f"-m {'.'.join(path.with_suffix('').parts)} "
            )
            return len(path.parts), known != [0], not mentions, not known, known, -mentions

        scripts = [
            path for path, module in self.modules.items() if module.is_script and not _ASIDE.search(str(path))
        ]
        likely = sorted(scripts, key=demerits)[:_MOST_ENTRIES]
        return next(filter(self._reaches_a_framework, likely), next(iter(likely), None))

    def _reaches_a_framework(self, script: Path) -> bool:
        imports = (each for path in self.reached_from(script) for each in self.modules[path].imports)
        return any(each.name.partition(".")[0] in FRAMEWORKS for each in imports)

    @cached_property
    def files(self) -> list[Path]:
        """With no entry point, all but tests."""
        return (
            self.reached_from(self.entry)
            if self.entry
            else [path for path in self.modules if not _ASIDE.search(str(path))]
        )

    def reached_from(self, start: Path, at_import: bool = False) -> list[Path]:
        reached, seen = [start], {start}
        for path in reached:
            for each in self.modules[path].imports:
                fresh = (
                    []
                    if at_import and each.is_optional
                    else [at for at in self.local_files(each, path) if at not in seen]
                )
                reached += fresh
                seen.update(fresh)
        return reached

    def local_files(self, imported: Import, importer: Path) -> list[Path]:
        """The repository's files that an import runs."""
        name = imported.name.lstrip(".")
        level, parts = len(imported.name) - len(name), name.split(".")
        if level:
            roots = list(importer.parents)[level - 1 : level]
        elif parts[0] in self._local_names:
            is_loose = (
                self.modules[importer].is_script or importer.with_name("__init__.py") not in self.modules
            )
            roots = [Path(), *[importer.parent] * is_loose, Path("src")]
        else:
            return []
        for root in roots:
            stems = [
                root.joinpath(*parts[:count]) for count in range(1, len(parts) + 1) if parts[count - 1] != "*"
            ]
            files = (at for stem in stems for at in (stem / "__init__.py", Path(f"{stem}.py")))
            found = [at for at in files if at in self.modules and (level or at != importer)]
            if found:
                return found
        return []

    @cached_property
    def _local_names(self) -> set[str]:
        return {part.removesuffix(".py") for path in self.modules for part in path.parts}

    def outside(self, path: Path) -> list[Import]:
        """A file's imports of installed packages."""
        return [
            each
            for each in self.modules[path].imports
            if (top := each.name.partition(".")[0])
            and top not in sys.stdlib_module_names
            and top not in _OLD_STANDARD
            and not self.local_files(each, path)
        ]

    def is_somewhere_local(self, module: str) -> bool:
        """Perhaps reached through sys.path."""
        return module in self._local_names

    @cached_property
    def importers(self) -> Counter[str]:
        """How many of the files import each package."""
        return Counter(
            top for path in self.files for top in {each.name.partition(".")[0] for each in self.outside(path)}
        )

    @cached_property
    def removed(self) -> dict[str, str]:
        """Each removed API, with the place of its first use."""
        found: dict[str, str] = {}
        for path in self.files:
            found = {name: f"{path}:{line}" for name, line in self.modules[path].removed.items()} | found
        return found
