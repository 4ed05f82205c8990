import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "builder"),
    [
        ("k80-cuda11.4-tf2.11", "buildx"),
        ("cuda11.3-jax0.4.6-zipnerf", "sdk"),
        ("cuda12.4-jax0.4.30-owlvit", "sdk"),
        ("cuda12-torch2.10", "sdk"),
    ],
)
def test_a_rendered_dockerfile_passes_hadolint(envbuild, name, builder):
    hadolint = [Path(sys.executable).with_name("hadolint"), "--no-color", "-"]
    done = subprocess.run(
        hadolint, input=envbuild("render", name, "--builder", builder).out, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "")
