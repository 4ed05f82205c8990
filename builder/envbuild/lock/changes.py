"""Compares the versions in two locks."""

from dataclasses import dataclass

from envbuild.lock.model import Lock, Wheel

_STACK = ("platform", "base_image", "python", "cuda", "cudnn")


@dataclass(frozen=True)
class Change:
    name: str
    # A version is None if that lock lacks the package.
    before: str | None
    after: str | None

    def __str__(self) -> str:
        if self.before is None:
            return f"+ {self.name} {self.after}"
        if self.after is None:
            return f"- {self.name} {self.before}"
        return f"  {self.name} {self.before} → {self.after}"

    def as_json(self) -> dict[str, str | None]:
        return {"name": self.name, "from": self.before, "to": self.after}


def changes_between(before: dict[str, str], after: dict[str, str]) -> list[Change]:
    """Return the changes, with the stack and the Python packages first, and then the `kind:name` entries."""
    names = sorted(before.keys() | after.keys(), key=lambda name: (name not in _STACK, ":" in name, name))
    changes = (Change(name, before.get(name), after.get(name)) for name in names)
    return [change for change in changes if change.before != change.after]


def versions_in(lock: Lock) -> dict[str, str]:
    plan = lock.plan
    stack = (lock.platform.value, plan.base_image, plan.python, plan.cuda, plan.cudnn)
    versions = {wheel.name: _version(wheel) for wheel in lock.packages}
    versions |= {name: value for name, value in zip(_STACK, stack, strict=True) if value}
    versions |= {
        f"conda:{package.name}": package.version
        for name in ("python", "cuda")
        if name in lock.conda
        for package in lock.conda[name].packages
        if package.name not in _STACK
    }
    return versions | {f"source:{checkout.url}": checkout.commit[:12] for checkout in lock.source}


def _version(wheel: Wheel) -> str:
    version = wheel.version or "unversioned"
    return f"{version} ({wheel.git.commit[:12]})" if wheel.git else version
