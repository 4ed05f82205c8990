"""Diagnoses a class's member or a function's keyword that was removed, or has not been added yet."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from envbuild import apis
from envbuild.apis import Span
from envbuild.core.causes import Cause
from envbuild.explain.decide.bounds import Lack, bounded
from envbuild.explain.decide.guesses import by_name_alone, with_upheavals
from envbuild.explain.decide.names import ALIASES
from envbuild.explain.decide.python import other_python_has
from envbuild.explain.decide.subclasses import calling_library, too_old_or_too_new
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

# Each look-up may search all the tables.
MOST_LOOKED_UP = 5
_CALLED_BY_TORCH = ("forward", "__call__")
_NOT_OF_A_LIBRARY = {"NoneType", "Namespace", "function", "module", *dir(builtins)}


def missing_members(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits[:MOST_LOOKED_UP]:
        owner = hit.values["module"].rpartition(".")[2]
        member = hit.values["name"]
        if diagnosis := _missing_member(owner, member, hit, situation, may_guess=hit is hits[0]):
            yield replace(diagnosis, name=f"{owner}.{member}")


def _missing_member(
    owner: str, member: str, hit: Hit, situation: Situation, may_guess: bool
) -> Diagnosis | None:
    shown = f"{owner}.{member}"
    if of_python := other_python_has(f"{owner}#{member}", hit, situation):
        return of_python
    if owner in _NOT_OF_A_LIBRARY:
        # A package was handed an older form of its data, such as a list for a cache.
        suspect = _raised_in(hit) if owner != "NoneType" and _words(member) > 1 else ""
        return _suspected(shown, suspect, hit, situation) if suspect else None
    for lack in _lacks([owner], member, shown, hit, situation):
        if dated := too_old_or_too_new(lack, situation, may_be_subclass=True):
            return dated
    if dated := _asked_by_library(rf"\w*#{re.escape(member)}", member, shown, hit, situation):
        return dated
    if suspect := _raised_in(hit) or _library_with_similar_class(owner):
        return _suspected(shown, suspect, hit, situation)
    if hit.frames or not may_guess:
        return None
    # Without a traceback, nothing shows that the class is the user's own.
    guess = by_name_alone(rf"\w+#{re.escape(member)}", hit, situation) if _words(member) > 1 else None
    return guess or _suspected(shown, "", hit, situation)


def changed_keywords(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    return filter(None, (_changed_keyword(hit, situation) for hit in hits[:MOST_LOOKED_UP]))


def _changed_keyword(hit: Hit, situation: Situation) -> Diagnosis | None:
    *qualifiers, function = hit.values["module"].split(".")
    keyword = hit.values["name"]
    owners = qualifiers[-1:]
    if not owners:
        # Before Python 3.10 the message does not name the class, but the line that called it may.
        called = re.findall(r"\b([A-Z]\w+)\(", " ".join(frame.code for frame in hit.frames[-3:]))
        owners = called[::-1] if function == "__init__" else [""]
    shown = f"{'.'.join([*filter(None, owners[:1]), function])}({keyword}=)"
    is_required = "required" in hit.text
    is_method = function != "__init__" and (any(owners) or function.startswith("_") or bool(hit.frames))
    for lack in _lacks(owners, f"{function}({keyword}", shown, hit, situation):
        dated = (
            _newly_required(lack, situation)
            if is_required
            else too_old_or_too_new(lack, situation, is_method)
        )
        if dated:
            return dated
    pattern = rf"\w*#\w+\({re.escape(keyword)}"
    if (
        is_method
        and not is_required
        and (dated := _asked_by_library(pattern, keyword, shown, hit, situation))
    ):
        return dated
    # A wrong keyword is not the user's fault if an installed package passes it.
    if (caller := hit.raising_package) and not re.search(r"\*\*|\*args", hit.code):
        message = (
            f"{caller} calls {shown}, which the installed release of the called package does not accept."
        )
        return Diagnosis(
            "dependency-drift", "likely", message, f"Upgrade {caller}. {USE_INIT}", hit, name=shown
        )
    if function in _CALLED_BY_TORCH and hit.frames:
        return None
    may_guess = not (any(owners) or is_required or function in _CALLED_BY_TORCH)
    if may_guess and (guess := by_name_alone(rf"\w*#{re.escape(f'{function}({keyword}')}", hit, situation)):
        return replace(guess, name=shown)
    return _suspected(shown, next(iter(_called_modules(hit)), _raised_in(hit)), hit, situation)


def changed_arguments(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose a wrong number of arguments. The message names none of them, so only the traceback helps."""
    hit = hits[0]
    function = hit.values["module"]
    suspect = _raised_in(hit) or next((name for name in _called_modules(hit) if name in apis.libraries()), "")
    if suspect or not hit.frames:
        yield replace(_suspected(f"the arguments of {function}()", suspect, hit, situation), name=function)


def _asked_by_library(
    pattern: str, name: str, shown: str, hit: Hit, situation: Situation
) -> Diagnosis | None:
    """Date a name by its first appearance, in any class, in the library that asks for it."""
    library = calling_library(hit)
    rows = apis.matching(library, pattern) if library and _words(name) > 1 else {}
    if not library or not rows:
        return None
    first = min((spans[0] for spans in rows.values()), key=lambda span: span.start)
    dated = too_old_or_too_new(Lack(shown, library, [Span(first.since, None)], hit), situation, True)
    return replace(dated, level="likely") if dated else None


