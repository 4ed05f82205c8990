"""Compares the losses of two environments that rehearse the same command from one seed."""

import math
from dataclasses import dataclass, replace

from envbuild.checks.rehearsal.judge import CHECK
from envbuild.checks.rehearsal.model import Rehearsal
from envbuild.core.findings import Finding, unknown
from envbuild.core.versions import v

# Releases sum in another order, and the difference grows with each step.
RELATIVE_TOLERANCE = 1e-3
# The package, the first release with the new default, and what changed. From each project's release notes.
_CHANGED_DEFAULTS = (
    ("torch", "1.7", "convolutions use TF32 on Ampere and later GPUs"),
    ("torch", "1.12", "matrix products no longer use TF32, which they did from 1.7 on"),
    ("torch", "2.0", "`zero_grad` sets gradients to None, so unused weights get no momentum or decay"),
    ("torchvision", "0.17", "`Resize` antialiases tensors"),
    ("jax", "0.5", "`jax_threefry_partitionable` is on, which changes all random numbers"),
    ("tensorflow", "2.4", "TF32 is used on Ampere and later GPUs"),
    ("tensorflow", "2.11", "the Keras optimizers are new implementations"),
    ("tensorflow", "2.16", "`tf.keras` is Keras 3"),
    ("numpy", "2.0", "Python numbers no longer raise the precision of float32 scalars"),
)
# gym 0.22 changed its generator. From 0.26 only `reset` seeds it, and uses up the first numbers in doing so.
_GYM_SEEDING_CHANGES = ("0.22", "0.26")


@dataclass(frozen=True)
class Comparison:
    other: Rehearsal
    # None if the runs cannot be compared.
    agrees: bool | None
    findings: list[Finding]


def with_gym_draws(rehearsal: Rehearsal, versions: dict[str, str]) -> Rehearsal:
    """Add gym's way of seeding to the fingerprints of the random numbers, since no hook can sample it."""
    if "gym" not in versions:
        return rehearsal
    changes = sum(v(versions["gym"]) >= v(release) for release in _GYM_SEEDING_CHANGES)
    return replace(rehearsal, draws={**rehearsal.draws, "gym": str(changes)})


def losses_agree(first: Rehearsal, second: Rehearsal) -> bool:
    pairs = zip(first.losses, second.losses, strict=False)
    return all(math.isclose(a, b, rel_tol=RELATIVE_TOLERANCE, abs_tol=1e-6) for a, b in pairs)


def compare(own: Rehearsal, other: Rehearsal, repeated: Rehearsal | None) -> Comparison:
    """`repeated` is a second run of `own`, which is needed only if the losses differ."""
    differing = [name for name, digest in own.draws.items() if other.draws.get(name, digest) != digest]
    if not (own.losses and other.losses):
        reason = f"no loss was seen with {'the other' if own.losses else 'this'} profile"
    elif losses_agree(own, other):
        return Comparison(other, True, [])
    elif differing:
        reason = f"the two releases of {' and '.join(differing)} draw other random numbers from the same seed"
    elif repeated and not losses_agree(own, repeated):
        reason = "the code gives other losses each time, even in one environment"
    else:
        message = f"From the same seed, the losses differ by more than {RELATIVE_TOLERANCE:.1%}."
        fix = "Review the profile's patches, and the defaults that changed between the two environments."
        return Comparison(other, False, [Finding("wrong-result", "error", message, fix, check=CHECK)])
    return Comparison(
        other,
        None,
        [replace(unknown("not-verified", f"The runs cannot be compared: {reason}.", ""), check=CHECK)],
    )


def changed_defaults(first: dict[str, str], second: dict[str, str]) -> list[Finding]:
    """Return a note for each default that alters results and differs between two locks' versions."""
    return [
        Finding("default-changed", "info", f"From {name} {release} on, {change}.", check=CHECK, package=name)
        for name, release, change in _CHANGED_DEFAULTS
        if name in first
        and name in second
        and (v(first[name]) < v(release)) != (v(second[name]) < v(release))
    ]
