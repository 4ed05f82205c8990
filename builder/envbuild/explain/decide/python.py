"""Names and syntax of Python itself that have gone, or have not yet come."""

import collections.abc
import re
from collections.abc import Iterator

from envbuild import apis as history
from envbuild.catalog.package_schema import RemovedApi
from envbuild.core.remedies import SetKey
from envbuild.core.versions import minor, v
from envbuild.explain.decide.patches import patch_for
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

# Some Pythons have these modules, but a repository more often means its own.
_USUALLY_OWN = ("chunk", "compression", "formatter", "parser", "symbol")
# The first Python that accepts a line, newest first.
_SYNTAX_SINCE = {
    r"^type \w+ ?(?:\[.*\] ?)?=|^(?:def|class) \w+\[|\bf\"[^\"]*\{[^\"}]*\"|\bf'[^']*\{[^'}]*'": "3.12",
    r"^except\*|\w\[\*\w": "3.11",
    r"^match .+:$|^with \($": "3.10",
    r":=|, ?/ ?[,)]|^\(\w[\w.]*=\)$": "3.8",
}


def other_python_has(
    name: str, record: RemovedApi | None, hit: Hit, situation: Situation
) -> Diagnosis | None:
    """`name` is spelt as in the table of names."""
    module, _, attribute = name.partition(".")
    if module == "collections" and attribute in collections.abc.__all__:
        record = RemovedApi(name=name, package="python", removed="3.10", use=f"collections.abc.{attribute}")
    if record and record.package == "python":
        return _gone(record, hit, situation)
    spans = [] if module in _USUALLY_OWN else history.listed(history.PYTHON, name)
    if not spans or (situation.python and any(v(minor(situation.python)) in span for span in spans)):
        return None
    shown, last = name.replace("#", "."), spans[-1]
    if last.until:
        return _gone(RemovedApi(name=shown, package="python", removed=last.until, use=""), hit, situation)
    says = f"{shown} came with Python {last.since}, and this one is older."
    fix = "Or import it from typing_extensions." if module == "typing" else ""
    return Diagnosis("dependency-drift", "root", says, fix, hit, (SetKey(str(last.since), key="python"),))


def _gone(record: RemovedApi, hit: Hit, situation: Situation) -> Diagnosis:
    older = SetKey(f"3.{v(record.removed).minor - 1}", key="python")
    frame = hit.frames[-1] if hit.frames else None
    words = [f"Or replace it with {record.use}."] if record.use else []
    if frame and frame.package:
        words.append(f"Or upgrade {frame.package}, which uses it.")
    says = f"{record.name} was removed in python {record.removed}."
    remedies = (older, *filter(None, [patch_for(record, frame, hit, situation)]))
    return Diagnosis("api-removed", "root", says, " ".join(words), hit, remedies)


def newer_syntax(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """The traceback shows the line that could not be read."""
    hit = hits[0]
    shown = [line.strip(" ^~") for line in hit.before.split("\n")[-3:] if line.strip(" ^~")]
    line = shown[-1] if shown else ""
    since = next((python for form, python in _SYNTAX_SINCE.items() if re.search(form, line)), None)
    package = hit.packages[0] if hit.is_in_package else ""
    fix = f"Or take an older release of {package}." if package else ""
    if since and not (situation.python and v(minor(situation.python)) >= v(since)):
        says = f"The line's syntax came with Python {since}, and this one is older."
        yield Diagnosis("dependency-drift", "likely", says, fix, hit, (SetKey(since, key="python"),))
    elif package:
        says = f"This Python cannot read {package}, whose installed release is for another one."
        yield Diagnosis("dependency-drift", "likely", says, f"Set `python`, or take another {package}.", hit)
