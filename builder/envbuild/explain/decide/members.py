"""Diagnoses a class's member or a function's keyword that was removed, or has not been added yet."""

import builtins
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
    diagnose_missing_api,
    is_plausible,
    libraries_in,
    library_of,
)
from envbuild.explain.decide.calls import diagnose_call, is_hook
from envbuild.explain.decide.guesses import guess_from_name, with_breaking_releases
from envbuild.explain.decide.keywords import guess_from_keyword
from envbuild.explain.decide.names import ALIASES
from envbuild.explain.decide.python import diagnose_python_api
from envbuild.explain.decide.renames import renamed_keyword
from envbuild.explain.decide.spelling import count_words, misspelling
from envbuild.explain.decide.subclasses import too_old_or_too_new
from envbuild.explain.decide.suspects import is_suspect
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.owners import installed_owner
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

# Each look-up may search all the tables.
MOST_LOOKED_UP = 5
_CALLED_BY_TORCH = ("forward", "__call__")
# How people usually name their subclasses of a library's classes.
_SUBCLASS_NAMES = {
    "transformers": r"\wFor(?:CausalLM|MaskedLM|ConditionalGeneration|\w+Classification)$",
    "pytorch-lightning": r"Lightning|^Lit[A-Z]",
}
# Libraries have classes of these names, and so does much research code.
_COMMON_CLASSES = ("Attention", "Block", "Config", "Decoder", "Encoder", "Logger", "Mlp", "Trainer", "UNet")
_BUILT_IN_TYPES = {"NoneType", "Namespace", "function", "module", *dir(builtins)}


