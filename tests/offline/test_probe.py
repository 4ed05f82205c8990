"""The probe's supervision and wording. Its checks meet real frameworks in tests/containers."""

import json
import socket
import subprocess
import sys

import numpy
import pytest

from envbuild.checks.smoke import SmokeOptions, findings_of
from envbuild.probe import outcome, supervisor
from envbuild.probe.report import report
from envbuild.render.support_files import PROBE


@pytest.fixture
def supervise(write, tmp_path):
    def run(code, time_limit=30):
        (tmp_path / "cache").mkdir(exist_ok=True)
        check = supervisor.Check("script", str(write("check.py", code)))
        return supervisor.supervise("jax", check, "gpu", time_limit, tmp_path / "cache")

    return run


def judged(check, emulated=False):
    summary = report([check], "gpu", has_cuda=True, emulated=emulated)
    return summary["verdict"], [finding.cause for finding in findings_of(summary, SmokeOptions("gpu"))]


@pytest.mark.parametrize(
    ("code", "cause", "words"),
    [
        ("import os; os.abort()", "crash", "SIGABRT"),
        ("import os; os._exit(0)", "crash", "status 0"),
        ("import atexit, os; atexit.register(os.abort)", "crash", "SIGABRT"),
        ("import os; os.kill(os.getpid(), 9)", "out-of-memory", "SIGKILL"),
        ("raise SystemExit('no good')", "check-failed", "no good"),
        ("import no_such_module", "package-missing", "no_such_module"),
        ("import ctypes; ctypes.CDLL('libcudnn.so.99')", "library-missing", "libcudnn.so.99"),
        ("import ctypes; ctypes.CDLL('libGL.so.99')", "system-library-missing", "libGL.so.99"),
    ],
)
def test_whatever_ends_a_check_is_a_reported_failure(supervise, code, cause, words):
    check = supervise(code)
    assert judged(check) == ("fail", [cause])
    assert words in check["summary"]


@pytest.mark.parametrize(("denied", "status"), [("", "passed"), ("1", "failed")])
def test_without_a_network_namespace_the_users_code_and_its_children_reach_no_server(
    supervise, monkeypatch, denied, status
):
    monkeypatch.setenv("ENVBUILD_DENY_SOCKETS", denied)
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()})"
        check = supervise(
            "import socket, subprocess, sys; socket.socketpair(); print('local sockets work')\n"
            f"subprocess.run([sys.executable, '-c', {connect!r}], check=True)"
        )
    assert (check["status"], "local sockets work" in check["log"]) == (status, True)


def test_the_probe_itself_names_no_cause_that_it_would_have_to_read_from_a_log(supervise):
    (finding,) = report([supervise("import no_such_module")], "gpu", True, False)["findings"]
    assert (finding["cause"], finding["check"]) == ("check-failed", "script check.py")


def test_the_profiles_checks_are_chosen_by_kind_and_named_by_subject(write):
    write("my checks/two words.py", "")
    config = {"framework": "jax", "imports": ["json"], "scripts": ["my checks/two words.py"], "entry": "a.py"}
    flags = ["--json", "--device=cpu", "--only=import", "--only=script", "--skip=devices"]
    output = subprocess.check_output(
        [sys.executable, PROBE, *flags, "--config", write("c.json", json.dumps(config))]
    )
    assert [(check["kind"], check["name"], check["status"]) for check in json.loads(output)["checks"]] == [
        ("import", "import json", "passed"),
        ("script", "script two words.py", "passed"),
    ]


def test_a_hang_is_ended_and_its_place_logged(supervise):
    check = supervise("def spin():\n    while True: pass\nspin()", time_limit=3)
    assert judged(check) == ("fail", ["timeout"])
    assert "in spin" in check["log"]


def test_a_growing_jit_cache_is_a_slow_compile_and_no_hang(supervise):
    code = """import os, time
for n in range(40):
    open(os.path.join(os.environ["CUDA_CACHE_PATH"], str(n)), "w").write("x")
    time.sleep(0.1)"""
    check = supervise(code, time_limit=3)
    assert check["status"] == "passed"
    assert judged(check) == ("warning", ["gpu-too-new"])


def test_under_emulation_a_crash_is_unknown_and_an_error_still_fails(supervise):
    assert judged(supervise("import os; os.kill(os.getpid(), 4)"), emulated=True) == (
        "unknown",
        ["emulation"],
    )
    assert judged(supervise("1 / 0"), emulated=True)[0] == "fail"


def test_checks_share_the_gpu_and_log_in_full_whatever_the_profile_sets(supervise, monkeypatch):
    monkeypatch.setenv("TF_CPP_MIN_LOG_LEVEL", "3")
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "true")
    code = "import os; print(os.environ['TF_CPP_MIN_LOG_LEVEL'], os.environ['XLA_PYTHON_CLIENT_PREALLOCATE'])"
    assert supervise(code)["log"] == "0 false\n"


def test_tf32_passes_on_a_gpu_and_a_wrong_result_does_not():
    left, right = outcome.inputs((256, 256), (256, 256))
    ten_bits = [(matrix.view("uint32") & 0xFFFFE000).view("float32") for matrix in (left, right)]
    exact = left.astype("float64") @ right
    assert outcome.require_close(ten_bits[0] @ ten_bits[1], exact, "gpu") > 1e-4
    for wrong, device in (
        (ten_bits[0] @ ten_bits[1], "cpu"),
        (exact * 1.05, "gpu"),
        (exact * numpy.nan, "gpu"),
    ):
        with pytest.raises(outcome.CheckError):
            outcome.require_close(wrong, exact, device)
