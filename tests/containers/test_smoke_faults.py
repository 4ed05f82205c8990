"""The smoke test fails on each fault of the kind that shows hours into a run, and passes on its fix."""

import json
import subprocess

import pytest

from bench import statuses

FLAX = "packages: [flax==0.7.5, orbax-checkpoint=={}]"
# What Trax 1.3.9 does to its optimizer's state: a jitted step runs where its committed inputs are.
COMMITS_TO_ANOTHER_DEVICE = """import jax
normal = jax.random.normal
jax.random.normal = lambda *arguments: jax.device_put(normal(*arguments), jax.devices()[1])
"""


@pytest.fixture
def smoke(bench, envbuild, small):
    def run(keys, *flags, status=0):
        return envbuild("smoke", "--image", bench.image(small(keys)), *flags, "--json", status=status)

    return run


def test_a_sound_image_passes_every_check(smoke):
    ran = smoke("env: {XLA_FLAGS: --xla_force_host_platform_device_count=2}")
    names = "versions devices jit convolution train-step checkpoint cost-analysis transfer all-reduce"
    assert statuses(ran) == dict.fromkeys(names.split(), "passed")
    assert (ran.json["verdict"], ran.json["device"]) == ("ok", "cpu")


def test_a_flax_and_orbax_pair_that_breaks_at_save(smoke):
    broken = smoke(FLAX.format("0.5.15"), "--only", "checkpoint", status=1)
    assert broken.causes("error") == ["dependency-drift"]
    assert "restore_with_serialized_types" in broken.json["findings"][0]["message"]
    mended = smoke(FLAX.format("0.4.8"), "--only", "checkpoint")
    assert mended.json["checks"][-1]["summary"] == "saved and restored with flax and orbax"


def test_scipy_too_new_for_old_jax(smoke):
    ran = smoke("overrides: [scipy==1.13.1]", status=1)
    assert ran.causes("error") == ["dependency-drift"]
    assert "'scipy.linalg' has no attribute 'tril'" in ran.json["findings"][0]["message"]


def test_a_cpu_only_jaxlib_when_the_gpu_is_asked_for(smoke):
    ran = smoke("", "--device", "gpu", status=1)
    assert "cpu-only-build" in ran.causes("error")
    assert ran.json["device"] == "cpu"


def test_the_audit_sees_a_cpu_only_jaxlib_too(bench, envbuild, small):
    assert envbuild("audit", "--image", bench.image(small()), "--json", status=1).causes() == [
        "cpu-only-build"
    ]


def test_a_train_step_that_moves_the_weights(smoke, write):
    write("code/sitecustomize.py", COMMITS_TO_ANOTHER_DEVICE)
    env = "env: {XLA_FLAGS: --xla_force_host_platform_device_count=2}"
    ran = smoke(f"source: {{path: code}}\n{env}", "--only", "train-step", status=1)
    assert statuses(ran) == {"devices": "passed", "train-step": "failed"}
    assert ran.causes("error") == ["wrong-device"]


@pytest.mark.slow
def test_the_profiles_own_checks_fail_the_build_each_time(bench, small, write):
    write("own.py", "raise SystemExit('no data')")
    profile = small("smoke: {imports: [jax.numpy, absent], scripts: [own.py]}")
    for _ in range(2):
        ran = bench.build(profile, status=1)
        assert ran.causes("error") == ["package-missing", "check-failed"]


@pytest.mark.slow
def test_a_check_that_hangs_aborts_or_fills_the_memory(bench, envbuild, small, write):
    write("hangs.py", "import time; time.sleep(900)")
    write("aborts.py", "import os; os.abort()")
    write("fills.py", "hoard = [b'x' * 2**26 for _ in range(40)]")
    image = bench.image(small("smoke: {scripts: [hangs.py, aborts.py]}"))
    ran = envbuild("smoke", "--image", image, "--only", "script", "--time-limit", 20, "--json", status=1)
    assert ran.causes("error") == ["timeout", "crash"]
    assert bench.api.containers(all=True, filters={"ancestor": image}) == []
    limited = [bench.docker, "run", "--rm", "--network=none", "--memory=800m", "--memory-swap=800m"]
    probe = [bench.image(small("smoke: {scripts: [fills.py]}")), "envbuild-smoke", "--only=script", "--json"]
    done = subprocess.run([*limited, *probe], capture_output=True, text=True)
    assert (done.returncode, json.loads(done.stdout)["findings"][0]["cause"]) == (1, "out-of-memory")


def test_an_image_without_python_is_explained(bench, envbuild):
    assert "no Python" in envbuild("smoke", "--image", bench.base, status=3).err
    audit = envbuild("audit", "--image", bench.base, "--gpu", "k80", "--json")
    assert (audit.json["verdict"], audit.causes()) == ("unknown", ["no-python"])
