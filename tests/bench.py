"""Builds and runs images for the tests, and keeps track of them."""

import contextlib
import functools
import subprocess
import tempfile
import uuid
from pathlib import Path

import docker

from command import SMALL, run_envbuild
from envbuild.engine.docker.client import Client
from envbuild.lock.store import beside, read_lock
from envbuild.profile.load import load_profile
from rig.bases import make_plain_base
from rig.stand_in import MIRROR, make_stand_in
from rig.system import program


class Bench:
    def __init__(self, is_private):
        # A private engine is deleted with all its images, which is faster than removing them one by one.
        self._is_private = is_private

    def __enter__(self):
        self.api = Client().api
        self.docker = program("docker", "docker.io")
        self._scratch = tempfile.TemporaryDirectory()
        self._before = {tag: image["Id"] for image in self.api.images() for tag in image["RepoTags"] or []}
        self.base = make_plain_base()
        self.made = [self.base]
        return self

    def __exit__(self, *failure):
        self._scratch.cleanup()
        if self._is_private:
            return
        # The resolver's images are in no command's output.
        tags = (tag for image in self.api.images(name="envbuild/resolver") for tag in image["RepoTags"] or [])
        self.made += [tag for tag in tags if tag not in self._before]
        self.remove(self.made)

    def remove(self, references):
        for reference in [image for image in reversed(self.made) if image in references]:
            self.made.remove(reference)
            with contextlib.suppress(docker.errors.APIError):
                self.api.remove_image(reference)
                # The tag was the developer's own before the tests took it.
                if reference in self._before:
                    self.api.tag(self._before[reference], *reference.rsplit(":", 1))

    @functools.cached_property
    def small(self):
        """Return a locked profile, from which those that extend it take their versions and layers."""
        path = Path(self._scratch.name, "small.yaml")
        path.write_text(f"{SMALL}base_image: {self.base}\n")
        self.build(path, "--no-verify")
        return path

    def stand_ins_for(self, profile):
        plan = read_lock(beside(load_profile(str(profile)).path)).plan
        for reference in filter(None, [plan.base_image, plan.toolkit_image]):
            if f"{MIRROR}/{reference}" not in self.made:
                self.made.append(make_stand_in(reference))
        return "--base-mirror", MIRROR

    def build(self, *arguments, status=0, **options):
        ran = run_envbuild("build", *arguments, "--json", status=status, **options)
        self.made += [image["ref"] for image in ran.json.get("images", []) if image["ref"]]
        return ran

    def image(self, *arguments, **options):
        return self.build(*arguments, "--no-verify", **options).json["images"][0]["ref"]

    def docker_build(self, folder, *flags):
        tag = f"envbuild-rig/test:{uuid.uuid4().hex[:8]}"
        self.client("build", "--tag", tag, *flags, folder)
        self.made.append(tag)
        return tag

    def run(self, image, *command, flags=()):
        return self.client("run", "--rm", "--network=none", *flags, image, *command)

    def client(self, *arguments):
        done = subprocess.run([self.docker, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout


def statuses(ran):
    return {check["name"]: check["status"] for check in ran.json["checks"]}


def require_catalogs_architectures(audit, profile):
    """Check that the framework's files have the catalog's architectures, and none of an older generation."""
    build = read_lock(beside(load_profile(profile).path)).plan.stack().build
    core = [
        library for library in audit.json["libraries"] if library["role"] == "core" and "/" in library["name"]
    ]
    machine_code = {int(name[3:].rstrip("af")) for library in core for name in library["machine_code"]}
    assert set(build.sm) <= machine_code
    assert min(machine_code) // 10 == min(build.sm) // 10
    assert set(build.ptx) <= {
        int(ptx["target"][3:].rstrip("af")) for library in core for ptx in library["ptx"]
    }
