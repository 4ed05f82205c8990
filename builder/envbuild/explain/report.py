"""Implements `explain`: scans a log, diagnoses its error messages, ranks them, and returns them as findings."""

import io
import re
from dataclasses import dataclass, replace
from typing import IO

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envbuild.core.findings import Finding, Severity, unknown
from envbuild.explain.consistency import consistent
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.in_effect import is_in_effect, is_ruled_out
from envbuild.explain.ranking import VAGUE_GPU_CAUSES, ordered
from envbuild.explain.scan import Scanned, scan
from envbuild.explain.signature import Level, signatures
from envbuild.explain.situation import KnownFacts, Situation
from envbuild.explain.stacks import with_cuda_build, with_oldest_cuda, with_stack
from envbuild.plan.advice import MACHINE_CAUSES

_SEVERITIES: dict[Level, Severity] = {"root": "error", "symptom": "error", "harmless": "info"}
# The version in `torch==2.1`, `torch-2.1-cp311.whl` or `libcudnn.so.8`, with all that follows it.
_VERSION_SUFFIX = re.compile(r"(?:[\[=<>!~,]|-\d|(?<=\.so)\.\d|\.$).*")
_NEXT_EXCEPTION = re.compile(r"Traceback \(most|(?:Error|Exception):")


@dataclass(frozen=True)
class Explanation:
    findings: list[Finding]
    situation: Situation


def explain(stream: IO[bytes], facts: KnownFacts) -> Explanation:
    scanned = scan(stream)
    situation = Situation(facts, scanned.clues)
    diagnoses = consistent(ordered(_diagnoses(scanned, situation), scanned.last_exception), situation)
    first = diagnoses[0].level if diagnoses else None
    by_message: dict[str, Finding] = {}
    for diagnosis in diagnoses:
        is_outranked_guess = diagnosis.level in ("possible", "maybe-own-code") and diagnosis.level != first
        if diagnosis.message not in by_message and not is_outranked_guess:
            by_message[diagnosis.message] = _finding(diagnosis, first, situation)
    findings = list(by_message.values())
    if first is None or (first in ("notice", "harmless") and scanned.has_failure):
        message = "The log is empty." if scanned.is_empty else "No known cause of a failure was recognised."
        fix = (
            "Pass the complete log, with stderr. To examine the environment, run `envbuild audit` or `smoke`."
        )
        evidence = scanned.last_exception.line if scanned.last_exception else ""
        findings.insert(0, replace(unknown("unrecognised", message, fix), evidence=evidence))
    if failure := situation.online.failure:
        message = f"The package index did not answer, so only offline data was used: {failure.problem}."
        findings.append(Finding("network", "warning", message, failure.fix))
    return Explanation(findings, situation)


def root_causes(text: str, facts: KnownFacts | None = None) -> list[Finding]:
    """Return the errors that explain the log of a program which envbuild ran."""
    findings = explain(io.BytesIO(text.encode(errors="replace")), facts or KnownFacts()).findings
    return [finding for finding in findings if finding.severity == "error"]


def _diagnoses(scanned: Scanned, situation: Situation) -> list[Diagnosis]:
    diagnoses = _diagnose_messages(scanned, situation) if scanned.hits or scanned.last_exception else []
    for signature in signatures():
        faulty = Requirement(signature.installed) if signature.installed else None
        if faulty and (scanned.clues.versions | situation.locked).get(faulty.name, "0") in faulty.specifier:
            diagnoses.append(from_signature(signature, [], situation))
    unsure = (diagnosis for diagnosis in diagnoses if diagnosis.level in ("likely", "symptom"))
    vague = next((diagnosis for diagnosis in unsure if diagnosis.cause in VAGUE_GPU_CAUSES), None)
    if vague and all(diagnosis.level != "root" for diagnosis in diagnoses):
        diagnoses += [
            Diagnosis(fault.cause, "root", fault.message, "`{init}` chooses a stack that fits.", vague.hit)
            for fault in situation.obstacles
            if fault.severity == "error" and fault.cause in MACHINE_CAUSES
        ]
    return diagnoses


