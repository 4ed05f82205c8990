"""Uses an image by its name alone, with no checkout. Its labels stand in for its profile and lock."""

import json
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.core.errors import InputError
from envbuild.core.platforms import Platform
from envbuild.engine.protocols import LOCK_LABEL, NoSuchImageError
from envbuild.engine.tools import Tools
from envbuild.environment.model import Environment
from envbuild.export.job import slug
from envbuild.images.labels import PROFILE_LABEL, TITLE_LABEL
from envbuild.lock.model import Lock
from envbuild.machine.yamlfile import Document
from envbuild.plan.request import request_for
from envbuild.profile.load import LoadedProfile
from envbuild.profile.schema import Profile

# Anybody can write a label, so the keys that name this machine's folders are never read from one.
_TRUSTED_KEYS = ("framework", "target", "setup", "env")


def pull_image(reference: str, platform: Platform | None, tools: Tools) -> str:
    """Pull the image even if the engine has one of that name, and return the engine's name for it."""
    try:
        tools.engine.images.pull(reference, platform, tools.progress)
    except NoSuchImageError as error:
        error.fix = "Check the name and the tag. For a private image, log in to its registry first."
        raise
    return tools.engine.images.local_name(reference)


def image_environment(reference: str, tools: Tools) -> Environment:
    """Return what a container needs to know about an image that the engine has."""
    image = tools.engine.images.find(tools.engine.images.local_name(reference))
    if image is None:
        raise InputError(f"the image {reference} is not on this machine", f"Run `envbuild pull {reference}`.")
    if LOCK_LABEL not in image.labels:
        raise InputError(
            f"{reference} was not built by envbuild", "Start it with `docker run` or `apptainer run`."
        )
    try:
        lock = Lock.model_validate_json(image.labels[LOCK_LABEL])
        keys = dict(json.loads(image.labels[PROFILE_LABEL]))
        name = slug(image.labels.get(TITLE_LABEL, "image"))
        profile = Profile.model_validate(
            {key: keys[key] for key in _TRUSTED_KEYS if key in keys} | {"name": name}
        )
        target = request_for(profile).host
    except (KeyError, TypeError, ValueError) as error:
        fix = "Upgrade envbuild, or start the image with `docker run` or `apptainer run`."
        raise InputError(f"this version of envbuild cannot read the labels of {reference}", fix) from error
    # As for a shipped profile, this name and the working folder select the container's home folder. The name includes
    # the registry repository, so that versions of one image share a home folder and unrelated images do not.
    path = Path(f"{name}-{digest(_repository(reference))}")
    return Environment(
        LoadedProfile(profile, (Document(path),), is_shipped=True), profile, target, lock, path
    )


def _repository(reference: str) -> str:
    folder, slash, last = reference.partition("@")[0].rpartition("/")
    return folder + slash + last.partition(":")[0]
