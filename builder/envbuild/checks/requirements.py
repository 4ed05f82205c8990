"""Checks that an image has every package that its packages require."""

import contextlib
from collections.abc import Iterator
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from envbuild.checks.passed_record import RecordedProbe
from envbuild.core.findings import Finding
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.lock.completeness import packages_exempt_from_lock, roots
from envbuild.lock.model import Lock
from envbuild.plan.markers import applies
from envbuild.profile.schema import Profile


def check_requirements(environment: Environment, tools: Tools) -> list[Finding]:
    """Detect a truncated lock of format 1 or 2. Later formats store an entry count, and need no such check."""
    if environment.lock.has_entry_count:
        return []
    probe = RecordedProbe(environment, "requirements", tools)
    findings = unmet_requirements(probe.ask(["--installed"]), environment.profile, environment.lock)
    return probe.record_if_passing(findings)


def unmet_requirements(installed: dict[str, Any], profile: Profile, lock: Lock) -> list[Finding]:
    """Report required packages that are absent. `installed` maps each distribution to its requirements."""
    declared = {canonicalize_name(name): texts for name, texts in installed.items()}
    # A locked package that is absent was removed by `setup`, on purpose.
    locked = {wheel.name for wheel in lock.wheels}
    exempt = packages_exempt_from_lock(profile)
    pending = [(root, "the profile") for root in roots(profile, lock.plan)]
    seen: set[tuple[str, str]] = set()
    missing: dict[str, str] = {}
    for requirement, dependent in pending:
        name = canonicalize_name(requirement.name)
        if name in exempt:
            continue
        if name not in declared and name not in locked:
            missing.setdefault(name, dependent)
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = _parsed(declared.get(name, []))
                pending += [(need, name) for need in needs if applies(need, lock.plan, extra)]
    if not missing:
        return []
    listed = ", ".join(f"{name} (for {dependent})" for name, dependent in missing.items())
    message = f"The image lacks {listed}. The lock file is probably truncated."
    fix = "Restore the lock from version control, or run `envbuild lock --upgrade`."
    return [Finding("package-missing", "error", message, fix)]


def _parsed(texts: list[str]) -> Iterator[Requirement]:
    for text in texts:
        # Old wheels have requirements that the current grammar rejects.
        with contextlib.suppress(InvalidRequirement):
            yield Requirement(text)
