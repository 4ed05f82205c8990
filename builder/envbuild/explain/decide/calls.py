"""Diagnoses a TypeError about a call's arguments, by finding the release that changed the function's parameters.

The message is the same whether the code calls the library or the library calls the code's override. The two need
opposite bounds: releases that accept the call, or releases whose own method looks like the override.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from envbuild.apis import Span, joined
from envbuild.apis.parameters import History, Parameters, histories
from envbuild.explain.decide.bounds import bound_for, calling_library, is_plausible
from envbuild.explain.decide.spelling import count_words
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation

# Too many classes have these for the name alone to tell anything.
_COMMON_METHODS = ("__init__", "__new__", "__call__", "forward", "call", "step", "update")
_HOOK = re.compile(
    r"(?:^Trainer|Callback|Hooks|LightningModule)\.(?!__|(?:fit|train|evaluate|predict|test)$)|\._[a-z]"
)
_TOO_MANY = re.compile(r"takes (?:from (\d+) to )?(\d+) positional arguments? but (\d+)")
_MISSING = re.compile(r"missing (?:\d+ required [\w-]+ arguments?|a required argument): ['\"]?(\w+)")
_UNEXPECTED = re.compile(r"unexpected keyword argument ['\"]?(\w+)")


@dataclass(frozen=True)
class FailedCall:
    """A call that raised TypeError, with tests for the parameter lists that would reject or accept it."""

    function: str
    # The class that defines the failing method. Python names it from 3.10 on.
    owner: str
    # These tell whether a list of parameters could be the failing function's, and whether it accepts the call.
    rejects: Callable[[Parameters], bool]
    accepts: Callable[[Parameters], bool]
    # The parameter that the message names, if any.
    keyword: str = ""


def diagnose_call(owner: str, function: str, hit: Hit, situation: Situation) -> Diagnosis | None:
    """Return the most likely diagnosis. If a second library has such a function too, add its bound."""
    candidates = [history for history in histories(function) if is_plausible(history.distribution, situation)]
    diagnoses: dict[str, Diagnosis] = {}
    for history in sorted(candidates, key=lambda history: _rank(history, owner, function, hit)):
        call = _parse_failed_call(owner, function, history, hit, situation)
        if call is None or not _may_be_same_function(history, call, hit):
            continue
        is_wanted = not diagnoses or (history.owner and owner.endswith(history.owner))
        if is_wanted and (diagnosis := _diagnose_from_history(history, call, hit, situation)):
            diagnoses.setdefault(history.distribution, diagnosis)
    if not diagnoses:
        return None
    first, *others = diagnoses.values()
    return replace(first, remedies=(*first.remedies, *(other.remedies[0] for other in others[:1])))


def is_hook(name: str) -> bool:
    """Tell whether a library's method, as `Class.method`, is one that code overrides more often than it calls."""
    return bool(_HOOK.search(name))


def _parse_failed_call(
    owner: str, function: str, history: History, hit: Hit, situation: Situation
) -> FailedCall | None:
    text = " ".join(f"{hit.text}{hit.after[:120]}".split())
    if unexpected := _UNEXPECTED.search(text):
        keyword = unexpected[1]
        return FailedCall(
            function, owner, lambda taken: not taken.has(keyword), lambda taken: taken.has(keyword), keyword
        )
    if missing := _MISSING.search(text):
        name = missing[1]

        newest = history.stages[-1][1].positional

        def needs(taken: Parameters) -> bool:
            # An override's last parameter is also left without a value when an earlier one is dropped.
            was_later = name in newest and name in taken.positional[newest.index(name) + 1 :]
            # Lightning renames a hook's parameter to `unused` while it still passes it to older overrides.
            return name in taken.required or was_later or taken.has("unused")

        is_known = any(taken.has(name) for _, taken in history.stages)
        return FailedCall(function, owner, needs, lambda taken: not needs(taken), name) if is_known else None
    if counts := _TOO_MANY.search(text):
        fewest, most, passed = (int(count or counts[2]) for count in counts.groups())
    elif "too many positional" in text and (version := situation.version_of(history.distribution)):
        # envbuild's own scan of the code reports this in the words of `inspect`, which gives no counts.
        fewest = most = next((len(taken.positional) for span, taken in history.stages if version in span), 0)
        passed = most + 1
    else:
        return None
    return FailedCall(
        function,
        owner,
        lambda taken: fewest <= len(taken.positional) <= most and not taken.takes(passed),
        lambda taken: taken.takes(passed),
    )


