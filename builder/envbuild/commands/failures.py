"""Adds to an error the cause and remedies that `explain` finds in another program's output."""

from envbuild.core.errors import EnvbuildError, OutsideError
from envbuild.explain.report import root_causes
from envbuild.machine.places import full_folders


def add_advice(error: EnvbuildError) -> None:
    cause = next(iter(root_causes(error.tool_output)), None) if error.tool_output else None
    if cause is None:
        return
    advice = f"{cause.message} {cause.fix}".strip()
    if cause.cause == "disk-full" and (full := full_folders()):
        advice = f"The disk of {' and '.join(map(str, full))} is full. Free some disk space there."
    error.fix = advice if isinstance(error, OutsideError) else f"{error.fix} {advice}"
    error.remedies += cause.remedies