def _diagnose_messages(scanned: Scanned, situation: Situation) -> list[Diagnosis]:
    # This is imported late, since a log without a fault needs none of it.
    from envbuild.explain.decide import GENERAL, decide, diagnose_unknown_exception

    matched = {
        signature: hits for signature, hits in scanned.hits.items() if not is_ruled_out(signature, situation)
    }
    # A line that a specific signature matches is not passed to the general deciders.
    specific = [
        hit
        for signature, hits in matched.items()
        if (signature.decide not in GENERAL and signature.level in ("root", "own-code", "harmless"))
        or (signature.decide is None and signature.level in ("likely", "possible"))
        for hit in hits
    ]
    # A known change of behaviour tells more than the common mistake that gives the same exception.
    changes = [
        hit
        for signature, hits in matched.items()
        if signature.decide is None and signature.level == "possible"
        for hit in hits
    ]
    diagnoses: list[Diagnosis] = []
    for signature, hits in matched.items():
        if signature.level == "own-code":
            hits = [hit for hit in hits if not any(_is_same_exception(hit, other) for other in changes)]
        if signature.decide in GENERAL:
            hits = [hit for hit in hits if not any(_overlap(hit, other) for other in specific)]
        if signature.level == "maybe-own-code" and signature.decide in (None, "ordinary"):
            hits = [hit for hit in hits if not hit.raising_package]
        if hits:
            diagnoses += decide(signature, hits, situation)
    last_exception = scanned.last_exception
    if last_exception and not any(
        diagnosis.level in ("root", "own-code", "likely") for diagnosis in diagnoses
    ):
        guessed = (diagnosis.hit for diagnosis in diagnoses if diagnosis.level == "possible")
        has_guess = any(hit and hit.place >= last_exception.place for hit in guessed)
        last = diagnose_unknown_exception(last_exception, situation)
        # A guess from a name in the message is better than one from the bare message.
        if last and not (last.level == "possible" and has_guess):
            diagnoses.append(last)
    return diagnoses


def _overlap(general: Hit, specific: Hit) -> bool:
    chunk, start = general.place
    other_chunk, other_start = specific.place
    touches = start < other_start + len(specific.text) and other_start < start + len(general.text)
    return chunk == other_chunk and touches


def _is_same_exception(general: Hit, specific: Hit) -> bool:
    """Tell whether a hit overlaps another, or follows it before the next traceback or error begins."""
    _, found, between = specific.before.rpartition(general.text)
    return _overlap(general, specific) or (
        bool(found) and not _NEXT_EXCEPTION.search(between + specific.text)
    )


def _finding(diagnosis: Diagnosis, first: Level | None, situation: Situation) -> Finding:
    evidence = diagnosis.hit.line if diagnosis.hit else ""
    name, package = _subject(diagnosis)
    if diagnosis.level == "symptom" and first != "symptom":
        message = f"{diagnosis.message} This is a consequence of the problem above."
        return Finding(diagnosis.cause, "info", message, evidence=evidence, name=name, package=package)
    # `{init}` marks the faults that another build of the framework fixes.
    if "{init}" in diagnosis.fix and diagnosis.cause in MACHINE_CAUSES:
        diagnosis = with_stack(diagnosis, situation)
    elif "{init}" in diagnosis.fix and diagnosis.cause == "cpu-only-build":
        diagnosis = with_cuda_build(diagnosis, situation)
    elif diagnosis.cause in ("cuda-mismatch", "cudnn-mismatch") and diagnosis.level != "root":
        diagnosis = with_oldest_cuda(diagnosis, situation)
    remedies = tuple(remedy for remedy in diagnosis.remedies if not is_in_effect(remedy, situation))
    # The lead introduces the first remedy, and may not suit another.
    lead = diagnosis.lead if remedies[:1] == diagnosis.remedies[:1] else "Use"
    options = [f"{'Otherwise' if rank else lead} {remedy.in_words}." for rank, remedy in enumerate(remedies)]
    return Finding(
        diagnosis.cause,
        "error" if diagnosis.level == first == "likely" else _SEVERITIES.get(diagnosis.level, "warning"),
        f"{diagnosis.message} {diagnosis.detail}".strip(),
        " ".join([*options, diagnosis.fix.replace("{init}", situation.init_command)]).strip(),
        evidence=evidence,
        remedies=remedies,
        name=name,
        package=package,
    )


def _subject(diagnosis: Diagnosis) -> tuple[str, str]:
    """Return the missing name and its distribution, from the decider or else from the captured fields."""
    values = diagnosis.hit.values if diagnosis.hit else {}
    wanted = canonicalize_name(_VERSION_SUFFIX.sub("", values.get("requirement", "")))
    library = _VERSION_SUFFIX.sub("", values.get("library", ""))
    dotted = ".".join(values[key] for key in ("module", "name") if key in values)
    return diagnosis.name or library or wanted or dotted, diagnosis.package or wanted
