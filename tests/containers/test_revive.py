"""`revive` and `fix`, on small repositories with the faults of real ones."""

import json
import signal
import subprocess

import pytest

from command import start_envbuild
from serving import commit

TRAIN = """import jax
import tabulate
from lab import model

if __name__ == "__main__":
    print("trained", model.LOSS)
"""


@pytest.fixture
def repair(bench, envbuild):
    def run(*arguments, status=0, **options):
        ran = envbuild(*arguments, "--json", status=status, **options)
        bench.made += filter(None, [ran.json["image"]])
        return ran

    return run


def applied(ran):
    return [remedy["value"] for past in ran.json["rounds"] for remedy in past["applied"]]


def test_from_a_repository_to_its_script_running(bench, envbuild, repair, tmp_path):
    files = {
        "train.py": TRAIN,
        # No reading of the code finds this import.
        "lab/model.py": "__import__('yaml')\nLOSS = 1",
        # The second conflicts with the first, and the index lacks the third.
        "requirements.txt": "jax==0.4.23\nrequests==2.31.0\nidna==1.1\nsix==0.0.7\n",
        ".python-version": "3.10",
    }
    commit(tmp_path / "paper", files, day="2024-01-31")
    ran = repair("revive", "paper", "--cpu", "--base-image", bench.base)
    assert (ran.json["entry"], ran.causes("error")) == ("train.py", [])
    assert sorted(applied(ran)) == ["idna", "pyyaml", "six"]
    assert "# was idna==1.1, which conflicts" in (tmp_path / "envbuild.yaml").read_text()
    assert bench.run(ran.json["image"], "python", "train.py") == "trained 1\n"
    # The flags are in the profile, so the commands that follow need none.
    assert envbuild("render", "--json").json["ref"] == ran.json["image"]
    assert {path.name for path in (tmp_path / "paper").iterdir()} == {".git", "lab", *files} - {
        "lab/model.py"
    }


def test_what_cannot_be_mended_is_never_called_ok_and_the_best_profile_stays(repair, small, write):
    write("code/train.py", "import yaml\nimport a_module_of_the_lab\n")
    profile = small("# Mine.\nsource: {path: code}\nsmoke: {entry: train.py}\n")
    ran = repair("fix", profile, status=1)
    assert (ran.json["verdict"], applied(ran)) == ("fail", ["pyyaml"])
    assert "a_module_of_the_lab" in ran.json["findings"][0]["message"]
    assert "# Mine.\n" in profile.read_text()
    assert ran.err.count("Locking the Python packages") <= len(ran.json["rounds"]) + 1
    assert "pyyaml" in profile.read_text()


def test_a_failed_check_after_the_imports_is_a_failure(repair, small, write):
    write("code/train.py", "")
    write("check.py", "raise SystemExit(3)")
    ran = repair(
        "fix", small("source: {path: code}\nsmoke: {entry: train.py, scripts: [check.py]}"), status=1
    )
    assert ran.json["verdict"] == "fail"


@pytest.mark.parametrize("ending", ["edit", signal.SIGKILL])
def test_the_profile_holds_no_trial_and_loses_no_edit(small, ending):
    profile = small()
    before = profile.read_text()
    with start_envbuild("fix", profile, "--log", "-", "--json", stdin=subprocess.PIPE) as process:
        process.stdin.write("ModuleNotFoundError: No module named 'yaml'")
        process.stdin.close()
        assert any("Trying again" in line for line in process.stderr)
        assert profile.read_text() == before
        if ending == "edit":
            profile.write_text(before := f"{before}# Edited.\n")
            assert json.load(process.stdout)["error"]["remedies"] == [
                {"action": "add-package", "value": "pyyaml"}
            ]
        else:
            process.send_signal(ending)
    assert (profile.read_text(), list(profile.parent.iterdir())) == (before, [profile])


def test_a_pin_from_before_the_python_gets_the_nearest_python_with_a_wheel(repair, small):
    profile = small("packages: [onnxruntime==1.8.0]\n")
    assert applied(repair("fix", profile)) == ["3.9"]
    assert "onnxruntime 1.8.0 has no wheel for Python 3.10" in profile.read_text()


def test_a_checkout_that_fails_at_length_gives_way_to_the_projects_release(repair, small, tmp_path):
    setup = """import sys, setuptools
if "bdist_wheel" in sys.argv:
    sys.exit("copying a file\\n" * 40 + "error: a header is missing")
setuptools.setup(name="tabulate", version="1")
"""
    commit(tmp_path / "fork", {"setup.py": setup})
    profile = small(f"packages: ['tabulate @ git+file://{tmp_path}/fork']\n")
    assert applied(repair("fix", profile)) == ["tabulate==0.9.0"]


def test_a_log_is_a_start_and_a_dry_run_changes_nothing(repair, small, tmp_path):
    profile, log = small(), "ModuleNotFoundError: No module named 'yaml'"
    before = profile.read_text()
    dry = repair("fix", profile, "--log", "-", "--dry-run", stdin=log, status=1)
    assert dry.json["findings"][0]["remedies"][0]["value"] == "pyyaml"
    assert (profile.read_text(), list(tmp_path.iterdir())) == (before, [profile])
    ran = repair("fix", profile, "--log", "-", stdin=log)
    assert (applied(ran), "not-verified" in ran.causes("warning")) == (["pyyaml"], True)
