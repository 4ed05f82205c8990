"""Cuts a list of packages, such as the `pip freeze` of somebody's desktop, to what the entry script needs."""

from collections.abc import Callable, Collection

from envbuild.core.remedies import EditableProfile, Remedy
from envbuild.repair.loop import Change

# A list with fewer unused packages was probably written by hand, and each of them may be wanted.
FEWEST_UNUSED = 20
_SHOWN = 3


class DropPackages(Remedy):
    """`value` holds the names, with spaces between them."""

    action = "drop-packages"
    profile_key = "packages"

    def apply(self, profile: EditableProfile, why: str = "") -> None:
        for name in self.value.split():
            profile.drop(self.profile_key, name)

    @property
    def profile_line(self) -> str:
        names = self.value.split()
        return f"{self.profile_key}: without {', '.join(names[:_SHOWN])} and {len(names[_SHOWN:])} more"


def pruned(unused: Collection[str], locked_with: Callable[[Change], Collection[str]]) -> list[Change]:
    """Return ways to drop the packages that the code does not import: first keeping those that others need.

    `locked_with` returns the packages in the lock after a change, or none if it does not lock.
    """
    if len(unused) < FEWEST_UNUSED:
        return []
    why = "the entry script needs none of them, and the full list cannot be installed"
    everything = Change((DropPackages(" ".join(sorted(unused))),), why)
    needless = set(unused).difference(locked_with(everything))
    keeping_pins = [Change((DropPackages(" ".join(sorted(needless))),), why)] if needless else []
    return list(dict.fromkeys([*keeping_pins, everything]))
