"""Builds and smoke tests that are cut short, and what is left afterwards."""

import os
import signal
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from command import start_envbuild
from serving import commit, failing, make_wheel, served

both_signals = pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def interrupted(arguments, when, sent):
    with start_envbuild(*arguments) as process:
        eventually(when)
        os.killpg(process.pid, sent)
        assert "Traceback" not in process.communicate()[1]
    return process.returncode


@both_signals
def test_a_signal_in_mid_build_leaves_no_container(bench, small, sent, status):
    mark = uuid.uuid4().hex

    def steps():
        return [container for container in bench.api.containers(all=True) if mark in container["Command"]]

    assert interrupted(["build", small(f"setup: ['sleep 90 # {mark}']")], steps, sent) == status
    eventually(lambda: not steps())
    assert bench.image(small("setup: ['true']"))


@pytest.mark.slow
@both_signals
def test_a_signal_in_mid_smoke_leaves_no_container(bench, envbuild, small, write, sent, status):
    write("slow.py", "import time; time.sleep(900)")
    image = bench.image(small("smoke: {scripts: [slow.py]}"))

    def jobs(**state):
        return bench.api.containers(filters={"ancestor": image}, **state)

    assert interrupted(["smoke", "--image", image, "--only", "script"], jobs, sent) == status
    eventually(lambda: not jobs(all=True))
    envbuild("smoke", "--image", image, "--only", "devices")
    assert jobs(all=True) == []


@pytest.mark.slow
@pytest.mark.parametrize("status", [503, None], ids=["503", "stalls"])
def test_an_index_that_fails_in_mid_build(bench, envbuild, small, tmp_path, status):
    make_wheel(tmp_path / "site", "labtools", "1.0")
    with served(tmp_path / "site") as url:
        profile = small(f"indexes: [{{find_links: '{url}/', packages: [labtools]}}]")
        envbuild("lock", profile)
    port = int(url.rpartition(":")[2])
    with failing(status, port):
        error = bench.build(profile, "--build-network", "host", status=3).json["error"]
    assert url in error["message"]
    assert "mirror" in error["fix"]
    assert not [
        container for container in bench.api.containers(all=True) if "wheels/packages" in container["Command"]
    ]
    with served(tmp_path / "site", port=port):
        assert bench.image(profile, "--build-network", "host")


def test_two_builds_of_one_profile_at_once(bench, small, tmp_path):
    commit(tmp_path / "paper", {"a.py": uuid.uuid4().hex})
    profile = small(f"source: {{git: '{(tmp_path / 'paper').as_uri()}'}}")
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(bench.image, [profile] * 2)
    assert first == second
    assert bench.run(first, "ls", "/src") == "a.py\n"


def test_prune_lists_its_own_images_and_not_those_built_on_them(bench, envbuild, small, write, tmp_path):
    image = bench.image(small("env: {PRUNED: 1}"))
    write("derived/Dockerfile", f"FROM {image}\nENV MINE=1")
    derived = bench.docker_build(tmp_path / "derived")
    listed = envbuild("prune", "--dry-run", "--json").json["images"]
    assert image in listed
    assert not {derived, bench.api.inspect_image(derived)["Id"], bench.base} & set(listed)
    assert "--yes" in envbuild("prune", status=2).err
    assert bench.api.inspect_image(image)
