"""Errors that end a command. Each has a problem, a fix and an exit status."""

from collections.abc import Iterable
from difflib import get_close_matches

from envbuild.core.remedies import Remedy


class EnvbuildError(Exception):
    exit_status: int

    def __init__(
        self, problem: str, fix: str, *, tool_output: str = "", remedies: Iterable[Remedy] = ()
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix
        # The output of the program that failed. It is shown to the user, and only `explain` parses it.
        self.tool_output = tool_output
        self.remedies = tuple(remedies)
        # The canonical names of the Python packages involved.
        self.packages: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        return f"{self.problem}\n{self.tool_output}" if self.tool_output else self.problem


class InputError(EnvbuildError):
    """The user's input is invalid: a flag, a profile, a lock or a setting."""

    exit_status = 2


class OutsideError(EnvbuildError):
    """The engine, the network or a build step failed."""

    exit_status = 3


class BadValueError(ValueError):
    """A validator rejected a value. The caller knows the file or flag, and converts this to an InputError."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix

    def at(self, place: str) -> InputError:
        return InputError(f"{place}: {self.problem}", self.fix)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return a suggestion that ends in a space, or an empty string if no choice is close."""
    close = get_close_matches(word, list(choices), n=1, cutoff=0.65)
    return f"Did you mean '{close[0]}'? " if close else ""
