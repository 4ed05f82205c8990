"""Ports the file of an installed package that failed, for packages that have no later release."""

import difflib
import io

from envbuild.catalog import distributions
from envbuild.core.findings import Finding
from envbuild.core.remedies import Patch
from envbuild.explain.decide.patches import unique_context
from envbuild.explain.situation import KnownFacts
from envbuild.port.rewriter import rewrite
from envbuild.port.schema import Rule
from envbuild.repair.loop import MOST_PORTED_FRAMES, Change


def package_port(finding: Finding, facts: KnownFacts, rules: list[Rule]) -> Change | None:
    """Return patches for the innermost installed file in the traceback whose failing line a rule rewrites."""
    if finding.raised is None or facts.read_file is None:
        return None
    for file, line in finding.raised.installed_lines[:MOST_PORTED_FRAMES]:
        module = file.partition("/")[0].removesuffix(".py")
        package = next((name for name in facts.installed if module in distributions.modules_of(name)), None)
        text = facts.read_file(package, file) if package else None
        if text is None:
            continue
        result = rewrite({file: text.encode()}, rules)
        if rule := next((place.rule for place in result.rewritten if line in place.lines), None):
            patches = [
                Patch(new, file=file, replace=old, package=package)
                for old, new in _replacements(text, result.files[file].decode())
            ]
            return Change(tuple(patches), rule.summary, file)
    return None


def _replacements(before: str, after: str) -> list[tuple[str, str]]:
    """Return pairs of old and new text. Applied in order, each old text occurs exactly once."""
    old_lines = io.StringIO(before).readlines()
    new_lines = io.StringIO(after).readlines()
    pairs = []
    for kind, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(
        None, old_lines, new_lines, autojunk=False
    ).get_opcodes():
        if kind == "equal":
            continue
        done = "".join(new_lines[:new_start])
        old = "".join(old_lines[old_start:old_end])
        new = "".join(new_lines[new_start:new_end])
        text = done + "".join(old_lines[old_start:])
        leading, trailing = unique_context(text, len(done), len(done) + len(old))
        pairs.append((leading + old + trailing, leading + new + trailing))
    return pairs
