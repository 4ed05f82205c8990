"""Diagnoses names and syntax of Python itself that were removed, or have not been added yet."""

import re
from collections.abc import Iterator

from envbuild import apis
from envbuild.apis import Api, Span
from envbuild.catalog import distributions
from envbuild.core.remedies import SetKey
from envbuild.core.versions import minor, v
from envbuild.explain.decide.patches import patch_for
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

# Some Pythons have these modules, but a repository more often means its own.
_USUALLY_LOCAL_MODULES = ("chunk", "compression", "formatter", "parser", "symbol")
# The first Python that accepts a line, newest first.
_SYNTAX_SINCE = {
    r"^type \w+ ?(?:\[.*\] ?)?=|^(?:def|class) \w+\[|\bf\"[^\"]*\{[^\"}]*\"|\bf'[^']*\{[^'}]*'": "3.12",
    r"^except\*|\w\[\*\w": "3.11",
    r"^match .+:$|^with \($": "3.10",
    r":=|, ?/ ?[,)]|^\(\w[\w.]*=\)$": "3.8",
}


def diagnose_python_api(key: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a standard library name that only other Python versions have. `key` is a key of the API tables."""
    module = key.partition(".")[0]
    spans = [] if module in _USUALLY_LOCAL_MODULES else apis.spans_of(apis.PYTHON, key)
    if not spans or Span(None, None) in spans:
        return None
    name = key.replace("#", ".")
    api = Api(name, apis.PYTHON, tuple(spans), distributions.replacements().get(name, ""))
    # A path in the log may show another Python than the one that failed, so it cannot overrule the catalog.
    if not api.replacement and situation.python and any(v(minor(situation.python)) in span for span in spans):
        return None
    if api.removed_in is None:
        message = f"{name} was added in Python {spans[-1].since}, and this Python is older."
        fix = "Or import it from typing_extensions." if module == "typing" else ""
        newer = SetKey(str(spans[-1].since), key="python")
        return Diagnosis("dependency-drift", "root", message, fix, hit, (newer,), package=apis.PYTHON)
    advice = [f"Or replace it with {api.replacement}."] if api.replacement else []
    if hit.raising_package:
        advice.append(f"Or upgrade {hit.raising_package}, which uses it.")
    message = f"{name} was removed in python {api.removed_in}."
    patch = patch_for(api, hit.frames[-1] if hit.frames else None, hit, situation)
    remedies = (SetKey(f"3.{v(api.removed_in).minor - 1}", key="python"), *filter(None, [patch]))
    return Diagnosis("api-removed", "root", message, " ".join(advice), hit, remedies, package=apis.PYTHON)


def newer_syntax(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose a SyntaxError, by finding the first Python version that accepts the line."""
    hit = hits[0]
    shown = [line.strip(" ^~") for line in hit.before.split("\n")[-3:] if line.strip(" ^~")]
    line = shown[-1] if shown else ""
    since = next((python for form, python in _SYNTAX_SINCE.items() if re.search(form, line)), None)
    package = hit.raising_package
    fix = f"Or use an older release of {package}." if package else ""
    if since and not (situation.python and v(minor(situation.python)) >= v(since)):
        message = f"This syntax was added in Python {since}, and this Python is older."
        yield Diagnosis("dependency-drift", "likely", message, fix, hit, (SetKey(since, key="python"),))
    elif package:
        message = f"This Python cannot parse {package}, because the installed release is for another Python."
        yield Diagnosis(
            "dependency-drift", "likely", message, f"Set `python`, or change {package}'s version.", hit
        )
