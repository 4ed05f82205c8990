"""Diagnoses a call with a keyword or a number of arguments that the function does not take."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild import apis
from envbuild.apis import Span
from envbuild.explain.decide.bounds import (
    MissingApi,
    diagnose_missing_api,
)
from envbuild.explain.decide.calls import diagnose_call, is_hook
from envbuild.explain.decide.guesses import guess_from_name
from envbuild.explain.decide.keywords import guess_from_keyword
from envbuild.explain.decide.member_lookup import (
    MOST_LOOKED_UP,
    called_modules,
    diagnose_use_by_library,
    failing_package,
    library_with_similar_class,
    missing_apis,
    suspect_versions,
    with_doubt,
)
from envbuild.explain.decide.renames import renamed_keyword
from envbuild.explain.decide.spelling import misspelling
from envbuild.explain.decide.subclasses import too_old_or_too_new
from envbuild.explain.decide.suspects import is_suspect
from envbuild.explain.diagnosis import USE_INIT, Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

_CALLED_BY_TORCH = ("forward", "__call__")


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
            yield diagnosis if owner == "Trainer" else with_doubt(diagnosis, owner, hit, situation)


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
    for missing in missing_apis(owners, f"{function}({keyword}", label, hit, situation):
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
        and (versioned := diagnose_use_by_library(pattern, keyword, label, hit, situation))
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
    library = library_with_similar_class(owners[0]) if owners else ""
    if library and (misspelt := misspelling(keyword, library, (), hit)):
        return misspelt
    may_guess = not (any(owners) or is_required or function in _CALLED_BY_TORCH)
    if may_guess and (
        by_name := guess_from_name(rf"\w*#{re.escape(f'{function}({keyword}')}", hit, situation)
    ):
        return replace(by_name, name=label)
    # A factory such as timm's passes its keywords through the user's code.
    passing = [package for package in hit.packages if is_suspect(apis.libraries().get(package, package))]
    suspects = [*called_modules(hit), failing_package(hit), *passing]
    return guess or suspect_versions(label, next(filter(None, suspects), ""), hit, situation)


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
    suspect = failing_package(hit) or next(
        (name for name in called_modules(hit) if name in apis.libraries()), ""
    )
    if suspect or not hit.frames:
        yield replace(
            suspect_versions(f"the arguments of {function}()", suspect, hit, situation), name=function
        )


def _newly_required(missing: MissingApi, situation: Situation) -> Diagnosis | None:
    since = missing.spans[-1].since if missing.spans else None
    versioned = (
        diagnose_missing_api(replace(missing, spans=[Span(None, since)], replacement=""), situation)
        if since
        else None
    )
    message = f"{missing.name} was added in {missing.distribution} {since}, and the caller does not pass it."
    return replace(versioned, message=message) if versioned else None
