"""The engine and the registry, when they work and when they do not."""

import os
import socket
import subprocess
import sys

import pytest

from command import K80
from envbuild.core.platforms import Platform
from envbuild.engine.docker.client import Client
from envbuild.engine.docker.containers import DockerRunner
from envbuild.engine.protocols import Job
from rig.registry import local_registry


@pytest.fixture(scope="module")
def registry(bench):
    with local_registry() as address:
        yield address


@pytest.mark.slow
def test_a_base_is_pulled_through_the_mirror(bench, registry, small):
    profile, mirrored = small("base_image: lab/debian:bookworm"), f"{registry}/lab/debian"
    bench.api.tag(bench.base, mirrored, "bookworm")
    bench.client("push", f"{mirrored}:bookworm")
    bench.api.remove_image(f"{mirrored}:bookworm")
    bench.made.append(f"{mirrored}:bookworm")
    assert (
        f"Pulling {mirrored}:bookworm" in bench.build(profile, "--no-verify", "--base-mirror", registry).err
    )


def test_a_base_tag_that_is_gone_names_the_way_out(bench, registry):
    error = bench.build(
        K80, "--base-image", f"{registry}/nvidia/cuda:11.4.2-cudnn8-devel-ubuntu20.04", status=3
    )
    assert "the registry has no image" in error.json["error"]["message"]
    assert "--cuda-from conda" in error.json["error"]["fix"]


def test_a_socket_without_permission_names_the_fix(tmp_path):
    # Root may open anything, so it gives up that right first.
    drop = ["setpriv", "--bounding-set=-dac_override", "--"] * (os.geteuid() == 0)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(tmp_path / "socket"))
        (tmp_path / "socket").chmod(0)
        done = subprocess.run(
            [*drop, sys.executable, "-m", "envbuild", "build", K80],
            env={**os.environ, "DOCKER_HOST": f"unix://{tmp_path}/socket"},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 3
    assert "no permission to use the Docker engine" in done.stderr
    assert "docker group" in done.stderr


@pytest.mark.parametrize(("variable", "asked"), [("2,GPU-ab12", [["2", "GPU-ab12"]]), ("", [])])
def test_a_job_asks_the_engine_for_the_visible_gpus_alone(bench, monkeypatch, variable, asked):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", variable)
    client = Client()
    if client.uses_cdi:
        pytest.skip("this engine is asked through CDI")
    # It is not started, since this machine may have no such GPU.
    container = DockerRunner(client)._create(Job(bench.base, Platform.AMD64, ["true"], gpus=True))
    try:
        requests = bench.api.inspect_container(container)["HostConfig"]["DeviceRequests"] or []
    finally:
        bench.api.remove_container(container)
    assert [request["DeviceIDs"] for request in requests] == asked
