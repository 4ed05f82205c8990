"""Diagnoses a class's member that was removed, or has not been added yet."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis
from envbuild.explain.decide.bounds import (
    MissingApi,
    is_plausible,
    libraries_in,
)
from envbuild.explain.decide.guesses import guess_from_name
from envbuild.explain.decide.member_lookup import (
    MOST_LOOKED_UP,
    base_class_spans,
    diagnose_use_by_library,
    failing_package,
    library_with_similar_class,
    likely_successor,
    missing_apis,
    name_endings,
    suspect_versions,
    with_doubt,
)
from envbuild.explain.decide.python import diagnose_python_api
from envbuild.explain.decide.spelling import count_words, misspelling
from envbuild.explain.decide.subclasses import too_old_or_too_new
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

_BUILT_IN_TYPES = {"NoneType", "Namespace", "function", "module", *dir(builtins)}


def missing_members(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits[:MOST_LOOKED_UP]:
        owner = hit.values["module"].rpartition(".")[2]
        member = hit.values["name"]
        if diagnosis := _missing_member(owner, member, hit, situation, may_guess=hit is hits[0]):
            yield replace(with_doubt(diagnosis, owner, hit, situation), name=f"{owner}.{member}")


def _missing_member(
    owner: str, member: str, hit: Hit, situation: Situation, may_guess: bool
) -> Diagnosis | None:
    label = f"{owner}.{member}"
    if python_diagnosis := diagnose_python_api(f"{owner}#{member}", hit, situation):
        return python_diagnosis
    if owner in _BUILT_IN_TYPES:
        # A package got a built-in type where it now expects its own class, such as a list for a cache.
        suspect = failing_package(hit) if owner != "NoneType" and count_words(member) > 1 else ""
        return suspect_versions(label, suspect, hit, situation) if suspect else None
    for missing in missing_apis([owner], member, label, hit, situation):
        if versioned := too_old_or_too_new(missing, situation, may_be_subclass=True):
            return versioned
    if versioned := diagnose_use_by_library(rf"\w*#{re.escape(member)}", member, label, hit, situation):
        return versioned
    if guess := _guess_from_base_class(owner, member, hit, situation):
        return guess
    # The repository's own Trainer or Block is not a library's.
    is_own_class = not hit.calling_package and f"self.{member}" in hit.calling_code
    if may_guess and not is_own_class and (guess := _guess_from_class(owner, member, hit, situation)):
        return guess
    similar = library_with_similar_class(owner)
    members = (key.partition("#")[2] for key in apis.matching(similar, r"\w+#\w+"))
    if similar and (misspelt := misspelling(member, similar, members, hit)):
        return misspelt
    if suspect := failing_package(hit) or similar:
        return suspect_versions(label, suspect, hit, situation)
    # With a traceback the class may be the user's own, so only a long name that is used from outside it counts.
    if not may_guess or (hit.frames and (count_words(member) < 3 or f"self.{member}" in hit.calling_code)):
        return None
    guess = guess_from_name(rf"\w+#{re.escape(member)}", hit, situation) if count_words(member) > 1 else None
    if guess or (hit.frames and not apis.spans_of("torch", f"{owner}#")):
        return guess
    return suspect_versions(label, "", hit, situation)


def _guess_from_class(owner: str, member: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a member of a class with a common name, such as GELU, if only one library has changed it."""
    libraries = (name for name in dict.fromkeys(apis.libraries().values()) if is_plausible(name, situation))
    pattern = re.escape(f"{owner}#{member}")
    rows = [(name, spans) for name in libraries for spans in apis.matching(name, pattern).values()]
    if len(rows) != 1:
        return None
    ((library, spans),) = rows
    missing = MissingApi(
        f"{owner}.{member}", library, spans, hit, likely_successor(library, owner, member, spans)
    )
    versioned = too_old_or_too_new(missing, situation, may_be_subclass=True)
    if versioned is None:
        return None
    return replace(
        versioned, level="possible", message=f"{owner} may belong to {library}. {versioned.message}"
    )


def _guess_from_base_class(owner: str, member: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Look for the member in a likely base class, such as PreTrainedTokenizerBase for MyTokenizer."""
    kind = re.search(r"[A-Z][a-z]{3,}$", owner.removesuffix("Fast"))
    if kind is None or count_words(member) < 2:
        return None
    bases = [rf"Pre[Tt]rained{kind[0]}\w*", rf"\w*{kind[0]}(?:Base|Mixin)", *name_endings(owner)]
    for library in dict.fromkeys([*libraries_in(hit), *apis.libraries().values()]):
        pattern = rf"(?:{'|'.join(bases)})#{re.escape(member)}"
        if is_plausible(library, situation) and (rows := apis.matching(library, pattern)):
            missing = MissingApi(f"{owner}.{member}", library, base_class_spans(list(rows.values())), hit)
            if versioned := too_old_or_too_new(missing, situation, may_be_subclass=True):
                message = f"{owner} may be based on a class of {library}. {versioned.message}"
                return replace(versioned, level="possible", message=message)
    return None
