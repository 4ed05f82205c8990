"""From a log to its findings, each with its remedies as data and in words."""

import io
from dataclasses import dataclass, replace
from typing import IO

from packaging.requirements import Requirement

from envbuild.core.findings import Finding, Severity, unknown
from envbuild.explain.diagnosis import Diagnosis, plain
from envbuild.explain.hit import Hit
from envbuild.explain.in_effect import is_in_effect
from envbuild.explain.ranking import VAGUE_ABOUT_THE_GPU, ordered
from envbuild.explain.scan import Scanned, scan
from envbuild.explain.signature import Level, signatures
from envbuild.explain.situation import KnownFacts, Situation
from envbuild.explain.stacks import with_cuda_build, with_stack
from envbuild.plan.advice import MACHINE_CAUSES

# The placeholders of a signature that name what is missing or at fault.
_NAMING = ("module", "name", "library", "requirement")


@dataclass(frozen=True)
class Explanation:
    findings: list[Finding]
    situation: Situation


def explain(stream: IO[bytes], given: KnownFacts) -> Explanation:
    scanned = scan(stream)
    situation = Situation(given, scanned.clues)
    diagnoses = ordered(_diagnoses(scanned, situation), scanned.ending)
    first = diagnoses[0].level if diagnoses else None
    distinct: dict[str, Finding] = {}
    for each in diagnoses:
        is_consequence = each.level in ("symptom", "possible", "maybe-own-code") and each.level != first
        if each.says not in distinct and not (is_consequence and each.level != "symptom"):
            finding = _finding(each, first, situation)
            distinct[each.says] = _as_consequence(finding) if is_consequence else finding
    findings = list(distinct.values())
    if first is None or (first in ("notice", "harmless") and scanned.has_failure):
        message = "The log is empty." if scanned.is_empty else "No known cause of a failure was recognised."
        fix = "Pass the whole log, stderr included. `envbuild audit` and `smoke` examine the environment itself."
        evidence = scanned.ending.line if scanned.ending else ""
        findings.insert(0, replace(unknown("unrecognised", message, fix), evidence=evidence))
    if failure := situation.online.failure:
        message = f"The index did not answer, so this rests on what is known offline: {failure.problem}."
        findings.append(Finding("network", "warning", message, failure.fix))
    return Explanation(findings, situation)


def root_causes(text: str, given: KnownFacts | None = None) -> list[Finding]:
    """For envbuild's own logs."""
    findings = explain(io.BytesIO(text.encode(errors="replace")), given or KnownFacts()).findings
    return [finding for finding in findings if finding.severity == "error"]


def _diagnoses(scanned: Scanned, situation: Situation) -> list[Diagnosis]:
    found = _of_messages(scanned, situation) if scanned.hits or scanned.ending else []
    for signature in signatures():
        faulty = Requirement(signature.installed) if signature.installed else None
        if faulty and (scanned.clues.versions | situation.locked).get(faulty.name, "0") in faulty.specifier:
            found += plain(signature, [], situation)
    vague = [
        each for each in found if each.level in ("likely", "symptom") and each.cause in VAGUE_ABOUT_THE_GPU
    ]
    if vague and all(each.level != "root" for each in found):
        found += [
            Diagnosis(each.cause, "root", each.message, "`{init}` chooses a stack that fits.", vague[0].hit)
            for each in situation.obstacles
            if each.severity == "error" and each.cause in MACHINE_CAUSES
        ]
    return found


def _of_messages(scanned: Scanned, situation: Situation) -> list[Diagnosis]:
    # Imported here, since a log without a fault needs none of it.
    from envbuild.explain.decide import DECIDERS, GENERAL, of_unknown_exception

    # A line that a specific signature knows needs no general reading.
    specific = [
        hit
        for signature, hits in scanned.hits.items()
        if signature.decide not in GENERAL and signature.level in ("root", "own-code", "harmless")
        for hit in hits
    ]
    found: list[Diagnosis] = []
    for signature, hits in scanned.hits.items():
        if signature.decide in GENERAL:
            hits = [hit for hit in hits if not any(_overlap(hit, other) for other in specific)]
        if signature.level == "maybe-own-code" and signature.decide != "data":
            hits = [hit for hit in hits if not hit.is_in_package]
        if hits:
            found += DECIDERS[signature.decide](signature, hits, situation)
    ending = scanned.ending
    if ending and not any(each.level in ("root", "own-code", "likely") for each in found):
        # A guess from the bare message gives way to one from what the message names.
        is_read = any(
            each.level == "possible" and each.hit and each.hit.place >= ending.place for each in found
        )
        found += [
            each
            for each in of_unknown_exception(ending, situation)
            if each.level != "possible" or not is_read
        ]
    return found


def _overlap(general: Hit, specific: Hit) -> bool:
    (piece, start), (other_piece, other_start) = general.place, specific.place
    touches = start < other_start + len(specific.text) and other_start < start + len(general.text)
    return piece == other_piece and touches


def _finding(diagnosis: Diagnosis, first: Level | None, situation: Situation) -> Finding:
    severities: dict[Level, Severity] = {
        "root": "error",
        "likely": "error" if first == "likely" else "warning",
        "symptom": "error",
        "harmless": "info",
    }
    # `{init}` marks the faults that another build of the framework mends.
    if "{init}" in diagnosis.fix and diagnosis.cause in MACHINE_CAUSES:
        diagnosis = with_stack(diagnosis, situation)
    elif "{init}" in diagnosis.fix and diagnosis.cause == "cpu-only-build":
        diagnosis = with_cuda_build(diagnosis, situation)
    remedies = tuple(remedy for remedy in diagnosis.remedies if not is_in_effect(remedy, situation))
    # The lead introduces the first remedy, and may not suit another.
    lead = diagnosis.lead if remedies[:1] == diagnosis.remedies[:1] else "Use"
    options = [f"{'Otherwise' if at else lead} {remedy.in_words}." for at, remedy in enumerate(remedies)]
    captured = diagnosis.hit.values if diagnosis.hit else {}
    return Finding(
        diagnosis.cause,
        severities.get(diagnosis.level, "warning"),
        diagnosis.says,
        " ".join([*options, diagnosis.fix.replace("{init}", situation.init_command)]).strip(),
        evidence=diagnosis.hit.line if diagnosis.hit else "",
        remedies=remedies,
        name=".".join(captured[key] for key in _NAMING if key in captured),
    )


def _as_consequence(finding: Finding) -> Finding:
    summary = finding.message.partition(". ")[0].rstrip(".")
    return replace(
        finding, severity="info", message=f"{summary}: a consequence of the above.", fix="", remedies=()
    )
