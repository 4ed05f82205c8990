"""The exported jobs, run for real on the CPU."""

import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from rig.downloads import conda_programs
from rig.podman import local_podman
from rig.slurm import local_slurm
from rig.system import is_root, program

pytestmark = pytest.mark.slow
as_root = pytest.mark.skipif(not is_root(), reason="its daemons need root")

# Each process gives its rank plus one, and so prints 3 if the two have met.
ALL_REDUCE = {
    "jax": """import os, jax, numpy
from jax.experimental import multihost_utils
ranks = {"num_processes": int(os.environ["JAX_NUM_PROCESSES"]), "process_id": int(os.environ["JAX_PROCESS_ID"])}
jax.distributed.initialize(**({} if "SLURM_JOB_ID" in os.environ else ranks))
print("sum", int(multihost_utils.process_allgather(numpy.array(jax.process_index() + 1)).sum()))""",
    "torch": """import torch, torch.distributed as world
world.init_process_group("gloo")
value = torch.tensor(world.get_rank() + 1)
world.all_reduce(value)
print("sum", int(value))""",
    "tensorflow": """import tensorflow as tf
strategy = tf.distribute.MultiWorkerMirroredStrategy()
value = strategy.run(lambda: tf.constant(strategy.cluster_resolver.task_id + 1.0))
print("sum", int(strategy.reduce("sum", value, axis=None)))""",
}
PROFILES = {
    "jax": "framework: jax==0.6.2\ncuda: none\nas_of: 2025-07-01",
    "torch": "framework: torch==1.12.1\nas_of: 2022-09-01",
    "tensorflow": "framework: tensorflow==2.11.0\ncuda: none\nas_of: 2023-01-01",
}


@pytest.fixture
def profile(large, write):
    return lambda framework: write("p.yaml", f"{PROFILES[framework]}\nbase_image: {large.base}")


@pytest.mark.parametrize("framework", ALL_REDUCE)
def test_two_pods_of_the_kubernetes_job_complete_an_all_reduce(large, envbuild, profile, framework):
    """Containers stand for the pods, with the names and variables that Kubernetes would give them."""
    image = large.image(path := profile(framework))
    flags = ("--image", image, "--nodes", 2, "--gpus", 0, "--", "python3", "-u", "/tmp/job.py")
    job = next(yaml.safe_load_all(envbuild("export", "kubernetes", path, *flags).out))
    (container,) = job["spec"]["template"]["spec"]["containers"]
    env = {variable["name"]: variable.get("value") for variable in container["env"]}
    words = [word.replace("$$", "$") for word in container["command"]]

    def pod(rank):
        flags = [f"--env={name}={value or rank}" for name, value in env.items()]
        flags += [f"--add-host={host}:127.0.0.1" for host in [*env["HOSTS"].split(","), socket.gethostname()]]
        start = ("sh", "-c", 'echo "$0" > /tmp/job.py; exec timeout 400 "$@"', ALL_REDUCE[framework], *words)
        return large.client(
            "run", "--rm", "--network=host", "--env=GLOO_SOCKET_IFNAME=lo", *flags, image, *start
        )

    with ThreadPoolExecutor() as pods:
        assert ["sum 3" in said for said in pods.map(pod, (0, 1))] == [True, True]


@as_root
def test_the_sif_passes_the_smoke_test_and_an_all_reduce_in_an_sbatch_job(
    large, envbuild, profile, write, tmp_path
):
    large.image(path := profile("jax"))
    env = {
        "PATH": f"{conda_programs(['apptainer'])}{os.pathsep}{os.environ['PATH']}",
        "APPTAINER_NO_PRIVS": "1",
    }
    envbuild("export", "apptainer", path, env=env)
    write("data/job.py", ALL_REDUCE["jax"])
    envbuild("export", "slurm", path, "--nodes", 2, "--mount", f"{tmp_path}/data:/data:ro", "-o", "job.sh")
    # The image's Python would not start with this.
    of_the_host = {"PYTHONHOME": "/no/such/python"}
    with local_slurm() as cluster:
        submit = ["sbatch", "--wait", "--time=8", "--output=job.out", "job.sh", "python", "/data/job.py"]
        status = subprocess.run(submit, cwd=tmp_path, env=os.environ | env | cluster | of_the_host).returncode
    said = (tmp_path / "job.out").read_text()
    assert (status, said.count("Verdict: ok"), said.count("sum 3")) == (0, 2, 2), said
    (tmp_path / "p.sif").unlink()


@as_root
def test_podman_builds_and_smoke_tests_and_asks_for_gpus_by_cdi(bench, envbuild, small, tmp_path):
    bench.client("save", "--output", tmp_path / "base.tar", bench.base)
    with local_podman() as address:
        bench.client("--host", address, "load", "--input", tmp_path / "base.tar")
        env = {"DOCKER_HOST": address, "ENVBUILD_BUILD_NETWORK": "host"}
        assert "passed  train-step" in envbuild("build", small(), env=env).err
        assert (
            "--device nvidia.com/gpu=all" in envbuild("run", small(), "--gpus", "all", "--print", env=env).out
        )


@as_root
def test_podman_is_used_without_its_socket_having_been_started(envbuild, tmp_path):
    program("podman", "podman")
    storage = tmp_path / "storage.conf"
    storage.write_text(
        f'[storage]\ndriver = "vfs"\ngraphroot = "{tmp_path}/data"\nrunroot = "{tmp_path}/run"\n'
    )
    env = {"DOCKER_HOST": None, "CONTAINERS_STORAGE_CONF": str(storage), "ENVBUILD_ENGINE": "docker"}
    if Path("/var/run/docker.sock").exists():
        pytest.skip("this machine has a Docker of its own")
    assert "Podman" in envbuild("doctor", "--json", env=env).json["engine"]["name"]
