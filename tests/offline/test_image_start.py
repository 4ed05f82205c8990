"""Tests the variables that Python sets when it starts in an image."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from envbuild.machine.files import shipped


@pytest.mark.skipif(Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists(), reason="there is a GPU")
def test_without_a_gpu_device_a_cuda_plugin_is_passed_over_unless_it_is_asked_for(tmp_path):
    def platforms(**env):
        code = "import envbuild_user, os; print(os.environ.get('JAX_PLATFORMS'))"
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True).strip()

    shutil.copy(shipped("dockerfiles") / "scripts/envbuild_user.py", tmp_path)
    assert platforms() == "None"
    (tmp_path / "jax_plugins").mkdir()
    assert (platforms(), platforms(JAX_PLATFORMS="cuda")) == ("cpu", "cuda")
