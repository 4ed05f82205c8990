"""A class's member or a function's keyword that has gone, or has not yet come."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from envbuild import apis as history
from envbuild.apis import Span
from envbuild.explain.decide.bounds import Lack, bounded
from envbuild.explain.decide.guesses import by_name_alone, with_upheavals
from envbuild.explain.decide.names import ALIASES
from envbuild.explain.decide.outgrown import calling_library, either_way
from envbuild.explain.decide.python import other_python_has
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

# Each may cost a look through the whole table.
MOST_LOOKED_UP = 5
_CALLED_BY_TORCH = ("forward", "__call__")
_NOT_OF_A_LIBRARY = {"NoneType", "Namespace", "function", "module", *dir(builtins)}


def missing_members(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits[:MOST_LOOKED_UP]:
        owner, member = hit.values["module"].rpartition(".")[2], hit.values["name"]
        shown = f"{owner}.{member}"
        if of_python := other_python_has(f"{owner}#{member}", None, hit, situation):
            yield of_python
            continue
        if owner in _NOT_OF_A_LIBRARY:
            # A package was handed an older form of its data, such as a list for a cache.
            if owner != "NoneType" and _words(member) > 1 and (raised_in := _raised_in(hit)):
                yield _suspected(shown, raised_in[0], hit, situation)
            continue
        lacks = _lacks([owner], member, shown, hit, situation)
        dated = next(filter(None, (either_way(lack, situation, True) for lack in lacks)), None)
        if found := dated or _asked_by_library(rf"\w*#{re.escape(member)}", member, shown, hit, situation):
            yield found
        elif suspect := _library_behind(owner, hit):
            yield _suspected(shown, suspect, hit, situation)
        elif not hit.frames and hit is hits[0]:
            # Nothing shows that the class is the user's own.
            guess = by_name_alone(rf"\w+#{re.escape(member)}", hit, situation) if _words(member) > 1 else None
            yield guess or _suspected(shown, "", hit, situation)


def changed_keywords(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits[:MOST_LOOKED_UP]:
        *qualifiers, function = hit.values["module"].split(".")
        keyword, owners = hit.values["name"], qualifiers[-1:]
        if not owners:
            # Before Python 3.10 the message does not name the class, but the line that called it may.
            called = re.findall(r"\b([A-Z]\w+)\(", " ".join(frame.code for frame in hit.frames[-3:]))
            owners = called[::-1] if function == "__init__" else [""]
        shown = f"{'.'.join([*filter(None, owners[:1]), function])}({keyword}=)"
        lacks = _lacks(owners, f"{function}({keyword}", shown, hit, situation)
        if "required" in hit.text:
            found = next(filter(None, (_newly_required(lack, situation) for lack in lacks)), None)
        else:
            is_method = function != "__init__" and (
                any(owners) or function.startswith("_") or bool(hit.frames)
            )
            found = next(filter(None, (either_way(lack, situation, is_method) for lack in lacks)), None)
            if is_method and not found:
                found = _asked_by_library(rf"\w*#\w+\({re.escape(keyword)}", keyword, shown, hit, situation)
        if diagnosis := found or _between_packages(shown, hit):
            yield diagnosis
        elif function not in _CALLED_BY_TORCH or not hit.frames:
            is_nameless = not any(owners) and "required" not in hit.text and function not in _CALLED_BY_TORCH
            pattern = rf"\w*#{re.escape(f'{function}({keyword}')}"
            guess = by_name_alone(pattern, hit, situation) if is_nameless else None
            suspect = next(iter([*_called_modules(hit), *_raised_in(hit)]), "")
            yield guess or _suspected(shown, suspect, hit, situation)


def changed_arguments(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """The message counts the arguments and names none, so only the traceback tells anything."""
    hit = hits[0]
    function = hit.values["module"]
    suspects = [*_raised_in(hit), *filter(history.libraries().__contains__, _called_modules(hit))]
    if suspects or not hit.frames:
        yield _suspected(f"the arguments of {function}()", next(iter(suspects), ""), hit, situation)


def _asked_by_library(
    pattern: str, name: str, shown: str, hit: Hit, situation: Situation
) -> Diagnosis | None:
    """Dates a name by its first use in the library that asks for it, whichever class has it there."""
    library = calling_library(hit)
    rows = history.matching(library, pattern) if library and _words(name) > 1 else {}
    if not library or not rows:
        return None
    first = min((spans[0] for spans in rows.values()), key=lambda span: span.start)
    found = either_way(Lack(shown, library, [Span(first.since, None)], hit), situation, True)
    return replace(found, level="likely") if found else None


def _raised_in(hit: Hit) -> list[str]:
    """PyTorch's own frames pass every call and every look-up on to the user's model."""
    path = hit.frames[-1].installed_path if hit.frames else ""
    return hit.packages[:1] if path and not path.startswith("torch/nn/") else []


def _library_behind(owner: str, hit: Hit) -> str | None:
    """The package that raised the error, or the library with the class that this one is named after."""
    if raised_in := _raised_in(hit):
        return raised_in[0]
    endings = [owner[at:] for at, letter in enumerate(owner) if letter.isupper() and _words(owner[at:]) > 1]
    classes = f"(?:{'|'.join(map(re.escape, endings))})#"
    libraries = dict.fromkeys(history.libraries().values()) if endings else {}
    return next((library for library in libraries if history.matching(library, classes)), None)


def _suspected(shown: str, package: str, hit: Hit, situation: Situation) -> Diagnosis:
    """No release is known to differ in this name, so it is only a warning."""
    says = (
        f"The code and {package or 'what it calls'} disagree on {shown}. "
        "If it ran for its authors, it is for another release. If it is new, it may be a slip."
    )
    fix = "`envbuild init REPOSITORY` takes the versions of the code's day."
    if not situation.online.is_allowed:
        fix = f"With the whole traceback, `envbuild explain --online` looks for the releases that fit. {fix}"
    distribution = history.libraries().get(package, package)
    if distribution in history.libraries().values():
        fix = f"If the code is newer than it, upgrade {distribution}. {fix}"
    found = Diagnosis("dependency-drift" if hit.is_in_package else "api-removed", "possible", says, fix, hit)
    return with_upheavals(found, distribution, situation)


def _lacks(owners: list[str], member: str, shown: str, hit: Hit, situation: Situation) -> Iterator[Lack]:
    """The readings of a name that the table allows, the surest first, and then the index's."""
    tabled = history.libraries()
    modules = [*_called_modules(hit), *hit.packages]
    involved = list(dict.fromkeys(tabled[module] for module in modules if module in tabled))
    # The repository's own Trainer or Config is not a library's.
    is_own_call = bool(hit.frames) and not hit.is_in_package and f"self.{member}" in hit.frames[-1].code
    inherited = []
    for library in dict.fromkeys([*involved, *tabled.values()]):
        rows = history.matching(library, rf"\w*#{re.escape(member)}")
        is_involved = library in involved
        for owner in owners:
            spans = rows.get(f"{owner}#{member}", [])
            if spans and (is_involved or (_is_telling(owner, member, spans) and not is_own_call)):
                yield Lack(shown, library, spans, hit, _renamed(library, owner, member, spans))
        if rows and _may_inherit(library, owners, member, is_involved):
            inherited.append(Lack(shown, library, _of_the_base_class(list(rows.values())), hit))
    yield from inherited
    for package in [each for each in modules if each not in tabled][:1]:
        if distribution := installed_owner(package, situation):
            key = f"{next(iter(owners), '')}#{member}"
            yield Lack(shown, distribution, situation.online.spans(distribution, key), hit)


