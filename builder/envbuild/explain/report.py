"""Puts a log's diagnoses in order, with root causes above their consequences."""

import io
from dataclasses import dataclass, replace
from typing import IO, get_args

from packaging.requirements import Requirement

from envbuild.explain.decide import DECIDERS, Diagnosis
from envbuild.explain.scan import Hit, Scanned, scan
from envbuild.explain.signature import Level, Signature, signatures
from envbuild.explain.situation import Given, Situation
from envbuild.findings import Finding, Severity, unknown
from envbuild.plan.advice import MACHINE_CAUSES

# With one of these, what else has failed could not have worked, wherever in the log it stands.
_DEEPEST = ("driver-mismatch", "driver-not-loaded", "driver-too-old", "no-container-runtime", "login-needed")
_ABOUT_THE_GPU = ("cudnn-mismatch", "cuda-mismatch", "gpu-not-visible", "out-of-memory", "cpu-only-build")


@dataclass(frozen=True)
class Explanation:
    findings: list[Finding]
    situation: Situation


def explain(stream: IO[bytes], given: Given) -> Explanation:
    scanned = scan(stream)
    situation = Situation(given, scanned.clues)
    diagnoses = _diagnoses(scanned, situation)
    first = diagnoses[0].level if diagnoses else None
    distinct: dict[str, Finding] = {}
    for each in diagnoses:
        is_consequence = each.level in ("symptom", "maybe-own-code") and each.level != first
        if not (is_consequence and each.level == "maybe-own-code"):
            distinct.setdefault(each.says, _finding(each, first, is_consequence, situation))
    findings = list(distinct.values())
    if first is None or (first in ("notice", "harmless") and scanned.has_failure):
        message = "The log is empty." if scanned.is_empty else "No known cause of a failure was recognised."
        fix = "Pass the whole log, stderr included. `envbuild audit` and `smoke` examine the environment itself."
        findings.insert(0, unknown("unrecognised", message, fix))
    return Explanation(findings, situation)


def root_causes(text: str, given: Given | None = None) -> list[Finding]:
    """For envbuild's own logs."""
    findings = explain(io.BytesIO(text.encode(errors="replace")), given or Given()).findings
    return [finding for finding in findings if finding.severity == "error"]


def _diagnoses(scanned: Scanned, situation: Situation) -> list[Diagnosis]:
    # A line that a specific signature knows needs no general reading.
    specific = [
        hit
        for hit in scanned.hits
        if hit.signature.decide is None and hit.signature.level in ("root", "harmless")
    ]
    groups: dict[Signature, list[Hit]] = {}
    for hit in scanned.hits:
        if hit.signature.decide != "api" or not any(_overlap(hit, other) for other in specific):
            groups.setdefault(hit.signature, []).append(hit)
    found = [
        each for signature, hits in groups.items() for each in DECIDERS[signature.decide](hits, situation)
    ]
    for signature in signatures():
        faulty = Requirement(signature.installed) if signature.installed else None
        if faulty and scanned.clues.versions.get(faulty.name, "0") in faulty.specifier:
            found.append(Diagnosis(signature.cause, signature.level, signature.says, signature.fix))
    vague = [each for each in found if each.level in ("likely", "symptom") and each.cause in _ABOUT_THE_GPU]
    if vague and all(each.level != "root" for each in found):
        found += [
            Diagnosis(each.cause, "root", each.message, "`{init}` chooses a stack that fits.", vague[0].hit)
            for each in situation.obstacles
            if each.severity == "error" and each.cause in MACHINE_CAUSES
        ]
    return sorted(found, key=_importance)


def _overlap(one: Hit, other: Hit) -> bool:
    return (
        one.place[0] == other.place[0]
        and any(map(other.is_near, one.values.values()))
        and abs(one.place[1] - other.place[1]) < 120
    )


def _importance(diagnosis: Diagnosis) -> tuple[object, ...]:
    place = diagnosis.hit.place if diagnosis.hit else (float("inf"), 0)
    return get_args(Level).index(diagnosis.level), diagnosis.cause not in _DEEPEST, place


def _finding(
    diagnosis: Diagnosis, first: Level | None, is_consequence: bool, situation: Situation
) -> Finding:
    severities: dict[Level, Severity] = {
        "root": "error",
        "likely": "error" if first == "likely" else "warning",
        "symptom": "error",
        "harmless": "info",
    }
    fix = diagnosis.fix.replace("{init}", situation.init_command)
    fix += situation.offer if "{init}" in diagnosis.fix and diagnosis.cause in MACHINE_CAUSES else ""
    severity, line = severities.get(diagnosis.level, "warning"), diagnosis.hit.line if diagnosis.hit else ""
    finding = Finding(diagnosis.cause, severity, diagnosis.says, fix, evidence=line)
    if is_consequence:
        summary = diagnosis.says.partition(". ")[0].rstrip(".")
        return replace(finding, severity="info", message=f"{summary}: a consequence of the above.", fix="")
    return finding
