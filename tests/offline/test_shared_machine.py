"""Tests that envbuild uses and judges only the GPUs in CUDA_VISIBLE_DEVICES, and spares other jobs' files."""

import shlex

import pytest

from command import K80
from envbuild.core.platforms import Platform
from envbuild.engine.docker.client import Client
from envbuild.engine.docker.containers import DockerRunner
from envbuild.engine.in_use import may_have_slurm_jobs
from envbuild.engine.run_command import RunOptions, open_files_limit
from envbuild.host.local import this_machine, usable_machine

SMI = """if [ "$1" = --list-gpus ]; then
echo 'GPU 0: Tesla K80 (UUID: GPU-aaa1)
GPU 1: NVIDIA A100 (UUID: GPU-bbb2)
  MIG 1g.5gb Device 0: (UUID: MIG-ccc3)'
else
echo 'Tesla K80, 470.42.01
NVIDIA A100, 470.42.01'
fi"""


@pytest.mark.parametrize(
    ("variable", "names"),
    [
        ("1", ["NVIDIA A100"]),
        ("0, 1", ["Tesla K80", "NVIDIA A100"]),
        ("0,-1,1", ["Tesla K80"]),
        ("GPU-aaa", ["Tesla K80"]),
        ("MIG-ccc3", ["NVIDIA A100"]),
        ("", []),
        ("-1", []),
    ],
)
def test_the_host_has_only_the_visible_gpus(nvidia_smi, monkeypatch, variable, names):
    monkeypatch.setenv("PATH", nvidia_smi(SMI)["PATH"])
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", variable)
    assert [gpu.name for gpu in usable_machine().gpus] == names
    assert [gpu.name for gpu in this_machine().gpus] == (names or ["Tesla K80", "NVIDIA A100"])


@pytest.mark.parametrize(
    ("variable", "flags", "asked"),
    [
        ("2,3", [], ['"device=2,3"']),
        ("", [], []),
        ("2", ["--gpus", "0"], ["device=0"]),
        # The variable then counts among all GPUs, as it does outside the container.
        ("2", ["-e", "CUDA_VISIBLE_DEVICES"], ["all"]),
    ],
)
def test_run_asks_for_those_gpus(envbuild, variable, flags, asked):
    env = {"DOCKER_HOST": "unix:///no/engine", "CUDA_VISIBLE_DEVICES": variable}
    words = shlex.split(envbuild("run", K80, "--print", *flags, env=env).out)
    assert [words[index + 1] for index, word in enumerate(words) if word == "--gpus"] == asked
    assert not [word for word in words if word.startswith("CUDA_VISIBLE_DEVICES=")]


@pytest.mark.parametrize(
    ("release", "by_cdi", "raises_limit"),
    [("28.5.2", True, False), ("29.1.0", True, True), ("29.2.0", False, True)],
)
def test_docker_29_gets_a_higher_limit_on_open_files_and_from_29_2_the_usual_request(
    release, by_cdi, raises_limit
):
    # No Docker 29 can be installed from the registries, so this is what such an engine says of itself.
    client = Client.__new__(Client)
    client.api = None
    client.is_podman = False
    client.info = {
        "ServerVersion": release,
        "MemTotal": 2**30,
        "DiscoveredDevices": [{"ID": "nvidia.com/gpu=0"}],
    }
    words = DockerRunner(client).command_line("image", RunOptions(Platform.AMD64, (), "all", ()))
    assert ("nvidia.com/gpu=all" in words, "--gpus" in words) == (by_cdi, not by_cdi)
    assert (f"nofile={open_files_limit()}" in words) == raises_limit


@pytest.mark.parametrize(("squeue", "expected"), [("exit 0", False), ("echo 7", True), ("exit 1", True)])
def test_a_failing_squeue_may_hide_jobs_that_use_the_files(write, monkeypatch, tmp_path, squeue, expected):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not may_have_slurm_jobs()
    write("squeue", f"#!/bin/sh\n{squeue}\n").chmod(0o755)
    assert may_have_slurm_jobs() == expected
