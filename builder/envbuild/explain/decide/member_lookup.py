"""Finds the library and the releases that a member or a keyword may come from."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from envbuild import apis
from envbuild.apis import Span
from envbuild.core.causes import Cause
from envbuild.explain.decide.bounds import (
    MissingApi,
    calling_library,
    libraries_in,
    library_of,
)
from envbuild.explain.decide.guesses import with_breaking_releases
from envbuild.explain.decide.names import ALIASES
from envbuild.explain.decide.spelling import count_words
from envbuild.explain.decide.subclasses import too_old_or_too_new
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.situation import Situation

# Each look-up may search all the tables.
MOST_LOOKED_UP = 5
# How people usually name their subclasses of a library's classes.
_SUBCLASS_NAMES = {
    "transformers": r"\wFor(?:CausalLM|MaskedLM|ConditionalGeneration|\w+Classification)$",
    "pytorch-lightning": r"Lightning|^Lit[A-Z]",
}
# Libraries have classes of these names, and so does much research code.
_COMMON_CLASSES = ("Attention", "Block", "Config", "Decoder", "Encoder", "Logger", "Mlp", "Trainer", "UNet")


def with_doubt(diagnosis: Diagnosis, owner: str, hit: Hit, situation: Situation) -> Diagnosis:
    """Make an error a warning if the class may be the user's own, and nothing shows that the library is in use."""
    is_shown = diagnosis.package in (*libraries_in(hit), *situation.locked)
    if diagnosis.level != "root" or owner not in _COMMON_CLASSES or is_shown:
        return diagnosis
    message = f"{owner} may belong to {diagnosis.package}. {diagnosis.message}"
    return replace(diagnosis, level="possible", message=message)


def diagnose_use_by_library(
    pattern: str, name: str, label: str, hit: Hit, situation: Situation
) -> Diagnosis | None:
    """Diagnose a name that a library uses, from the first release in which any of its classes had that name."""
    library = calling_library(hit)
    rows = apis.matching(library, pattern) if library and count_words(name) > 1 else {}
    if not library or not rows:
        return None
    first = min((spans[0] for spans in rows.values()), key=lambda span: span.start)
    versioned = too_old_or_too_new(
        MissingApi(label, library, [Span(first.since, None)], hit), situation, True
    )
    return replace(versioned, level="likely") if versioned else None


def failing_package(hit: Hit) -> str:
    """Return the package that made the failing call. torch.nn only ever calls the user's model."""
    return "" if hit.caller and hit.caller.installed_path.startswith("torch/nn/") else hit.calling_package


def name_endings(owner: str) -> list[str]:
    """Return the suffixes of a class's name that start a word: MyBertModel, BertModel and Model."""
    return [owner[start:] for start, letter in enumerate(owner) if letter.isupper()]


def library_with_similar_class(owner: str) -> str:
    """Return a library that has a class whose name this class's name ends with, or whose subclasses are so named."""
    classes = "|".join(ending for ending in name_endings(owner) if count_words(ending) > 1)
    libraries = dict.fromkeys(apis.libraries().values()) if classes else {}
    tabled = (library for library in libraries if apis.matching(library, f"(?:{classes})#"))
    by_habit = (library for library, name in _SUBCLASS_NAMES.items() if re.search(name, owner))
    return next(tabled, "") or next(by_habit, "")


def suspect_versions(label: str, package: str, hit: Hit, situation: Situation) -> Diagnosis:
    """Return a warning that the versions may not match, for a name that no table shows to have changed."""
    message = (
        f"The code may not match the installed release of {package or 'a library'}: it failed on {label}. "
        "If the code ran for its authors, it was written for another release. If it is new, it may have a bug."
    )
    fix = USE_INIT
    if not situation.online.is_allowed:
        fix = f"Pass the complete traceback to `envbuild explain --online` to search the releases. {fix}"
    distribution = apis.libraries().get(package, package)
    if apis.has_table(distribution):
        fix = f"If the code is newer than the library, upgrade {distribution}. {fix}"
    cause: Cause = "dependency-drift" if hit.calling_package else "api-removed"
    diagnosis = Diagnosis(cause, "possible", message, fix, hit, name=label, package=distribution)
    return with_breaking_releases(diagnosis, distribution, situation)