def _raised_in(hit: Hit) -> str:
    """Return the package that raised the error, except for torch.nn, which only forwards to the user's model."""
    return "" if hit.frames and hit.frames[-1].installed_path.startswith("torch/nn/") else hit.raising_package


def _library_with_similar_class(owner: str) -> str:
    """Return a library that has a class whose name this class's name ends with."""
    endings = (owner[start:] for start, letter in enumerate(owner) if letter.isupper())
    classes = "|".join(re.escape(ending) for ending in endings if _words(ending) > 1)
    libraries = dict.fromkeys(apis.libraries().values()) if classes else {}
    return next((library for library in libraries if apis.matching(library, f"(?:{classes})#")), "")


def _suspected(shown: str, package: str, hit: Hit, situation: Situation) -> Diagnosis:
    """Return a warning about a name in which no release is known to differ."""
    message = (
        f"The code and {package or 'the library that it calls'} disagree on {shown}. "
        "If the code ran for its authors, it was written for another release. If it is new, it may have a bug."
    )
    fix = USE_INIT
    if not situation.online.is_allowed:
        fix = f"Pass the complete traceback to `envbuild explain --online` to search the releases. {fix}"
    distribution = apis.libraries().get(package, package)
    if apis.has_table(distribution):
        fix = f"If the code is newer than the library, upgrade {distribution}. {fix}"
    cause: Cause = "dependency-drift" if hit.raising_package else "api-removed"
    diagnosis = Diagnosis(cause, "possible", message, fix, hit, name=shown, package=distribution)
    return with_upheavals(diagnosis, distribution, situation)


def _lacks(owners: list[str], member: str, shown: str, hit: Hit, situation: Situation) -> Iterator[Lack]:
    """Yield the name's possible histories from the tables, the surest first, and then from the index."""
    tabled = apis.libraries()
    modules = [*_called_modules(hit), *hit.packages]
    involved = list(dict.fromkeys(tabled[module] for module in modules if module in tabled))
    # The repository's own Trainer or Config is not a library's.
    is_own_call = not hit.raising_package and f"self.{member}" in hit.code
    inherited = []
    for library in dict.fromkeys([*involved, *tabled.values()]):
        rows = apis.matching(library, rf"\w*#{re.escape(member)}")
        is_involved = library in involved
        for owner in owners:
            spans = rows.get(f"{owner}#{member}", [])
            if spans and (is_involved or (_is_distinctive(owner, member, spans) and not is_own_call)):
                yield Lack(shown, library, spans, hit, _renamed(library, owner, member, spans))
        if rows and _may_inherit(library, owners, member, is_involved):
            inherited.append(Lack(shown, library, _of_the_base_class(list(rows.values())), hit))
    yield from inherited
    for package in [module for module in modules if module not in tabled][:1]:
        if distribution := installed_owner(package, situation):
            key = f"{next(iter(owners), '')}#{member}"
            yield Lack(shown, distribution, situation.online.spans(distribution, key), hit)


def _is_distinctive(owner: str, member: str, spans: list[Span]) -> bool:
    """Return whether the names alone point to a library that the traceback does not show."""
    return _words(owner) > 1 or _words(member) > 2 or bool(owner and spans[-1].until)


def _may_inherit(library: str, owners: list[str], member: str, is_involved: bool) -> bool:
    """Return whether the member may be inherited from the library. A short name could belong to any class."""
    if any(_words(owner) > 1 and apis.spans_of(library, f"{owner}#") for owner in owners):
        return _words(member.removeprefix("__init__")) >= 2
    # Every model has these, and PyTorch's frames are in every model's traceback.
    if member.startswith(("forward(", "__call__(", "__init__(")):
        return False
    return _words(member) >= (3 if is_involved else 4)


def _of_the_base_class(by_class: list[list[Span]]) -> list[Span]:
    """Return the spans of the class that had the member first. Other classes may keep a copy for longer."""
    return min(by_class, key=lambda spans: (spans[0].start, spans[-1].until is not None, spans[-1].end))


def _words(name: str) -> int:
    return len(re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+", name))


def _called_modules(hit: Hit) -> list[str]:
    """Return the modules named in the failing call, which has no frame of its own in the traceback."""
    function = re.escape(hit.values["module"].removesuffix(".__init__").rpartition(".")[2])
    called = re.findall(rf"(?<![\w.])([a-z]\w+)\.(?:[\w.]+\.)?{function}\(", hit.code)
    return [ALIASES.get(name, name).partition(".")[0] for name in called if name != "self"]


def _renamed(library: str, owner: str, member: str, spans: list[Span]) -> str:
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


def _newly_required(lack: Lack, situation: Situation) -> Diagnosis | None:
    since = lack.spans[-1].since if lack.spans else None
    dated = bounded(replace(lack, spans=[Span(None, since)], replacement=""), situation) if since else None
    message = f"{lack.name} was added in {lack.distribution} {since}, and the caller does not pass it."
    return replace(dated, message=message) if dated else None