def _is_telling(owner: str, member: str, spans: list[Span]) -> bool:
    """Whether the names alone point to a library that the traceback does not show."""
    return _words(owner) > 1 or _words(member) > 2 or bool(owner and spans[-1].until)


def _may_inherit(library: str, owners: list[str], member: str, is_involved: bool) -> bool:
    """The table has a member under the class that defines it. A short name could be any class's."""
    if any(_words(owner) > 1 and history.spans_of(library, f"{owner}#") for owner in owners):
        return _words(member.removeprefix("__init__")) >= 2
    # Every model has these, and PyTorch's frames are in every model's traceback.
    if member.startswith(("forward(", "__call__(", "__init__(")):
        return False
    return _words(member) >= (3 if is_involved else 4)


def _of_the_base_class(by_class: list[list[Span]]) -> list[Span]:
    """That is most likely the class which had the member first. Others may keep a copy for longer."""
    return min(by_class, key=lambda spans: (spans[0].start, spans[-1].until is not None, spans[-1].end))


def _words(name: str) -> int:
    return len(re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+", name))


def _called_modules(hit: Hit) -> list[str]:
    """A call that fails has no frame of its own, but its line may start with the package's name."""
    function = re.escape(hit.values["module"].removesuffix(".__init__").rpartition(".")[2])
    called = re.findall(
        rf"(?<![\w.])([a-z]\w+)\.(?:[\w.]+\.)?{function}\(", hit.frames[-1].code if hit.frames else ""
    )
    return [ALIASES.get(name, name).partition(".")[0] for name in called if name != "self"]


def _renamed(library: str, owner: str, member: str, spans: list[Span]) -> str:
    """A like name that came while the old one was there, and has stayed."""
    function, bracket, name = member.rpartition("(")
    prefix = f"{owner}#{function}{bracket}"
    newer = [
        key.removeprefix(prefix)
        for key, each in history.matching(library, rf"{re.escape(prefix)}\w+").items()
        if not each[-1].until and spans[-1].start < each[-1].start <= spans[-1].end
    ]
    close = get_close_matches(name, newer, n=1, cutoff=0.7)
    return f"what took its place, most likely `{close[0]}`" if close else ""


def _newly_required(lack: Lack, situation: Situation) -> Diagnosis | None:
    since = lack.spans[-1].since if lack.spans else None
    found = bounded(replace(lack, spans=[Span(None, since)], replacement=""), situation) if since else None
    says = f"{lack.name} came with {lack.distribution} {since}, and the caller does not pass it."
    return replace(found, says=says) if found else None


def _between_packages(shown: str, hit: Hit) -> Diagnosis | None:
    """A wrong keyword in a call that an installed package makes is not the user's."""
    is_passed_on = hit.frames and re.search(r"\*\*|\*args", hit.frames[-1].code)
    if not hit.is_in_package or is_passed_on:
        return None
    says = f"{hit.packages[0]} calls {shown}, which the installed release of the other package does not take."
    fix = f"Upgrade {hit.packages[0]}, or take the versions of its day with `envbuild init REPOSITORY`."
    return Diagnosis("dependency-drift", "likely", says, fix, hit)
