"""Guesses which library an unexpected keyword argument belongs to, when the function's name does not show it.

Libraries pass their keywords on to the user's code. `timm.create_model`, for example, passes `pretrained_cfg` to the
user's model class, so the TypeError names that class although it is timm that changed.
"""

import re
from dataclasses import replace

from envbuild import apis
from envbuild.apis import Span
from envbuild.apis.parameters import releases_with_keyword
from envbuild.explain.decide.bounds import (
    MissingApi,
    bound_for,
    calling_library,
    diagnose_missing_api,
    is_plausible,
    libraries_in,
)
from envbuild.explain.decide.spelling import count_words
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation

_ANY_FUNCTION = r"\w+"


def guess_from_keyword(
    function: str, keyword: str, label: str, hit: Hit, situation: Situation
) -> Diagnosis | None:
    """Return a bound on the one library that has this keyword, if only some of its releases do."""
    candidates = _candidates(re.escape(function), keyword, hit, situation)
    # A single word, such as `scale`, means different things in different functions.
    if not candidates and count_words(keyword) > 1:
        candidates = _candidates(_ANY_FUNCTION, keyword, hit, situation)
    if len(candidates) != 1:
        return None
    ((library, spans),) = candidates.items()
    if function == "__init__":
        # A factory function may have passed the keyword to constructors before the library's own classes took it.
        spans = _candidates(_ANY_FUNCTION, keyword, hit, situation).get(library, spans)
    span = Span(spans[0].since, spans[-1].until)
    installed = situation.version_of(library)
    is_passed_by_library = library == calling_library(hit)
    # The user's code only passes the keyword on if the calling line does not spell it out.
    is_written_by_user = bool(hit.frames) and not is_passed_by_library and f"{keyword}=" in hit.calling_code
    has_keyword = installed in span if installed else is_passed_by_library or not span.until
    if has_keyword and span.since and not is_written_by_user:
        return Diagnosis(
            "dependency-drift",
            "likely" if is_passed_by_library else "possible",
            f"{library} passes `{keyword}` from {span.since} on, and {function}() does not accept it. "
            "Most likely that function was written for an older release.",
            f"Or add `{keyword}` or `**kwargs` to the parameters of {function}()."
            + (
                ""
                if installed or is_passed_by_library
                else f" If {library} is older than that, upgrade it instead."
            ),
            hit,
            (bound_for(library, Span(None, span.since), hit, situation),),
            f"Downgrade {library}:",
            name=label,
            package=library,
        )
    if is_passed_by_library or (count_words(keyword) == 1 and not span.until):
        return None
    diagnosis = diagnose_missing_api(MissingApi(f"The keyword `{keyword}`", library, [span], hit), situation)
    if diagnosis is None:
        return None
    message = f"{function}() may belong to {library}. {diagnosis.message}"
    return replace(diagnosis, level="possible", message=message, name=label)


def _candidates(function_pattern: str, keyword: str, hit: Hit, situation: Situation) -> dict[str, list[Span]]:
    """Return the releases with the keyword for each library. Libraries in the traceback rule out the others."""
    releases = releases_with_keyword(function_pattern, keyword)
    for library in dict.fromkeys(apis.libraries().values()):
        for spans in apis.matching(library, rf"\w*#{function_pattern}\({re.escape(keyword)}").values():
            releases[library] = apis.joined([*releases.get(library, []), *spans])
    plausible = {library: spans for library, spans in releases.items() if is_plausible(library, situation)}
    # PyTorch is in the traceback of every model.
    involved = [library for library in libraries_in(hit) if library in plausible and library != "torch"]
    return {library: plausible[library] for library in involved[:1] or plausible}
