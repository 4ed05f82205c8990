"""Locking, when the index or the user gives up."""

import os
import signal

import pytest

from command import SMALL, start_envbuild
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
def test_a_signal_leaves_the_old_lock_whole(lock, write, tmp_path, sent, status):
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
