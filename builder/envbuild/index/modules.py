"""The modules in a wheel, and the names that each of them offers."""

import contextlib
import re
import zipfile
from collections.abc import Iterator
from importlib.util import resolve_name

from envbuild.index.outline import Outline, outline

_INSTALL_FOLDER = re.compile(r"^[^/]+\.data/(?:pure|plat)lib/")
_MODULE_FILE = re.compile(r"([\w/]+?)(?:/__init__)?(?:\.pyi?|(?:\.[\w-]+)?\.so)")
# TensorFlow and Keras store their public modules in folders such as _api/v2, which import paths omit.
_HIDDEN_FOLDERS = re.compile(r"^(tensorflow|keras)(?:_core)?(?:\._?api(?:\._?v2)?(?=\.|$))?")


def _public_name(module: str) -> str:
    return _HIDDEN_FOLDERS.sub(r"\1", module)


class WheelModules:
    def __init__(
        self, archive: zipfile.ZipFile, outlines: dict[tuple[int, int], Outline] | None = None
    ) -> None:
        """Index a wheel. Releases of one package may share `outlines`, since most of their files are the same."""
        self._archive = archive
        self._outlines = {} if outlines is None else outlines
        self._offered: dict[str, set[str]] = {}
        self.files: dict[str, list[zipfile.ZipInfo]] = {}
        for entry in sorted(archive.infolist(), key=lambda member: member.header_offset):
            if match := _MODULE_FILE.fullmatch(_INSTALL_FOLDER.sub("", entry.filename)):
                module = _public_name(match[1].replace("/", "."))
                self.files.setdefault(module, []).append(entry)
                while module := module.rpartition(".")[0]:
                    self.files.setdefault(module, [])

    @property
    def top_level(self) -> list[str]:
        return sorted(module for module in self.files if "." not in module)

    def outlines(self, module: str, with_details: bool = False) -> Iterator[tuple[zipfile.ZipInfo, Outline]]:
        """Yield the outlines of a module's source file and of its stub."""
        for entry in self._sources(module):
            key = entry.CRC, with_details
            if key not in self._outlines:
                detailed = self._outlines.get((entry.CRC, True))
                self._outlines[key] = detailed or outline(self._archive.read(entry), with_details)
            yield entry, self._outlines[key]

    def mentions(self, module: str, word: str) -> bool:
        return any(word.encode() in self._archive.read(entry) for entry in self._sources(module))

    def names(self, module: str) -> set[str]:
        """Return the names that a module binds, including those that its `import *` lines bring."""
        if module not in self._offered:
            # The set is cached before it is filled, since modules may import each other.
            names = self._offered[module] = set()
            for _, file_outline in self.outlines(module):
                names |= file_outline.names
            for origin in sorted(origin for origin, name in self.imports(module) if name == "*"):
                names |= self._starred(origin)
        return self._offered[module]

    def imports(self, module: str) -> Iterator[tuple[str, str]]:
        """Yield the absolute origin and the name for each `from origin import name`."""
        for entry, file_outline in self.outlines(module):
            package = _INSTALL_FOLDER.sub("", entry.filename).rpartition("/")[0].replace("/", ".")
            for origin, name in file_outline.imports:
                with contextlib.suppress(ImportError):
                    yield _public_name(resolve_name(origin, package)), name

    def _starred(self, module: str) -> set[str]:
        public = {name for name in self.names(module) if not name.startswith("_")}
        # Names imported with `from builtins import int` are Python 2 shims, and are not part of the module's API.
        public -= {name for origin, name in self.imports(module) if origin in ("builtins", "__builtin__")}
        lists = [file_outline.exported for _, file_outline in self.outlines(module)]
        # A package often extends its `__all__` at import time, so its other public names count too.
        is_package = any("__init__" in entry.filename for entry in self._sources(module))
        listed = {name for exported in lists for name in exported or ()}
        return listed if all(lists) and not is_package else listed | public

    def _sources(self, module: str) -> list[zipfile.ZipInfo]:
        return [entry for entry in self.files.get(module, []) if not entry.filename.endswith(".so")]
