"""Finds known bugs that break a stack on a GPU that it appears to support."""

from collections.abc import Callable

from envbuild import catalog
from envbuild.catalog.gpu_names import Card
from envbuild.catalog.schema import Fault
from envbuild.core.findings import Finding
from envbuild.plan.frameworks.base import is_within
from envbuild.plan.stack import Stack

VersionOf = Callable[[str], str | None]


def known_faults(stack: Stack, card: Card, version_of: VersionOf = lambda _: None) -> list[Finding]:
    """Return a finding for each bug. `version_of` maps a library such as "cublas" to its installed version."""
    return [
        Finding(
            row.cause,
            "error" if row.rules_out == "fails" else "warning",
            f"{stack} on {card}: {row.effect}.",
            row.fix,
            doubtful=row.rules_out == "doubtful",
        )
        for row in catalog.cuda().faults
        if row.sm[0] <= card.sm <= row.sm[1] and _has_fault(stack, row, version_of)
    ]


def _has_fault(stack: Stack, row: Fault, version_of: VersionOf) -> bool:
    if row.library and (installed := version_of(row.library[0])):
        return is_within(installed, row.library[1])
    releases = row.frameworks.get(stack.framework) if row.frameworks else ""
    if stack.cuda is None or releases is None:
        return False
    return is_within(stack.cuda, row.cuda) and is_within(stack.version, releases)