def missing_apis(
    owners: list[str], member: str, label: str, hit: Hit, situation: Situation
) -> Iterator[MissingApi]:
    """Yield each library that the member may come from: the most certain first, and those found online last."""
    tabled = apis.libraries()
    modules = [*called_modules(hit), *hit.packages]
    involved = list(dict.fromkeys(filter(None, map(library_of, modules))))
    # The repository's own Trainer or Config is not a library's.
    is_own_call = not hit.calling_package and f"self.{member}" in hit.calling_code
    inherited = []
    for library in dict.fromkeys([*involved, *tabled.values()]):
        rows = apis.matching(library, rf"\w*#{re.escape(member)}")
        is_involved = library in involved
        for owner in owners:
            spans = rows.get(f"{owner}#{member}", [])
            if spans and (is_involved or (_is_distinctive(owner, member, spans) and not is_own_call)):
                yield MissingApi(label, library, spans, hit, likely_successor(library, owner, member, spans))
        if rows and _may_inherit(library, owners, member, is_involved):
            inherited.append(MissingApi(label, library, base_class_spans(list(rows.values())), hit))
    yield from inherited
    for package in [module for module in modules if module not in tabled][:1]:
        if distribution := installed_owner(package, situation):
            key = f"{next(iter(owners), '')}#{member}"
            yield MissingApi(label, distribution, situation.online.spans(distribution, key), hit)


def _is_distinctive(owner: str, member: str, spans: list[Span]) -> bool:
    """Return whether the names alone point to a library that the traceback does not show."""
    return count_words(owner) > 1 or count_words(member) > 2 or bool(owner and spans[-1].until)


def _may_inherit(library: str, owners: list[str], member: str, is_involved: bool) -> bool:
    """Return whether the member may be inherited from the library. A short name could belong to any class."""
    if any(count_words(owner) > 1 and apis.spans_of(library, f"{owner}#") for owner in owners):
        return count_words(member.removeprefix("__init__")) >= 2
    # Every model has these, and PyTorch's frames are in every model's traceback.
    if member.startswith(("forward(", "__call__(", "__init__(")):
        return False
    return count_words(member) >= (3 if is_involved else 4)


def base_class_spans(by_class: list[list[Span]]) -> list[Span]:
    """Return the spans of the class that had the member first. Other classes may keep a copy for longer."""
    base = min(by_class, key=lambda spans: (spans[0].start, spans[-1].until is not None, spans[-1].end))
    # A member that appears in another class just as it leaves this one has only moved.
    while heirs := [spans for spans in by_class if base[-1].until and spans[0].since == base[-1].until]:
        base = apis.joined([*base, *max(heirs, key=lambda spans: spans[-1].end)])
    return base


def called_modules(hit: Hit) -> list[str]:
    """Return the modules named in the failing call, which has no frame of its own in the traceback."""
    function = re.escape(hit.values["module"].removesuffix(".__init__").rpartition(".")[2])
    called = re.findall(rf"(?<![\w.])([a-z]\w+)\.(?:[\w.]+\.)?{function}\(", hit.calling_code)
    return [ALIASES.get(name, name).partition(".")[0] for name in called if name != "self"]


def likely_successor(library: str, owner: str, member: str, spans: list[Span]) -> str:
    """Suggest a similar name that was added while the old one existed, and that still exists."""
    function, bracket, name = member.rpartition("(")
    prefix = f"{owner}#{function}{bracket}"
    newer = [
        key.removeprefix(prefix)
        for key, others in apis.matching(library, rf"{re.escape(prefix)}\w+").items()
        if not others[-1].until and spans[-1].start < others[-1].start <= spans[-1].end
    ]
    close = get_close_matches(name, newer, n=1, cutoff=0.7)
    return f"its successor, most likely `{close[0]}`" if close else ""
