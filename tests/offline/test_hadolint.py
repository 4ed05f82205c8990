import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "name",
    ["k80-cuda11.4-tf2.11", "cuda11.3-jax0.4.6-zipnerf", "cuda12.4-jax0.4.30-owlvit", "cuda12-torch2.10"],
)
def test_a_rendered_dockerfile_passes_hadolint(envbuild, name):
    hadolint = [Path(sys.executable).with_name("hadolint"), "--no-color", "-"]
    done = subprocess.run(hadolint, input=envbuild("render", name).out, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
