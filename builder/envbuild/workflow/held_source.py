"""Remembers the image that was last made for a profile, so that `run` finds it after the source is edited."""

import contextlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from envbuild.digests import digest
from envbuild.files import write_text
from envbuild.places import cache_entry
from envbuild.profile.schema import Profile
from envbuild.render.own_files import patch_files
from envbuild.render.recipe import RECIPE_VERSION
from envbuild.source.entries import File, Link
from envbuild.workflow.locking import Locked


@dataclass(frozen=True)
class HeldSource:
    tag: str
    # What went into /src, with the hashes of files. Empty where the build only replaces text in it.
    copied: dict[str, str | None]
    # The targets of the links among them.
    links: dict[str, str] = field(default_factory=dict)


def has_local_source(profile: Profile) -> bool:
    return any(source.path for source in profile.source)


def may_add_files(profile: Profile) -> bool:
    """Whether the image's /src can hold files that the local source lacks."""
    is_built = profile.setup or any(each.path for each in profile.extensions)
    return bool(is_built or len(profile.source) > 1 or any(each.diff for each in profile.patches))


def folder_for(current: Locked) -> Path:
    """Return the project's folder in the cache for all that decides the image, other than the local files."""
    profile = current.profile
    stated = profile.model_dump(
        mode="json", exclude_defaults=True, exclude={"mounts", "source", "patches", "smoke"}
    )
    sources = [each.model_dump(exclude={"path"}) for each in profile.source]
    parts = [stated, sources, patch_files(profile).digest(), current.lock.model_dump_json()]
    return cache_entry("workspaces", digest([RECIPE_VERSION, current.project_key, current.name, parts]))


def recall(folder: Path) -> HeldSource | None:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return HeldSource(**json.loads((folder / "image.json").read_bytes()))
    return None


def remember(current: Locked) -> None:
    """Call it once the engine has the image."""
    if not has_local_source(current.profile):
        return
    copied: dict[str, str | None] = {}
    links = {}
    for path, entry in current.own_files.files.entries.items() if may_add_files(current.profile) else ():
        if path.startswith("src/"):
            name = PurePosixPath(path.removeprefix("src/"))
            copied |= dict.fromkeys(map(str, name.parents[:-1]))
            copied[str(name)] = entry.sha256 if isinstance(entry, File) else None
            if isinstance(entry, Link):
                links[str(name)] = entry.target
    folder = folder_for(current)
    held = HeldSource(current.tag, copied, links)
    if recall(folder) != held:
        write_text(folder / "image.json", json.dumps(asdict(held)))
