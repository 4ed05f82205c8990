"""Tests that each key of a profile changes the tag, unless the key has no effect on the image."""

from envbuild.lock.model import inputs
from envbuild.profile.load import load_profile
from envbuild.profile.schema import Profile
from envbuild.render.context import Context
from envbuild.render.recipe import image_tag

CHANGES = {
    "description": "text",
    "mounts": "{/data: .}",
    "rehearsal": "{steps: 2, command: train}",
    "framework": "torch",
    "target": "{gpu: h100}",
    "platform": "linux/arm64",
    "python": "'3.11'",
    "cuda": "none",
    "base_image": "debian",
    "as_of": "2024-01-01",
    "package_dates": "{six: 2024-01-01}",
    "packages": "[six]",
    "requirements": "[r.txt]",
    "project_lock": "Pipfile.lock",
    "editable": "[.]",
    "constraints": "[six<2]",
    "overrides": "[six<2]",
    "exclude": "[six]",
    "indexes": "[{url: 'https://example.org', packages: [six]}]",
    "conda": "[git]",
    "apt": "[git]",
    "compilers": "true",
    "extensions": "[six]",
    "setup": "[make]",
    "env": "{A: b}",
    "command": "train",
}
# These count through the files or keys that they name, or are the first part of the tag.
INDIRECT = {"source", "patches", "smoke", "extends", "name"}


def test_only_the_keys_that_reach_the_image_change_its_tag(write):
    def identity(keys):
        text = "".join(f"{key}: {value}\n" for key, value in ({"framework": "jax"} | keys).items())
        profile = load_profile(str(write("p.yaml", text))).profile
        # The tag holds the lock, which holds the digest of its inputs.
        return image_tag("p", profile, Context()), inputs(profile)

    write("r.txt", "six")
    write("Pipfile.lock", '{"default": {"six": {"version": "==1.16.0"}}}')
    assert {*CHANGES, *INDIRECT} == set(Profile.model_fields)
    without_effect = {key for key, value in CHANGES.items() if identity({key: value}) == identity({})}
    assert without_effect == {"description", "mounts", "rehearsal"}
