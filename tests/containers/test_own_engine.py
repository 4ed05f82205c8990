"""What may be done only to an engine that nobody else uses: stopping it, filling it and pruning it."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from command import SMALL, start_envbuild
from envbuild.core.platforms import Platform
from envbuild.engine.docker.client import Client
from envbuild.engine.protocols import Job
from envbuild.engine.tools import Tools
from envbuild.machine.places import cache_folder
from rig.bases import make_plain_base
from rig.downloads import conda_programs
from rig.engine import private_engine
from rig.system import RigError

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def where_one_can_start():
    try:
        with private_engine():
            pass
    except RigError as error:
        pytest.skip(str(error))


def test_it_runs_containers_whatever_name_its_folder_drew(monkeypatch):
    make_folder = tempfile.mkdtemp
    with monkeypatch.context() as patch, contextlib.ExitStack() as running:
        patch.setattr(tempfile, "mkdtemp", lambda **where: make_folder(suffix="_", **where))
        running.enter_context(private_engine())
        patch.undo()
        assert (
            Tools().engine.runner.run(Job(make_plain_base(), Platform.AMD64, ["echo", "ran"])).stdout
            == "ran\n"
        )


def test_a_full_disk_is_named_and_prune_frees_it_and_nothing_else(
    envbuild, write, tmp_path, tmp_path_factory
):
    disk = tmp_path_factory.mktemp("disk")
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=500m", "tmpfs", disk], check=True)
    try:
        with private_engine(disk):
            base = make_plain_base()
            write("p.yaml", f"{SMALL}base_image: {base}")
            assert "A disk is full" in envbuild("build", "p.yaml", "--json", status=3).json["error"]["fix"]
            assert Client().api.containers(all=True) == []
            subprocess.run(["mount", "-o", "remount,size=3g", disk], check=True)
            envbuild("build", "p.yaml", "--no-verify")
            mine = [write(f"cache/{name}/mine/notes.txt", "") for name in ("git", "logs", "conda")]
            shutil.copytree(cache_folder(), tmp_path / "cache", dirs_exist_ok=True)
            envbuild("prune", "--yes", env={"ENVBUILD_CACHE_DIR": str(tmp_path / "cache")})
            left = {path for path in tmp_path.glob("cache/**/*") if path.is_file()}
            assert {path for path in left if "locks" not in path.parts} == set(mine)
            assert [image["RepoTags"] for image in Client().api.images(all=True)] == [[base]]
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_prune_frees_its_steps_in_buildkits_cache_and_not_those_of_others(envbuild, write, tmp_path):
    programs = conda_programs(["docker-buildx"])
    env = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "DOCKER_CONFIG": str(tmp_path / "docker")}
    with private_engine():
        base = make_plain_base()
        write("p.yaml", f"{SMALL}base_image: {base}")
        write("mine/Dockerfile", f"FROM {base}\nRUN echo mine > /mine")
        mine = [
            programs / "docker-buildx",
            "build",
            "--load",
            "--network=host",
            "-t",
            "mine",
            tmp_path / "mine",
        ]
        subprocess.run(mine, env=os.environ | env, check=True)
        envbuild("build", "p.yaml", "--builder", "buildx", env=env)
        envbuild("prune", "--yes")
        left = Client().api.df()["BuildCache"]
    assert [record["Description"][-17:] for record in left if " exec " in record["Description"]] == [
        "echo mine > /mine"
    ]


def test_an_engine_that_stops_in_mid_build(write):
    with private_engine():
        profile = write("p.yaml", f"{SMALL}base_image: {make_plain_base()}")
        with start_envbuild("build", profile) as process:
            next(line for line in process.stderr if "RUN" in line)
            pid = Path(os.environ["DOCKER_HOST"].removeprefix("unix://")).with_name("pid").read_text()
            os.kill(int(pid), signal.SIGTERM)
            said = process.communicate()[1]
    assert process.returncode == 3
    assert "Check that it is running" in said, said
