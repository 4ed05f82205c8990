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


def last_build_folder(environment: Environment) -> Path:
    """Return the project's folder in the cache for all that decides the image, other than the local files."""
    profile = environment.profile
    sources = [each.model_dump(exclude={"path"}) for each in profile.source]
    parts = [image_keys(profile), sources, patch_files(profile).digest(), environment.lock.model_dump_json()]
    return cache_entry(
        "workspaces", digest([RECIPE_VERSION, environment.project_key, environment.name, parts])
    )


def read_last_build(folder: Path) -> LastBuild | None:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return LastBuild(**json.loads((folder / "image.json").read_bytes()))
    return None


def save_last_build(environment: Environment) -> None:
    """Call it once the engine has the image."""
    if not has_local_source(environment.profile):
        return
    copied: dict[str, str | None] = {}
    links = {}
    for path, entry in (
        environment.own_files.files.entries.items() if may_add_files(environment.profile) else ()
    ):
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
