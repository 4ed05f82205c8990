import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def start(bench, tmp_path):
    def popen(script, **streams):
        command = [sys.executable, "-m", "envbuild", "run", str(bench.small), "--", "sh", "-c", script]
        return subprocess.Popen(command, cwd=tmp_path, **streams)

    return popen


def test_input_output_status_files_and_mounts(bench, envbuild, write, tmp_path):
    write("fast, scratch/data.txt", "data\n")
    script = 'cat - /data/data.txt; echo "$GIVEN" > out; touch ~/file; touch /data/x 2>&1; exit 42'
    flags = ["--mount", "fast, scratch:/data:ro", "-e", "GIVEN=a b"]
    ran = envbuild("run", bench.small, *flags, "--", "sh", "-c", script, stdin="piped\n", status=42)
    assert ran.out == "piped\ndata\ntouch: cannot touch '/data/x': Read-only file system\n"
    assert ((tmp_path / "out").read_text(), (tmp_path / "out").stat().st_uid) == ("a b\n", os.getuid())


def test_shared_memory_is_ample(bench, envbuild):
    ran = envbuild("run", bench.small, "--", "df", "--output=size", "-m", "/dev/shm")
    assert int(ran.out.split()[-1]) == pytest.approx(bench.api.info()["MemTotal"] / 2**21, abs=1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signals_reach_the_command(start, number):
    script = f"trap 'exit 17' {number.value}; echo ready; while :; do sleep 0.1; done"
    with start(script, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(number)
        assert process.wait(60) == 17


def test_a_terminal_is_passed_on_only_where_there_is_one(start):
    ours, theirs = pty.openpty()
    try:
        assert start("test -t 0 && test -t 1", stdin=theirs, stdout=theirs).wait(60) == 0
        assert start("test -t 1", stdin=theirs, stdout=subprocess.DEVNULL).wait(60) == 1
    finally:
        os.close(ours)
        os.close(theirs)


def test_it_never_drops_to_the_cpu_unasked(bench, envbuild, tmp_path):
    if envbuild("doctor", "--json").json["engine"]["gpu_runtime"]:
        pytest.skip("this engine can supply GPUs")
    ran = envbuild("run", bench.small, "--gpus", "all", "--", "touch", "ran", status=125)
    assert "NVIDIA Container Toolkit" in ran.err
    assert not (tmp_path / "ran").exists()


def test_the_printed_command_does_the_same(bench, envbuild):
    printed = envbuild("run", bench.small, "--print", "--", "echo", "it's $HOME").out
    assert subprocess.check_output(printed, shell=True, stdin=subprocess.DEVNULL) == b"it's $HOME\n"


def test_only_ones_own_runs_can_be_reached(bench, envbuild):
    image = envbuild("render", bench.small, "--json").json["ref"]
    other = bench.client("create", "--name", "not-envbuilds", image).strip()
    try:
        assert "not-envbuilds" not in envbuild("ps").out
        assert "no container named" in envbuild("stop", "--rm", "not-envbuilds", status=2).err
        assert "another name" in envbuild("run", bench.small, "--name", "not-envbuilds", status=125).err
    finally:
        bench.client("rm", other)


def test_an_ended_run_keeps_its_status_and_log_and_gives_up_its_name(bench, envbuild):
    detached = ("run", bench.small, "--detach", "--name", "twice", "--", "sh", "-c")
    envbuild(*detached, "echo first; exit 3")
    try:
        assert envbuild("logs", "--follow", "twice").out == "first\n"
        bench.api.wait("twice")
        assert {run["name"]: run["exit_status"] for run in envbuild("ps", "--json").json}["twice"] == 3
        assert "is not running" in envbuild("exec", "twice", "true", status=125).err
        saved = re.search(r"is now in (.*)", envbuild(*detached, "sleep 100").err)[1]
        assert Path(saved).read_text() == "first\n"
        assert "still running" in envbuild(*detached, "true", status=125).err
    finally:
        envbuild("stop", "--rm", "twice")
    assert "twice" not in envbuild("ps").out
