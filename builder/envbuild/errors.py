"""Failures that end a command: each has a message, a fix and an exit status."""

from collections.abc import Iterable
from difflib import get_close_matches


class EnvbuildError(Exception):
    exit_status: int

    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix


class InputError(EnvbuildError):
    """Something that the user wrote is wrong."""

    exit_status = 2


class OutsideError(EnvbuildError):
    """The engine, the network or a build step failed."""

    exit_status = 3


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A question ending in a space, or nothing when no choice is close."""
    close = get_close_matches(word, list(choices), n=1, cutoff=0.65)
    return f"Did you mean '{close[0]}'? " if close else ""
