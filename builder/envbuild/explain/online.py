"""The questions that explain puts to the package index, if it is allowed to."""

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
    """Without settings, or once the index has failed, every answer is empty."""

    def __init__(self, settings: Settings | None) -> None:
        self._settings = settings
        self.failure: OutsideError | None = None

    @property
    def is_allowed(self) -> bool:
        return self._settings is not None

    def holds(self, distribution: str, module: str) -> bool:
        return module in self._asking(lambda index: index.modules(distribution))

    def spans(self, distribution: str, key: str) -> list[Span]:
        """The releases that have a name, which is spelt as in the table."""

        def trace(index: "Index") -> list[Span]:
            from envbuild.apis.bisection import traced

            return traced(index, distribution, key)

        return self._asking(trace)

    def _asking(self, question: Callable[["Index"], list[Answer]]) -> list[Answer]:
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
