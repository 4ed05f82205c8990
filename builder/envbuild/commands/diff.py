"""`diff`: what a profile, a lock or an image holds, in a form in which any two can be compared."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from envbuild.core.errors import InputError
from envbuild.engine.protocols import LOCK_LABEL
from envbuild.engine.tools import Tools
from envbuild.environment.locking import LockPolicy, update_lock
from envbuild.environment.project import Project
from envbuild.environment.variant import Variant
from envbuild.images.obtain import PROFILE_LABEL, SOURCE_LABEL, portable_profile, source_digest
from envbuild.lock.changes import Change, changes_between, versions_in
from envbuild.lock.model import Lock
from envbuild.lock.store import read_lock
from envbuild.profile.load import LOCK_SUFFIX, names_profile

# The keys that change an image and leave no trace in its lock.
_UNLOCKED = ("patches", "setup", "command")


@dataclass(frozen=True)
class _Contents:
    versions: dict[str, str]
    # None for what a lock, or an image of an earlier release, does not tell.
    stated: dict[str, str] | None = None
    source: dict[str, str] | None = None


def compare(first: str, second: str, variant: Variant, tools: Tools) -> list[Change]:
    a, b = (_contents(reference, variant, tools) for reference in (first, second))
    changes = changes_between(a.versions, b.versions)
    for before, after in ((a.stated, b.stated), (a.source, b.source)):
        if before is not None and after is not None:
            changes += changes_between(before, after)
    return changes


def _contents(reference: str, variant: Variant, tools: Tools) -> _Contents:
    is_named = names_profile(reference) or Path(f"{reference}.yaml").is_file()
    if is_named and not reference.endswith(LOCK_SUFFIX):
        environment = update_lock(
            Project.named(reference, variant), tools, LockPolicy(writes=False)
        ).environment
        stated = _stated(portable_profile(environment.profile))
        return _Contents(versions_in(environment.lock), stated, _source(source_digest(environment)))
    # Any other file is a lock, such as the pipe of `<(git show HEAD:envbuild.lock.yaml)`.
    if not reference.endswith(".sif") and (lock := read_lock(Path(reference))):
        return _Contents(versions_in(lock))
    image = None if reference.endswith(LOCK_SUFFIX) else tools.engine.images.find(reference)
    if image is None:
        raise InputError(
            f"no profile, lock or image here is named '{reference}'", "Check the name, or pull it."
        )
    try:
        lock = Lock.model_validate_json(image.labels[LOCK_LABEL])
    except (KeyError, ValidationError) as error:
        fix = "Only the images that `envbuild build` makes can be compared."
        raise InputError(f"{reference} holds no lock that this envbuild reads", fix) from error
    source = _source(image.labels[SOURCE_LABEL]) if SOURCE_LABEL in image.labels else None
    return _Contents(versions_in(lock), _stated(image.labels.get(PROFILE_LABEL, "{}")), source)


def _stated(portable: str) -> dict[str, str]:
    profile = json.loads(portable)
    found = {f"profile:{key}": json.dumps(profile[key]) for key in _UNLOCKED if key in profile}
    found |= {f"env:{name}": value for name, value in profile.get("env", {}).items()}
    return found | {
        f"apt:{name}": version or "any"
        for name, _, version in (each.partition("=") for each in profile.get("apt", []))
    }


def _source(digest: str) -> dict[str, str]:
    return {"source:local files": digest} if digest else {}