def _rank(history: History, owner: str, function: str, hit: Hit) -> tuple[object, ...]:
    """Sort the library that made the call first, then by the class's name, and then base classes."""
    first = history.stages[0][0]
    last = history.stages[-1][0]
    is_caller = history.distribution == calling_library(hit)
    is_base = bool(history.owner) and owner.endswith(history.owner)
    is_extended = is_hook(f"{history.owner}.{function}") and count_words(history.owner) == 1
    return not is_caller, history.owner != owner, not is_base, not is_extended, bool(last.until), first.start


def _may_be_same_function(history: History, call: FailedCall, hit: Hit) -> bool:
    """Tell whether the history may be that of the failing function, and not of another with the same name."""
    function = call.function
    is_caller = history.distribution == calling_library(hit)
    is_base = bool(history.owner) and call.owner.endswith(history.owner)
    if function in _COMMON_METHODS:
        if call.owner:
            return call.owner == history.owner or (is_base and count_words(history.owner) > 2)
        # Of all models' layers, it is Llama's that research code copies and replaces.
        is_copied = history.owner.startswith("Llama") and count_words(call.keyword) > 1
        return is_copied and function == "forward" and (is_caller or not hit.frames)
    if call.owner and not history.owner:
        return False
    if is_caller or f"{history.distribution}." in hit.calling_code:
        return True
    if count_words(function) > 1 or function.startswith("_"):
        return True
    return not hit.frames and (is_base or not history.owner)


def _diagnose_from_history(
    history: History, call: FailedCall, hit: Hit, situation: Situation
) -> Diagnosis | None:
    library = history.distribution
    stages = [(span, taken) for span, taken in history.stages if not taken.is_read_only]
    refusing = joined(span for span, taken in stages if call.rejects(taken))
    accepting = joined(span for span, taken in stages if call.accepts(taken))
    if not (refusing and accepting):
        return None
    is_override = _is_override(history, call, refusing, accepting, hit, situation)
    if is_override is None:
        return None
    wanted, failing = (refusing, accepting) if is_override else (accepting, refusing)
    installed = situation.version_of(library) or failing[-1].start
    earlier = [span for span in wanted if span.end <= installed]
    later = [span for span in wanted if span.start > installed]
    release = str(earlier[-1].until if earlier else later[0].since)
    change = _change(history, release)
    label = ".".join(filter(None, [history.owner, call.function]))
    culprit = "override" if is_override else "call"
    message = (
        f"{library} {release} changed the parameters of {label}(). "
        f"The {culprit} was written for {'an older' if earlier else 'a newer'} release."
    )
    fix = f"Or change the {culprit} to match: {change}." if earlier and change else ""
    is_shown = library == calling_library(hit) or (
        library in situation.locked and history.owner == call.owner
    )
    return Diagnosis(
        "dependency-drift" if is_override or not earlier or hit.calling_package else "api-removed",
        "root" if is_shown else "possible",
        message,
        fix,
        hit,
        (bound_for(library, Span(None, release) if earlier else later[0], hit, situation),),
        f"{'Downgrade' if earlier else 'Upgrade'} {library}:",
        name=label,
        package=library,
    )


def _is_override(
    history: History,
    call: FailedCall,
    refusing: list[Span],
    accepting: list[Span],
    hit: Hit,
    situation: Situation,
) -> bool | None:
    """Tell whether the failing function overrides the library's. None means that the history does not fit."""
    is_foreign = call.owner not in ("", history.owner)
    if installed := situation.version_of(history.distribution):
        if any(installed in span for span in accepting):
            return True if history.owner else None
        return False if any(installed in span for span in refusing) and not is_foreign else None
    if not history.owner:
        return False
    if is_foreign or history.distribution == calling_library(hit):
        return True
    if hit.frames or count_words(call.owner) > 1:
        return False
    # The user's subclass may have the same name as the library's class. Assume that the code is the older one.
    return accepting[-1].end > refusing[-1].end


def _change(history: History, release: str) -> str:
    """Describe which parameters a release added and removed."""
    before = next((taken for span, taken in history.stages if span.until == release), Parameters(()))
    after = next((taken for span, taken in history.stages if span.since == release), Parameters(()))
    if not (before.words and after.words):
        return ""
    changes = {
        "added": [name for name in after.names if not before.has(name)],
        "removed": [name for name in before.names if not after.has(name)],
        "taken by keyword only": [
            name for name in before.positional if after.has(name) and name not in after.positional
        ],
    }
    return "; ".join(
        f"{', '.join(f'`{name}`' for name in names[:3])} {'is' if len(names) == 1 else 'are'} {how}"
        for how, names in changes.items()
        if names
    )
