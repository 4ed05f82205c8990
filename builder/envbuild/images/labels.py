"""The image labels that record an image's contents and the origin of its code."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from envbuild.engine.protocols import LOCK_LABEL
from envbuild.environment.model import Environment
from envbuild.lock.git import working_tree
from envbuild.lock.model import Checkout, Lock
from envbuild.machine.settings import Settings
from envbuild.profile.schema import Profile, Source
from envbuild.render.context import Context
from envbuild.source import repository
from envbuild.source.entries import Entry, File, Folder, children

PROFILE_LABEL = "envbuild.profile"
SOURCE_LABEL = "envbuild.source"
TITLE_LABEL = "org.opencontainers.image.title"
URL_LABEL = "org.opencontainers.image.source"
REVISION_LABEL = "org.opencontainers.image.revision"
LICENCE_LABEL = "org.opencontainers.image.licenses"
_KEYS_WITH_REPOSITORIES = ("source", "packages", "constraints", "overrides", "extensions")
# As in git, a colon before the first slash marks a remote address.
_REMOTE = re.compile(r"(?!file:)[^/]+:")
_FOLDERS_IN_GIT_URL = re.compile(r"git\+file://[^\s@#]*/(?=[^\s@#/])")


def image_labels(environment: Environment, settings: Settings) -> dict[str, str]:
    """Return a new image's labels. Unknown values are set to "", so that they are not inherited from the base image."""
    return {
        PROFILE_LABEL: portable_profile(environment.profile),
        SOURCE_LABEL: source_digest(environment),
        LOCK_LABEL: portable_lock(environment.lock),
        LICENCE_LABEL: _licence(environment, settings) or "",
        URL_LABEL: "",
        REVISION_LABEL: "",
    } | repository_labels(environment)


def repository_labels(environment: Environment) -> dict[str, str]:
    """Return the labels for the source's URL and commit, if known. These can change while the tag stays the same."""
    source = _main_source(environment.profile)
    if source is None:
        return {}
    if source.path is None:
        checkout = _checkout(environment, source)
        url = repository.public_url(checkout.url)
        revision: str | None = checkout.commit
    else:
        entries = _entries_of(environment, source)
        folders = {name for name, entry in entries.items() if isinstance(entry, Folder)}
        is_committed = repository.is_committed(source.path, entries.keys() - folders, folders)
        url = repository.origin_url(source.path)
        revision = repository.head_commit(source.path) if is_committed else None
    return {name: text for name, text in ((URL_LABEL, url), (REVISION_LABEL, revision)) if text}


def portable_profile(profile: Profile) -> str:
    keys = profile.model_dump(
        exclude_defaults=True, by_alias=True, exclude={"mounts", "description", "rehearsal"}
    )
    keys |= {key: _without_local_repositories(keys[key]) for key in _KEYS_WITH_REPOSITORIES if key in keys}
    return json.dumps(keys, default=_portable)


def portable_lock(lock: Lock) -> str:
    data = lock.model_dump(mode="json", exclude_defaults=True)
    return json.dumps(_without_local_repositories(data), separators=(",", ":"))


def source_digest(environment: Environment) -> str:
    """Return a digest of the local files under /src, or an empty string if there are none."""
    entries = environment.own_files.files.entries
    source = {path: entry for path, entry in entries.items() if path.startswith("src/")}
    return Context(source).digest()[:12] if source else ""


def _portable(value: object) -> str:
    """Reduce a path to its last part. A label travels with the image, and must not reveal this machine's paths."""
    return value.resolve().name if isinstance(value, Path) else str(value)


def _without_local_repositories(value: Any, key: str = "") -> Any:
    """Reduce each git repository on this machine to its folder's name."""
    if isinstance(value, dict):
        return {name: _without_local_repositories(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_local_repositories(item, key) for item in value]
    if not isinstance(value, str):
        return value
    if key in ("git", "url") and not _REMOTE.match(value):
        return f"file:///{PurePosixPath(value).name}"
    return _FOLDERS_IN_GIT_URL.sub("git+file:///", value)


def _main_source(profile: Profile) -> Source | None:
    """Return the first source at the top of /src, or else the first of all."""
    return min(profile.source, key=lambda source: source.into != ".", default=None)


def _checkout(environment: Environment, source: Source) -> Checkout:
    return environment.lock.source[[entry for entry in environment.profile.source if entry.git].index(source)]


def _entries_of(environment: Environment, source: Source) -> dict[str, Entry]:
    """Return what the image holds of a local source, without the other sources that are put inside it."""
    prefix = f"{PurePosixPath('src', source.into)}/"
    places = (f"{PurePosixPath('src', other.into)}/" for other in environment.profile.source)
    inner = tuple(place for place in places if place.startswith(prefix) and place != prefix)
    return {
        path.removeprefix(prefix): entry
        for path, entry in environment.own_files.files.entries.items()
        if path.startswith(prefix) and not path.startswith(inner) and not isinstance(entry, bytes)
    }


def _licence(environment: Environment, settings: Settings) -> str | None:
    # Imported late, since only a build needs the texts of the licences.
    from envbuild.source.licence import licence_of

    source = _main_source(environment.profile)
    if source is None:
        return None
    if source.path:
        entries = _entries_of(environment, source)
    else:
        tree = working_tree(_checkout(environment, source), settings)
        entries = {path.name: entry for path, entry in children(tree)}
    return licence_of({name: entry.path for name, entry in entries.items() if isinstance(entry, File)})
