"""Remembers the image that was last made for a profile, so that `run` finds it after the source is edited."""

import contextlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from envbuild.core.digests import digest
from envbuild.environment.model import Environment
from envbuild.machine.files import write_text
from envbuild.machine.places import cache_entry
from envbuild.profile.schema import Profile
from envbuild.render.own_files import patch_files
from envbuild.render.recipe import RECIPE_VERSION, image_keys
from envbuild.source.entries import File, Link


@dataclass(frozen=True)
class LastBuild:
    tag: str
    # The paths copied into /src, with each file's hash. It is empty if the build only applies text replacements.
    copied: dict[str, str | None]
    # The target of each symbolic link in `copied`.
    links: dict[str, str] = field(default_factory=dict)


def has_local_source(profile: Profile) -> bool:
    return any(source.path for source in profile.source)


def may_add_files(profile: Profile) -> bool:
    """Check whether the image's /src can hold files that the local source lacks."""
    is_built = profile.setup or any(extension.path for extension in profile.extensions)
    return bool(is_built or len(profile.source) > 1 or any(patch.diff for patch in profile.patches))


def last_build_folder(environment: Environment) -> Path:
    """Return the cache folder for this project. Its name depends on all of the image's inputs but local files."""
    profile = environment.profile
    sources = [source.model_dump(exclude={"path"}) for source in profile.source]
    parts = [image_keys(profile), sources, patch_files(profile).digest(), environment.lock.model_dump_json()]
    identity = [RECIPE_VERSION, environment.project_key, environment.name, parts]
    return cache_entry("workspaces", digest(identity))


def read_last_build(folder: Path) -> LastBuild | None:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return LastBuild(**json.loads((folder / "image.json").read_bytes()))
    return None


def save_last_build(environment: Environment) -> None:
    """Record the environment's image. The engine must have it already."""
    if not has_local_source(environment.profile):
        return
    copied: dict[str, str | None] = {}
    links = {}
    entries = environment.own_files.files.entries if may_add_files(environment.profile) else {}
    for path, entry in entries.items():
        if path.startswith("src/"):
            name = PurePosixPath(path.removeprefix("src/"))
            copied |= dict.fromkeys(map(str, name.parents[:-1]))
            copied[str(name)] = entry.sha256 if isinstance(entry, File) else None
            if isinstance(entry, Link):
                links[str(name)] = entry.target
    folder = last_build_folder(environment)
    last_build = LastBuild(environment.tag, copied, links)
    if read_last_build(folder) != last_build:
        write_text(folder / "image.json", json.dumps(asdict(last_build)))
