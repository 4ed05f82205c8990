"""What was done to a repository's lines, folded into a few findings."""

from dataclasses import dataclass, field

from envbuild.core.causes import Cause
from envbuild.core.findings import Finding
from envbuild.core.remedies import Remedy
from envbuild.usercode.lines import Place

_MOST_NAMED = 5


@dataclass(frozen=True)
class Note:
    cause: Cause
    place: Place
    what: str
    why: str
    # A note with a fix needs the user's attention, and is never folded.
    fix: str = ""
    remedies: tuple[Remedy, ...] = ()


@dataclass
class Notes:
    all: list[Note] = field(default_factory=list)

    def dropped(self, place: Place, what: str, why: str, fix: str = "", *remedies: Remedy) -> None:
        self.all.append(Note("line-dropped", place, what, why, fix, remedies))

    def changed(self, place: Place, what: str, why: str) -> None:
        self.all.append(Note("line-changed", place, what, why))

    def findings(self) -> list[Finding]:
        """One for each reason."""
        groups: dict[object, list[Note]] = {}
        for note in dict.fromkeys(self.all):
            groups.setdefault(note if note.fix else (note.cause, note.why), []).append(note)
        return [_folded(group) for group in groups.values()]


def _folded(group: list[Note]) -> Finding:
    first = group[0]
    verb = "dropped" if first.cause == "line-dropped" else "changed"
    if len(group) == 1:
        message = f"{first.place}: {verb} {first.what}: {first.why}."
    else:
        named = some_of([note.what for note in group])
        message = f"{first.place} and on: {verb} {len(group)} lines ({named}). For each, {first.why}."
    return Finding(
        first.cause, "warning" if first.fix else "info", message, first.fix, remedies=first.remedies
    )


def some_of(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")
