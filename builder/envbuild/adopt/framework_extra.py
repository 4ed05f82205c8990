"""Corrects the choice among extras that each hold a framework, once the framework that trains is known."""

import re

from envbuild.adopt.declared import Declared
from envbuild.plan.request import framework_of
from envbuild.profile.values import FRAMEWORKS
from envbuild.usercode.lines import Line


def take_extra_for(framework: str, declared: Declared, imported: set[str]) -> None:
    """Replace an extra whose framework the code does not import with one that has the framework that trains."""
    suitable = [name for name, lines in declared.extras.items() if framework in _frameworks(lines)]
    taken = [
        lines
        for lines in declared.extras.values()
        if _frameworks(lines) - imported and all(line in declared.packages for line in lines)
    ]
    if suitable and taken and framework not in _frameworks(declared.packages):
        best = min(suitable, key=lambda name: (not re.search("gpu|cu", name), len(declared.extras[name])))
        declared.packages[:] = [line for line in declared.packages if line not in taken[0]] + declared.extras[
            best
        ]


def _frameworks(lines: list[Line]) -> set[str]:
    return {framework_of(line.requirement) for line in lines}.intersection(FRAMEWORKS)
