"""Finds the old pins that a newer framework cannot work with, although its metadata allows them."""

from collections.abc import Callable, Mapping

from envbuild.core.remedies import AddPackage
from envbuild.repair.loop import Change


def fewest_to_upgrade(pins: Mapping[str, str], helps: Callable[[Change], bool]) -> Change | None:
    """Upgrade all the pinned packages at once. If that helps, halve the set for as long as one half helps."""

    def upgrading(names: list[str]) -> Change:
        remedies = tuple(AddPackage(f"{name}>{pins[name]}") for name in names)
        return Change(remedies, "the pinned release fails with the newer framework")

    names = sorted(pins)
    if not names or not helps(upgrading(names)):
        return None
    while len(names) > 1:
        halves = names[: len(names) // 2], names[len(names) // 2 :]
        half = next((half for half in halves if helps(upgrading(half))), None)
        if half is None:
            break
        names = half
    return upgrading(names)
