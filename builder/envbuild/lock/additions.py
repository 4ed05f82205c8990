"""Gives what is added to a profile a layer of its own, so that the packages below are not installed again."""

from envbuild.lock.model import MAX_ADDITIONS, Wheel


def with_additions(wheels: list[Wheel], earlier: list[Wheel]) -> list[Wheel]:
    """The earlier layers stay up to the first that has changed. All else goes on top of those."""
    before = {wheel.name: wheel for wheel in earlier if wheel.layer == "packages"}
    same = {
        wheel.name
        for wheel in wheels
        if wheel.name in before and before[wheel.name].model_copy(update={"addition": 0}) == wheel
    }
    changed = [wheel.addition for name, wheel in before.items() if name not in same]
    top = min([*changed, MAX_ADDITIONS, max((wheel.addition + 1 for wheel in before.values()), default=0)])
    return [
        wheel.model_copy(
            update={"addition": min(before[wheel.name].addition, top) if wheel.name in same else top}
        )
        if wheel.layer == "packages"
        else wheel
        for wheel in wheels
    ]
