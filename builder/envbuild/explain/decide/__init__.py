"""Maps the `decide` field of a signature to the function that diagnoses its message.

Such a function (a decider) is needed where the cause depends on a name in the message, the traceback or the machine.
"""

from collections.abc import Callable, Iterable

from envbuild.explain.decide import (
    arguments,
    compiled,
    gym,
    installers,
    kernels,
    libraries,
    members,
    models,
    names,
    own_code,
    properties,
    python,
    sources,
    system,
)
from envbuild.explain.decide.exceptions import diagnose_unknown_exception
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

__all__ = ["GENERAL", "decide", "diagnose_unknown_exception"]

Decider = Callable[[Signature, list[Hit], Situation], Iterable[Diagnosis]]

# These handle a class of messages, such as any missing attribute. They skip lines that a specific signature matches.
GENERAL: dict[str | None, Decider] = {
    "names": names.missing_names,
    "members": members.missing_members,
    "keywords": arguments.changed_keywords,
    "arguments": arguments.changed_arguments,
    "headers": libraries.missing_headers,
    "programs": libraries.missing_programs,
    "libraries": libraries.missing_libraries,
    "undeclared": sources.undeclared_names,
    "linker": sources.unlinked_libraries,
    "syntax": python.newer_syntax,
    "ordinary": own_code.ordinary_error,
    "data": own_code.missing_data,
    "fallback": lambda signature, hits, situation: [from_signature(signature, hits, situation)],
}
_SPECIFIC: dict[str | None, Decider] = {
    None: GENERAL["fallback"],
    "kernels": kernels.no_code_for_gpu,
    "architecture": kernels.unknown_architecture,
    "cublas": kernels.division_in_cublas,
    "property": properties.read_only,
    "anywhere": GENERAL["fallback"],
    "misuse": own_code.misuse,
    "shapes": own_code.shape_mismatch,
    "old-gym": gym.old_interface,
    "new-gym": gym.new_interface,
    "reset": gym.pair_from_reset,
    "rebuild": compiled.needs_rebuild,
    "glibc": system.old_glibc,
    "display": system.no_display,
    "cmake": sources.missing_for_cmake,
}
# These start from the signature's own diagnosis, and improve it from the first hit.
_REFINERS: dict[str | None, Callable[[Diagnosis, Hit, Situation], Diagnosis]] = {
    "jaxlib": installers.matching_jaxlib,
    "metadata": installers.missing_distribution,
    "unavailable": installers.unavailable,
    "requirement": installers.stated_requirement,
    "python": installers.suggest_supported_python,
    "symbol": compiled.undefined_symbol,
    "numpy": compiled.for_a_newer_numpy,
    "targets": kernels.no_targets,
    "model": models.unknown_model,
    "registered": models.registered_twice,
    "timm": models.unknown_to_timm,
}


def decide(signature: Signature, hits: list[Hit], situation: Situation) -> Iterable[Diagnosis]:
    if refine := _REFINERS.get(signature.decide):
        return [refine(from_signature(signature, hits, situation), hits[0], situation)]
    return (GENERAL | _SPECIFIC)[signature.decide](signature, hits, situation)
