"""Answers the questions that a rule asks about a whole source tree, as it was before any rewrite."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from envbuild.port.guards import is_guarded
from envbuild.port.module import Import, Module, is_within


class Codebase:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        self._python = {name: text for name, text in texts.items() if name.endswith(".py")}
        self._has: dict[str, bool] = {}
        self._uses: dict[tuple[str, ...], bool] = {}
        self._starred: dict[str, list[Import]] = {}

    def parse(self, text: str) -> Module:
        return Module(text, self._imports_of)

    def has(self, pattern: str) -> bool:
        if pattern not in self._has:
            self._has[pattern] = any(re.search(pattern, text) for text in self.texts.values())
        return self._has[pattern]

    def uses(self, names: tuple[str, ...]) -> bool:
        """Return whether any Python file uses one of these dotted names without a guard."""
        if names not in self._uses:
            words = {name.rpartition(".")[2] for name in names}
            modules = (
                self.parse(text) for text in self._python.values() if any(map(text.__contains__, words))
            )
            self._uses[names] = any(
                any(is_within(use.dotted, name) for name in names) and not is_guarded(use.nodes[-1], module)
                for module in modules
                for use in module.uses
            )
        return self._uses[names]

    def may_take_from(self, file: str, variable: str) -> bool:
        """Return whether another file may get a variable from this one, which then has to keep it."""
        path = PurePosixPath(file)
        stem = re.escape(path.stem)
        takes = re.compile(rf"\b{stem}\.{variable}\b|\b{stem} +import +(\([^)]*|.*)\b{variable}\b")
        stars = re.compile(rf"\b{stem} +import +\*")
        return path.stem == "__init__" or any(
            takes.search(text) or (stars.search(text) and re.search(rf"\b{variable}\b", text))
            for name, text in self._python.items()
            if name != file
        )

    def _imports_of(self, module_name: str) -> list[Import]:
        """Return the top-level imports of the files that a module's name may mean."""
        if module_name not in self._starred:
            path = module_name.lstrip(".").replace(".", "/")
            endings = (f"/{path}.py", f"/{path}/__init__.py")
            texts = [text for name, text in self._python.items() if f"/{name}".endswith(endings)]
            entries = (entry for text in texts if "__all__" not in text for entry in Module(text).imports)
            self._starred[module_name] = [entry for entry in entries if len(entry.statement.ancestors()) == 1]
        return self._starred[module_name]