def missing_members(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits[:MOST_LOOKED_UP]:
        owner = hit.values["module"].rpartition(".")[2]
        member = hit.values["name"]
        if diagnosis := _missing_member(owner, member, hit, situation, may_guess=hit is hits[0]):
            yield replace(_with_doubt(diagnosis, owner, hit, situation), name=f"{owner}.{member}")


def _with_doubt(diagnosis: Diagnosis, owner: str, hit: Hit, situation: Situation) -> Diagnosis:
    """Make an error a warning if the class may be the user's own, and nothing shows that the library is in use."""
    is_shown = diagnosis.package in (*libraries_in(hit), *situation.locked)
    if diagnosis.level != "root" or owner not in _COMMON_CLASSES or is_shown:
        return diagnosis
    message = f"{owner} may belong to {diagnosis.package}. {diagnosis.message}"
    return replace(diagnosis, level="possible", message=message)


def _missing_member(
    owner: str, member: str, hit: Hit, situation: Situation, may_guess: bool
) -> Diagnosis | None:
    label = f"{owner}.{member}"
    if python_diagnosis := diagnose_python_api(f"{owner}#{member}", hit, situation):
        return python_diagnosis
    if owner in _BUILT_IN_TYPES:
        # A package got a built-in type where it now expects its own class, such as a list for a cache.
        suspect = _failing_package(hit) if owner != "NoneType" and count_words(member) > 1 else ""
        return _suspect_versions(label, suspect, hit, situation) if suspect else None
    for missing in _missing_apis([owner], member, label, hit, situation):
        if versioned := too_old_or_too_new(missing, situation, may_be_subclass=True):
            return versioned
    if versioned := _diagnose_use_by_library(rf"\w*#{re.escape(member)}", member, label, hit, situation):
        return versioned
    if guess := _guess_from_base_class(owner, member, hit, situation):
        return guess
    # The repository's own Trainer or Block is not a library's.
    is_own_class = not hit.calling_package and f"self.{member}" in hit.calling_code
    if may_guess and not is_own_class and (guess := _guess_from_class(owner, member, hit, situation)):
        return guess
    similar = _library_with_similar_class(owner)
    members = (key.partition("#")[2] for key in apis.matching(similar, r"\w+#\w+"))
    if similar and (misspelt := misspelling(member, similar, members, hit)):
        return misspelt
    if suspect := _failing_package(hit) or similar:
        return _suspect_versions(label, suspect, hit, situation)
    # With a traceback the class may be the user's own, so only a long name that is used from outside it counts.
    if not may_guess or (hit.frames and (count_words(member) < 3 or f"self.{member}" in hit.calling_code)):
        return None
    guess = guess_from_name(rf"\w+#{re.escape(member)}", hit, situation) if count_words(member) > 1 else None
    if guess or (hit.frames and not apis.spans_of("torch", f"{owner}#")):
        return guess
    return _suspect_versions(label, "", hit, situation)


def _guess_from_class(owner: str, member: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Diagnose a member of a class with a common name, such as GELU, if only one library has changed it."""
    libraries = (name for name in dict.fromkeys(apis.libraries().values()) if is_plausible(name, situation))
    pattern = re.escape(f"{owner}#{member}")
    rows = [(name, spans) for name in libraries for spans in apis.matching(name, pattern).values()]
    if len(rows) != 1:
        return None
    ((library, spans),) = rows
    missing = MissingApi(f"{owner}.{member}", library, spans, hit, _renamed(library, owner, member, spans))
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
    bases = [rf"Pre[Tt]rained{kind[0]}\w*", rf"\w*{kind[0]}(?:Base|Mixin)", *_endings(owner)]
    for library in dict.fromkeys([*libraries_in(hit), *apis.libraries().values()]):
        pattern = rf"(?:{'|'.join(bases)})#{re.escape(member)}"
        if is_plausible(library, situation) and (rows := apis.matching(library, pattern)):
            missing = MissingApi(f"{owner}.{member}", library, _base_class_spans(list(rows.values())), hit)
            if versioned := too_old_or_too_new(missing, situation, may_be_subclass=True):
                message = f"{owner} may be based on a class of {library}. {versioned.message}"
                return replace(versioned, level="possible", message=message)
    return None


def changed_keywords(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    for hit in hits[:MOST_LOOKED_UP]:
        # A decorator that binds the arguments itself does not name the function, but the calling line may.
        called = re.findall(rf"(\w+)\([^()]*\b{re.escape(hit.values['name'])}=", hit.calling_code)
        if "module" in hit.values or called:
            named = replace(hit, values={"module": "".join(called[:1])} | hit.values)
            diagnosis = _changed_keyword(named, situation)
        else:
            diagnosis = guess_from_name(rf"#\w+\({re.escape(hit.values['name'])}", hit, situation)
        owner = hit.values.get("module", "").removesuffix(".__init__")
        if diagnosis:
            # A Trainer that is given a library's own keyword is nearly always that library's.
            yield diagnosis if owner == "Trainer" else _with_doubt(diagnosis, owner, hit, situation)


def _changed_keyword(hit: Hit, situation: Situation) -> Diagnosis | None:
    owners, function = _callee(hit)
    keyword = hit.values["name"]
    label = f"{'.'.join([*filter(None, owners[:1]), function])}({keyword}=)"
    is_required = "required" in hit.text
    is_method = function != "__init__" and (any(owners) or function.startswith("_") or bool(hit.frames))
    if not is_required and (renamed := renamed_keyword(owners, function, keyword, label, hit, situation)):
        return renamed
    by_history = diagnose_call(next(iter(owners), ""), function, hit, situation)
    # The tables of names cover more libraries, but only the table of parameters can diagnose these cases.
    if by_history:
        is_foreign = any(owners) and not by_history.name.startswith(f"{owners[0]}.")
        if is_required or is_foreign or (is_hook(by_history.name) and not hit.frames):
            return replace(by_history, name=label)
    for missing in _missing_apis(owners, f"{function}({keyword}", label, hit, situation):
        versioned = (
            _newly_required(missing, situation)
            if is_required
            else too_old_or_too_new(missing, situation, is_method)
        )
        if versioned:
            return versioned
    if by_history:
        return replace(by_history, name=label)
    pattern = rf"\w*#\w+\({re.escape(keyword)}"
    if (
        is_method
        and not is_required
        and (versioned := _diagnose_use_by_library(pattern, keyword, label, hit, situation))
    ):
        return versioned
    guess = None if is_required else guess_from_keyword(function, keyword, label, hit, situation)
    if guess and guess.level == "likely":
        return guess
    # A wrong keyword is not the user's fault if an installed package passes it.
    if (caller := hit.calling_package) and "**" not in hit.calling_code:
        message = (
            f"{caller} calls {label}, which the installed release of the called package does not accept."
        )
        return Diagnosis(
            "dependency-drift", "likely", message, f"Upgrade {caller}. {USE_INIT}", hit, name=label
        )
    if function in _CALLED_BY_TORCH and hit.frames:
        return guess
    library = _library_with_similar_class(owners[0]) if owners else ""
    if library and (misspelt := misspelling(keyword, library, (), hit)):
        return misspelt
    may_guess = not (any(owners) or is_required or function in _CALLED_BY_TORCH)
    if may_guess and (
        by_name := guess_from_name(rf"\w*#{re.escape(f'{function}({keyword}')}", hit, situation)
    ):
        return replace(by_name, name=label)
    # A factory such as timm's passes its keywords through the user's code.
    passing = [package for package in hit.packages if is_suspect(apis.libraries().get(package, package))]
    suspects = [*_called_modules(hit), _failing_package(hit), *passing]
    return guess or _suspect_versions(label, next(filter(None, suspects), ""), hit, situation)


def _callee(hit: Hit) -> tuple[list[str], str]:
    """Return the classes that the failing function may belong to, and its name."""
    *qualifiers, function = hit.values["module"].split(".")
    if qualifiers:
        return qualifiers[-1:], function
    # Before Python 3.10 the message does not name the class, but the line that called it may.
    called = re.findall(r"\b([A-Z]\w+)\(", " ".join(frame.code for frame in hit.frames[-3:]))
    return called[::-1] if function in ("__init__", "__new__") else [""], function


def changed_arguments(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose a wrong number of arguments."""
    hit = hits[0]
    owners, name = _callee(hit)
    if versioned := diagnose_call(next(iter(owners), ""), name, hit, situation):
        yield versioned
        return
    function = hit.values["module"]
    suspect = _failing_package(hit) or next(
        (name for name in _called_modules(hit) if name in apis.libraries()), ""
    )
    if suspect or not hit.frames:
        yield replace(
            _suspect_versions(f"the arguments of {function}()", suspect, hit, situation), name=function
        )


def _diagnose_use_by_library(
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


def _failing_package(hit: Hit) -> str:
    """Return the package that made the failing call. torch.nn only ever calls the user's model."""
    return "" if hit.caller and hit.caller.installed_path.startswith("torch/nn/") else hit.calling_package


def _endings(owner: str) -> list[str]:
    """Return the suffixes of a class's name that start a word: MyBertModel, BertModel and Model."""
    return [owner[start:] for start, letter in enumerate(owner) if letter.isupper()]


def _library_with_similar_class(owner: str) -> str:
    """Return a library that has a class whose name this class's name ends with, or whose subclasses are so named."""
    classes = "|".join(ending for ending in _endings(owner) if count_words(ending) > 1)
    libraries = dict.fromkeys(apis.libraries().values()) if classes else {}
    tabled = (library for library in libraries if apis.matching(library, f"(?:{classes})#"))
    by_habit = (library for library, name in _SUBCLASS_NAMES.items() if re.search(name, owner))
    return next(tabled, "") or next(by_habit, "")


def _suspect_versions(label: str, package: str, hit: Hit, situation: Situation) -> Diagnosis:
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


def _missing_apis(
    owners: list[str], member: str, label: str, hit: Hit, situation: Situation
) -> Iterator[MissingApi]:
    """Yield each library that the member may come from: the most certain first, and those found online last."""
    tabled = apis.libraries()
    modules = [*_called_modules(hit), *hit.packages]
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
                yield MissingApi(label, library, spans, hit, _renamed(library, owner, member, spans))
        if rows and _may_inherit(library, owners, member, is_involved):
            inherited.append(MissingApi(label, library, _base_class_spans(list(rows.values())), hit))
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


def _base_class_spans(by_class: list[list[Span]]) -> list[Span]:
    """Return the spans of the class that had the member first. Other classes may keep a copy for longer."""
    base = min(by_class, key=lambda spans: (spans[0].start, spans[-1].until is not None, spans[-1].end))
    # A member that appears in another class just as it leaves this one has only moved.
    while heirs := [spans for spans in by_class if base[-1].until and spans[0].since == base[-1].until]:
        base = apis.joined([*base, *max(heirs, key=lambda spans: spans[-1].end)])
    return base


def _called_modules(hit: Hit) -> list[str]:
    """Return the modules named in the failing call, which has no frame of its own in the traceback."""
    function = re.escape(hit.values["module"].removesuffix(".__init__").rpartition(".")[2])
    called = re.findall(rf"(?<![\w.])([a-z]\w+)\.(?:[\w.]+\.)?{function}\(", hit.calling_code)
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


def _newly_required(missing: MissingApi, situation: Situation) -> Diagnosis | None:
    since = missing.spans[-1].since if missing.spans else None
    versioned = (
        diagnose_missing_api(replace(missing, spans=[Span(None, since)], replacement=""), situation)
        if since
        else None
    )
    message = f"{missing.name} was added in {missing.distribution} {since}, and the caller does not pass it."
    return replace(versioned, message=message) if versioned else None
