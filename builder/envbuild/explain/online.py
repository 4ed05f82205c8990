"""Looks up modules and APIs on the package index, for `explain --online`."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from envbuild.apis import Span
from envbuild.core.errors import OutsideError
from envbuild.machine.settings import Settings

if TYPE_CHECKING:
    from envbuild.index.client import Index

Answer = TypeVar("Answer")


class Online:
    """A client of the package index. It returns empty results without --online, and after a request has failed."""

    def __init__(self, settings: Settings | None) -> None:
        self._settings = settings
        self.failure: OutsideError | None = None

    @property
    def is_allowed(self) -> bool:
        return self._settings is not None

    def holds(self, distribution: str, module: str) -> bool:
        return module in self._ask(lambda index: index.modules(distribution))

    def spans(self, distribution: str, key: str) -> list[Span]:
        """Return the releases that provide an API. `envbuild.apis.tables` describes the format of `key`."""
        if not self.is_allowed:
            return []
        from envbuild.apis.bisection import find_spans

        return self._ask(lambda index: find_spans(index, distribution, key))

    def _ask(self, question: Callable[["Index"], list[Answer]]) -> list[Answer]:
        if not self.is_allowed or self.failure:
            return []
        try:
            return question(self._index)
        except OutsideError as error:
            self.failure = error
            return []

    @cached_property
    def _index(self) -> "Index":
        # Its libraries take longer to import than most logs take to read.
        from envbuild.index.client import Index

        assert self._settings
        return Index(self._settings)
