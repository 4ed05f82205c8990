"""Compares the contents of any two profiles, locks or images."""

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
from envbuild.images.labels import PROFILE_LABEL, SOURCE_LABEL, portable_lock, portable_profile, source_digest
from envbuild.lock.changes import Change, changes_between, versions_in
from envbuild.lock.model import Lock
from envbuild.lock.store import read_lock
from envbuild.profile.load import LOCK_SUFFIX, names_profile, profile_file

# These keys change an image, but are not recorded in its lock.
_UNLOCKED = ("patches", "setup", "command")


@dataclass(frozen=True)
class _Contents:
    versions: dict[str, str]
    # None if unknown, as it is for a lock or for an image from an earlier release of envbuild.
    profile_keys: dict[str, str] | None = None
    source: dict[str, str] | None = None


def compare(first: str, second: str, variant: Variant, tools: Tools) -> list[Change]:
    old = _contents(first, variant, tools)
    new = _contents(second, variant, tools)
    changes = changes_between(old.versions, new.versions)
    for before, after in ((old.profile_keys, new.profile_keys), (old.source, new.source)):
        if before is not None and after is not None:
            changes += changes_between(before, after)
    return changes


def _contents(reference: str, variant: Variant, tools: Tools) -> _Contents:
    is_profile = names_profile(reference) or profile_file(reference) not in (None, Path(reference))
    if (is_profile or Path(reference).is_dir()) and not reference.endswith(LOCK_SUFFIX):
        project = Project.named(reference, variant)
        environment = update_lock(project, tools, LockPolicy(writes=False)).environment
        profile_keys = _profile_keys(portable_profile(environment.profile))
        return _Contents(
            _portable_versions(environment.lock), profile_keys, _source(source_digest(environment))
        )
    # Any other file is a lock, such as the pipe of `<(git show HEAD:envbuild.lock.yaml)`.
    if not reference.endswith(".sif") and (lock := read_lock(Path(reference))):
        return _Contents(_portable_versions(lock))
    image = None if reference.endswith(LOCK_SUFFIX) else tools.engine.images.find(reference)
    if image is None:
        fix = "Check the name. If it is an image, pull it first."
        raise InputError(f"there is no profile, lock or local image named '{reference}'", fix)
    try:
        lock = Lock.model_validate_json(image.labels[LOCK_LABEL])
    except (KeyError, ValidationError) as error:
        fix = "Only the images that `envbuild build` makes can be compared."
        raise InputError(f"{reference} has no lock that this version of envbuild can read", fix) from error
    source = _source(image.labels[SOURCE_LABEL]) if SOURCE_LABEL in image.labels else None
    return _Contents(_portable_versions(lock), _profile_keys(image.labels.get(PROFILE_LABEL, "{}")), source)


def _portable_versions(lock: Lock) -> dict[str, str]:
    """Return the versions as an image's label has them, so that a local repository has one name on both sides."""
    return versions_in(Lock.model_validate_json(portable_lock(lock)))


def _profile_keys(portable: str) -> dict[str, str]:
    profile = json.loads(portable)
    keys = {f"profile:{key}": json.dumps(profile[key]) for key in _UNLOCKED if key in profile}
    keys |= {f"env:{name}": value for name, value in profile.get("env", {}).items()}
    apt_packages = (spec.partition("=") for spec in profile.get("apt", []))
    return keys | {f"apt:{name}": version or "any" for name, _, version in apt_packages}


def _source(digest: str) -> dict[str, str]:
    return {"source:local files": digest} if digest else {}
