"""Tests locking when the index fails or the user interrupts it."""

import os
import signal
import subprocess

import pytest

from command import SMALL, start_envbuild
from envbuild.core.errors import OutsideError
from envbuild.core.progress import Progress
from envbuild.engine.tools import Tools
from envbuild.environment.locking import environment_of
from envbuild.environment.project import Project
from envbuild.machine.settings import load_settings
from envbuild.profile.load import load_profile
from serving import failing


@pytest.mark.parametrize("status", [503, None], ids=["503", "stalls"])
def test_an_index_that_fails_leaves_no_lock_and_a_retry_succeeds(envbuild, lock, write, tmp_path, status):
    write("p.yaml", SMALL)
    with failing(status) as (url, _):
        impatient = {"UV_HTTP_TIMEOUT": "1", "UV_HTTP_RETRIES": "0"}
        ran = envbuild("lock", "p.yaml", "--index-url", url, env=impatient, status=3)
    assert "cannot read the package index" in ran.err
    assert os.listdir(tmp_path) == ["p.yaml"]  # noqa: PTH208
    assert "jax" in lock(SMALL)


@pytest.mark.slow
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_leaves_the_old_lock_intact(lock, write, tmp_path, sent, status):
    lock(SMALL)
    before = {
        path: path.read_text()
        for path in (write("p.yaml", SMALL + "packages: [six]"), tmp_path / "p.lock.yaml")
    }
    with (
        failing() as (url, asked),
        start_envbuild("lock", "p.yaml", "--index-url", url, cwd=tmp_path) as process,
    ):
        assert asked.wait(120)
        os.killpg(process.pid, sent)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before
    assert "six" in lock(SMALL + "packages: [six]")


def test_a_silent_index_is_named_while_it_is_waited_for(write, monkeypatch):
    class Listening(Progress):
        def result(self, line):
            lines.append(line)

    lines = []
    monkeypatch.setattr("envbuild.core.progress.PATIENCE_S", 1)
    monkeypatch.setenv("UV_HTTP_TIMEOUT", "3")
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    with failing() as (url, _), pytest.raises(OutsideError):
        tools = Tools(load_settings({"index_url": url}), Listening())
        environment_of(Project(load_profile(str(write("p.yaml", SMALL)))), tools)
    assert any(line.startswith(f"Still waiting for {url}") for line in lines)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount a small disk")
@pytest.mark.parametrize("size", ["4k", "256k"])
def test_a_full_cache_is_named(envbuild, write, tmp_path, size):
    cache = write("cache/unused", "").parent
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", cache], check=True)
    try:
        write("cache/filler", "x")
        ran = envbuild(
            "lock", write("p.yaml", SMALL), "--json", env={"ENVBUILD_CACHE_DIR": str(cache)}, status=3
        )
    finally:
        subprocess.run(["umount", cache], check=True)
    assert str(cache) in ran.out.partition("The full log")[0]
