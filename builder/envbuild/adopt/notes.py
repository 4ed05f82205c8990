"""Records which of a repository's requirements were dropped or changed, and groups them into findings."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from envbuild.core.causes import Cause
from envbuild.core.findings import Finding
from envbuild.machine.urls import redacted
from envbuild.usercode.lines import Line, Place

_MAX_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Note:
    cause: Cause
    place: Place
    what: str
    why: str
    # A note with a fix needs the user's attention, and is never grouped with others.
    fix: str = ""


@dataclass
class Notes:
    all: list[Note] = field(default_factory=list)

    def dropped(self, place: Place, what: str, why: str, fix: str = "") -> None:
        self.all.append(Note("line-dropped", place, what, why, fix))

    def changed(self, place: Place, what: str, why: str) -> None:
        self.all.append(Note("line-changed", place, what, why))

    def replaced(self, line: Line, text: str, why: str) -> Line:
        """Return the line with a new text, and record the change if there is one."""
        if text != line.text:
            self.changed(line.place, f"{line.text} to {text}", why)
        return replace(line, text=text)

    def findings(self) -> list[Finding]:
        """Return one finding for each reason."""
        groups: dict[object, list[Note]] = {}
        for note in dict.fromkeys(self.all):
            groups.setdefault(note if note.fix else (note.cause, note.why), []).append(note)
        return [_summarize(group) for group in groups.values()]


def _summarize(group: list[Note]) -> Finding:
    first = group[0]
    verb = "dropped" if first.cause == "line-dropped" else "changed"
    message = f"{first.place}: {verb} {first.what}: {first.why}."
    if len(group) > 1:
        names = some_of(dict.fromkeys(note.what for note in group))
        message = f"{first.place} and others: {verb} {len(group)} lines ({names}). In each case, {first.why}."
    return Finding(first.cause, "warning" if first.fix else "info", redacted(message), first.fix)


def some_of(items: Iterable[object]) -> str:
    """List the first few items, and count the rest."""
    names = list(map(str, items))
    rest = len(names) - _MAX_NAMES_SHOWN
    return ", ".join(names[:_MAX_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")
